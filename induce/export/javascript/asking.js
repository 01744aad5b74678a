// Choosing the next question, by backward chaining. "Gains" are a list, each of a `step` with its `gain`.

/** One link from the goal down to a question: `name` is needed for `goal`, by `rule` or (if null) for its figures. */
class Step {
  constructor(name, goal, rule) {
    this.name = name;
    this.goal = goal;
    this.rule = rule;
  }
}

/** Those of the names that an unasked question bears on. */
function _worthPursuing(run, names, goal) {
  const found = [];
  for (const name of unique(names)) {
    const isCollection = run.results.get(name) instanceof Collected;
    if (run.reasoner.isKnownBefore(name, goal) && (isCollection || isAskable(run.facts.get(name).state))) {
      found.push(name);
    }
  }
  return found;
}

function _neededByFormula(run, formula, goal) {
  if (formula === null || !run.facts.awaitsAnswers(formula)) return [];
  return _worthPursuing(run, formula.names, goal);
}

function _neededByTests(run, rule, goal) {
  const names = rule.tests.filter(test => isTestAskable(test, run.facts)).flatMap(test => test.names);
  return _worthPursuing(run, names, goal);
}

/** For a sub-goal, the cost of the dearest question that it may still ask. */
function _cost(run, name) {
  const program = run.reasoner.program;
  const costs = [], seen = new Set([name]);
  const unvisited = run.results.has(name) && run.reasoner.hasCosts ? [name] : [];
  while (unvisited.length) {
    for (const needed of program.stages.get(unvisited.pop()).needs) {
      if (run.results.has(needed) && !seen.has(needed)) {
        seen.add(needed);
        unvisited.push(needed);
      } else if (!run.results.has(needed) && isAskable(run.facts.get(needed).state)) {
        costs.push(program.attributes.get(needed).cost);
      }
    }
  }
  return Math.max(costs.length ? Math.max(...costs) : program.attributes.get(name).cost, LEAST_COST);
}

/** The step to the attribute that gains the most for its cost, over all the rules that need it. */
function _best(run, gains) {
  const totals = new Map();
  for (const {step, gain} of gains) totals.set(step.name, (totals.get(step.name) ?? 0) + gain);

  function merit(name) {
    const cost = _cost(run, name);
    return [totals.get(name) / cost, -cost];
  }

  const best = greatestBy(totals.keys(), merit);
  return gains.find(({step}) => step.name === best)?.step ?? null;
}

function _cheapest(run, steps) {
  return _best(run, steps.map(step => ({step, gain: 0})));
}

/** Chooses what to ask for a first-match stage. */
class _ListAsker {
  constructor(run, chosen) {
    this.run = run;
    this.chosen = chosen;
    this.verdict = chosen.verdict;
    this.name = chosen.stage.name;
    this.rules = chosen.stage.rules;
    this.index = chosen.verdict.method.index;
    this.candidates = chosen.verdict.candidates;
    this.isGoal = this.name === run.reasoner.goal.name;
    this.hasEvidence = Boolean(this.candidates.rules & chosen.verdict.method.measured);
    this.waitingFor = new Map();
    for (const unknown of this.candidates.unknowns) {
      if (unknown.partial.askable) this.waitingFor.set(unknown.subject, unknown.undecided);
    }
  }

  step() {
    const askable = this.candidates.askable, verdict = this.verdict;
    if (askable && this._figuresDiffer()) return this._among(askable);
    // A learned tree is followed to its leaf even if all that are left agree, as each has its own confidence.
    const wantsLeaf = this.isGoal && this.hasEvidence && verdict.rule === null;
    if (askable && (wantsLeaf || !verdict.agreed)) {
      return this._isFutile() ? null : this._among(this._rulesThatMatter());
    }
    const steps = [];
    for (const rule of this.chosen.attribute.calculated ? verdict.possible : []) {
      for (const name of _neededByFormula(this.run, rule.formula, this.name)) {
        steps.push(new Step(name, this.name, rule));
      }
    }
    return _cheapest(this.run, steps);
  }

