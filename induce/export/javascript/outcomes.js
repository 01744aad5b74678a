// The goal's outcome: its value, how sure that is, and the probability of every class.

/**
 * The outcome of one case. A figure that does not apply, or is not known, is NaN.
 * `value` is a class; a number, which for a date or a time is seconds; the values collected, best first; or null.
 */
class Outcome {
  constructor(value, figures = {}) {
    this.value = value;
    this.confidence = figures.confidence ?? NaN;
    this.rule = figures.rule ?? null;
    this.guessed = figures.guessed ?? false;
    this.probabilities = figures.probabilities ?? new Map();
    this.risk = figures.risk ?? NaN;
    this.low = figures.low ?? NaN;
    this.high = figures.high ?? NaN;
    this.isLowerBound = figures.isLowerBound ?? false;
    this.impossibleRisk = figures.impossibleRisk ?? NaN;
  }
}

/** The chances that the goal really is each class, that the rules conclude it, and that they conclude nothing. */
class _Ballot {
  constructor(probabilities, votes, leftOpen, unmeasured, isLowerBound = false) {
    this.probabilities = probabilities;
    this.votes = votes;
    this.leftOpen = leftOpen;
    this.unmeasured = unmeasured;
    this.isLowerBound = isLowerBound;
  }
}

function _isLowerBound(scenarios) {
  return scenarios.some(({scenario}) => scenario.othersDropped);
}

/** That of one scenario, by the evidence of its candidates. */
function _ballotOf(verdict) {
  const votes = fromKeys(verdict.method.stage.classes, 0);
  for (const {rule, weight} of verdict.weights) votes.set(rule.value, votes.get(rule.value) + weight);
  return new _Ballot(verdict.probabilities, votes, verdict.weights.length ? 0 : 1, verdict.unmeasured);
}

/** The risk goes to its class. The other classes share the rest as the evidence has them. */
function _withRiskFormula(ballot, event, risk) {
  // Without the formula's value, nothing says how likely the conclusion is.
  if (Number.isNaN(risk)) return replaced(ballot, {unmeasured: true});
  let others = new Map([...ballot.probabilities].filter(([value]) => value !== event));
  if (others.size === 1) others = fromKeys(others.keys(), 1);
  const whole = sum(others.values()) || 1;
  const probabilities = new Map([...others].map(([value, chance]) => [value, (1 - risk) * (chance / whole)]));
  return replaced(ballot, {probabilities: probabilities.set(event, risk)});
}

function _ballotOver(scenarios, stage) {
  const probabilities = fromKeys(stage.classes, 0), votes = fromKeys(stage.classes, 0);
  let leftOpen = 0, unmeasured = false;
  for (const {scenario, result: chosen} of scenarios) {
    let own = _ballotOf(chosen.verdict);
    if (stage.risk && stage.risk.formula) {
      own = _withRiskFormula(own, stage.risk.value, meanRisk(stage.risk.formula, chosen.facts));
    }
    for (const value of stage.classes) {
      probabilities.set(value, probabilities.get(value) + scenario.chance * own.probabilities.get(value));
      votes.set(value, votes.get(value) + scenario.chance * own.votes.get(value));
    }
    leftOpen += scenario.chance * own.leftOpen;
    unmeasured = unmeasured || scenario.unmeasured || own.unmeasured;
  }
  return new _Ballot(probabilities, votes, leftOpen, unmeasured, _isLowerBound(scenarios));
}

/** The likeliest class, unless the rules conclude a risk by a cut of their own. A tie goes to the earlier rule's. */
function _guess(stage, ballot) {
  const risk = stage.risk;
  const byFormula = risk !== null && risk.formula !== null;
  const figures = byFormula ? ballot.votes : ballot.probabilities;
  const strengths = new Map([...figures].map(([value, figure]) => [value, roundTo(figure, TIE_DECIMALS)]));
  if (risk !== null && risk.cut !== null) {
    strengths.set(risk.value, ballot.probabilities.get(risk.value) >= risk.cut ? Infinity : -Infinity);
  }
  const inOrder = unique([...stage.rules.map(rule => rule.value), ...stage.classes]);
  const guess = greatestBy(inOrder, value => [strengths.get(value)]);
  // Scenarios in which nothing is concluded must not outweigh the guess.
  const support = Math.max(ballot.votes.get(guess), figures.get(guess));
  return ballot.leftOpen === 0 || support > ballot.leftOpen ? guess : null;
}

