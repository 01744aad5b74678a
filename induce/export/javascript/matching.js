// Which rules of a list may be the first to hold.

/** A subject that is not known, and the candidates that it leaves undecided. */
class Unknown {
  constructor(subject, partial, undecided) {
    this.subject = subject;
    this.partial = partial;
    this.undecided = undecided;
  }
}

/** The first rule that holds, and the rules before it that are not false. */
class Candidates {
  constructor(rules, holding, unknowns = []) {
    this.rules = rules;
    this.holding = holding;
    this.unknowns = unknowns;
  }

  /** Those that test something which has yet to be asked. */
  get askable() {
    return union(this.unknowns.filter(unknown => unknown.partial.askable).map(unknown => unknown.undecided));
  }

  /** The same text for any that Python holds equal. A long BigInt is far quicker to write in hexadecimal. */
  get key() {
    const unknowns = this.unknowns.map(({subject, partial, undecided}) => {
      return [subject, partial.key, undecided.toString(16)];
    });
    return JSON.stringify([this.rules.toString(16), this.holding.toString(16), unknowns]);
  }
}

/** What one state of a subject does to the rules. */
class Effect {
  constructor(falseRules, undecided) {
    this.false = falseRules;
    this.undecided = undecided;
  }
}

/** For each region, the rules with a test that fails there. Each of `tests` is a test with the rules that have it. */
function _falseByRegion(regionCount, tests) {
  const falseIn = Array(regionCount).fill(NO_RULES);
  // Most tests fail in all the regions below or above some point. One sweep each way does those together.
  const falseBelow = Array(regionCount + 1).fill(NO_RULES);
  const falseAbove = Array(regionCount + 1).fill(NO_RULES);
  for (const {test, rules} of tests) {
    if (!test.ifNoValue) falseIn[NO_VALUE] |= rules;
    if (!test.regions.length) {
      falseBelow[regionCount] |= rules;
      continue;
    }
    falseBelow[test.regions[0][0]] |= rules;
    falseAbove[test.regions.at(-1)[1]] |= rules;
    for (let place = 1; place < test.regions.length; place++) {
      const [, end] = test.regions[place - 1], [start] = test.regions[place];
      for (let region = end + 1; region < start; region++) falseIn[region] |= rules;
    }
  }
  let passed = NO_RULES;
  for (let region = FIRST_REGION; region < regionCount; region++) {
    falseIn[region] |= passed;
    passed |= falseAbove[region];
  }
  passed = NO_RULES;
  for (let region = regionCount - 1; region >= FIRST_REGION; region--) {
    passed |= falseBelow[region + 1];
    falseIn[region] |= passed;
  }
  return falseIn;
}

/** The tests of one subject, each with the rules that have it. The subject is looked up through `example`. */
class SubjectIndex {
  constructor(attribute, example, tests) {
    this.attribute = attribute;
    this.example = example;
    this.tests = tests;
    this.tested = union(tests.map(({rules}) => rules));
    this.falseIn = _falseByRegion(attribute.regionCount, tests);
    this._falseWhenFound = new Map([[FOUND_VALUE, this.falseIn]]);
    this._effects = new Map();
    this._alternatives = new Map();
  }

  effect(state) {
    if (!isOpen(state)) return new Effect(this.falseIn[state], NO_RULES);
    if (!this._effects.has(state.key)) {
      const byTruth = [NO_RULES, NO_RULES, NO_RULES];
      for (const {test, rules} of this.tests) byTruth[truthIn(test, this.attribute, state)] |= rules;
      this._effects.set(state.key, new Effect(byTruth[FALSE], byTruth[UNDECIDED]));
    }
    return this._effects.get(state.key);
  }

  falseWhen(completion) {
    const {region, found} = completion;
    if (!this._falseWhenFound.has(found)) {
      const byRegion = this.tests.filter(({test}) => withoutRegion(test, found) === null);
      const failing = this.tests.filter(({test}) => withoutRegion(test, found) === false);
      const anyhow = union(failing.map(({rules}) => rules));
      const falseIn = _falseByRegion(this.attribute.regionCount, byRegion);
      this._falseWhenFound.set(found, falseIn.map(rules => rules | anyhow));
    }
    return this._falseWhenFound.get(found)[region];
  }

