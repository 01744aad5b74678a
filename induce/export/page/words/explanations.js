// Why a question is asked, and how a conclusion was reached, as in infer/explanations.py.
// A line has its `text` and its `depth`. A step with `proofOf` stands for the lines that prove that attribute.

const line = (text, depth = 0) => ({text, depth});
const proofOf = (name, depth) => ({proofOf: name, depth});

/** Something that a rule needs. Its `mark` is the key of the phrase that goes before it. */
function need(isKnown, waits, text) {
  return {...line(text, 1), mark: isKnown ? "known" : waits ? "still needed" : "not known"};
}

function why({answers, run, path}) {
  const known = new Knowledge(answers, run), lines = [], asked = path.at(-1).name;
  for (const {goal, rule} of [...path].reverse()) {
    if (!rule) {
      lines.push(line(say("for figures", {name: goal})));
      continue;
    }
    lines.push(line(say(lines.length ? "in turn" : "trying", {rule: rule.label, result: rule.words})));
    for (const test of rule.tests) {
      const {grade, waits} = run.facts.truth(test);
      const isPlain = known.of(test.attribute).split(",")[0].endsWith(test.words);
      lines.push(need(grade === TRUE, waits, grade === TRUE && !isPlain ? known.test(test) : test.words));
    }
    for (const name of rule.formula?.names ?? []) {
      const isKnown = known.isKnownNumber(name);
      lines.push(need(isKnown, run.facts.of(name).waits, isKnown ? known.of(name) : name));
    }
  }
  return stages.has(asked) ? [line(say("have to ask", {name: asked})), ...lines] : lines;
}

/** A line for each of the first few items, and a count of the rest. */
function firstFew(items, depth, wordsFor) {
  const lines = items.slice(0, TUNING.MOST_RULES_SHOWN).map(item => line(wordsFor(item), depth));
  const hidden = items.length - lines.length;
  return hidden ? [...lines, line(say("more rules", {rules: count(hidden, "more rule")}), depth)] : lines;
}

class Explainer extends Knowledge {
  proved = new Set();

  testsThatAre(grade, rule) {
    return rule.tests.filter(test => this.grade(test) === grade);
  }

  obstacle(rule) {
    const failed = this.testsThatAre(FALSE, rule);
    const blockers = failed.length ? failed : this.testsThatAre(UNDECIDED, rule);
    if (!blockers.length) return say("holds");
    const facts = listing(unique(blockers.map(test => this.behind(test))));
    return say("needs", {tests: blockers.map(test => test.words).join(" and "), facts});
  }

  /** What stands in each rule's way: the likeliest rules first, or else those that came nearest. */
  obstacles(rules, depth, chances = new Map()) {
    const ranked = rules.map(rule => ({rule, chance: chances.get(rule) ?? 0, misses: this.testsThatAre(FALSE, rule)}));
    ranked.sort((one, other) => other.chance - one.chance || one.misses.length - other.misses.length);
    return firstFew(ranked, depth, ({rule, chance}) => say("candidate", {
      rule: rule.label,
      value: rule.value,
      chance: chances.has(rule) ? say("chance", {chance: percent(chance)}) : "",
      reason: this.obstacle(rule),
    }));
  }

  below(tests, depth) {
    const names = unique(tests.flatMap(test => test.names));
    return names.filter(name => this.isConcluded(name)).map(name => proofOf(name, depth));
  }

  conditions({tests}, depth) {
    return tests.flatMap(test => {
      const {attribute: name, op, values} = test;
      // The proof of a sub-goal begins with its value, which may say all that the condition does.
      const saysIt = isCollected(name) || (values.length === 1 && values[0] === this.rule(name)?.value);
      if (saysIt && op === "is" && !this.proved.has(name) && this.grade(test) === TRUE) return proofOf(name, depth);
      return [line(this.test(test), depth), ...this.below([test], depth + 1)];
    });
  }

  * arithmetic({formula, attribute}, depth) {
    const isCall = Array.isArray(formula?.tree);
    if (isCall && formula.names.every(name => this.isKnownNumber(name))) {
      const number = this.facts.value(formula, attribute);
      const value = isNaN(number) ? "?" : numberWords(number, attributes.get(attribute).kind);
      yield line(say("arithmetic", {formula: formula.text, filled: this.filled(formula), value}), depth);
    }
    for (const name of formula?.names ?? []) {
      if (this.isConcluded(name)) yield proofOf(name, depth);
      else if (!isCall || !this.isKnownNumber(name) || attributes.get(name).clip) yield line(this.of(name), depth);
    }
  }

