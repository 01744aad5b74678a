// Working out a goal: first its sub-goals, each after those that it needs, and then the goal itself.
// "Answers" are a Map with a Fact for each of a goal's inputs.

function _methodFor(program, stage) {
  if (stage.method === "sum") return new Sum(program, stage);
  if (stage.method === "collection") return new Collecting(program, stage);
  return new FirstMatch(program, stage);
}

/** All that logic alone makes of one case. Evidence plays no part in it. */
class Run {
  constructor(reasoner, facts, results) {
    this.reasoner = reasoner;
    this.facts = facts;
    this.results = results;
  }

  get top() {
    return this.results.get(this.reasoner.goal.name);
  }
}

/** A program made ready for one of its goals. It keeps nothing of the cases that it is given. */
class Reasoner {
  #forRisk;

  constructor(program, goal) {
    this.program = program;
    this.goal = program.goals.get(goal);
    this.methods = new Map(this.goal.order.map(name => [name, _methodFor(program, program.stages.get(name))]));
    this.place = new Map(this.goal.order.map((name, place) => [name, place]));
    this.hasCosts = unique([...program.attributes.values()].map(attribute => attribute.cost)).length > 1;
  }

  /** The reasoner for the sub-goal whose risk is given with this goal. */
  get forRisk() {
    if (this.goal.riskFrom === null) return null;
    this.#forRisk ??= new Reasoner(this.program, this.goal.riskFrom);
    return this.#forRisk;
  }

  /** Whether an attribute is an input or is worked out before a stage. If not, it closes a circle. */
  isKnownBefore(name, stage) {
    return (this.place.get(name) ?? -1) < this.place.get(stage);
  }

  run(answers) {
    const goal = this.goal;
    const given = new Map(goal.inputs.map(name => [name, answers.get(name)]));
    const facts = new Facts(this.program, new Map([...given].filter(([name]) => !this.methods.has(name))), given);
    const results = new Map();
    for (const [name, method] of this.methods) {
      const result = method.workOut(facts);
      results.set(name, result);
      if (name !== goal.name) facts.known.set(name, result.fact);
    }
    return new Run(this, facts, results);
  }
}