  /** The rules that are false, for each different way in which the subject may turn out. */
  alternatives(partial) {
    if (!this._alternatives.has(partial.key)) {
      const every = completions(this.attribute, partial).map(completion => this.falseWhen(completion));
      this._alternatives.set(partial.key, unique(every));
    }
    return this._alternatives.get(partial.key);
  }
}

function _indexSubjects(program, stage) {
  const tests = new Map(), users = new Map();
  for (const rule of stage.rules) {
    for (const test of rule.tests) {
      tests.set(test.key, test);
      users.set(test.key, (users.get(test.key) ?? NO_RULES) | only(rule.position));
    }
  }
  const bySubject = new Map();
  for (const [key, test] of tests) {
    if (!bySubject.has(test.subject)) bySubject.set(test.subject, []);
    bySubject.get(test.subject).push({test, rules: users.get(key)});
  }
  const subjects = new Map();
  for (const [subject, pairs] of bySubject) {
    const {test: example, rules} = pairs[0];
    if (typeof subject === "string") {
      subjects.set(subject, new SubjectIndex(program.attributes.get(subject), example, pairs));
    } else {
      subjects.set(subject, new SubjectIndex(YES_OR_NO, example, [{test: IS_YES, rules}]));
    }
  }
  return subjects;
}

/** The rules of one stage, by what they test and by what they conclude. */
class RuleIndex {
  constructor(program, stage) {
    this.rules = stage.rules;
    this.everything = only(stage.rules.length) - 1n;
    this.subjects = _indexSubjects(program, stage);
    this._concluding = new Map();
    for (const rule of stage.rules) {
      this._concluding.set(rule.conclusion, (this._concluding.get(rule.conclusion) ?? NO_RULES) | only(rule.position));
    }
  }

  /** All the rules that conclude what the first of these does. */
  agreeing(rules) {
    return this._concluding.get(this.rules[firstPosition(rules)].conclusion);
  }

  candidates(facts) {
    return this.candidatesFor([...this.subjects.values()].map(index => subjectState(index.example, facts)));
  }

  /** `states` has one for each subject, in order. */
  candidatesFor(states) {
    let falseRules = NO_RULES, undecided = NO_RULES;
    const openSubjects = [];
    for (const [place, [subject, index]] of [...this.subjects].entries()) {
      const state = states[place], effect = index.effect(state);
      falseRules |= effect.false;
      if (isOpen(state)) {
        undecided |= effect.undecided;
        openSubjects.push(new Unknown(subject, state, effect.undecided));
      }
    }
    const notFalse = this.everything & ~falseRules;
    const holding = first(notFalse & ~undecided);
    const rules = notFalse & (before(holding) | holding);
    const unknowns = [];
    for (const {subject, partial, undecided: itsUndecided} of openSubjects) {
      if (itsUndecided & rules) unknowns.push(new Unknown(subject, partial, itsUndecided & rules));
    }
    return new Candidates(rules, holding, unknowns);
  }

  /** A rule for each conclusion that some way of filling in the unknowns leads to; NO_RULES for no conclusion. */
  *reachable(rules, unknowns) {
    let unseen = rules;
    // If some rule holds whatever is unknown, they cannot all fail.
    let seeksFailure = !(rules & ~union(unknowns.map(unknown => unknown.undecided)));
    let steps = 0;
    const stack = [{left: rules, stillUnknown: unknowns}];
    while (stack.length && (unseen || seeksFailure)) {
      const {left, stillUnknown} = stack.pop();
      if (!((left & unseen) || seeksFailure)) continue;
      const leading = first(left);
      const needed = stillUnknown.find(unknown => unknown.undecided & leading);
      if (needed && steps <= MOST_STEPS) {
        const rest = stillUnknown.filter(unknown => unknown !== needed);
        const alternatives = this.subjects.get(needed.subject).alternatives(needed.partial);
        steps += alternatives.length;
        for (const remaining of unique(alternatives.map(falseRules => left & ~falseRules))) {
          stack.push({left: remaining, stillUnknown: rest});
        }
        continue;
      }
      const reached = needed ? [...positions(left).map(only), NO_RULES] : [leading];
      for (const rule of reached) {
        if (rule & unseen) {
          unseen &= ~this.agreeing(rule);
          yield rule;
        } else if (rule === NO_RULES && seeksFailure) {
          seeksFailure = false;
          yield NO_RULES;
        }
      }
    }
  }
}
