// The result of a consultation, in words.

/** A number that is only good to within its interval needs no more digits than that. */
function withinInterval(number, outcome) {
  if (!(outcome.low < outcome.high)) return spell(number);
  const decimals = DIGITS_OF_INTERVAL - 1 - Math.floor(Math.log10(outcome.high - outcome.low));
  const scale = powerOfTen(Math.max(decimals, 0));
  return spell(Math.floor(number * scale + 0.5) / scale);
}

function valueWords(outcome, kind) {
  const value = outcome.value;
  if (Array.isArray(value)) return value.join(SEPARATOR);
  if (typeof value === "number" && kind === "number") return withinInterval(value, outcome);
  return spell(value, kind);
}

function _chanceWords(chance, outcome) {
  return outcome.isLowerBound ? say("lower bound", {chance: percent(chance)}) : percent(chance);
}

function riskWords(stage, outcome) {
  const risk = outcome.risk, average = stage.risk.average;
  let comparison = "";
  if (average && !outcome.isLowerBound) {
    const ratio = risk / average;
    if (ratio >= NEAR_AVERAGE) {
      const times = withDecimals(ratio, ratio < LARGE_RATIO ? 1 : 0);
      comparison = say("times average", {ratio: times, average: percent(average)});
    } else {
      const key = ratio <= 1 / NEAR_AVERAGE ? "below average" : "near average";
      comparison = say(key, {average: percent(average)});
    }
  }
  return say("risk", {name: stage.name, value: stage.risk.value, risk: _chanceWords(risk, outcome), comparison});
}

/** The values collected, unless all are certain. */
function rankingOf(values, outcome) {
  const chances = values.map(value => outcome.probabilities.get(value));
  if (chances.every(chance => chance === 1)) return [];
  return values.map((value, place) => {
    const confidence = chances[place] ? ` (${_chanceWords(chances[place], outcome)})` : "";
    return say("ranked", {place: place + 1, value, confidence});
  });
}

function _sourceOfConfidence(outcome, known) {
  const rule = outcome.rule, top = known.run.top;
  if (rule === null) return say("source covered");
  if (top instanceof Chosen && bitCount(top.verdict.agreed) > 1) return say("source shared", {rule: rule.label});
  if (rule.evidence && rule.evidence.words) {
    const [right, cases] = rule.evidence.words;
    return say("source with evidence", {rule: rule.label, right, cases});
  }
  return say("source", {rule: rule.label});
}

function _sureness(outcome, known) {
  const top = known.run.top, confidence = outcome.confidence;
  if (Array.isArray(outcome.value) && !outcome.value.length) {
    return confidence < 1 ? [say("confidence", {confidence: _chanceWords(confidence, outcome), source: ""})] : [];
  }
  if (Array.isArray(outcome.value)) {
    const ranking = rankingOf(outcome.value, outcome);
    return outcome.guessed ? [...ranking, say("plain guess")] : ranking;
  }
  if (outcome.guessed) {
    if (Number.isNaN(confidence)) return [say("plain guess")];
    return [say("guess", {confidence: _chanceWords(confidence, outcome)})];
  }
  if (top.attribute.calculated && !(confidence < 1)) return [];
  if (Number.isNaN(confidence)) {
    const formula = top.stage.risk ? top.stage.risk.formula : null;
    const lacksRisk = formula !== null && !formula.names.every(name => known.isKnownNumber(name));
    return [say(lacksRisk ? "no risk" : "unmeasured")];
  }
  const source = _sourceOfConfidence(outcome, known);
  return [say("confidence", {confidence: _chanceWords(confidence, outcome), source})];
}

/** What the goal may still be; nothing, if it is settled. */
function _openFact(session) {
  const outcome = session.outcome;
  if (Array.isArray(outcome.value)) {
    const others = session.possibilities().filter(value => !outcome.value.includes(value));
    return others.length ? say("also", {values: listing(others, "or")}) : "";
  }
  if (outcome.value === null || outcome.guessed) return new Knowledge(session, session.run).of(session.goal.name);
  return "";
}

function whatStaysOpen(session, known) {
  const goal = session.goal.name, outcome = session.outcome, top = session.run.top;
  if (!Number.isNaN(outcome.impossibleRisk)) {
    const reason = say("impossible risk", {risk: say("risk of", {risk: numberWords(outcome.impossibleRisk)})});
    return [`${say("failed", {name: goal, failure: reason})}.`];
  }
  if (outcome.value === null && !session.openRules(goal).length) return [say("no rule fits", {name: goal})];
  const fact = _openFact(session), unknowns = session.unknowns();
  if (!fact) return [];
  if (unknowns.length && typeof outcome.value === "number" && top.attribute.kind === "number") {
    return [say("would improve", {names: listing(unknowns)})];
  }
  if (unknowns.length) {
    const isMoreToAsk = top instanceof Chosen && top.verdict.candidates.askable;
    return [say(isMoreToAsk ? "would help" : "would settle", {fact, names: listing(unknowns)})];
  }
  if (session.goal.circular.length) return [say("circle", {fact})];
  for (const name of known.run.results.keys()) {
    const rule = known.rule(name), refusal = known.refusal(name);
    if (refusal) return [`${say("failed", {name, failure: refusal})}.`];
    const reason = rule && known.failure(rule.formula);
    if (reason) return [`${fact.includes(reason) ? fact : say("failed", {name: goal, failure: reason})}.`];
  }
  return [`${fact}.`];
}

/** Its first line is the conclusion alone. */
function summary(session) {
  const {outcome, goal, program} = session;
  const known = new Knowledge(session, session.finalRun);
  let lines;
  if (outcome.value === null) {
    lines = [say("no conclusion")];
  } else if (Array.isArray(outcome.value) && !outcome.value.length) {
    lines = [say("empty", {name: goal.name}), ..._sureness(outcome, known)];
  } else {
    const value = valueWords(outcome, program.attributes.get(goal.name).kind);
    lines = [say("value", {name: goal.name, value}), ..._sureness(outcome, known)];
  }
  if (!Number.isNaN(outcome.low + outcome.high)) {
    const low = withinInterval(outcome.low, outcome), high = withinInterval(outcome.high, outcome);
    lines.push(say("interval", {low, high}));
  }
  if (!Number.isNaN(outcome.risk)) lines.push(riskWords(program.stages.get(goal.riskFrom ?? goal.name), outcome));
  const bounded = goal.sumsShown.filter(name => {
    return Number.isFinite(known.facts.get(name).high - known.facts.get(name).low);
  });
  if (bounded.length) lines.push(say("rests on", {facts: listing(bounded.map(name => known.of(name)))}));
  return [...lines, ...whatStaysOpen(session, known)];
}
