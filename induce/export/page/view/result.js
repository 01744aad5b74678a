// The screen that gives the result for each goal. The command's own sentences have the class "sentence".

const sentence = (text, className = "") => paragraph(`sentence ${className}`, text);

/** The value stands out from the rest of the conclusion, where there is one. */
function headline({session: {goal, outcome}, findings: [conclusion]}, isFirst) {
  const hasValue = Array.isArray(outcome.value) ? outcome.value.length > 0 : outcome.value !== null;
  const start = say("value", {name: goal.name, value: ""});
  const words = hasValue
    ? [element("span", {}, start), element("b", isFirst ? {id: "value"} : {}, conclusion.slice(start.length))]
    : conclusion;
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

function intervalPicture({value, low, high}, ends) {
  const place = clipped((value - low) / (high - low), PROBABILITY);
  return figure(bar(place, "marker"), paragraph("ends", ends.map(end => element("span", {}, end))));
}

/** For each sentence of the summary that has a picture, the two together. */
function illustratedSentences({goal, outcome}) {
  const views = new Map();
  if (Array.isArray(outcome.value)) {
    for (const [place, text] of rankingOf(outcome.value, outcome).entries()) {
      views.set(text, [sentence(text, "ranked"), bar(outcome.probabilities.get(outcome.value[place]) ?? 0)]);
    }
  }
  if (outcome.low < outcome.high) {
    const low = withinInterval(outcome.low, outcome), high = withinInterval(outcome.high, outcome);
    const text = say("interval", {low, high});
    views.set(text, [sentence(text), intervalPicture(outcome, [low, high])]);
  }
  if (!Number.isNaN(outcome.risk)) {
    const stage = program.stages.get(goal.riskFrom ?? goal.name), text = riskWords(stage, outcome);
    views.set(text, [sentence(text), riskPicture(outcome.risk, stage.risk.average)]);
  }
  return views;
}

function possibilitiesView(session, isFirst) {
  const {value: concluded, probabilities} = session.outcome, values = session.possibilities();
  const isOpenClass = concluded === null || typeof concluded === "string";
  const item = value => {
    if (probabilities.has(value)) return gauge("li", value, probabilities.get(value));
    return element("li", {}, element("span", {}, value));
  };
  return isOpenClass && values.length > 0 && [
    element("h3", {}, "Still possible"),
    element("ul", {...isFirst && {id: "possibilities"}, className: "possibilities"}, values.map(item)),
  ];
}

function kindOfResult({value, guessed}) {
  if (value === null) return "Result";
  return guessed ? "A guess" : "Conclusion";
}

function goalView(report, place) {
  const {session, whatIsOpen, toFindOut} = report, isFirst = place === 0;
  const illustrated = illustratedSentences(session);
  return element("section", {className: "result"},
    paragraph(`stage ${report.isCertain ? "certain" : "doubtful"}`,
      kindOfResult(session.outcome), program.wanted.length > 1 && ` for ${session.goal.name}`),
    headline(report, isFirst),
    report.findings.slice(1).map(text => illustrated.get(text) ?? sentence(text)),
    report.cautions.map(text => paragraph("caution", text)),
    report.advice.map(({about, text}) => paragraph("advice", about && element("b", {}, about), withLinks(text))),
    whatIsOpen.length > 0 && [whatIsOpen.map(text => sentence(text)), possibilitiesView(session, isFirst)],
    toFindOut.length > 0 && element("div", {className: "settle"},
      element("h3", {}, "If you can find out"),
      element("div", {...isFirst && {id: "settle"}, className: "choices"},
        toFindOut.map(name => button(questions.get(name).text, "", () => change(name))))));
}

function resultView(sessions, answers) {
  const reports = sessions.map(reportOf);
  const [toggle, reasons] = disclosure("how", "How?", "H",
    element("h3", {}, "How this was reached"), reports.map(report => outline(report.proof)));
  return [
    reports.map(goalView),
    element("div", {className: "tools"}, toggle, movingButtons(answers)),
    reasons,
    recordView(reports, answers),
  ];
}
