// Why a question is asked, how a conclusion was reached, and why another was not.

class Line {
  constructor(text, depth = 0) {
    this.text = text;
    this.depth = depth;
  }

  toString() {
    return "  ".repeat(Math.min(this.depth, DEEPEST_INDENT)) + this.text;
  }
}

/** Stands for the lines that say how an attribute got its value. */
class _ToProve {
  constructor(name, depth) {
    this.name = name;
    this.depth = depth;
  }
}

function _checklistItem(isKnown, askable, text) {
  let label = "not known";
  if (isKnown) label = "known";
  else if (askable) label = "still needed";
  return new Line(PHRASES.get(label).padEnd(PHRASES.get("still needed").length + 1) + text, 1);
}

/** What a rule needs, and which of that is known. */
function* _checklist(known, rule) {
  for (const test of rule.tests) {
    const holds = known.truth(test) === TRUE;
    const factSaysIt = known.of(test.attribute).split(",")[0].endsWith(test.words);
    const words = holds && !factSaysIt ? known.withFacts(test) : test.words;
    yield _checklistItem(holds, isTestAskable(test, known.facts), words);
  }
  for (const name of rule.formula ? rule.formula.names : []) {
    const isKnown = known.isKnownNumber(name);
    yield _checklistItem(isKnown, isAskable(known.facts.get(name).state), isKnown ? known.of(name) : name);
  }
}

/** What the next question is for, from the nearest rule up to the goal. */
function why(session) {
  const known = new Knowledge(session, session.run), lines = [];
  for (const {goal, rule} of [...session.path].reverse()) {
    if (rule === null) {
      lines.push(new Line(say("for figures", {name: goal})));
    } else {
      lines.push(new Line(say(lines.length ? "in turn" : "trying", {rule: rule.label, result: rule.words})));
      lines.push(..._checklist(known, rule));
    }
  }
  if (session.path.length && session.run.results.has(session.path.at(-1).name)) {
    lines.unshift(new Line(say("have to ask", {name: session.path.at(-1).name})));
  }
  return lines;
}

/** A line for those of so many rules that are not shown. */
function _moreRules(number, depth) {
  if (number <= MOST_RULES_SHOWN) return [];
  return [new Line(say("more rules", {rules: count(number - MOST_RULES_SHOWN, "more rule")}), depth)];
}

/** Words for how a session came to its end. */
class Explainer extends Knowledge {
  constructor(session) {
    super(session, session.finalRun);
    this.proved = new Set();
  }

  _testsThatAre(truth, rule) {
    return rule.tests.filter(test => this.truth(test) === truth);
  }

  _obstacle(name, rule) {
    const falseTests = this._testsThatAre(FALSE, rule), winner = this.rule(name);
    if (winner && !falseTests.length && winner.position < rule.position) {
      return say("comes after", {rule: winner.label});
    }
    const blockers = falseTests.length ? falseTests : this._testsThatAre(UNDECIDED, rule);
    if (!blockers.length) return say("holds");
    const facts = listing(unique(blockers.map(test => this.behind(test))));
    return say("needs", {tests: blockers.map(test => test.words).join(" and "), facts});
  }

  /** What stands in each rule's way: the likeliest rules first, or else those that came nearest. */
  obstacles(name, rules, depth, chances) {
    const rank = rule => [-(chances.get(rule.position) ?? 0), this._testsThatAre(FALSE, rule).length];
    const lines = [];
    for (const rule of sortedBy(rules, rank).slice(0, MOST_RULES_SHOWN)) {
      const chance = chances.has(rule.position) ? say("chance", {chance: percent(chances.get(rule.position))}) : "";
      const reason = this._obstacle(name, rule);
      lines.push(new Line(say("candidate", {rule: rule.label, value: rule.value, chance, reason}), depth));
    }
    return [...lines, ..._moreRules(rules.length, depth)];
  }

  _subGoals(tests, depth) {
    const names = unique(tests.flatMap(test => test.names));
    return names.filter(name => this.isConcluded(name)).map(name => new _ToProve(name, depth));
  }