/** Logic gives the value where it can, and the ballot gives a guess where it cannot. */
function _elected(verdict, ballot) {
  const {stage, attribute} = verdict.method, {rule} = verdict, {isLowerBound} = ballot;
  let value = null;
  if (verdict.agreed) value = verdict.possible[0].value;
  else if (verdict.candidates.rules) value = _guess(stage, ballot);
  if (value !== null && isOutsideRange(attribute, statedNumber(attribute, value))) return new Outcome(null);
  const guessed = value !== null && !verdict.agreed;
  if (ballot.unmeasured) return new Outcome(value, {rule, guessed});
  const probabilities = new Map([...ballot.probabilities].map(([name, chance]) => [name, Math.min(chance, 1)]));
  let risk = NaN;
  if (stage.risk && (value !== null || stage.risk.formula)) risk = probabilities.get(stage.risk.value);
  if (value === null) return new Outcome(null, {risk, isLowerBound});
  return new Outcome(value, {confidence: probabilities.get(value), rule, guessed, probabilities, risk, isLowerBound});
}

/** Whether the outcome of a goal that has classes follows from its own candidates alone. */
function restsOnVerdict(reasoner) {
  const risk = reasoner.program.stages.get(reasoner.goal.name).risk;
  return !reasoner.goal.uncertain.length && (risk === null || risk.formula === null);
}

function outcomeOfVerdict(verdict) {
  return _elected(verdict, _ballotOf(verdict));
}

function _classOutcome(run, chosen) {
  if (restsOnVerdict(run.reasoner)) return outcomeOfVerdict(chosen.verdict);
  const scenarios = goalInScenarios(run), risk = chosen.stage.risk;
  if (risk && risk.formula) {
    for (const {result} of scenarios) {
      const stated = evaluate(risk.formula.tree, result.facts.number);
      if (isImpossibleRisk(stated)) return new Outcome(null, {impossibleRisk: stated});
    }
  }
  return _elected(chosen.verdict, _ballotOver(scenarios, chosen.stage));
}

/** A guess is the mean over the scenarios. A known number is as sure as the scenarios that give it too. */
function _estimateOver(scenarios, top) {
  const known = top.fact.number;
  let share = 0, mean = 0, square = 0, confidence = 0;
  for (const {scenario, result} of scenarios) {
    const estimate = result.estimate;
    if (scenario.unmeasured) confidence = NaN;
    if (Number.isNaN(estimate.number)) continue;
    share += scenario.chance;
    mean += scenario.chance * estimate.number;
    square += scenario.chance * (estimate.number * estimate.number + estimate.variance);
    if (Math.abs(estimate.number - known) <= RELATIVE_SLACK * Math.abs(known)) {
      confidence += scenario.chance * estimate.confidence;
    }
  }
  const reach = Number.isNaN(top.estimate.number) ? null : top.estimate.reach;
  if (!Number.isNaN(known)) return new Estimate(known, {confidence: clipped(confidence, PROBABILITY), reach});
  const hasCandidates = top instanceof Summed || top.verdict.candidates.rules;
  if (!hasCandidates || !Number.isNaN(top.stated) || share <= 0.5) return new Estimate(NaN);
  mean /= share;
  return new Estimate(mean, {variance: Math.max(square / share - mean * mean, 0), reach});
}

/** One side of an interval, for a guess with this variance. */
function _widened(reach, variance) {
  const square = reach * Math.abs(reach) + DEVIATIONS_FOR_80_PERCENT ** 2 * variance;
  return Number.isFinite(square) ? Math.sign(square) * Math.sqrt(Math.abs(square)) : NaN;
}