  /** Whether it matters to the goal's risk or interval which of the candidates decides. */
  _figuresDiffer() {
    const risk = this.chosen.stage.risk;
    const hasFigures = this.chosen.attribute.calculated || (risk !== null && risk.formula === null);
    if (!(this.isGoal && hasFigures)) return false;
    return unique(positions(this.candidates.rules).map(position => this.rules[position].sameEvidence)).length > 1;
  }

  /** Whether no answers can give the goal a value, even by a guess. */
  _isFutile() {
    const mayGuess = this.hasEvidence || this.run.reasoner.goal.uncertain.length > 0;
    return this.isGoal && !mayGuess && isHopeless(this.index, this.candidates);
  }

  _openTests(position) {
    const unknowns = this.candidates.unknowns.filter(unknown => unknown.undecided & only(position));
    const subjects = new Set(unknowns.map(unknown => unknown.subject));
    return this.rules[position].tests.filter(test => subjects.has(test.subject)).map(test => test.key);
  }

  /** Whether a following rule with the same conclusion holds whenever this one might. */
  _isShadowed(position) {
    const own = new Set(this._openTests(position));
    for (const later of positions(this.candidates.rules & after(position))) {
      if (this.rules[later].conclusion !== this.rules[position].conclusion) return false;
      if (this._openTests(later).every(key => own.has(key))) return true;
    }
    return false;
  }

  /** The askable rules, less those whose truth would not change the conclusion. */
  _rulesThatMatter() {
    const candidates = this.candidates;
    let rules = candidates.askable;
    if (candidates.holding) {
      const rivals = candidates.rules & ~this.index.agreeing(candidates.holding);
      rules &= throughLast(rivals);
    }
    if (bitCount(rules) <= RULES_WEIGHED) {
      rules = union(positions(rules).filter(position => !this._isShadowed(position)).map(only));
    }
    // When only such rules remain, their evidence still counts in a guess.
    return rules || candidates.askable;
  }

  _stepsFor(position) {
    const rule = this.rules[position];
    const names = [];
    for (const test of rule.tests) {
      if (!((this.waitingFor.get(test.subject) ?? NO_RULES) & only(position))) continue;
      const isPlain = typeof test.subject === "string";
      names.push(...(isPlain ? test.names : _worthPursuing(this.run, test.names, this.name)));
    }
    return unique(names).map(name => new Step(name, this.name, rule));
  }

  /** An answer gains a share of each rule that it helps to settle. A rule is worth the rows that reach it. */
  _gains(rules) {
    const candidates = this.candidates;
    const weighed = positions(candidates.rules & ~candidates.holding).slice(0, RULES_WEIGHED);
    let reaching = sum([...weighed, ...positions(candidates.holding)].map(position => rowsOf(this.rules[position])));
    const gains = [];
    for (const position of weighed) {
      const decided = rowsOf(this.rules[position]);
      const steps = rules & only(position) ? this._stepsFor(position) : [];
      for (const [place, step] of steps.entries()) {
        gains.push({step, gain: (reaching + WORTH_OF_ENDING * decided) * LATER_CONDITION ** place / steps.length});
      }
      reaching -= decided;
    }
    return gains;
  }

  /** The step that does most to settle these rules. */
  _among(rules) {
    const leading = this._stepsFor(firstPosition(rules));
    if (this.run.reasoner.hasCosts) {
      const gains = this._gains(rules);
      const steps = [...leading, ...gains.map(({step}) => step)];
      if (unique(steps.map(step => _cost(this.run, step.name))).length > 1) {
        const isOnlyRuleForItsValue = (this.candidates.rules & this.index.agreeing(rules)) === first(rules);
        if (leading.length === 1 && isOnlyRuleForItsValue) return leading[0];
        return _best(this.run, gains) ?? leading[0];
      }
    }
    for (const step of leading) {
      const isNeededByAll = !(rules & ~(this.waitingFor.get(step.name) ?? NO_RULES));
      if (isNeededByAll) return step;
    }
    if (this.hasEvidence) return _best(this.run, this._gains(rules)) ?? leading[0];
    // Without evidence, the author's order is the best guide there is.
    return leading[0];
  }
}

