// An attribute that takes the conclusion of the first rule that holds.

/** A stage of this kind, ready for any case. */
class FirstMatch {
  constructor(program, stage) {
    this.stage = stage;
    this.attribute = program.attributes.get(stage.name);
    this.index = new RuleIndex(program, stage);
    this.measured = union(stage.rules.filter(rule => rule.evidence).map(rule => only(rule.position)));
    this.verdict = lruCache(VERDICTS_KEPT, candidates => candidates.key, candidates => new Verdict(this, candidates));
  }

  workOut(facts) {
    return new Chosen(this.verdict(this.index.candidates(facts)), facts);
  }
}

/** All that follows from the candidates alone. Cases that have the same candidates share one. */
class Verdict {
  #reachable;
  #possible;
  #weights;
  #probabilities;
  #plainFact;

  constructor(method, candidates) {
    this.method = method;
    this.candidates = candidates;
    /** The rule that gives the conclusion, if one rule does. */
    this.rule = null;
    /** The candidates with the conclusion that is certain, if one is. */
    this.agreed = NO_RULES;
    const {rules, holding, unknowns} = candidates;
    const index = method.index;
    if (holding && !(rules & ~index.agreeing(holding))) {
      this.rule = this._firstOf(holding);
      this.agreed = rules;
    } else if (rules) {
      const [reached, another] = index.reachable(rules, unknowns);
      if (reached && another === undefined) this.agreed = rules & index.agreeing(reached);
    }
  }

  _firstOf(rules) {
    return this.method.stage.rules[firstPosition(rules)];
  }

  get _reachable() {
    if (this.agreed || !this.candidates.rules) return [first(this.agreed)];
    this.#reachable ??= [...this.method.index.reachable(this.candidates.rules, this.candidates.unknowns)];
    return this.#reachable;
  }