/** The 80% interval, widened by the variance of a guess. */
function _interval(run, top, estimate) {
  const number = estimate.number;
  const numberOf = name => (name === top.stage.name ? number : run.facts.number(name));
  let [below, above] = estimate.reach ?? NO_RANGE;
  if (top.stage.interval) {
    const [least, most] = top.stage.interval.map(formula => evaluate(formula.tree, numberOf));
    [below, above] = [number - least, most - number];
  }
  const low = number - _widened(below, estimate.variance), high = number + _widened(above, estimate.variance);
  return [shown(clipped(low, top.attribute.clip)), shown(clipped(high, top.attribute.clip))];
}

function _numberOutcome(run, top) {
  const scenarios = goalInScenarios(run);
  const estimate = run.reasoner.goal.uncertain.length ? _estimateOver(scenarios, top) : top.estimate;
  if (Number.isNaN(estimate.number)) return new Outcome(null);
  const [low, high] = _interval(run, top, estimate);
  if (Number.isNaN(top.fact.number)) return new Outcome(shown(estimate.number), {guessed: true, low, high});
  const isLowerBound = _isLowerBound(scenarios);
  const rule = top instanceof Summed ? top.firstRule : top.verdict.rule;
  return new Outcome(shown(estimate.number), {confidence: estimate.confidence, rule, low, high, isLowerBound});
}

function _collectedProbabilities(scenarios, top) {
  const probabilities = new Map();
  for (const [value, state] of top.members) {
    let chance = 0;
    for (const {scenario, result: collected} of scenarios) {
      chance += scenario.unmeasured ? NaN : scenario.chance * collected.confidence(value);
    }
    // The evidence does not say how likely an undecided rule is to hold.
    if (!Number.isNaN(chance) && !(isOpen(state) && chance === 0)) probabilities.set(value, Math.min(chance, 1));
  }
  return probabilities;
}

function _chanceOfEmpty(scenarios) {
  if (scenarios.some(({scenario}) => scenario.unmeasured)) return NaN;
  const chances = scenarios.filter(({result}) => result.isEmpty).map(({scenario}) => scenario.chance);
  return Math.min(sum(chances), 1);
}

function _collectedOutcome(run, top) {
  const scenarios = goalInScenarios(run);
  const probabilities = _collectedProbabilities(scenarios, top);
  const outcome = new Outcome(null, {probabilities, isLowerBound: _isLowerBound(scenarios)});
  if (top.isEmpty) return replaced(outcome, {value: [], confidence: _chanceOfEmpty(scenarios)});
  const held = keysWhere(top.members, state => state === YES);
  const likely = keysWhere(top.members, isOpen).filter(value => (probabilities.get(value) ?? 0) > 0.5);
  if (!held.length && !likely.length) return outcome;
  const rank = value => [-roundTo(probabilities.get(value) ?? 1, TIE_DECIMALS), top.firstRule(value).position];
  const listed = sortedBy([...held, ...likely], rank);
  const rule = likely.length ? null : top.firstRule(listed[0]);
  const confidence = probabilities.get(listed[0]) ?? NaN;
  return replaced(outcome, {value: listed, confidence, rule, guessed: likely.length > 0});
}

/** The goal's own outcome. */
function outcomeOf(run) {
  const top = run.top;
  if (top instanceof Collected) return _collectedOutcome(run, top);
  if (top instanceof Chosen && !top.attribute.calculated) return _classOutcome(run, top);
  return _numberOutcome(run, top);
}

/** The outcome of a case. Its risk is the goal's, or else that of a sub-goal which has one. */
function conclude(reasoner, answers) {
  const outcome = outcomeOf(reasoner.run(answers));
  if (reasoner.forRisk === null) return outcome;
  const below = conclude(reasoner.forRisk, answers);
  return replaced(outcome, {risk: below.risk, isLowerBound: outcome.isLowerBound || below.isLowerBound});
}

/** That of each value of an outcome. */
function adviceFor(reasoner, outcome) {
  const name = reasoner.goal.name;
  let value = outcome.value;
  if (typeof value === "number") value = spell(value, reasoner.program.attributes.get(name).kind);
  const values = Array.isArray(value) ? value : [value];
  const advice = reasoner.program.stages.get(name).advice;
  return values.map(own => advice.get(own)).filter(Boolean);
}
