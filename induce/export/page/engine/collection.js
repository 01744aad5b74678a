// An attribute to which every rule that holds contributes its value, as in infer/deciding/collection.py.

class Collected {
  constructor(stage, facts) {
    Object.assign(this, {stage, facts, rule: null});
    this.truths = new Map(stage.rules.map(rule => [rule, facts.truthOfAll(rule.tests)]));
    this.members = new Map(stage.values.map(value => [value, anyOf(this.giving(value).map(it => this.truth(it)))]));
    this.fact = {...NOT_KNOWN, members: this.members};
  }

  truth(rule) {
    return this.truths.get(rule);
  }

  giving(value) {
    return this.stage.rules.filter(rule => rule.value === value);
  }

  holding(value) {
    return this.giving(value).filter(rule => this.truth(rule).grade === TRUE);
  }

  valuesThatAre(...grades) {
    return this.stage.values.filter(value => grades.includes(this.members.get(value).grade));
  }

  /** By the rules that hold for it; NaN if one of them has none. */
  confidence(value) {
    return 1 - this.holding(value).reduce((doubt, rule) => doubt * (rule.unmeasured ? NaN : 1 - rule.accuracy), 1);
  }

  forks() {
    return this.stage.tested.map(value => {
      const confidence = this.confidence(value), unmeasured = isNaN(confidence);
      const kept = this.members.get(value).grade === TRUE && !unmeasured ? confidence : 1;
      const without = fact => ({...fact, members: new Map(fact.members).set(value, truthOf(FALSE))});
      return {ways: [{chance: kept, change: fact => fact}, {chance: 1 - kept, change: without}], unmeasured};
    });
  }
}
