// The moves made so far. A move is the answer for a `name`, or a fresh start.
//
// They are kept in the tab's history and nowhere else, so they outlast a reload but not the tab. Each move adds an
// entry to that history, and the entries are numbered so that the browser's Back can be told from its Forward.

const EDITION = document.getElementById("rules").dataset.edition;
const FRESH_START = {};

/** Answers that were given to other rules mean nothing to these. */
const savedTrail = () => (history.state?.edition === EDITION ? history.state : null);

let trail = savedTrail() ?? {edition: EDITION, entry: 0, moves: [], usesKeys: true};

function keep(changes, method = "replaceState") {
  trail = {...trail, ...changes};
  try {
    history[method](trail, "");
  } catch {
    // A browser may refuse, if asked too often or in a frame. The consultation goes on without being kept.
  }
}

function currentAnswers() {
  const since = trail.moves.findLastIndex(move => move.name === undefined);
  return new Map(trail.moves.slice(since + 1).map(move => [move.name, move]));
}

const isChanging = () => trail.changing !== undefined;

/** Turning to an earlier answer takes one entry, which the new answer then uses. */
function advance(changes) {
  if (isChanging()) keep(changes);
  else keep({...changes, entry: trail.entry + 1}, "pushState");
  show();
}

const makeMove = move => advance({moves: [...trail.moves, move], changing: undefined});
const change = name => advance({changing: name});

/** While an earlier answer is being changed, the first step back leaves it as it was. */
function stepsBack(steps) {
  return {moves: trail.moves.slice(0, Math.max(trail.moves.length - steps + isChanging(), 0)), changing: undefined};
}

function takeBack() {
  keep(stepsBack(1));
  show();
}

addEventListener("popstate", () => {
  const reached = savedTrail();
  if (!reached) return;
  const steps = trail.entry - reached.entry, wasAtStart = !trail.moves.length;
  keep({entry: reached.entry, ...steps > 0 ? stepsBack(steps) : {moves: reached.moves, changing: reached.changing}});
  show();
  // The page's own Back leaves entries behind, and they must not hold the visitor on the first question.
  if (steps > 0 && wasAtStart) history.back();
});

keep({});
