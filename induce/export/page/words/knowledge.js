// What is known of each attribute, in words, as in infer/knowledge.py.

class Knowledge {
  constructor(answers, {facts, results}) {
    Object.assign(this, {answers, facts, results});
  }

  grade(...tests) {
    return this.facts.truthOfAll(tests).grade;
  }

  isKnownNumber(name) {
    return !isNaN(numberIn(this.facts.of(name)));
  }

  /** Whether its rules have a say in it, and not an answer. */
  isConcluded(name) {
    return this.results.has(name) && this.results.get(name).live !== 0n;
  }

  /** The one rule that gives the attribute its value. */
  rule(name) {
    return this.results.get(name)?.rule;
  }

  failure(formula) {
    const reason = formula && failure(formula.tree, this.facts.numberOf);
    return reason && say(reason, {formula: formula.text});
  }

  /** The formula with numbers in place of its names, which are every second one of its `pieces`. */
  filled(formula) {
    const numberFor = name => {
      const {kind, orDate} = attributes.get(name), number = numberIn(this.facts.of(name));
      if (orDate && this.answers.has(name)) return this.answers.get(name).text;
      const text = numberWords(number, kind);
      return number < 0 && kind === "number" ? `(${text})` : text;
    };
    return formula.pieces.map((piece, at) => (at % 2 ? numberFor(piece) : piece)).join("");
  }

  isClipped(name) {
    const {clip} = attributes.get(name), {number} = this.answers.get(name);
    return number !== undefined && clipped(number, clip) !== number;
  }

  ofAnswer(name) {
    const {askable, kind} = attributes.get(name), fact = this.facts.of(name), value = this.answers.get(name)?.text;
    if (!this.answers.has(name)) return say(askable ? "not asked" : "no value", {name});
    if (value === undefined) return say("unknown", {name});
    if (isOpen(fact)) return say("said outside", {name, value});
    return say(this.isClipped(name) ? "clipped" : "said", {name, value, end: numberWords(fact.low, kind)});
  }

  ofNumber({stage: {name, rules}, attribute: {kind}, fact: {low, high}, rule}) {
    if (low === high) return say(rule ? "by rule" : "value", {name, value: numberWords(low, kind), rule: rule?.label});
    const holding = rule ? [rule] : rules.filter(it => this.grade(...it.tests) === TRUE);
    const reason = holding.map(it => this.failure(it.formula)).find(Boolean), extent = rangeWords(low, high, kind);
    if (reason) return say("failed", {name, failure: reason});
    return say(extent ? "value" : "unknown", {name, value: extent});
  }

  /** What is known about an attribute, and from where. */
  of(name) {
    if (!this.isConcluded(name)) return this.ofAnswer(name);
    const result = this.results.get(name);
    const oneOf = values => say(values.length ? "may be" : "no value", {name, values: listing(values, "or")});
    if (result instanceof Collected) {
      const held = result.valuesThatAre(TRUE);
      return held.length ? say("value", {name, value: listing(held)}) : oneOf(result.valuesThatAre(UNDECIDED));
    }
    if (result.attribute.calculated) return this.ofNumber(result);
    if (result.rule) return say("by rule", {name, value: result.rule.value, rule: result.rule.label});
    const values = result.possible.map(rule => rule.value);
    return result.agreed ? say("value", {name, value: values[0]}) : oneOf(values);
  }

  /** The facts that a test turns on. */
  behind(test) {
    return test.names.map(name => this.of(name)).join("; ");
  }

  test(test) {
    const fact = this.behind(test);
    return fact.endsWith(test.words) ? fact : say("test", {test: test.words, fact});
  }
}
