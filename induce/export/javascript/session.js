// One moment of a consultation: the replies so far, and all that follows from them.

/** What someone said of an input. `text` is the value as explanations quote it; null if they gave none. */
class Reply {
  constructor(fact, text = null, isClipped = false) {
    this.fact = fact;
    this.text = text;
    this.isClipped = isClipped;
  }
}

/** It never changes. Another reply makes another Session. `replies` is a Map from names to Replies. */
class Session {
  #run;
  #finalRun;
  #path;
  #outcome;

  constructor(reasoner, replies) {
    this.reasoner = reasoner;
    this.replies = replies;
    this.program = reasoner.program;
    this.goal = reasoner.goal;
  }

  _answers(unasked) {
    return new Map(this.goal.inputs.map(name => [name, this.replies.get(name)?.fact ?? unasked]));
  }

  /** Where the rules stand, with the questions that were not asked still open. */
  get run() {
    this.#run ??= this.reasoner.run(this._answers(UNASKED));
    return this.#run;
  }

  /** The same, with those questions unknown. */
  get finalRun() {
    this.#finalRun ??= this.reasoner.run(this._answers(UNKNOWN));
    return this.#finalRun;
  }

  /** From the goal down to the next question. */
  get path() {
    this.#path ??= nextQuestion(this.run);
    return this.#path;
  }

  /** What scoring gives for a row that has just these replies. */
  get outcome() {
    this.#outcome ??= conclude(this.reasoner, this._answers(UNKNOWN));
    return this.#outcome;
  }

  /** What the goal may still be. */
  possibilities() {
    const top = this.run.top;
    if (top instanceof Collected) return keysWhere(top.members, state => state !== NO);
    if (top instanceof Chosen && !top.attribute.calculated) return top.verdict.possible.map(rule => rule.value);
    return [];
  }

  /** The rules for an attribute that still bear on it. */
  openRules(name) {
    const result = this.run.results.get(name);
    if (result instanceof Chosen) {
      return positions(result.verdict.candidates.rules).map(position => result.stage.rules[position]);
    }
    return result.stage.rules.filter(rule => result.truth(rule) !== FALSE);
  }

  /** What the open rules for a goal or sub-goal need, and do not know. */
  _openNeeds(goal) {
    const facts = this.run.facts, rules = this.openRules(goal), risk = this.program.stages.get(goal).risk;
    const tests = rules.flatMap(rule => rule.tests).filter(test => truthOf(test, facts) === UNDECIDED);
    const formulas = [...rules.map(rule => rule.formula), risk?.formula].filter(Boolean);
    const names = [...tests.flatMap(test => test.names), ...formulas.flatMap(formula => formula.names)];
    return unique(names).filter(name => isOpen(facts.get(name).state));
  }

  /** The replies whose being unknown keeps the result open. */
  unknowns() {
    const found = new Set(), goals = new Set([this.goal.name]);
    for (const goal of goals) {
      for (const name of this._openNeeds(goal)) {
        if (this.run.results.has(name) && this.openRules(name).length) goals.add(name);
        else if (this.replies.has(name)) found.add(name);
      }
    }
    return [...found];
  }
}