  /** The first candidate for each conclusion that can still be reached, in the order of the file. */
  get possible() {
    if (this.#possible) return this.#possible;
    const index = this.method.index, candidates = this.candidates.rules;
    const leading = this._reachable.filter(Boolean).map(rule => this._firstOf(candidates & index.agreeing(rule)));
    this.#possible = sortedBy(leading, rule => [rule.position]);
    return this.#possible;
  }

  get allMayFail() {
    return this._reachable.includes(NO_RULES);
  }

  /** The candidates that the answer or the guess rests on, each with its chance of being the one that decides. */
  get weights() {
    if (this.#weights) return this.#weights;
    const rules = this.candidates.rules, measured = this.method.measured;
    const weighed = this.agreed || (rules & measured ? rules : NO_RULES);
    const found = [];
    let notYetTaken = 1;
    for (const position of positions(weighed)) {
      const rule = this.method.stage.rules[position];
      if (!(weighed & measured)) {
        found.push({rule, weight: 1});
        continue;
      }
      const chance = this._chanceOfHolding(rule);
      found.push({rule, weight: notYetTaken * chance});
      if (!rule.inTree) notYetTaken *= 1 - chance;
    }
    const whole = sum(found.map(({weight}) => weight));
    this.#weights = found.map(({rule, weight}) => ({rule, weight: whole ? weight / whole : 1 / found.length}));
    return this.#weights;
  }

  _chanceOfHolding(rule) {
    const subjects = rule.tests.map(test => test.subject);
    let chance = 1;
    for (const {subject, partial, undecided} of this.candidates.unknowns) {
      if (undecided & only(rule.position)) {
        const shares = partial.isBlank ? rule.shares : rule.unknownShares;
        chance *= shares[subjects.indexOf(subject)];
      }
    }
    return chance;
  }

  /** Whether it rests on a rule that has no confidence. */
  get unmeasured() {
    return this.weights.some(({rule}) => rule.unmeasured);
  }

  /** Those of the classes, by the evidence of the candidates. */
  get probabilities() {
    if (this.#probabilities) return this.#probabilities;
    const probabilities = fromKeys(this.method.stage.classes, 0);
    for (const {rule, weight} of this.weights) {
      for (const [value, probability] of rule.probabilities) {
        probabilities.set(value, probabilities.get(value) + weight * probability);
      }
    }
    this.#probabilities = probabilities;
    return probabilities;
  }

  /** For a number, how far the candidates' intervals go below and above it, if they all have one. */
  get reach() {
    let below = 0, above = 0;
    for (const {rule, weight} of this.weights) {
      if (rule.reach === null) return null;
      below += weight * rule.reach[0];
      above += weight * rule.reach[1];
    }
    return this.weights.length ? [below, above] : null;
  }

  /** For a number, how often the candidates were right. NaN for a learned one, which has an interval instead. */
  get accuracy() {
    if (this.unmeasured || this.weights.some(({rule}) => rule.reach)) return NaN;
    return sum(this.weights.map(({rule, weight}) => weight * accuracyOf(rule)));
  }

  /** What other rules know of an attribute that is not calculated, if some rule for it is not false. */
  get plainFact() {
    this.#plainFact ??= this.#findPlainFact();
    return this.#plainFact;
  }

  #findPlainFact() {
    const {attribute, index} = this.method, candidates = this.candidates;
    const facts = this.possible.map(rule => namedFact(attribute, rule.value));
    if (this.allMayFail) facts.push(attribute.askable ? UNKNOWN : WITHOUT_VALUE);
    if (facts.length === 1) return this.allMayFail ? WITHOUT_VALUE : facts[0];
    const askable = Boolean(candidates.askable);
    const mayBeSettled = askable && !isHopeless(index, candidates);
    const regions = facts.map(fact => fact.state).filter(state => !isOpen(state));
    if (regions.length < facts.length) return new Fact(new PartialValue({askable, mayBeSettled}));
    const firstEndures = askable && !mayBeSettled && (enduring(index, candidates) & first(candidates.rules));
    return new Fact(new PartialValue({regions, askable, mayBeSettled, lasting: firstEndures ? regions[0] : null}));
  }
}

/** What a first-match stage makes of one case. */
class Chosen {
  constructor(verdict, facts) {
    this.verdict = verdict;
    this.facts = facts;
    this.stage = verdict.method.stage;
    this.attribute = verdict.method.attribute;
    /** The one number that the rules give, whether or not the attribute can be that. */
    this.stated = NaN;
    if (!verdict.candidates.rules) {
      this.fact = facts.given.get(this.stage.name) ?? WITHOUT_VALUE;
    } else if (this.attribute.calculated) {
      this.fact = this._calculatedFact();
    } else {
      this.fact = verdict.plainFact;
      if (verdict.agreed && this.attribute.range) this.stated = statedNumber(this.attribute, verdict.possible[0].value);
    }
  }

  /** The number lies between the least and the most that the reachable rules give. */
  _calculatedFact() {
    const verdict = this.verdict;
    const ends = verdict.possible.flatMap(rule => this.facts.endsBy(rule, this.attribute));
    const hasNoRange = verdict.allMayFail || ends.some(Number.isNaN);
    const [low, high] = hasNoRange ? NO_RANGE : [Math.min(...ends), Math.max(...ends)];
    const least = clipped(low, this.attribute.clip);
    if (least === clipped(high, this.attribute.clip)) this.stated = least;
    const isRuleAskable = Boolean(verdict.candidates.askable) && !verdict.agreed;
    const askable = isRuleAskable || verdict.possible.some(rule => this.facts.awaitsAnswers(rule.formula));
    return calculatedFact(this.attribute, low, high, askable && low !== high);
  }

  /** For a calculated attribute. A guess is the mean of the candidates' numbers, by their chances. */
  get estimate() {
    const {weights, accuracy, reach} = this.verdict;
    let number = this.fact.number, variance = 0;
    if (Number.isNaN(number) && Number.isNaN(this.stated) && weights.length > 1) {
      const numbers = weights
        .filter(({weight}) => weight > 0)
        .map(({rule, weight}) => ({own: this.facts.numberBy(rule, this.attribute), weight}));
      number = sum(numbers.map(({own, weight}) => weight * own));
      variance = Math.max(sum(numbers.map(({own, weight}) => weight * own * own)) - number * number, 0);
    }
    return admitted(this.attribute, new Estimate(number, {variance, confidence: accuracy, reach}));
  }

  alternatives() {
    const verdict = this.verdict, unmeasured = verdict.unmeasured;
    if (this.attribute.calculated) return [this._asNumber()];
    if (!verdict.weights.length || !(verdict.agreed || this.stage.passesGuesses)) {
      return [new Alternative(1, this.fact, unmeasured)];
    }
    return [...verdict.probabilities].map(([value, chance]) => {
      return new Alternative(chance, namedFact(this.attribute, value), unmeasured);
    });
  }

  /** A number has no other values to offer, so the rows that its rule got wrong lead nowhere. */
  _asNumber() {
    const estimate = this.estimate;
    let fact = this.fact;
    const isByOneRule = this.verdict.rule !== null && !Number.isNaN(fact.number);
    const chance = isByOneRule && !Number.isNaN(estimate.confidence) ? estimate.confidence : 1;
    if (this.stage.passesGuesses && Number.isNaN(fact.number) && !Number.isNaN(estimate.number)) {
      fact = guessedFact(this.attribute, estimate);
    }
    return new Alternative(chance, fact, this.verdict.unmeasured);
  }
}
