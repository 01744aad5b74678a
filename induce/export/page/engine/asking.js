// Choosing the next question, as in infer/asking.py.
// A step is one link from the goal down to a question: `name` is needed for `goal`, by a `rule` or for its figures.

class Asker {
  constructor({goal, facts, results}) {
    Object.assign(this, {goal, facts, results});
  }

  pending(names) {
    return unique(names).filter(name => isCollected(name) || this.facts.of(name).waits);
  }

  steps(names, rule) {
    return names.map(name => ({name, goal: rule.attribute, rule, gain: 0}));
  }

  forFormula(rule) {
    return this.facts.awaits(rule.formula) ? this.steps(this.pending(rule.formula.names), rule) : [];
  }

  forTests(rule) {
    const waiting = rule.tests.filter(test => this.facts.truth(test).waits);
    return this.steps(this.pending(waiting.flatMap(test => test.names)), rule);
  }

  /** For a sub-goal, that of the dearest question that it may still ask. */
  cost(name) {
    const below = new Set(base.hasCosts ? [name] : []);
    for (const it of below) for (const other of stages.get(it)?.needs ?? []) below.add(other);
    const open = [...below].filter(it => !stages.has(it) && this.facts.of(it).waits);
    return Math.max(...(open.length ? open : [name]).map(it => attributes.get(it).cost), TUNING.LEAST_COST);
  }

  /** The step to the attribute that gains the most for its cost, over all the rules that need it. */
  best(steps) {
    const totals = new Map();
    for (const step of steps) {
      remembered(totals, step.name, () => ({step, gain: 0, cost: this.cost(step.name)})).gain += step.gain;
    }
    const rate = it => it.gain / it.cost;
    return [...totals.values()].sort((one, other) => rate(other) - rate(one) || one.cost - other.cost)[0]?.step;
  }

  /** Whether a following rule with the same conclusion holds whenever this one might. */
  isShadowed({candidates, doubts}, rule) {
    const openTests = it => it.tests.filter(test => doubts.some(d => d.subject === test.subject && d.rules & it.bit));
    const own = openTests(rule);
    for (const later of candidates.slice(candidates.indexOf(rule) + 1)) {
      if (later.conclusion !== rule.conclusion) break;
      if (openTests(later).every(test => own.includes(test))) return true;
    }
    return false;
  }

  /** The waiting rules, less those whose truth would not change the conclusion. */
  rulesThatMatter(chosen) {
    const {matcher, live, holder, waiting} = chosen;
    const rules = matcher.rulesIn(holder ? waiting & throughLast(live & ~matcher.agreeing(holder)) : waiting);
    const left = rules.length > TUNING.RULES_WEIGHED ? rules : rules.filter(rule => !this.isShadowed(chosen, rule));
    return setOf(left) || waiting;
  }

  inList(chosen, waiting) {
    const {matcher, live, holder} = chosen;
    const doubted = new Map(chosen.doubts.filter(doubt => doubt.fact.waits).map(doubt => [doubt.subject, doubt.rules]));
    const rulesDoubting = subject => doubted.get(subject) ?? 0n;
    const stepsFor = rule => {
      const subjects = rule.tests.map(test => test.subject).filter(subject => rulesDoubting(subject) & rule.bit);
      const names = subjects.flatMap(it => (typeof it === "string" ? it : this.pending(it.names)));
      return this.steps(unique(names), rule);
    };
    // An answer gains a share of each rule it helps to settle: as often as that rule is reached, and more so as often
    // as it ends the consultation.
    const weighed = matcher.rulesIn(live & ~holder).slice(0, TUNING.RULES_WEIGHED), gains = [];
    let reach = sum([...weighed, ...matcher.rulesIn(holder)].map(rule => rule.rows));
    for (const rule of weighed) {
      const needed = waiting & rule.bit ? stepsFor(rule) : [], worth = reach + TUNING.ENDING * rule.rows;
      gains.push(...needed.map((step, at) => ({...step, gain: worth * TUNING.LATER_CONDITION ** at / needed.length})));
      reach -= rule.rows;
    }
    const leading = stepsFor(matcher.firstOf(waiting));
    if (base.hasCosts && unique([...leading, ...gains].map(step => this.cost(step.name))).length > 1) {
      const isUnavoidable = leading.length === 1 && (live & matcher.agreeing(waiting)) === first(waiting);
      return isUnavoidable ? leading[0] : this.best(gains) ?? leading[0];
    }
    const shared = leading.find(step => !(waiting & ~rulesDoubting(step.name)));
    // Without evidence, the author's order is the best guide there is.
    return shared ?? (chosen.isMeasured ? this.best(gains) : undefined) ?? leading[0];
  }

