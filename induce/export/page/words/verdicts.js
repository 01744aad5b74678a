// The result in words, as in infer/verdicts.py.

/** A number that is only good to within its interval needs no more digits than that. */
function withinInterval(number, {low, high}) {
  if (!(low < high)) return spell(number);
  const scale = 10 ** Math.max(TUNING.DIGITS_OF_INTERVAL - 1 - Math.floor(Math.log10(high - low)), 0);
  return spell(Math.floor(number * scale + 0.5) / scale);
}

function valueWords(name, outcome) {
  const {value} = outcome, {kind} = attributes.get(name);
  if (typeof value === "number") return kind === "number" ? withinInterval(value, outcome) : spell(value, kind);
  return Array.isArray(value) ? value.join(TUNING.SEPARATOR) : value;
}

function riskWords({name, classes, risk: {place, average}}, risk) {
  const ratio = risk / average, near = TUNING.NEAR_AVERAGE;
  const key = ratio >= near ? "times average" : ratio <= 1 / near ? "below average" : "near average";
  const comparison = average ? say(key, {ratio: fixed(ratio, ratio < 10 ? 1 : 0), average: percent(average)}) : "";
  return say("risk", {name, value: classes[place].value, risk: percent(risk), comparison});
}

/** The values collected, unless all are certain. */
function ranking({value: values, chances}) {
  if (!Array.isArray(values) || values.every(value => chances.get(value) === 1)) return [];
  return values.map((value, at) => {
    const chance = chances.get(value);
    return say("ranked", {place: at + 1, value, confidence: chance ? ` (${percent(chance)})` : ""});
  });
}

function sureness(name, {value, confidence, rule, guessed}, {top, facts}) {
  const isNumber = attributes.get(name).calculated;
  if (guessed) return isNaN(confidence) ? say("plain guess") : say("guess", {confidence: percent(confidence)});
  if (value === null || Array.isArray(value) || (isNumber && !(confidence < 1))) return null;
  if (isNaN(confidence)) {
    return say(top.stage.risk?.formula?.names.some(it => isNaN(facts.numberOf(it))) ? "no risk" : "unmeasured");
  }
  const isShared = top instanceof Chosen && top.agreed & (top.agreed - 1n);
  const key = !rule ? "source covered" : isShared ? "source shared" : rule.evidence ? "source with evidence" : "source";
  return say("confidence", {confidence: percent(confidence), source: say(key, {rule: rule?.label, ...rule?.evidence})});
}

/** The sums that the goal tests. */
function restsOn(goal, known) {
  const sums = goal.sumsShown.filter(name => isFinite(known.facts.of(name).high - known.facts.of(name).low));
  return sums.length ? say("rests on", {facts: listing(sums.map(name => known.of(name)))}) : null;
}

function whatIsOpen(session, {value, guessed}, known) {
  const {goal: {name}, run, answers} = session, unknowns = session.unknowns();
  if (value === null && !session.openRules(name).length) return say("no rule fits", {name});
  if (guessed && typeof value === "number" && attributes.get(name).kind === "number" && unknowns.length) {
    return say("would improve", {names: listing(unknowns)});
  }
  let fact = value === null || guessed ? new Knowledge(answers, run).of(name) : null;
  if (Array.isArray(value)) {
    const others = session.possibilities().filter(other => !value.includes(other));
    fact = others.length ? say("also", {values: listing(others, "or")}) : null;
  }
  if (!fact) return null;
  const isWaiting = run.top instanceof Chosen && run.top.waiting;
  if (unknowns.length) return say(isWaiting ? "would help" : "would settle", {fact, names: listing(unknowns)});
  const failed = [...known.results.values()].map(result => known.failure(result.rule?.formula)).find(Boolean);
  return `${failed && !fact.includes(failed) ? say("failed", {name, failure: failed}) : fact}.`;
}

/** The outcome, its `sentences` in the command's order, and its `proof`. A sentence that does not apply is null. */
function verdictOf(session) {
  const {goal, answers} = session, {name} = goal, {run, outcome} = session.conclude();
  const known = new Explainer(answers, run), {value, low, high, risk} = outcome;
  const riskStage = stages.get((goal.riskBelow ?? goal).name), text = valueWords(name, outcome);
  const ends = {low: withinInterval(low, outcome), high: withinInterval(high, outcome)};
  const sentences = {
    conclusion: value === null ? say("no conclusion") : say("value", {name, value: text}),
    ranking: ranking(outcome),
    sureness: sureness(name, outcome, run),
    interval: isNaN(low + high) ? null : say("interval", ends),
    risk: isNaN(risk) ? null : riskWords(riskStage, risk),
    restsOn: restsOn(goal, known),
    open: whatIsOpen(session, outcome, known),
  };
  return {session, name, text, outcome, sentences, known, proof: known.proof(name), average: riskStage.risk?.average};
}
