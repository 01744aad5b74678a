// The screen that asks one question.

const LONG_MENU = 12;  // A longer one no longer fits a phone, and gets a filter.
const questions = byName(base.questions);
const SOMETHING_ELSE = {cell: OTHER, text: "something else"};

/** On a menu of numbers a digit gives that number, if no other choice starts with it. On any other, that place. */
function keyFor({choices, isOfNumbers}, {label}, place) {
  if (choices.length > LONG_MENU) return "";
  if (!isOfNumbers) return place < 9 ? String(place + 1) : "";
  return /^\d$/.test(label) && choices.filter(other => other.label.startsWith(label)).length === 1 ? label : "";
}

function filterFor(buttons) {
  const status = element("p", {id: "matches", className: "soft", role: "status"});
  const search = element("input", {
    type: "search", autocomplete: "off", spellcheck: false, placeholder: "Type to narrow the list",
    "aria-label": "Narrow the list", "aria-describedby": "heading",
    oninput() {
      const words = folded(search.value).split(" ");
      for (const it of buttons) it.hidden = !words.every(word => folded(it.value).includes(word));
      status.textContent = `${buttons.filter(it => !it.hidden).length || "None"} of ${buttons.length} shown`;
    },
    onkeydown(event) {
      if (event.key !== "Enter" || event.isComposing || !search.value.trim()) return;
      const left = buttons.filter(it => !it.hidden), typed = search.value.trim();
      const exact = left.filter(it => it.value === typed);
      const alike = left.filter(it => folded(it.value) === folded(typed));
      event.preventDefault();
      [exact, alike, left].find(found => found.length === 1)?.[0].click();
    },
  });
  return [search, status];
}

function menu(question, give) {
  const other = {...SOMETHING_ELSE, label: question.choices.length ? "Something else" : "I know it"};
  const buttons = [...question.choices, ...question.invitesOther ? [other] : []].map((choice, place) => {
    const key = keyFor(question, choice, place);
    return button(choice.label || "(empty)", key, () => give(choice), {
      value: choice.label, className: question.isOfNumbers ? "own-key" : "",
    });
  });
  return element("div", {className: "choices", role: "group", "aria-labelledby": "heading"},
    question.choices.length > LONG_MENU && filterFor(buttons.slice(0, question.choices.length)), buttons);
}

/** What the field takes. Of two answers that are subtracted, the second must be of the kind that the first was. */
function expected({name, hint, hints, partners}, answers) {
  if (!hints) return {kinds: [attributes.get(name).kind], hint};
  const kind = partners.map(other => answers.get(other)?.kind).find(Boolean);
  return kind ? {kinds: [kind], hint: hints[kind]} : {kinds: ["number", "date"], hint};
}

/** A phone's keypad for numbers may have no minus sign. */
function signButton(input) {
  const turn = () => {
    input.value = input.value.startsWith("-") ? input.value.slice(1) : `-${input.value}`;
    input.focus();
  };
  return button("±", "", turn, {id: "sign", "aria-label": "Change the sign"});
}

function asTyped({kind, number, text}, {hasHours}) {
  if (kind === "number") return text.replace(".", DECIMAL_MARK);
  return hasHours && number % DAY === 0 ? `${text} 00:00` : text;
}

/** A number is typed as text, since a field of type "number" silently drops what it does not expect. */
function field(question, answers, give) {
  const {kinds, hint: fullHint} = expected(question, answers), kind = kinds.join();
  const earlier = answers.get(question.name);
  // The browser's own date field has the order of the visitor's country.
  const hint = kind === "date" ? fullHint.replace(", as YYYY-MM-DD", "") : fullHint;
  const input = element("input", {
    type: kind !== "date" ? "text" : question.hasHours ? "datetime-local" : "date",
    inputMode: kind === "number" ? "decimal" : "text", enterKeyHint: "next", autocomplete: "off", spellcheck: false,
    "aria-labelledby": "heading", "aria-describedby": "hint problem",
  });
  if (earlier?.kind) input.value = asTyped(earlier, question);
  const problem = element("p", {id: "problem", role: "alert"});
  function onsubmit(event) {
    event.preventDefault();
    try {
      const answer = readAnswer(input.value, question, kinds);
      if (!answer) throw new Refusal(`Give ${hint}.`);
      give(answer);
    } catch (fault) {
      if (!(fault instanceof Refusal)) throw fault;
      problem.textContent = fault.message;
      input.setAttribute("aria-invalid", "true");
      input.focus();
    }
  }
  return [
    element("p", {id: "hint", className: "soft"}, hint),
    element("form", {onsubmit, noValidate: true},
      kind === "number" && !(question.range?.low >= 0) && signButton(input),
      input, element("button", {type: "submit"}, "Next")),
    problem,
  ];
}

/** For each sum of points, what the rules that hold have added so far. */
function runningTotals({run}) {
  return [...run.results.values()].filter(result => result.stage.isPoints).map(added => {
    const {name, rules} = added.stage, held = rules.filter(rule => added.truth(rule).grade === TRUE);
    const soFar = numberWords(total(held.map(rule => added.amount(rule)))), {low, high} = added.fact;
    return paragraph("total", `${name} so far: `, element("b", {}, soFar),
      low < high && element("span", {className: "soft"}, ` (the total will be ${rangeWords(low, high)})`));
  });
}

/** `session` is the consultation that wants the answer. There is none when an earlier answer is being changed. */
function questionView(name, answers, session) {
  const question = questions.get(name), give = answer => makeMove({...answer, name});
  const [toggle, reasons] = session
    ? disclosure("why", "Why ask?", "W", element("h3", {}, "Why this is asked"), outline(why(session)))
    : [];
  const other = question.isOpen && !question.invitesOther && {...SOMETHING_ELSE, label: "None of these"};
  return [
    paragraph("stage", session ? `Question ${answers.size + 1}` : "Change an answer"),
    element("h2", {id: "heading", tabIndex: -1}, question.text),
    question.choices ? menu(question, give) : field(question, answers, give),
    element("div", {className: "others"},
      other && button(other.label, "N", () => give(other), {id: "other"}),
      button("Don't know", "D", () => give({label: "Don't know"}), {id: "unknown"})),
    session && runningTotals(session),
    element("div", {className: "tools"}, toggle, movingButtons(answers)),
    reasons,
  ];
}
