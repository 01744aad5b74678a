// An attribute that takes the conclusion of the first rule that holds, as in infer/deciding/choice.py.

const matchers = new Map();

class Chosen {
  constructor(stage, facts) {
    const matcher = remembered(matchers, stage, () => new Matcher(stage.rules));
    Object.assign(this, {stage, facts, matcher, attribute: attributes.get(stage.name)}, matcher.standing(facts));
    const {live, holder, doubts} = this, isSettled = !live || (holder && !(live & ~matcher.agreeing(holder)));
    const found = isSettled ? [holder] : [...matcher.endings(live, doubts)];
    const leading = union(found.map(end => first(live & matcher.agreeing(end))));
    /** A rule for each conclusion that is still possible, in file order. */
    this.possible = matcher.rulesIn(leading);
    this.mayFail = found.includes(0n);
    /** The candidates with the conclusion that is certain, if one is. */
    this.agreed = found.length === 1 ? live & matcher.agreeing(leading) : 0n;
    /** The one rule that gives it. */
    this.rule = isSettled ? matcher.firstOf(holder) : null;
    this.candidates = matcher.rulesIn(live);
    this.isMeasured = this.candidates.some(rule => rule.measured);
    if (!live) this.fact = facts.given.get(stage.name) ?? factOf(NO_VALUE);
    else this.fact = this.attribute.calculated ? this.numberFact() : this.valueFact();
  }

  /** The live rules that no further answer can make false. */
  enduring() {
    const atRisk = ({tests, rules, fact}) => (fact.lasting ? rules & tests.falseWhen(fact.lasting) : rules);
    return this.live & ~union(this.doubts.filter(doubt => doubt.fact.waits).map(atRisk));
  }

  /** Whether these rules' conclusion is certain if every question that is left gets the most helpful answer. */
  couldSettle(agreeing) {
    let live = this.live;
    for (const {tests, rules, fact} of this.doubts) {
      if (fact.lasting) {
        const others = fact.cells.filter(cell => cell !== fact.lasting);
        if (!others.some(cell => this.live & agreeing & ~tests.falseWhen(cell))) return false;
        live &= ~tests.falseWhen(fact.lasting);
      } else if (fact.waits) {
        live &= ~(rules & ~agreeing);
      }
    }
    return [...this.matcher.endings(live, this.doubts.filter(it => !it.fact.waits))].every(end => end & agreeing);
  }

  /** Whether some rule stays undecided, and no answers can make a conclusion certain. */
  isHopeless() {
    if (this.doubts.every(doubt => doubt.fact.mayBeKnown) || !this.enduring()) return false;
    return !unique(this.candidates.map(rule => this.matcher.agreeing(rule.bit))).some(it => this.couldSettle(it));
  }

  valueFact() {
    if (this.agreed) return factOf(this.possible[0].cell, this.possible[0].number);
    const cells = [...this.possible.map(rule => rule.cell), ...this.mayFail ? [NO_VALUE] : []];
    if (cells.length === 1) return factOf(cells[0]);
    const waits = Boolean(this.waiting), mayBeKnown = waits && !this.isHopeless();
    if (cells.includes(UNKNOWN) || (this.mayFail && this.attribute.askable)) return {...NOT_KNOWN, waits, mayBeKnown};
    const lasts = waits && !mayBeKnown && this.enduring() & first(this.live);
    return {...NOT_KNOWN, cells, waits, mayBeKnown, lasting: lasts ? cells[0] : null};
  }

  numberBy(rule) {
    return rule.number ?? this.facts.value(rule.formula, this.stage.name);
  }

  numberFact() {
    const numbers = [...this.possible.map(rule => this.numberBy(rule)), ...this.mayFail ? [NaN] : []];
    const low = Math.min(...numbers), high = Math.max(...numbers);
    const waits = Boolean(this.waiting && !this.agreed) || this.possible.some(rule => this.facts.awaits(rule.formula));
    return calculatedFact(this.attribute, low, high, waits && low !== high, this.attribute.clip);
  }

  /** The candidates that the answer or the guess rests on, each with its chance of deciding; see infer/chances.py. */
  weights() {
    const rules = this.agreed ? this.matcher.rulesIn(this.agreed) : this.isMeasured ? this.candidates : [];
    const isWeighed = rules.length > 1 && rules.some(rule => rule.measured);
    let remaining = 1;
    const weights = rules.map(rule => {
      if (!isWeighed) return 1;
      const doubts = this.doubts.filter(doubt => doubt.rules & rule.bit);
      const chance = doubts.reduce((product, doubt) => product * (rule.shares.get(doubt.subject) ?? 1), 1);
      const weight = remaining * chance;
      remaining *= rule.inTree ? 1 : 1 - chance;
      return weight;
    });
    const whole = sum(weights);
    return new Map(rules.map((rule, at) => [rule, whole ? weights[at] / whole : 1 / rules.length]));
  }

  /** For each class, the mean over the candidates of their chances of it, and their votes for it. */
  mixture() {
    const {classes} = this.stage, weights = this.weights();
    const chances = classes.map(() => 0), votes = classes.map(() => 0);
    for (const [rule, weight] of weights) {
      for (const [place, chance] of rule.chances) chances[place] += chance * weight;
      votes[rule.place] += weight;
    }
    return {chances, votes, isOpen: !weights.size, unmeasured: [...weights.keys()].some(rule => rule.unmeasured)};
  }

  /** The number if it is known, or else a guess, or else NaN. */
  estimate() {
    const weights = [...this.weights()], unmeasured = weights.some(([rule]) => rule.unmeasured);
    const mean = figure => sum(weights.map(([rule, weight]) => weight * figure(rule, weight)));
    let number = numberIn(this.fact), variance = 0;
    if (isNaN(number) && weights.length > 1) {
      const value = (rule, weight) => (weight > 0 ? this.numberBy(rule) : 0);
      number = mean(value);
      variance = Math.max(mean((rule, weight) => value(rule, weight) ** 2) - number ** 2, 0);
    }
    const confidence = unmeasured ? NaN : mean(rule => (rule.reach ? NaN : rule.accuracy));
    const hasInterval = this.stage.rules.some(rule => rule.reach);
    const reach = hasInterval && [0, 1].map(side => mean(rule => rule.reach?.[side] ?? NaN));
    return {number, variance, confidence, unmeasured, reach};
  }

  forks() {
    const {attribute, stage, fact} = this;
    if (attribute.calculated) {
      const {number, confidence, unmeasured} = this.estimate();
      const chance = isNaN(numberIn(fact) + confidence) || !this.rule ? 1 : confidence;
      const passed = !isNaN(number) && stage.passesGuesses ? calculatedFact(attribute, number, number) : fact;
      return [{ways: [{chance, change: () => passed}], unmeasured}];
    }
    const {chances, isOpen: saysNothing, unmeasured} = this.mixture();
    const ways = stage.classes.map(({cell, number}, at) => ({chance: chances[at], change: () => factOf(cell, number)}));
    const isKept = saysNothing || !(this.agreed || stage.passesGuesses);
    return [{ways: isKept ? [{chance: 1, change: () => fact}] : ways, unmeasured}];
  }
}
