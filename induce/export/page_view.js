// The dialogue. Text from the rules only ever enters the page as text nodes.

const LONG_MENU = 12, RULES_SHOWN = 12;
const card = document.getElementById("card");
let answers = new Map();
let revising = null;
const earlier = [];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

function button(label, key, onclick, properties = {}) {
  const made = element("button", {type: "button", onclick, ...properties},
    key && element("kbd", {ariaHidden: "true"}, key), element("span", {}, label));
  if (key) made.ariaKeyShortcuts = made.dataset.key = key;
  return made;
}

function moveTo(next) {
  earlier.push(answers);
  answers = next;
  show();
}

function answer(name, cell, text) {
  moveTo(new Map(answers).set(name, {cell, text}));
}

function backButton() {
  const back = () => {
    if (revising === null) answers = earlier.pop();
    show();
  };
  return (earlier.length > 0 || revising !== null) && button("Back", "B", back, {id: "back"});
}

/** A button, and the panel that it opens and closes. */
function disclosure(id, label, key, ...content) {
  const panel = element("div", {id: `${id}-panel`, hidden: true}, ...content);
  const toggle = button(label, key, () => {
    panel.hidden = !panel.hidden;
    toggle.ariaExpanded = String(!panel.hidden);
  }, {id, ariaExpanded: "false"});
  return [toggle, panel];
}

function ruleView(rule, state) {
  const conditions = rule.conditions.map(condition => {
    const truth = truthOf(condition, state.cells);
    const remark = {waiting: " (still to find out)", doubted: " (unknown)", false: " (not so)"}[truth];
    return element("li", {className: truth === "true" || truth === "false" ? truth : "open"},
      condition.text, remark && element("span", {className: "soft"}, remark));
  });
  const {evidence} = rule;
  return element("div", {className: "rule"},
    element("p", {}, `Rule ${rule.number}: ${rule.attribute} is ${rule.value}`,
      conditions.length ? ", if" : ", if no earlier rule holds"),
    element("ul", {}, conditions),
    evidence && element("div", {className: "soft"}, `Right in ${evidence.right} of ${evidence.decided} past cases.`));
}

function menu(question) {
  const choices = question.choices.map(({text, cell}, at) =>
    button(text || "(empty)", at < 9 && String(at + 1), () => answer(question.name, cell, text), {value: text}));
  const search = choices.length > LONG_MENU && element("input", {
    type: "search", placeholder: "Type to narrow the list", ariaLabel: "Narrow the list",
    oninput() {
      for (const choice of choices) choice.hidden = !choice.value.toLowerCase().includes(search.value.toLowerCase());
    },
    onkeydown(event) {
      const left = choices.filter(choice => !choice.hidden);
      if (event.key === "Enter" && left.length === 1) left[0].click();
    },
  });
  return [element("div", {className: "choices"}, search, choices)];
}

function field(question) {
  const input = element("input", {type: question.input, step: question.input === "number" ? "any" : "1"});
  input.setAttribute("aria-labelledby", "heading");
  input.value = answers.get(question.name)?.cell ? answers.get(question.name).text : "";
  const problem = element("p", {id: "problem", role: "alert"});
  function onsubmit(event) {
    event.preventDefault();
    const isNumber = question.input === "number";
    const number = isNumber ? input.valueAsNumber : Math.floor(input.valueAsNumber / 1000);
    if (Number.isFinite(number)) answer(question.name, numberCell(question.points, number), input.value);
    else problem.textContent = isNumber ? "Give a number, such as 2.5." : "Give a complete date.";
  }
  return [element("form", {onsubmit, noValidate: true}, input, element("button", {type: "submit"}, "Next")), problem];
}

function questionView({name, trying}, state) {
  const question = questions.get(name);
  const [why, reasons] = disclosure("why", "Why ask?", "W",
    element("h3", {}, "Why this is asked"),
    stages.has(name) && element("p", {}, `No rule could tell ${name}.`),
    [...trying].reverse().map(rule => ruleView(rule, state)));
  return [
    element("p", {className: "stage"}, revising === null ? `Question ${answers.size + 1}` : "Change an answer"),
    element("h2", {id: "heading", tabIndex: -1}, question.prompt),
    ...(question.choices ? menu(question) : field(question)),
    element("div", {className: "tools"},
      question.offerOther && button("None of these", "N", () => answer(name, OTHER, "None of these"), {id: "other"}),
      button("Don't know", "D", () => answer(name, UNKNOWN, "Don't know"), {id: "unknown"}),
      trying.length > 0 && why, backButton()),
    reasons,
  ];
}

/** The rules behind the result, from the goal down through the sub-goals that they test. */
function proofOf(state) {
  const rules = [], names = new Set([goal]);
  for (const name of names) {
    const standing = state.standings.get(name);
    if (!standing) continue;
    const {rule, candidates} = outcomeOf(standing);
    const used = rule ? [rule] : candidates.length ? candidates : stages.get(name).rules;
    for (const it of used) rules.push(it);
    // What made earlier rules fail is the whole reason for an Otherwise.
    const all = stages.get(name).rules;
    const failed = rule && !rule.conditions.length ? all.slice(0, all.indexOf(rule)) : [];
    for (const it of failed) rules.push(it);
    for (const it of [...used, ...failed]) {
      for (const {attribute} of it.conditions) if (state.cells.has(attribute)) names.add(attribute);
    }
  }
  return rules;
}

