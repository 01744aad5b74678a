// What follows for one goal from the answers so far, as in infer/consultation.py.

class Consultation {
  /** `answers` maps names to answers, each with the `text` that explanations quote unless it is "don't know". */
  constructor(goal, answers) {
    Object.assign(this, {goal, answers});
    /** Where the rules stand, with the questions that were not asked still open. */
    this.run = runFor(goal, answers, UNASKED);
    this.path = new Asker(this.run).path();
  }

  /** The same with those questions unknown, and what comes of that. */
  conclude() {
    const run = runFor(this.goal, this.answers, NOT_KNOWN), outcome = outcomeOf(run), below = this.goal.riskBelow;
    return {run, outcome: below ? {...outcome, risk: outcomeOf(runFor(below, this.answers, NOT_KNOWN)).risk} : outcome};
  }

  /** What the goal may still be. */
  possibilities() {
    const {top} = this.run;
    if (top instanceof Collected) return top.valuesThatAre(TRUE, UNDECIDED);
    return top.attribute.calculated ? [] : top.possible.map(rule => rule.value);
  }

  /** The rules for an attribute that bear on it. */
  openRules(name) {
    const {facts, results} = this.run, {candidates, stage} = results.get(name);
    return candidates ?? stage.rules.filter(rule => facts.truthOfAll(rule.tests).grade !== FALSE);
  }

  /** The answers whose being unknown keeps the result open. */
  unknowns() {
    const {facts} = this.run, found = new Set(), goals = new Set([this.goal.name]);
    for (const goal of goals) {
      const rules = this.openRules(goal);
      const tests = rules.flatMap(rule => rule.tests).filter(test => facts.truth(test).grade === UNDECIDED);
      const formulas = [...rules.map(rule => rule.formula), stages.get(goal).risk?.formula];
      for (const name of [...tests, ...formulas].flatMap(it => it?.names ?? [])) {
        if (!isOpen(facts.of(name))) continue;
        if (stages.has(name) && this.openRules(name).length) goals.add(name);
        else if (this.answers.has(name)) found.add(name);
      }
    }
    return [...found];
  }
}
