// What is known of each attribute in one consultation, in words.

/** Words for the facts of one of a session's runs. */
class Knowledge {
  constructor(session, run) {
    this.session = session;
    this.run = run;
    this.facts = run.facts;
    this.attributes = session.program.attributes;
  }

  truth(...tests) {
    return truthOfAll(tests, this.facts);
  }

  isKnownNumber(name) {
    return !Number.isNaN(this.facts.get(name).number);
  }

  /** Whether its rules have a say in it, and not an answer. */
  isConcluded(name) {
    const result = this.run.results.get(name);
    if (result instanceof Chosen) return Boolean(result.verdict.candidates.rules);
    return result !== undefined;
  }

  /** The one rule that gives the attribute its value, or null. */
  rule(name) {
    const result = this.run.results.get(name);
    return result instanceof Chosen ? result.verdict.rule : null;
  }

  /** Why a formula has no value though all that it names has; or null. */
  failure(formula) {
    if (formula === null) return null;
    const reason = failure(formula.tree, this.facts.number);
    return reason ? say(reason, {formula: formula.text}) : null;
  }

  /** Why the number that the rules give an attribute cannot stand; or null. */
  refusal(name) {
    const result = this.run.results.get(name);
    if (!result || result instanceof Collected) return null;
    if (Number.isNaN(result.stated) || !isOpen(result.fact.state)) return null;
    const attribute = result.attribute;
    if (!attribute.calculated && !isOutsideRange(attribute, result.stated)) return null;
    return refusalWords(attribute, result.stated, numberWords(result.stated, attribute.kind));
  }

  _inFormula(name) {
    const attribute = this.attributes.get(name), number = this.facts.get(name).number;
    if (attribute.orDate && this.session.replies.has(name)) return this.session.replies.get(name).text || "?";
    if (Number.isNaN(number)) return "?";
    const text = numberWords(number, attribute.kind);
    return number < 0 && attribute.kind === "number" ? `(${text})` : text;
  }

  /** A formula with numbers in place of its names. */
  filled(formula) {
    return formula.pieces.map((piece, place) => (place % 2 ? this._inFormula(piece) : piece)).join("");
  }

  _ofReply(name) {
    const attribute = this.attributes.get(name), fact = this.facts.get(name), reply = this.session.replies.get(name);
    if (reply === undefined) return say(attribute.askable ? "not asked" : "no value", {name});
    if (reply.text === null) {
      const isBlank = attribute.blankMatters && keyOfState(reply.fact.state) === keyOfState(BLANK.state);
      return say(isBlank ? "blank" : "unknown", {name});
    }
    if (isOpen(fact.state)) return say("said outside", {name, value: reply.text});
    if (reply.isClipped) {
      return say("clipped", {name, value: reply.text, end: numberWords(fact.number, attribute.kind)});
    }
    return say("said", {name, value: reply.text});
  }

  _ofNumber(result) {
    const name = result.stage.name, kind = result.attribute.kind, fact = result.fact;
    const rule = this.rule(name);
    if (fact.low === fact.high) {
      const value = numberWords(fact.low, kind);
      return rule ? say("by rule", {name, value, rule: rule.label}) : say("value", {name, value});
    }
    const holding = rule ? [rule] : result.stage.rules.filter(other => this.truth(...other.tests) === TRUE);
    for (const other of holding) {
      const reason = this.failure(other.formula);
      if (reason) return say("failed", {name, failure: reason});
    }
    const extent = extentWords(fact.low, fact.high, kind);
    return extent ? say("value", {name, value: extent}) : say("unknown", {name});
  }

  _ofCollection(collected) {
    const name = collected.stage.name;
    const held = keysWhere(collected.members, state => state === YES);
    const possible = keysWhere(collected.members, state => state !== NO);
    if (held.length) return say("value", {name, value: listing(held)});
    if (possible.length) return say("may be", {name, values: listing(possible, "or")});
    return say("no value", {name});
  }

  _ofClass(chosen) {
    const name = chosen.stage.name, verdict = chosen.verdict;
    if (verdict.rule) return say("by rule", {name, value: verdict.rule.value, rule: verdict.rule.label});
    const values = verdict.possible.map(rule => rule.value);
    if (!values.length || chosen.fact.state === NO_VALUE) return say("no value", {name});
    if (verdict.agreed) return say("value", {name, value: values[0]});
    return say("may be", {name, values: listing(values, "or")});
  }

  /** What is known about an attribute, and from where. */
  of(name) {
    if (!this.isConcluded(name)) return this._ofReply(name);
    const result = this.run.results.get(name);
    if (result instanceof Collected) return this._ofCollection(result);
    const refusal = this.refusal(name);
    if (refusal) return say("failed", {name, failure: refusal});
    if (result instanceof Summed || result.attribute.calculated) return this._ofNumber(result);
    return this._ofClass(result);
  }

  /** The facts that a condition turns on. */
  behind(test) {
    return test.names.map(name => this.of(name)).join("; ");
  }

  /** A condition with those facts, or the facts alone if they say it already. */
  withFacts(test) {
    const facts = this.behind(test);
    return facts.endsWith(test.words) ? facts : say("test", {test: test.words, fact: facts});
  }
}
