// The screen that asks one question.

const LONG_MENU = 12;  // A longer one no longer fits a phone, and gets a filter.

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
      for (const choice of buttons) choice.hidden = !words.every(word => folded(choice.value).includes(word));
      status.textContent = `${buttons.filter(choice => !choice.hidden).length || "None"} of ${buttons.length} shown`;
    },
    onkeydown(event) {
      if (event.key !== "Enter" || event.isComposing || !search.value.trim()) return;
      const left = buttons.filter(choice => !choice.hidden), typed = search.value.trim();
      const exact = left.filter(choice => choice.value === typed);
      const alike = left.filter(choice => folded(choice.value) === folded(typed));
      event.preventDefault();
      [exact, alike, left].find(found => found.length === 1)?.[0].click();
    },
  });
  return [search, status];
}

function menu(question, attribute, give) {
  const other = {...SOMETHING_ELSE, label: question.choices.length ? "Something else" : "I know it"};
  const buttons = [...question.choices, ...attribute.invitesOther ? [other] : []].map((choice, place) => {
    const key = keyFor(question, choice, place);
    return button(choice.label || "(empty)", key, () => give(choice), {
      value: choice.label, className: question.isOfNumbers ? "own-key" : "",
    });
  });
  return element("div", {className: "choices", role: "group", "aria-labelledby": "heading"},
    question.choices.length > LONG_MENU && filterFor(buttons.slice(0, question.choices.length)), buttons);
}

/** What the field takes. Of two answers that are subtracted, the second must be of the kind that the first was. */
function expected({hint, hintByKind}, attribute, answers) {
  if (!attribute.orDate) return {kinds: [attribute.kind], hint};
  const kind = attribute.partners.map(other => answers.get(other)?.kind).find(Boolean);
  return kind ? {kinds: [kind], hint: hintByKind.get(kind)} : {kinds: ["number", "date"], hint};
}

/** A phone's keypad for numbers may have no minus sign. */
function signButton(input) {
  const turn = () => {
    input.value = input.value.startsWith("-") ? input.value.slice(1) : `-${input.value}`;
    input.focus();
  };
  return button("±", "", turn, {id: "sign", "aria-label": "Change the sign"});
}

/** Whether the rules name a date with a time of day. */
function hasHours(attribute) {
  return attribute.kind === "date" && attribute.points.some(point => point % DAY !== 0);
}

function asTyped({kind, value, text}, attribute) {
  if (kind === "number") return text.replace(".", DECIMAL_MARK);
  return hasHours(attribute) && value % DAY === 0 ? `${text} 00:00` : text;
}

/** A number is typed as text, since a field of type "number" silently drops what it does not expect. */
function field(question, attribute, answers, give) {
  const {kinds, hint: fullHint} = expected(question, attribute, answers), kind = kinds.join();
  const earlier = answers.get(attribute.name);
  // The browser's own date field has the order of the visitor's country.
  const hint = kind === "date" ? fullHint.replace(", as YYYY-MM-DD", "") : fullHint;
  const input = element("input", {
    type: kind !== "date" ? "text" : hasHours(attribute) ? "datetime-local" : "date",
    inputMode: kind === "number" ? "decimal" : "text", enterKeyHint: "next", autocomplete: "off", spellcheck: false,
    "aria-labelledby": "heading", "aria-describedby": "hint problem",
  });
  if (earlier?.kind) input.value = asTyped(earlier, attribute);
  const problem = element("p", {id: "problem", role: "alert"});
  function onsubmit(event) {
    event.preventDefault();
    try {
      const answer = readAnswer(input.value, attribute, kinds);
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
      kind === "number" && !(attribute.range?.low >= 0) && signButton(input),
      input, element("button", {type: "submit"}, "Next")),
    problem,
  ];
}

function isSumOfPoints(result) {
  return result instanceof Summed && result.stage.rules.every(rule => rule.constant !== null);
}

/** For each sum of points, what the rules that hold have added so far. */
function runningTotals({run}) {
  return [...run.results.values()].filter(isSumOfPoints).map(summed => {
    const {name, rules} = summed.stage, held = rules.filter(rule => summed.truth(rule) === TRUE);
    const soFar = numberWords(total(held.map(rule => summed.amount(rule)))), {low, high} = summed.fact;
    return paragraph("total", `${name} so far: `, element("b", {}, soFar),
      low < high && element("span", {className: "soft"}, ` (the total will be ${extentWords(low, high)})`));
  });
}

/** An item of Why's checklist begins with a label, which the page sets apart. */
function marked({text, depth}) {
  const mark = depth > 0 && ["known", "not known", "still needed"].find(key => text.startsWith(say(key)));
  return mark ? {text: text.slice(say(mark).length).trimStart(), depth, mark} : {text, depth};
}

/** The answers that are not values. */
function otherAnswers(attribute, give) {
  const offer = (answer, key, id) => button(answer.label, key, () => give(answer), {id});
  const mayBeOther = attribute.kind === "text" && attribute.possible.includes(OTHER);
  return element("div", {className: "others"},
    mayBeOther && !attribute.invitesOther && offer({...SOMETHING_ELSE, label: "None of these"}, "N", "other"),
    attribute.blankMatters && offer(NOT_RECORDED, "R", "blank"),
    offer(DONT_KNOW, "D", "unknown"));
}

/** `session` is the one that wants the answer. There is none when an earlier answer is being changed. */
function questionView(name, answers, session) {
  const question = questions.get(name), attribute = program.attributes.get(name);
  const give = answer => makeMove({...answer, name});
  const [toggle, reasons] = session
    ? disclosure("why", "Why ask?", "W", element("h3", {}, "Why this is asked"), outline(why(session).map(marked)))
    : [];
  return [
    paragraph("stage", session ? `Question ${answers.size + 1}` : "Change an answer"),
    element("h2", {id: "heading", tabIndex: -1}, question.text),
    question.choices ? menu(question, attribute, give) : field(question, attribute, answers, give),
    otherAnswers(attribute, give),
    session && runningTotals(session),
    element("div", {className: "tools"}, toggle, movingButtons(answers)),
    reasons,
  ];
}
