// An attribute to which every rule that holds adds. Each such rule is a term.

/** What a term is expected to add. */
class Part {
  constructor(mean, variance) {
    this.mean = mean;
    this.variance = variance;
  }
}

/** Terms that add constants and test the same one attribute. Taken together they have a narrower range. */
class Bands {
  constructor(attribute, rules) {
    this.attribute = attribute;
    this.rules = rules;
    this._ends = new Map();
  }

  _totalWhen(completion) {
    const holding = this.rules.filter(rule => rule.tests.every(test => holdsWhen(test, completion)));
    return total(holding.map(rule => rule.constant ?? 0));
  }

  /** The least and the most that they may add. */
  ends(state) {
    const key = keyOfState(state);
    if (!this._ends.has(key)) {
      const every = isOpen(state) ? completions(this.attribute, state) : [new Completion(state)];
      const totals = every.map(completion => this._totalWhen(completion));
      this._ends.set(key, [Math.min(...totals), Math.max(...totals)]);
    }
    return this._ends.get(key);
  }
}

/** A stage of this kind, ready for any case. */
class Sum {
  constructor(program, stage) {
    this.stage = stage;
    this.attribute = program.attributes.get(stage.name);
    this.bands = new Map();
    for (const [name, members] of stage.bands) {
      this.bands.set(name, new Bands(program.attributes.get(name), members.map(position => stage.rules[position])));
    }
    const inBands = new Set([...stage.bands.values()].flat());
    this.singleTerms = stage.rules.filter(rule => !inBands.has(rule.position));
  }

  workOut(facts) {
    return new Summed(this, facts);
  }
}

/** The chance that a term holds, given the truth of each of its tests. NaN if that needs evidence which it lacks. */
function chanceOfTerm(rule, truths) {
  if (truths.includes(FALSE)) return 0;
  if (!truths.includes(UNDECIDED)) return 1;
  if (rule.evidence === null) return NaN;
  // The rule held in a share of all the rows. Among those that pass the tests which are known to, it holds more often.
  let passing = 1;
  for (const [place, truth] of truths.entries()) {
    if (truth === TRUE) passing *= rule.shares[place];
  }
  return passing ? Math.min(accuracyOf(rule) / passing, 1) : 0;
}

/** What the variance of a term is multiplied by, given those of its names that are not known. */
function wideningOf(stage, openNames) {
  return openNames.length ? Math.max(...openNames.map(name => stage.widening.get(name) ?? 1)) : 1;
}

/** What a sum comes to in one case. While something is unknown, that is a range. */
class Summed {
  #estimate;

  constructor(method, facts) {
    this.method = method;
    this.facts = facts;
    this.stage = method.stage;
    this.attribute = method.attribute;
    const ends = [
      ...[...method.bands].map(([name, bands]) => bands.ends(facts.get(name).state)),
      ...method.singleTerms.map(rule => this._endsOf(rule)),
    ];
    let low = total(ends.map(([least]) => least)), high = total(ends.map(([, most]) => most));
    if (low === high && isInfinite(low)) [low, high] = NO_RANGE;
    const askable = low !== high && this.termsThatMatter().some(rule => this.isTermAskable(rule));
    this._least = clipped(low, this.attribute.clip);
    this._most = clipped(high, this.attribute.clip);
    /** The one number that the terms come to, whether or not the attribute can be that. */
    this.stated = this._least === this._most ? this._least : NaN;
    this.fact = calculatedFact(this.attribute, low, high, askable);
  }

  truth(rule) {
    return truthOfAll(rule.tests, this.facts);
  }

  /** What a term adds if it holds. */
  amount(rule) {
    return this.facts.numberBy(rule, this.attribute);
  }

  /** The least and the most that a term may add. */
  _endsOf(rule) {
    const truth = this.truth(rule);
    if (truth === FALSE) return [0, 0];
    let [least, most] = this.facts.endsBy(rule, this.attribute);
    if (Number.isNaN(least)) [least, most] = [-Infinity, Infinity];
    if (truth === UNDECIDED) return [Math.min(least, 0), Math.max(most, 0)];
    return [least, most];
  }

  /** All but the bands that add the same whatever is answered. */
  termsThatMatter() {
    const settled = new Set();
    for (const [name, bands] of this.method.bands) {
      const state = this.facts.get(name).state;
      const [least, most] = bands.ends(state);
      if (least === most || !isAskable(state)) {
        for (const position of this.stage.bands.get(name)) settled.add(position);
      }
    }
    return this.stage.rules.filter(rule => !settled.has(rule.position));
  }

  /** Whether a question that has yet to be asked bears on what a term adds. */
  isTermAskable(rule) {
    if (this.truth(rule) === FALSE) return false;
    return rule.tests.some(test => isTestAskable(test, this.facts)) || this.facts.awaitsAnswers(rule.formula);
  }

  /** What a term adds on average, by its evidence. */
  expected(rule) {
    const chance = chanceOfTerm(rule, rule.tests.map(test => truthOf(test, this.facts)));
    if (chance === 0) return new Part(0, 0);
    let amount = this.amount(rule), spread = 0;
    if (Number.isNaN(amount) && rule.mean !== null) {
      amount = rule.mean;
      spread = rule.spread;
    }
    let variance = chance * (spread * spread + (1 - chance) * amount * amount);
    if (variance > 0) {
      variance *= wideningOf(this.stage, namesOf(rule).filter(name => isOpen(this.facts.get(name).state)));
    }
    return new Part(chance * amount, variance);
  }

  get estimate() {
    this.#estimate ??= this.#findEstimate();
    return this.#estimate;
  }

  #findEstimate() {
    if (!this.stage.hasEvidence) return new Estimate(this.fact.number, {confidence: 1});
    if (!(this._least < this._most)) return new Estimate(this.fact.number);
    const parts = this.stage.rules.map(rule => this.expected(rule));
    const guess = total(parts.map(part => part.mean));
    if (Number.isNaN(guess)) return new Estimate(NaN);
    const withinRange = Math.min(Math.max(guess, this._least), this._most);
    return admitted(this.attribute, new Estimate(withinRange, {variance: sum(parts.map(part => part.variance))}));
  }

  /** The first term that holds. */
  get firstRule() {
    return this.stage.rules.find(rule => this.truth(rule) === TRUE) ?? null;
  }

  /** A sum goes on as its guess. */
  alternatives() {
    let fact = this.fact;
    if (this.stage.passesGuesses && Number.isNaN(fact.number) && !Number.isNaN(this.estimate.number)) {
      fact = guessedFact(this.attribute, this.estimate);
    }
    const unmeasured = this.stage.rules.some(rule => rule.unmeasured && this.truth(rule) !== FALSE);
    return [new Alternative(1, fact, unmeasured)];
  }
}
