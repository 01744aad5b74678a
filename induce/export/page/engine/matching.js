// Which rules of a list hold, when the first that holds wins, as in infer/matching.py.

/** What one subject does to the rules. */
class SubjectTests {
  constructor(attribute) {
    Object.assign(this, {attribute, testing: new Map(), effects: new Map(), knownWays: new Map()});
  }

  rulesWhere(isWanted) {
    return union([...this.testing].filter(([test]) => isWanted(test)).map(([, rules]) => rules));
  }

  /** The rules that the fact makes false, and those that it leaves undecided. */
  effect(fact) {
    const graded = grade => this.rulesWhere(test => gradeOf(this.attribute, test, fact) === grade);
    return remembered(this.effects, codeOf(fact), () => ({failed: graded(FALSE), undecided: graded(UNDECIDED)}));
  }

  falseWhen(cell, seen = UNKNOWN) {
    return this.rulesWhere(test => !holdsInWay(test, {cell, seen}));
  }

  /** The rules that are false, for each way that the subject may turn out. */
  ways(fact) {
    const find = () => unique(waysOf(this.attribute, fact).map(({cell, seen}) => this.falseWhen(cell, seen)));
    return remembered(this.knownWays, codeOf(fact), find);
  }
}

class Matcher {
  constructor(rules) {
    Object.assign(this, {rules, subjects: new Map(), alike: new Map()});
    for (const rule of rules) {
      this.alike.set(rule.conclusion, (this.alike.get(rule.conclusion) ?? 0n) | rule.bit);
      for (const test of rule.tests) {
        const isWhole = test.subject === test, key = isWhole ? TRUTH.test : test;
        const start = () => new SubjectTests(isWhole ? TRUTH : attributes.get(test.attribute));
        const {testing} = remembered(this.subjects, test.subject, start);
        testing.set(key, (testing.get(key) ?? 0n) | rule.bit);
      }
    }
  }

  rulesIn(rules) {
    return this.rules.filter(rule => rules & rule.bit);
  }

  firstOf(rules) {
    return rules ? this.rules[first(rules).toString(2).length - 1] : null;
  }

  /** The rules that conclude what the first of these does. */
  agreeing(rules) {
    return rules && this.alike.get(this.firstOf(rules).conclusion);
  }

  /**
   * Where the rules stand. `live` is the first rule that holds, which is the `holder`, and those before it that are
   * not false. A doubt is a subject that is not known, with the live `rules` that it leaves undecided.
   */
  standing(facts) {
    const effects = [...this.subjects].map(([subject, tests]) => {
      const fact = facts.ofSubject(subject);
      return {subject, tests, fact, ...tests.effect(fact)};
    });
    const possible = only(this.rules.length) - 1n & ~union(effects.map(it => it.failed));
    const holder = first(possible & ~union(effects.map(it => it.undecided)));
    const live = possible & (before(holder) | holder);
    const doubts = effects.map(it => ({...it, rules: it.undecided & live})).filter(doubt => doubt.rules);
    return {live, holder, doubts, waiting: union(doubts.filter(it => it.fact.waits).map(it => it.rules))};
  }

  /** A rule for each conclusion that some way of filling in the unknowns leads to, and 0n if in some way all fail. */
  * endings(live, doubts) {
    let unseen = live, mayFail = !(live & ~union(doubts.map(doubt => doubt.rules))), steps = 0;
    const stack = [[live, doubts]];
    while (stack.length && (unseen || mayFail)) {
      const [rules, open] = stack.pop(), leading = first(rules);
      if (!(rules & unseen || mayFail)) continue;
      const doubt = open.find(it => it.rules & leading);
      if (doubt && steps <= TUNING.MOST_STEPS) {
        const rest = open.filter(other => other !== doubt), ways = doubt.tests.ways(doubt.fact);
        steps += ways.length;
        for (const left of unique(ways.map(failed => rules & ~failed))) stack.push([left, rest]);
        continue;
      }
      for (const end of doubt ? [...this.rulesIn(rules).map(rule => rule.bit), 0n] : [leading]) {
        if (end ? end & unseen : mayFail) yield end;
        unseen &= ~this.agreeing(end);
        mayFail &&= end !== 0n;
      }
    }
  }
}
