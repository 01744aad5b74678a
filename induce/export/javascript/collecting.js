// An attribute to which every rule that holds contributes its value.

/** A stage of this kind, ready for any case. */
class Collecting {
  constructor(program, stage) {
    this.stage = stage;
    this.attribute = program.attributes.get(stage.name);
    this.giving = new Map(stage.classes.map(value => [value, []]));
    for (const rule of stage.rules) this.giving.get(rule.value).push(rule);
  }

  workOut(facts) {
    return new Collected(this, facts);
  }
}

/** What a collection holds in one case. */
class Collected {
  constructor(method, facts) {
    this.method = method;
    this.facts = facts;
    this.stage = method.stage;
    this.attribute = method.attribute;
    /** For each rule, whether it holds. */
    this.states = this.stage.rules.map(rule => this._stateOf(rule));
    this.members = new Map();
    for (const [value, rules] of method.giving) {
      this.members.set(value, eitherState(rules.map(rule => this.states[rule.position])));
    }
    this.fact = new Fact(UNKNOWN.state, {members: [...this.members.values()]});
  }

  _stateOf(rule) {
    const truth = truthOfAll(rule.tests, this.facts);
    return stateOf(truth, truth === UNDECIDED && rule.tests.some(test => isTestAskable(test, this.facts)));
  }

  truth(rule) {
    return truthOfState(this.states[rule.position]);
  }

  /** The chance that some rule which holds for a value is right. NaN if one of them has no confidence. */
  confidence(value) {
    let allWrong = 1;
    for (const rule of this.method.giving.get(value)) {
      if (this.truth(rule) === TRUE) allWrong *= rule.unmeasured ? NaN : 1 - accuracyOf(rule);
    }
    return 1 - allWrong;
  }

  /** Whether all its rules are false. That is a result, where undecided rules are not. */
  get isEmpty() {
    return [...this.members.values()].every(state => state === NO);
  }

  /** The first rule for a value that holds, or else its first rule. */
  firstRule(value) {
    const rules = this.method.giving.get(value);
    return rules.find(rule => this.truth(rule) === TRUE) ?? rules[0];
  }

  /** Each value that other rules ask about may have been collected wrongly. */
  alternatives() {
    const confidences = new Map(this.stage.tested.map(value => [value, this.confidence(value)]));
    const unmeasured = [...confidences.values()].some(Number.isNaN);
    let combinations = [{chance: 1, members: this.members}], othersDropped = false;
    for (const [value, confidence] of confidences) {
      if (this.members.get(value) !== YES || !(confidence < 1)) continue;
      let doubled = [];
      for (const {chance, members} of combinations) {
        doubled.push({chance: chance * confidence, members});
        doubled.push({chance: chance * (1 - confidence), members: new Map(members).set(value, NO)});
      }
      if (doubled.length > MOST_ALTERNATIVES) {
        doubled = sortedBy(doubled, ({chance}) => [-chance]).slice(0, MOST_ALTERNATIVES);
        othersDropped = true;
      }
      combinations = doubled;
    }
    return combinations.map(({chance, members}) => {
      const fact = new Fact(UNKNOWN.state, {members: [...members.values()]});
      return new Alternative(chance, fact, unmeasured, othersDropped);
    });
  }
}
