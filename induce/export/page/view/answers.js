// The page's rules, and the visitor's answers as the engine takes them.
//
// An answer is plain data, so that the tab's history can keep it. One that gives a value has that `value`, the `text`
// that explanations quote and, unless it is a symbol, its `kind`. One from a button has that button's `label`.

const {program, questions} = deserialised(JSON.parse(document.getElementById("rules").textContent));
const reasoners = program.wanted.map(goal => new Reasoner(program, goal));

const DONT_KNOW = {label: "Don't know", isUnknown: true};
const NOT_RECORDED = {label: "Not recorded", isBlank: true};
const SOMETHING_ELSE = {text: "something else", isOther: true};

/** It follows `Consultation._reply` in induce/engine/consultation.py. */
function replyFor(attribute, answer) {
  if (answer.isUnknown) return new Reply(UNKNOWN);
  if (answer.isBlank) return new Reply(BLANK);
  if (answer.isOther) return new Reply(new Fact(OTHER), answer.text);
  if (typeof answer.value === "string") return new Reply(answeredFact(attribute, answer.value), answer.text);
  const isDateForNumber = attribute.orDate && answer.kind === "date";
  const number = isDateForNumber ? answer.value / DAY : answer.value;
  return new Reply(answeredFact(attribute, number), answer.text, clipped(number, attribute.clip) !== number);
}

/** `answers` maps names to answers, which may include some for other goals. */
function sessionFor(reasoner, answers) {
  const replies = new Map();
  for (const [name, answer] of answers) {
    if (reasoner.goal.inputs.includes(name)) replies.set(name, replyFor(program.attributes.get(name), answer));
  }
  return new Session(reasoner, replies);
}
