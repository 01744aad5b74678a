"use strict";
// Backward chaining over cells: the classes of values that the rules can tell apart. It follows induce's own engine.

const UNKNOWN = 0, NO_VALUE = 1, OTHER = 2;
const RULES_WEIGHED = 24, ENDING = 3, LATER_CONDITION = 0.8;

const base = JSON.parse(document.getElementById("rules").textContent);
const questions = new Map(base.questions.map(question => [question.name, question]));
const stages = new Map(base.stages.map(stage => [stage.name, stage]));
const goal = base.stages.at(-1).name;
for (const stage of base.stages) {
  for (const rule of stage.rules) {
    rule.attribute = stage.name;
    rule.conditions = rule.conditions.map(at => base.conditions[at]);
    rule.votes = rule.evidence ?? {right: 1, decided: 1};
  }
}

function numberCell(points, number) {
  const below = points.filter(point => point < number).length;
  return OTHER + 2 * below + (points[below] === number);
}

/** "true", "false", "doubted" (its attribute is unknown) or "waiting" (not yet asked). */
function truthOf(condition, cells) {
  const cell = cells.get(condition.attribute);
  if (cell === undefined) return "waiting";
  if (cell === UNKNOWN && !condition.mentionsUnknown) return "doubted";
  return condition.flips.filter(flip => flip <= cell).length % 2 ? "true" : "false";
}

/** The first rule that holds, and the rules before it that are not false. */
function standingOf(stage, cells) {
  const live = [];
  for (const rule of stage.rules) {
    const truths = rule.conditions.map(condition => truthOf(condition, cells));
    if (truths.includes("false")) continue;
    const entry = {rule, doubted: truths.includes("doubted"), waiting: truths.includes("waiting")};
    live.push(entry);
    if (!entry.doubted && !entry.waiting) return {live, holder: rule};
  }
  return {live, holder: null};
}

const isStuck = entry => entry.doubted && !entry.waiting;
const isUnanimous = live => live.every(entry => entry.rule.value === live[0].rule.value);
const isCertain = ({live, holder}) => holder !== null && isUnanimous(live);
const hasEvidence = entries => entries.some(entry => entry.rule.evidence);

/** Whether some rule stays undecided and no answers can make a conclusion certain. */
function isHopeless({live}) {
  let stuck = null;
  for (const entry of live) {
    const agrees = stuck === null || entry.rule.value === stuck.value;
    if (!entry.doubted && agrees) return false;
    if (isStuck(entry)) {
      if (!agrees) return true;
      stuck = entry.rule;
    }
  }
  return stuck !== null;
}

function stateOf(answers) {
  const cells = new Map(), standings = new Map();
  for (const [name, answer] of answers) if (!stages.has(name)) cells.set(name, answer.cell);
  for (const [name, stage] of stages) {
    const standing = standingOf(stage, cells);
    standings.set(name, standing);
    if (isCertain(standing)) cells.set(name, standing.holder.cell);
    else if (isHopeless(standing)) cells.set(name, UNKNOWN);
    else if (!standing.live.length && !questions.has(name)) cells.set(name, NO_VALUE);
    else if (!standing.live.length && answers.has(name)) cells.set(name, answers.get(name).cell);
  }
  return {cells, standings};
}

/** Whether no further answer can change what is concluded. */
function isSettled(state) {
  const standing = state.standings.get(goal), {live} = standing;
  if (!live.some(entry => entry.waiting) || isCertain(standing)) return true;
  return isHopeless(standing) && (!hasEvidence(live) || (isUnanimous(live) && hasEvidence(live.filter(isStuck))));
}

/** A value without a rule is a guess. */
function outcomeOf(standing) {
  const candidates = standing.live.map(entry => entry.rule), rule = standing.holder;
  if (isCertain(standing)) {
    return {value: rule.value, confidence: rule.votes.right / Math.max(rule.votes.decided, 1), rule, candidates};
  }
  if (!hasEvidence(standing.live)) return {value: null, confidence: 0, rule: null, candidates};
  const votes = new Map();
  for (const it of candidates) votes.set(it.value, (votes.get(it.value) ?? 0) + it.votes.right);
  const value = best([...votes.keys()], it => votes.get(it));
  return {value, confidence: votes.get(value) / Math.max(decidedBy(candidates), 1), rule: null, candidates};
}

const best = (items, score) => items.reduce((leader, item) => (score(item) > score(leader) ? item : leader));
const decidedBy = rules => rules.reduce((sum, rule) => sum + rule.votes.decided, 0);

/** Whether a following rule with the same conclusion holds whenever this one might. */
function isShadowed(entry, live, cells) {
  for (const {rule} of live.slice(live.indexOf(entry) + 1)) {
    if (rule.value !== entry.rule.value) break;
    if (rule.conditions.every(test => cells.get(test.attribute) || entry.rule.conditions.includes(test))) return true;
  }
  return false;
}

/** The waiting rules, less those whose truth would not change the conclusion. */
function rulesThatMatter({live, holder}, cells) {
  const end = holder ? live.findLastIndex(entry => entry.rule.value !== holder.value) + 1 : live.length;
  let waiting = live.slice(0, end).filter(entry => entry.waiting);
  if (waiting.length <= RULES_WEIGHED) waiting = waiting.filter(entry => !isShadowed(entry, live, cells));
  return (waiting.length ? waiting : live.filter(entry => entry.waiting)).map(entry => entry.rule);
}

function mostUseful(standing, cells) {
  const pending = rule => [...new Set(rule.conditions.map(test => test.attribute))].filter(name => !cells.has(name));
  const waiting = rulesThatMatter(standing, cells), [first] = waiting, needed = pending(first);
  const common = needed.find(name => waiting.every(rule => rule.conditions.some(test => test.attribute === name)));
  if (common !== undefined) return [common, first];
  // An answer gains a share of each rule it helps to settle: as often as that rule is reached, and more so
  // as often as it ends the consultation. A rule's earlier conditions win ties.
  const rules = standing.live.map(entry => entry.rule);
  const weighed = rules.filter(rule => rule !== standing.holder).slice(0, RULES_WEIGHED);
  let reach = decidedBy(weighed) + (standing.holder?.votes.decided ?? 0);
  const gains = new Map(), tried = new Map();
  for (const rule of weighed) {
    const names = waiting.includes(rule) ? pending(rule) : [];
    names.forEach((name, place) => {
      const share = LATER_CONDITION ** place / names.length;
      gains.set(name, (gains.get(name) ?? 0) + (reach + ENDING * rule.votes.decided) * share);
      if (!tried.has(name)) tried.set(name, rule);
    });
    reach -= rule.votes.decided;
  }
  // Without evidence, the author's order is the best guide there is.
  const name = gains.size && hasEvidence(standing.live) ? best([...gains.keys()], it => gains.get(it)) : needed[0];
  return [name, tried.get(name) ?? first];
}

/** The attribute to ask about and the goal stack that leads to it, or null when the consultation is over. */
function nextQuestion(state) {
  if (isSettled(state)) return null;
  const trying = [];
  let name = goal, rule;
  while (state.standings.get(name)?.live.length) {
    [name, rule] = mostUseful(state.standings.get(name), state.cells);
    trying.push(rule);
  }
  return {name, trying};
}
