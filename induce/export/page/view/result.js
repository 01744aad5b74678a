// The screen that gives the result for each goal. The command's own sentences have the class "sentence".

const sentence = (text, className = "") => text && paragraph(`sentence ${className}`, text);

/** The advice for the goal's values, and then for the sub-goals that its proof goes through. */
function adviceFor({name: goal, outcome: {value}, known}) {
  const find = (name, wanted) => base.advice.find(it => it.name === name && it.value === wanted)?.text;
  const exact = typeof value === "number" ? spell(value, attributes.get(goal).kind) : value;
  const own = Array.isArray(value) ? value.map(it => ({about: it, text: find(goal, it)})) : [{text: find(goal, exact)}];
  const below = [...known.proved].filter(name => !base.goals.some(it => it.name === name) && known.rule(name));
  const derived = below.map(name => {
    const {value: concluded} = known.rule(name);
    return {about: say("value", {name, value: concluded}), text: find(name, concluded)};
  });
  return [...own, ...derived].filter(advice => advice.text);
}

/** A rule may conclude from the very fact that something is unknown. Those answers are then named. */
function restsOnUnknowns({session: {goal, answers}, outcome, sentences}) {
  if (outcome.value === null || outcome.guessed || sentences.open) return null;
  const unknown = [...answers.keys()].filter(it => goal.inputs.includes(it) && answers.get(it).text === undefined);
  const tests = goal.order.flatMap(name => stages.get(name).rules).flatMap(rule => rule.tests);
  const names = unknown.filter(name => tests.some(test => test.mentionsUnknown && test.attribute === name));
  const isMeasured = goal.order.some(name => stages.get(name).hasEvidence), named = isMeasured ? unknown : names;
  return named.length ? {names: named, text: `This was reached without knowing ${listing(named, "or")}.`} : null;
}

/** A learned number says nothing new about an answer beyond the cases that it was learned from. */
function clippedAnswers({session: {goal, answers}, known}) {
  return goal.inputs.filter(name => answers.has(name) && known.isClipped(name)).map(name => known.ofAnswer(name));
}

function headline({name, text, outcome: {value}, sentences}, isFirst) {
  const start = say("value", {name, value: ""});
  const words = value === null
    ? sentences.conclusion
    : [element("span", {}, start), element("b", isFirst ? {id: "value"} : {}, text)];
  return element("h2", {...isFirst && {id: "heading"}, className: "sentence", tabIndex: -1}, words);
}

const figure = (...children) => element("div", {className: "figure", "aria-hidden": "true"}, children);

function gauge(tag, label, share, className) {
  return element(tag, {className: "gauge"},
    element("span", {}, label), bar(share, className), element("b", {}, percent(share)));
}

function riskPicture(risk, average) {
  return figure(gauge("div", "This case", risk), average && gauge("div", "Average", average, "muted"));
}

function intervalPicture(outcome) {
  const {value, low, high} = outcome, ends = [low, high].map(end => element("span", {}, withinInterval(end, outcome)));
  return low < high && figure(bar(clamp((value - low) / (high - low), 0, 1), "marker"), paragraph("ends", ends));
}

function possibilitiesView({session, outcome}, isFirst) {
  const values = session.possibilities(), isOpenClass = outcome.value === null || typeof outcome.value === "string";
  const item = value => {
    const chance = outcome.chances.get(value);
    return isNaN(chance) ? element("li", {}, element("span", {}, value)) : gauge("li", value, chance);
  };
  return isOpenClass && values.length > 0 && [
    element("h3", {}, "Still possible"),
    element("ul", {...isFirst && {id: "possibilities"}, className: "possibilities"}, values.map(item)),
  ];
}

function goalView(verdict, place) {
  const {name, session, outcome, sentences} = verdict, isFirst = place === 0, doubt = restsOnUnknowns(verdict);
  const stage = outcome.value === null ? "Result" : outcome.guessed ? "A guess" : "Conclusion";
  const unknowns = sentences.open ? session.unknowns() : doubt?.names ?? [];
  return element("section", {className: "result"},
    paragraph(`stage ${stage === "Conclusion" && !doubt ? "certain" : "doubtful"}`,
      stage, base.goals.length > 1 && ` for ${name}`),
    headline(verdict, isFirst),
    sentences.ranking.map((text, at) => [sentence(text, "ranked"), bar(outcome.chances.get(outcome.value[at]) || 0)]),
    sentence(sentences.sureness),
    sentences.interval && [sentence(sentences.interval), intervalPicture(outcome)],
    sentences.risk && [sentence(sentences.risk), riskPicture(outcome.risk, verdict.average)],
    sentence(sentences.restsOn),
    [doubt?.text, ...clippedAnswers(verdict)].map(text => text && paragraph("caution", text)),
    adviceFor(verdict).map(({about, text}) => paragraph("advice", about && element("b", {}, about), withLinks(text))),
    sentences.open && [sentence(sentences.open), possibilitiesView(verdict, isFirst)],
    unknowns.length > 0 && element("div", {className: "settle"},
      element("h3", {}, "If you can find out"),
      element("div", {...isFirst && {id: "settle"}, className: "choices"},
        unknowns.map(unknown => button(questions.get(unknown).text, "", () => change(unknown))))));
}

function resultView(sessions, answers) {
  const verdicts = sessions.map(verdictOf);
  const [toggle, reasons] = disclosure("how", "How?", "H",
    element("h3", {}, "How this was reached"), verdicts.map(verdict => outline(verdict.proof)));
  return [
    verdicts.map(goalView),
    element("div", {className: "tools"}, toggle, movingButtons(answers)),
    reasons,
    recordView(verdicts, answers),
  ];
}
