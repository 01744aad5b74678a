// The truth of a condition: FALSE, UNDECIDED or TRUE.

const COMPARE = {
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};

/** One way in which an open attribute may turn out: where it really lies, and what a test with `?` finds. */
class Completion {
  constructor(region, found = FOUND_VALUE) {
    this.region = region;
    this.found = found;
  }
}

function _findings(partial) {
  if (partial.isBlank) return [FOUND_BLANK];
  // If nothing at all is known, then neither is whether its record is blank.
  const findings = partial.regions === null ? [FOUND_UNKNOWN, FOUND_BLANK] : [FOUND_UNKNOWN];
  return partial.mayBeSettled ? [...findings, FOUND_VALUE] : findings;
}

function completions(attribute, partial) {
  const regions = partial.regions?.length ? partial.regions : attribute.possible;
  return _findings(partial).flatMap(found => regions.map(region => new Completion(region, found)));
}

/** What a test comes to by its `?` alone; null if that depends on the region. */
function withoutRegion(test, found) {
  if (found === FOUND_VALUE) return null;
  return found === FOUND_BLANK ? test.ifBlank : test.ifUnknown;
}

function holdsIn(test, region) {
  return region === NO_VALUE ? test.ifNoValue : isAmong(region, test.regions);
}

function holdsWhen(test, completion) {
  return withoutRegion(test, completion.found) ?? holdsIn(test, completion.region);
}

/** True or false if they all are. */
function _agreed(results) {
  const found = new Set(results);
  if (found.size > 1) return UNDECIDED;
  return found.has(true) ? TRUE : FALSE;
}

/** The truth of a test that the regions of its attribute decide. */
function truthIn(test, attribute, state) {
  if (!isOpen(state)) return holdsIn(test, state) ? TRUE : FALSE;
  if (state.regions !== null) {
    return _agreed(completions(attribute, state).map(completion => holdsWhen(test, completion)));
  }
  const holds = state.isBlank ? test.ifBlank : test.ifUnknown;
  if (holds === null || state.mayBeSettled) return UNDECIDED;
  return holds ? TRUE : FALSE;
}

function _passes(op, number, bound) {
  let gap = number - bound;
  if (Number.isFinite(gap) && Math.abs(gap) <= slack(bound)) gap = 0;
  return COMPARE[op](gap, 0);
}

function _endsOfBound(formula, facts) {
  return typeof formula.tree === "string" ? facts.ends(formula.tree) : facts.rangeOf(formula);
}

/** A comparison with a formula is settled if it comes out the same at both extremes. */
function _comparison(test, formula, facts) {
  const state = facts.get(test.attribute).state;
  const [low, high] = facts.ends(test.attribute);
  const [least, most] = _endsOfBound(formula, facts);
  let truth;
  if (state === NO_VALUE) truth = FALSE;
  else if (Number.isNaN(low - most) || Number.isNaN(high - least)) truth = UNDECIDED;
  else truth = _agreed([_passes(test.op, low, most), _passes(test.op, high, least)]);
  if (test.ifBlank === null) return truth;
  // Such a test has no regions, so in those it holds only by its `or ?`.
  return Math.max(truth, truthIn(test, facts.program.attributes.get(test.attribute), state));
}

function _isComparisonAskable(test, formula, facts) {
  const nameIsAskable = isAskable(facts.get(test.attribute).state);
  const boundIsAskable = typeof formula.tree === "string"
    ? isAskable(facts.get(formula.tree).state)
    : facts.awaitsAnswers(formula);
  if (test.ifBlank === null) {
    // If one side can never be known, the other is not worth asking, unless it may turn out to have no value.
    if (Number.isNaN(facts.ends(test.attribute)[0]) && !nameIsAskable) return false;
    const isBoundLost = Number.isNaN(_endsOfBound(formula, facts)[0]) && !boundIsAskable;
    if (isBoundLost && !facts.program.stages.has(test.attribute)) return false;
  }
  return nameIsAskable || boundIsAskable;
}

/** Whether any of some things is so. */
function eitherState(states) {
  const found = new Set([...states].map(keyOfState));
  for (const state of [YES, UNASKED.state, UNKNOWN.state]) {
    if (found.has(keyOfState(state))) return state;
  }
  return NO;
}

function _opposite(state) {
  if (isOpen(state)) return state;
  return state === YES ? NO : YES;
}

/** Whether a test on a collection holds. `members` says of each value whether it was collected. */
function membership(test, members) {
  const alternatives = [];
  if (test.values.length) {
    const hasOne = eitherState(test.values.map(value => members.get(value) ?? NO));
    alternatives.push(test.op === "is" ? hasOne : _opposite(hasOne));
  }
  if (test.ifBlank !== null) {
    const hasAny = eitherState(members.values());
    alternatives.push(test.ifBlank ? _opposite(hasAny) : hasAny);
  }
  return eitherState(alternatives);
}

function _membersOf(name, facts) {
  const classes = facts.program.stages.get(name).classes, members = facts.get(name).members;
  return new Map(classes.map((value, place) => [value, members[place] ?? UNKNOWN.state]));
}

function stateOf(truth, askable) {
  if (truth === UNDECIDED) return askable ? UNASKED.state : UNKNOWN.state;
  return truth === TRUE ? YES : NO;
}

function truthOfState(state) {
  if (isOpen(state)) return UNDECIDED;
  return state === YES ? TRUE : FALSE;
}

/** The state of what a test looks up. */
function subjectState(test, facts) {
  if (typeof test.subject === "string") return facts.get(test.subject).state;
  if (test.formula === null) return membership(test, _membersOf(test.attribute, facts));
  const truth = _comparison(test, test.formula, facts);
  return stateOf(truth, truth === UNDECIDED && _isComparisonAskable(test, test.formula, facts));
}

function truthOf(test, facts) {
  if (typeof test.subject === "string") {
    return truthIn(test, facts.program.attributes.get(test.subject), facts.get(test.subject).state);
  }
  return truthOfState(subjectState(test, facts));
}

function truthOfAll(tests, facts) {
  let truth = TRUE;
  for (const test of tests) {
    truth = Math.min(truth, truthOf(test, facts));
    if (truth === FALSE) break;
  }
  return truth;
}

/** Whether it is undecided, and a question that has yet to be asked bears on it. */
function isTestAskable(test, facts) {
  return isAskable(subjectState(test, facts)) && truthOf(test, facts) === UNDECIDED;
}