  forChoice(chosen) {
    const {stage, attribute, waiting} = chosen, isGoal = stage.name === this.goal.name;
    // It may matter which of the candidates decides, to the goal's risk or its interval.
    const hasFigures = isGoal && (attribute.calculated || (stage.risk && !stage.risk.formula));
    if (waiting && hasFigures && unique(chosen.candidates.map(rule => rule.votes)).length > 1) {
      return this.inList(chosen, waiting);
    }
    // A learned tree is followed to its leaf even if all that are left agree, as each has its own confidence.
    const wantsLeaf = isGoal && !chosen.rule && chosen.isMeasured;
    if (waiting && (wantsLeaf || !chosen.agreed)) {
      const isFutile = isGoal && !chosen.isMeasured && !this.goal.uncertainBelow.length && chosen.isHopeless();
      return isFutile ? undefined : this.inList(chosen, this.rulesThatMatter(chosen));
    }
    return this.best(chosen.possible.flatMap(rule => this.forFormula(rule)));
  }

  /** What could move the sum the most, for its cost. The goal needs every term, so it takes them in order. */
  forTotal(added) {
    const isIdle = ({band}) => band !== undefined && unique(added.bands.get(band)).length === 1;
    return this.best(added.stage.rules.filter(rule => !isIdle(rule) && added.waits(rule)).flatMap(rule => {
      const forTests = this.forTests(rule), steps = forTests.length ? forTests : this.forFormula(rule);
      const size = Math.abs(added.amount(rule));
      const swing = rule.attribute === this.goal.name ? 0 : isNaN(size) ? Infinity : size;
      return steps.map(step => ({...step, gain: swing / steps.length}));
    }));
  }

  forCollection(collected, above) {
    const {name, rules} = collected.stage;
    const asking = (above?.rule?.tests ?? []).filter(test => test.attribute === name && this.facts.truth(test).waits);
    const wanted = asking.some(test => test.mentionsUnknown) ? [] : asking.flatMap(test => test.values);
    const matters = rule => {
      if (!collected.truth(rule).waits || (wanted.length && !wanted.includes(rule.value))) return false;
      const isHeld = collected.members.get(rule.value).grade === TRUE;
      if (name !== this.goal.name) return !isHeld;
      const isStuck = rule.tests.map(test => this.facts.truth(test)).some(it => it.grade === UNDECIDED && !it.waits);
      const isSure = isHeld && collected.confidence(rule.value) === 1;
      return !(isStuck || isSure) || this.goal.uncertainBelow.length > 0;
    };
    return this.best(rules.filter(matters).flatMap(rule => this.forTests(rule)));
  }

  step(name, above) {
    const result = this.results.get(name);
    if (result instanceof Chosen) return this.forChoice(result);
    return result instanceof Added ? this.forTotal(result) : result && this.forCollection(result, above);
  }

  forFigures() {
    const {name: goal, risk, interval} = stages.get(this.goal.name);
    const names = [risk?.formula, ...interval ?? []].flatMap(formula => formula?.names ?? []);
    const [name] = this.pending(names.filter(other => other !== goal));
    return name === undefined ? undefined : {name, goal, rule: null};
  }

  /** The step above, by a rule that the conclusion below would help, if its own is not one. */
  served(above, below) {
    const {matcher, live} = this.results.get(above.goal), tests = matcher?.subjects.get(above.name);
    if (!tests || !above.rule || !below.rule || below.rule.formula) return above;
    const helped = live & tests.rulesWhere(() => true) & ~tests.effect(factOf(below.rule.cell)).failed;
    return !helped || helped & above.rule.bit ? above : {...above, rule: matcher.firstOf(helped)};
  }

  /** The steps from the goal down to the attribute to ask for, which is the last one's; none if all is settled. */
  path() {
    const steps = [];
    for (let step = this.step(this.goal.name) ?? this.forFigures(); step; step = this.step(step.name, step)) {
      steps.push(step);
    }
    for (let at = steps.length - 2; at >= 0; at--) steps[at] = this.served(steps[at], steps[at + 1]);
    return steps;
  }
}