  *_conditions(tests, depth) {
    for (const test of tests) {
      const name = test.attribute, rule = this.rule(name);
      // The proof of a sub-goal begins with its value, which may say all that the condition does.
      const isCollection = this.run.results.get(name) instanceof Collected;
      const proofSaysIt = isCollection || (rule && areEqual(test.values, [rule.value]));
      if (proofSaysIt && !this.proved.has(name) && test.op === "is" && this.truth(test) === TRUE) {
        yield new _ToProve(name, depth);
      } else {
        yield new Line(this.withFacts(test), depth);
        yield* this._subGoals([test], depth + 1);
      }
    }
  }

  *_arithmetic(name, rule, depth) {
    const formula = rule.formula, attribute = this.attributes.get(name);
    if (formula === null) return;
    const hasOperator = Array.isArray(formula.tree);
    if (hasOperator && formula.names.every(needed => this.isKnownNumber(needed))) {
      const number = this.facts.numberBy(rule, attribute);
      const value = Number.isNaN(number) ? "?" : numberWords(number, attribute.kind);
      yield new Line(say("arithmetic", {formula: formula.text, filled: this.filled(formula), value}), depth);
    }
    for (const needed of formula.names) {
      if (this.isConcluded(needed)) {
        yield new _ToProve(needed, depth);
      } else if (!hasOperator || !this.isKnownNumber(needed) || this.attributes.get(needed).clip) {
        yield new Line(this.of(needed), depth);
      }
    }
  }

  /** The earlier rules with other conclusions, by the test that stopped them, unless the winner's tests show it. */
  _nearMisses(rules, winner) {
    const shownAlready = new Set(winner.tests.map(test => test.attribute));
    const misses = new Map();
    for (const rule of rules.slice(0, winner.position)) {
      const falseTests = this._testsThatAre(FALSE, rule);
      if (!falseTests.length || rule.conclusion === winner.conclusion) continue;
      if (isDisjoint(shownAlready, falseTests.map(test => test.attribute))) {
        const test = falseTests[0];
        // A bound that was missed stands alone. Values that the same fact rules out stand together.
        const key = test.op.startsWith("is") ? test.attribute : test.key;
        if (!misses.has(key)) misses.set(key, {test, stopped: []});
        misses.get(key).stopped.push(rule);
      }
    }
    return [...misses.values()];
  }

  *_ruledOut(rules, winner, depth) {
    const misses = this._nearMisses(rules, winner);
    for (const {test, stopped} of misses.slice(0, MOST_RULES_SHOWN)) {
      let key = "ruled out";
      if (stopped[0].formula) key = "passed over";
      else if (stopped.length > 1 && test.op.startsWith("is")) key = "all ruled out";
      const values = listing(unique(stopped.map(rule => rule.value)), "or");
      yield new Line(say(key, {values, rule: stopped[0].label, test: test.words, fact: this.behind(test)}), depth);
    }
    yield* _moreRules(misses.length, depth);
    yield* this._subGoals(misses.slice(0, MOST_RULES_SHOWN).map(({test}) => test), depth);
  }

  *_byRule(fact, rule, reasons, depth) {
    let evidence = "";
    if (rule.evidence && rule.evidence.words) {
      const [right, cases] = rule.evidence.words;
      evidence = say("evidence", {right, cases});
    }
    yield new Line(say(reasons.length ? "because" : "only rule", {fact, evidence}), depth);
    yield* reasons;
  }

  *_firstMatch(chosen, depth) {
    const {name, rules} = chosen.stage, verdict = chosen.verdict;
    if (verdict.rule) {
      const reasons = [
        ...this._arithmetic(name, verdict.rule, depth + 1),
        ...this._conditions(verdict.rule.tests, depth + 1),
        ...this._ruledOut(rules, verdict.rule, depth + 1),
      ];
      yield* this._byRule(this.of(name), verdict.rule, reasons, depth);
      return;
    }
    let key = "all false";
    if (verdict.agreed) key = "covered";
    else if (verdict.candidates.rules) key = "remain";
    yield new Line(say(key, {fact: this.of(name), name}), depth);
    const reachable = new Set(verdict.possible.map(rule => rule.conclusion));
    const candidates = positions(verdict.candidates.rules).map(position => rules[position]);
    let remaining = candidates.filter(rule => reachable.has(rule.conclusion));
    if (!remaining.length) remaining = rules;
    const chances = new Map(verdict.agreed ? [] : verdict.weights.map(({rule, weight}) => [rule.position, weight]));
    yield* this.obstacles(name, remaining, depth + 1, chances);
    const tests = remaining.slice(0, MOST_RULES_SHOWN).flatMap(rule => rule.tests);
    yield* this._subGoals(tests.filter(test => this.truth(test) !== TRUE), depth + 1);
  }