  /** The answers that stopped the earlier rules with other conclusions, unless the winner's tests show them. */
  ruledOut(winner, depth) {
    const tested = new Set(winner.tests.map(test => test.attribute)), missed = new Map();
    for (const rule of stages.get(winner.attribute).rules.slice(0, winner.position)) {
      const failed = this.testsThatAre(FALSE, rule), [test] = failed;
      if (!test || rule.conclusion === winner.conclusion || failed.some(it => tested.has(it.attribute))) continue;
      // A bound that was missed has a line of its own. Values that the same fact rules out share one.
      remembered(missed, test.compares ? test : test.attribute, () => ({test, rules: []})).rules.push(rule);
    }
    const groups = [...missed.values()];
    const lines = firstFew(groups, depth, ({test, rules}) => {
      const values = listing(unique(rules.map(rule => rule.value)), "or");
      const key = rules[0].formula ? "passed over" : rules.length > 1 && !test.compares ? "all ruled out" : "ruled out";
      return say(key, {values, rule: rules[0].label, test: test.words, fact: this.behind(test)});
    });
    return [...lines, ...this.below(groups.slice(0, TUNING.MOST_RULES_SHOWN).map(group => group.test), depth)];
  }

  byRule(fact, rule, reasons, depth) {
    const evidence = rule.evidence ? say("evidence", rule.evidence) : "";
    return [line(say(reasons.length ? "because" : "only rule", {fact, evidence}), depth), ...reasons];
  }

  choice(chosen, depth) {
    const {stage: {name, rules}, rule, agreed, live, possible} = chosen, deeper = depth + 1;
    if (rule) {
      const reasons = [...this.arithmetic(rule, deeper), ...this.conditions(rule, deeper)];
      return this.byRule(this.of(name), rule, [...reasons, ...this.ruledOut(rule, deeper)], depth);
    }
    const left = chosen.candidates.filter(it => possible.some(other => other.conclusion === it.conclusion));
    const remaining = left.length ? left : rules;
    const tests = remaining.slice(0, TUNING.MOST_RULES_SHOWN).flatMap(it => it.tests);
    return [
      line(say(agreed ? "covered" : live ? "remain" : "all false", {fact: this.of(name), name}), depth),
      ...this.obstacles(remaining, deeper, agreed ? undefined : chosen.weights()),
      ...this.below(tests.filter(test => this.grade(test) !== TRUE), deeper),
    ];
  }

  * total(added, depth) {
    const {name, rules} = added.stage, guess = added.estimate().number;
    const terms = rules.filter(rule => added.truth(rule).grade !== FALSE);
    const isGuess = isNaN(numberIn(added.fact)) && !isNaN(guess);
    const fact = isGuess ? say("value", {name, value: numberWords(guess)}) : this.of(name);
    yield line(say(terms.length ? "sum" : "no terms", {fact}), depth);
    for (const rule of terms) {
      const isSure = added.truth(rule).grade === TRUE && !isNaN(added.amount(rule));
      const amount = isGuess && !isSure ? added.expected(rule).mean : added.amount(rule);
      const signed = isNaN(amount) ? rule.value : (amount >= 0 ? "+" : "") + numberWords(amount);
      const key = isSure ? "term" : isGuess ? "term guessed" : "term open";
      yield line(say(key, {amount: signed, rule: rule.label}), depth + 1);
      yield* this.arithmetic(rule, depth + 2);
      yield* this.conditions(rule, depth + 2);
    }
  }

  * collection(collected, depth) {
    const {name, rules} = collected.stage;
    const [held, undecided] = [TRUE, UNDECIDED].map(grade => rules.filter(it => collected.truth(it).grade === grade));
    for (const rule of held) {
      const fact = say("by rule", {name, value: rule.value, rule: rule.label});
      yield* this.byRule(fact, rule, this.conditions(rule, depth + 1), depth);
    }
    if (undecided.length || !held.length) {
      yield line(say(undecided.length ? "remain" : "all false", {name}), depth);
      yield* this.obstacles(undecided.length ? undecided : rules, depth + 1);
    }
  }

  /** Each sub-goal is proved once. A chain may be too long for recursion. */
  proof(goal) {
    const lines = [], stack = [proofOf(goal, 0)];
    while (stack.length) {
      const step = stack.pop(), result = this.results.get(step.proofOf);
      if (!result) {
        lines.push(step);
      } else if (!this.proved.has(step.proofOf)) {
        this.proved.add(step.proofOf);
        stack.push(...[...this[result.stage.kind](result, step.depth)].reverse());
      }
    }
    return lines;
  }
}