/** What could move the sum the most, for its cost. A goal needs every term, so it takes them in order. */
function _stepForSum(run, summed) {
  const goal = summed.stage.name, gains = [];
  for (const rule of summed.termsThatMatter()) {
    if (!summed.isTermAskable(rule)) continue;
    let names = _neededByTests(run, rule, goal);
    if (!names.length) names = _neededByFormula(run, rule.formula, goal);
    let swing = goal === run.reasoner.goal.name ? 0 : Math.abs(summed.amount(rule));
    if (Number.isNaN(swing)) swing = Infinity;
    for (const name of names) gains.push({step: new Step(name, goal, rule), gain: swing / names.length});
  }
  return _best(run, gains);
}

/** The values of a collection that the rule above it is waiting to hear of. None of them stands for all. */
function _valuesAskedAbout(run, above) {
  if (above === null || above.rule === null) return new Set();
  const tests = above.rule.tests.filter(test => test.attribute === above.name && isTestAskable(test, run.facts));
  if (tests.some(test => test.ifBlank !== null)) return new Set();
  return new Set(tests.flatMap(test => test.values));
}

/** Whether settling a rule could add a value to the collection, or raise the confidence of a goal's value. */
function _couldAddTo(run, collected, rule) {
  const isHeld = collected.members.get(rule.value) === YES;
  if (collected.stage.name !== run.reasoner.goal.name) return !isHeld;
  if (run.reasoner.goal.uncertain.length) return true;
  const undecided = rule.tests.filter(test => truthOf(test, run.facts) === UNDECIDED);
  const isStuck = !undecided.every(test => isTestAskable(test, run.facts));
  const isSure = isHeld && collected.confidence(rule.value) === 1;
  return !(isStuck || isSure);
}

function _stepForCollection(run, collected, above) {
  const goal = collected.stage.name, wanted = _valuesAskedAbout(run, above), steps = [];
  for (const rule of collected.stage.rules) {
    const isWanted = !wanted.size || wanted.has(rule.value);
    if (isWanted && isAskable(collected.states[rule.position]) && _couldAddTo(run, collected, rule)) {
      for (const name of _neededByTests(run, rule, goal)) steps.push(new Step(name, goal, rule));
    }
  }
  return _cheapest(run, steps);
}

function _stepFor(run, name, above) {
  const result = run.results.get(name);
  if (result instanceof Chosen) return new _ListAsker(run, result).step();
  if (result instanceof Summed) return _stepForSum(run, result);
  return _stepForCollection(run, result, above);
}

/** Once the goal is settled, its risk or interval may need more. */
function _stepForFigures(run) {
  const stage = run.top.stage;
  const formulas = [...(stage.interval ?? [])];
  if (stage.risk && stage.risk.formula) formulas.push(stage.risk.formula);
  const names = _worthPursuing(run, formulas.flatMap(formula => formula.names), stage.name);
  return names.length ? new Step(names[0], stage.name, null) : null;
}

/** The step above, by a rule that the conclusion below would help, if its own rule is not one. */
function _asServed(run, above, below) {
  const result = run.results.get(above.goal);
  if (!(result instanceof Chosen) || above.rule === null || below.rule === null || below.rule.formula) return above;
  const index = result.verdict.method.index.subjects.get(above.name);
  if (index === undefined) return above;
  const effect = index.effect(namedFact(index.attribute, below.rule.value).state);
  const helped = result.verdict.candidates.rules & index.tested & ~effect.false;
  if (!helped || (helped & only(above.rule.position))) return above;
  return replaced(above, {rule: result.stage.rules[firstPosition(helped)]});
}

/** The steps from the goal down to the attribute to ask for, which is the last one's; none if all is settled. */
function nextQuestion(run) {
  const steps = [];
  let step = _stepFor(run, run.reasoner.goal.name, null) ?? _stepForFigures(run);
  while (step !== null) {
    steps.push(step);
    step = run.results.has(step.name) ? _stepFor(run, step.name, step) : null;
  }
  for (let place = steps.length - 2; place >= 0; place--) {
    steps[place] = _asServed(run, steps[place], steps[place + 1]);
  }
  return steps;
}