function ruleList(rules, state) {
  const views = rules.slice(0, RULES_SHOWN).map(rule => ruleView(rule, state)), rest = rules.slice(RULES_SHOWN);
  const more = button(`Show more rules (${rest.length} left)`, "", () => more.replaceWith(...ruleList(rest, state)),
    {className: "rule"});
  return rest.length ? [...views, more] : views;
}

/** The questions left at "Don't know" that keep the goal undecided. */
function whatWouldSettle(state) {
  const names = new Set([goal]);
  for (const name of names) {
    for (const {rule} of state.standings.get(name)?.live ?? []) {
      for (const test of rule.conditions) if (truthOf(test, state.cells) === "doubted") names.add(test.attribute);
    }
  }
  return [...names].filter(name => answers.get(name)?.cell === UNKNOWN);
}

function doubtsView({candidates}, state) {
  if (!candidates.length) return [element("p", {}, "No rule fits these answers.")];
  const possibilities = [...new Set(candidates.map(rule => rule.value))];
  const open = whatWouldSettle(state).map(name => button(questions.get(name).prompt, "", () => show(name)));
  return [
    element("p", {}, `Something the rules test is unknown, so ${goal} may be:`),
    element("ul", {id: "possibilities"}, possibilities.map(value => element("li", {}, value))),
    open.length > 0 && element("h3", {}, "What would settle it"),
    element("div", {id: "settle", className: "choices"}, open),
  ];
}

function adviceView(name, value) {
  const advice = base.advice.find(it => it.name === name && it.value === value);
  return advice && element("p", {className: "advice"}, name !== goal && `As ${name} is ${value}: `, advice.text);
}

function resultView(state) {
  const outcome = outcomeOf(state.standings.get(goal)), {value, rule, confidence} = outcome;
  const proof = proofOf(state), percent = `${Math.round(100 * confidence)}%`;
  const [how, reasons] = disclosure("how", "How?", "H", element("h3", {}, "How this was reached"), ruleList(proof, state));
  const derived = proof.filter(it => it.attribute !== goal && it === outcomeOf(state.standings.get(it.attribute)).rule);
  return [
    element("p", {className: `stage ${rule ? "certain" : "doubtful"}`},
      rule ? "Conclusion" : value === null ? "Result" : `A guess, ${percent} confident`),
    element("h2", {id: "heading", tabIndex: -1},
      value === null ? "No conclusion" : [element("span", {}, `${goal} is `), element("b", {id: "value"}, value)]),
    adviceView(goal, value),
    ...derived.map(it => adviceView(it.attribute, it.value)),
    rule?.evidence && element("p", {className: "soft"},
      `Rule ${rule.number} was right in ${rule.evidence.right} of ${rule.evidence.decided} past cases (${percent}).`),
    ...(rule ? [] : doubtsView(outcome, state)),
    element("div", {className: "tools"},
      how, backButton(), answers.size > 0 && button("Start again", "S", () => moveTo(new Map()), {id: "restart"})),
    reasons,
  ];
}

function answersView() {
  const items = [...answers].map(([name, {text}]) => element("li", {},
    element("button", {type: "button", title: "Change this answer", onclick: () => show(name)},
      element("span", {className: "soft"}, name), element("span", {}, text))));
  const hint = items.length ? "Choose one to change it." : "None yet.";
  return [element("h3", {}, "Your answers"), element("ul", {}, items), element("p", {className: "soft"}, hint)];
}

/** Draw the next step, or the question about `name` so that its answer can be changed. */
function show(name = null) {
  revising = name;
  const state = stateOf(answers), question = name === null ? nextQuestion(state) : {name, trying: []};
  card.replaceChildren(...(question ? questionView(question, state) : resultView(state)).filter(Boolean));
  if (question) card.dataset.asking = question.name;
  else delete card.dataset.asking;
  document.getElementById("answers").replaceChildren(...answersView());
  (card.querySelector("form input") ?? card.querySelector("h2")).focus();
}

document.addEventListener("keydown", event => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const typing = event.target.tagName === "INPUT", buttons = [...card.querySelectorAll("button:not([hidden])")];
  const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
  if (event.target.type === "search" && !step) return;
  if (step && card.querySelector(".choices") && (!typing || event.target.type === "search")) {
    const from = buttons.indexOf(event.target);
    buttons.at(from < 0 ? Math.min(step, 0) : (from + step) % buttons.length).focus();
  } else {
    const shortcut = buttons.find(it => it.dataset.key === event.key.toUpperCase());
    if (!shortcut) return;
    shortcut.click();
  }
  event.preventDefault();
});

show();
