// All that is said of one goal's result, on the screen and in the record.

/** The advice for the goal's values, and then for the sub-goals that its proof goes through. */
function allAdvice(session, explainer) {
  const {goal, outcome} = session, adviceOf = (name, value) => program.stages.get(name).advice.get(value);
  const advice = Array.isArray(outcome.value)
    ? outcome.value.map(value => ({about: value, text: adviceOf(goal.name, value)}))
    : adviceFor(session.reasoner, outcome).map(text => ({text}));
  for (const name of explainer.proved) {
    const rule = explainer.rule(name);
    if (rule && !program.wanted.includes(name)) {
      advice.push({about: say("value", {name, value: rule.value}), text: adviceOf(name, rule.value)});
    }
  }
  return advice.filter(({text}) => text);
}

/** The answers of "don't know" that a conclusion may owe something to: by a test with `?`, or through its evidence. */
function unknownsBehind({goal, replies, outcome}) {
  if (outcome.value === null || outcome.guessed) return [];
  const unknown = keysWhere(replies, reply => reply.fact === UNKNOWN);
  const stages = goal.order.map(name => program.stages.get(name));
  if (stages.some(stage => stage.hasEvidence)) return unknown;
  const tests = stages.flatMap(stage => stage.rules).flatMap(rule => rule.tests);
  return unknown.filter(name => tests.some(test => test.ifUnknown !== null && test.attribute === name));
}

/** The command's sentences are the `findings`, of which the first is the conclusion, and then `whatIsOpen`. */
function reportOf(session) {
  const explainer = new Explainer(session), proof = explainer.proof();
  const sentences = summary(session), whatIsOpen = whatStaysOpen(session, explainer);
  const doubts = whatIsOpen.length ? [] : unknownsBehind(session);
  // A learned number says nothing new about an answer beyond the cases that it was learned from.
  const cautions = keysWhere(session.replies, reply => reply.isClipped)
    .filter(name => !explainer.isConcluded(name))
    .map(name => explainer.of(name));
  if (doubts.length) cautions.unshift(`This was reached without knowing ${listing(doubts, "or")}.`);
  return {
    session,
    findings: sentences.slice(0, sentences.length - whatIsOpen.length),
    whatIsOpen,
    cautions,
    advice: allAdvice(session, explainer),
    proof,
    isCertain: session.outcome.value !== null && !session.outcome.guessed && !doubts.length,
    toFindOut: whatIsOpen.length ? session.unknowns() : doubts,
  };
}
