// Drawing the step that the answers lead to.

const card = document.getElementById("card");

function movingButtons(answers) {
  return [
    trail.moves.length > 0 && button("Back", "B", takeBack, {id: "back"}),
    answers.size > 0 && button("Start again", "S", () => makeMove(FRESH_START), {id: "restart"}),
  ];
}

function answersView(answers) {
  const items = [...answers.values()].map(answer => element("li", {},
    element("button", {type: "button", "aria-describedby": "changing", onclick: () => change(answer.name)},
      element("span", {className: "soft"}, answer.name), " ", element("b", {}, answerWords(answer)))));
  return [
    element("h2", {}, "Your answers"),
    element("ul", {}, items),
    element("p", {id: "changing", className: "soft"}, items.length ? "Choose one to change it." : "None yet."),
  ];
}

/** The attribute to ask for, if any is left, and the screen. The goals are pursued in turn. */
function nextStep(answers) {
  const sessions = [];
  for (const reasoner of reasoners) {
    const session = sessionFor(reasoner, answers), name = session.path.at(-1)?.name;
    if (name !== undefined) return [name, questionView(name, answers, session)];
    sessions.push(session);
  }
  return [undefined, resultView(sessions, answers)];
}

function show() {
  const answers = currentAnswers(), {changing} = trail;
  const [asking, view] = isChanging() ? [changing, questionView(changing, answers)] : nextStep(answers);
  card.replaceChildren(...view.flat(Infinity).filter(Boolean));
  if (asking === undefined) delete card.dataset.asking;
  else card.dataset.asking = asking;
  document.getElementById("answers").replaceChildren(...answersView(answers));
  const input = card.querySelector("input");
  scrollTo(0, 0);
  (input ?? card.querySelector("h2")).focus();
  input?.select();
  guardAgainstSecondTap();
}

history.scrollRestoration = "manual";
show();