  _term(summed, rule, isGuess) {
    let amount = summed.amount(rule), key;
    if (summed.truth(rule) === TRUE && !Number.isNaN(amount)) {
      key = "term";
    } else if (isGuess) {
      key = "term guessed";
      amount = summed.expected(rule).mean;
    } else {
      key = "term open";
    }
    if (Number.isNaN(amount)) return say(key, {amount: rule.value, rule: rule.label});
    const sign = amount >= 0 ? "+" : "";
    return say(key, {amount: sign + numberWords(amount, summed.attribute.kind), rule: rule.label});
  }

  *_sum(summed, depth) {
    const name = summed.stage.name, guess = summed.estimate.number;
    const terms = summed.stage.rules.filter(rule => summed.truth(rule) !== FALSE);
    const isGuess = Number.isNaN(summed.fact.number) && !Number.isNaN(guess);
    const fact = isGuess ? say("value", {name, value: numberWords(guess, summed.attribute.kind)}) : this.of(name);
    yield new Line(say(terms.length ? "sum" : "no terms", {fact}), depth);
    for (const rule of terms) {
      yield new Line(this._term(summed, rule, isGuess), depth + 1);
      yield* this._arithmetic(name, rule, depth + 2);
      yield* this._conditions(rule.tests, depth + 2);
    }
  }

  *_collection(collected, depth) {
    const {name, rules} = collected.stage;
    const holding = rules.filter(rule => collected.truth(rule) === TRUE);
    const undecided = rules.filter(rule => collected.truth(rule) === UNDECIDED);
    for (const rule of holding) {
      const fact = say("by rule", {name, value: rule.value, rule: rule.label});
      yield* this._byRule(fact, rule, [...this._conditions(rule.tests, depth + 1)], depth);
    }
    if (undecided.length || !holding.length) {
      yield new Line(say(undecided.length ? "remain" : "all false", {name}), depth);
      yield* this.obstacles(name, undecided.length ? undecided : rules, depth + 1, new Map());
    }
  }

  _steps(name, depth) {
    const result = this.run.results.get(name);
    if (result instanceof Chosen) return this._firstMatch(result, depth);
    if (result instanceof Summed) return this._sum(result, depth);
    return this._collection(result, depth);
  }

  /** Each sub-goal is proved once. This keeps a stack of its own, as a chain may be too long for recursion. */
  proof() {
    const lines = [];
    const stack = [new _ToProve(this.session.goal.name, 0)];
    while (stack.length) {
      const step = stack.pop();
      if (step instanceof Line) {
        lines.push(step);
      } else if (!this.proved.has(step.name)) {
        this.proved.add(step.name);
        for (const next of [...this._steps(step.name, step.depth)].reverse()) stack.push(next);
      }
    }
    return lines;
  }
}

function how(session) {
  return new Explainer(session).proof();
}

/** What stands in the way of each rule that concludes a value for the goal or a sub-goal. */
function whyNot(session, name, value) {
  const known = new Explainer(session);
  const result = known.run.results.get(name);
  const rules = result.stage.rules.filter(rule => rule.value === value);
  for (const rule of rules) {
    const gaveIt = result instanceof Collected ? result.truth(rule) === TRUE : rule === known.rule(name);
    if (gaveIt) return [new Line(say("but", {fact: say("by rule", {name, value, rule: rule.label})}))];
  }
  return [new Line(say("for", {name, value})), ...known.obstacles(name, rules, 1, new Map())];
}
