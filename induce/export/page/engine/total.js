// An attribute to which every rule that holds adds, as in infer/deciding/total.py.

class Added {
  constructor(stage, facts) {
    Object.assign(this, {stage, facts, attribute: attributes.get(stage.name), truths: new Map()});
    const singles = stage.rules.filter(rule => rule.band === undefined);
    /** For rules that add constants and test the same one attribute, the least and most that they add together. */
    this.bands = new Map(stage.bands.map(name => [name, this.bandEnds(name)]));
    const ends = [...this.bands.values(), ...singles.map(rule => this.ends(rule))];
    const waits = [...this.bands].some(([name, [low, high]]) => facts.of(name).waits && low !== high)
      || singles.some(rule => this.waits(rule));
    const [low, high] = [0, 1].map(side => total(ends.map(it => it[side])));
    const overflows = low === high && !isFinite(low);
    this.fact = calculatedFact(this.attribute, overflows ? NaN : low, high, waits, this.attribute.clip);
    this.rule = null;
  }

  bandEnds(name) {
    const rules = this.stage.rules.filter(rule => rule.band === name);
    const addedIn = way => total(rules.map(rule => rule.tests.every(test => holdsInWay(test, way)) * rule.number));
    const totals = waysOf(attributes.get(name), this.facts.of(name)).map(addedIn);
    return [Math.min(...totals), Math.max(...totals)];
  }

  truth(rule) {
    return remembered(this.truths, rule, () => this.facts.truthOfAll(rule.tests));
  }

  amount(rule) {
    return this.facts.value(rule.formula, this.stage.name);
  }

  /** Whether a question that has yet to be asked bears on what the rule adds. */
  waits(rule) {
    const {grade, waits} = this.truth(rule);
    return waits || (grade !== FALSE && this.facts.awaits(rule.formula));
  }

  /** The least and the most that a rule may add. */
  ends(rule) {
    const {grade} = this.truth(rule), part = grade === FALSE ? 0 : this.amount(rule);
    const [least, most] = isNaN(part) ? [rule.least ?? -Infinity, rule.most ?? Infinity] : [part, part];
    return grade === UNDECIDED ? [Math.min(least, 0), Math.max(most, 0)] : [least, most];
  }

  /** The mean and variance of what a rule adds, by its evidence. They are NaN where that is needed and lacking. */
  expected(rule) {
    const {grade} = this.truth(rule);
    const doubts = rule.tests.filter(test => this.facts.truth(test).grade === UNDECIDED).length;
    const share = rule.measured ? rule.accuracy : NaN;
    const chance = grade === UNDECIDED ? share ** (doubts / rule.tests.length) : Number(grade === TRUE);
    if (chance === 0) return {mean: 0, variance: 0};
    const own = this.amount(rule), [amount, spread] = isNaN(own) && rule.usual ? rule.usual : [own, 0];
    return {mean: chance * amount, variance: chance * (amount ** 2 + spread ** 2) - (chance * amount) ** 2};
  }

  /** The number if it is known, or else a guess, or else NaN. */
  estimate() {
    const {stage, fact} = this, confidence = stage.hasEvidence ? NaN : 1;
    if (!stage.hasEvidence || !isNaN(numberIn(fact))) return {number: numberIn(fact), variance: 0, confidence};
    const parts = stage.rules.map(rule => this.expected(rule));
    const number = clamp(total(parts.map(part => part.mean)), fact.low, fact.high);
    return {number, variance: Math.max(sum(parts.map(part => part.variance)), 0), confidence};
  }

  forks() {
    const {stage, fact} = this, {number} = this.estimate();
    const isGuess = isNaN(numberIn(fact)) && !isNaN(number) && stage.passesGuesses;
    const unmeasured = stage.rules.some(rule => rule.unmeasured && this.truth(rule).grade !== FALSE);
    const passed = isGuess ? calculatedFact(this.attribute, number, number) : fact;
    return [{ways: [{chance: 1, change: () => passed}], unmeasured}];
  }
}
