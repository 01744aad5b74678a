// Running the rules for one goal, as in infer/engine.py, and carrying probabilities through chains, as in worlds.py.

const RESULT_KINDS = {choice: Chosen, total: Added, collection: Collected};

function workOut(name, facts) {
  const stage = stages.get(name);
  return new RESULT_KINDS[stage.kind](stage, facts);
}

/** All that logic alone makes of the answers. An input that has none gets the fact `otherwise`. */
function runFor(goal, answers, otherwise) {
  const facts = new Facts(new Map(), new Map()), results = new Map();
  for (const name of goal.inputs) {
    const fact = answers.has(name) ? answerFact(attributes.get(name), answers.get(name)) : otherwise;
    (stages.has(name) ? facts.given : facts.known).set(name, fact);
  }
  for (const name of goal.order) {
    results.set(name, workOut(name, facts));
    facts.known.set(name, results.get(name).fact);
  }
  return {goal, facts, results, top: results.get(goal.name)};
}

// A world is one thing that the uncertain sub-goals may really be: their `facts`, and its `chance`. A fork gives the
// `ways` in which one of them may really be, each with its chance and the change that it makes to the fact.

function forked(world, name, fork) {
  return fork.ways.filter(way => way.chance).map(way => ({
    ...world,
    facts: new Map(world.facts).set(name, way.change(world.facts.get(name))),
    chance: world.chance * way.chance,
    unmeasured: world.unmeasured || fork.unmeasured,
  }));
}

function likeliest(worlds) {
  const most = TUNING.MOST_WORLDS;
  return worlds.length > most ? worlds.sort((one, other) => other.chance - one.chance).slice(0, most) : worlds;
}

/** Worlds that the remaining rules cannot tell apart become one. */
function merged(worlds) {
  const kinds = new Map();
  const keyOf = fact => [codeOf(fact), fact.low, fact.high, ...[...fact.members ?? []].map(([, it]) => it.grade)];
  for (const world of worlds) {
    const key = [world.unmeasured, ...[...world.facts.values()].map(keyOf)].join(";");
    remembered(kinds, key, () => ({...world, chance: 0})).chance += world.chance;
  }
  return [...kinds.values()];
}

/** Every world, with the `result` of the goal's rules in it. */
function worldsOf({goal, facts, results}) {
  const lastUse = new Map(goal.order.flatMap(name => stages.get(name).needs.map(other => [other, name])));
  const resultIn = (world, name) => {
    const {needs} = stages.get(name);
    if (!needs.some(other => world.facts.has(other))) return results.get(name);
    const known = needs.map(other => [other, world.facts.get(other) ?? facts.of(other)]);
    return workOut(name, new Facts(new Map(known), facts.given));
  };
  let worlds = [{facts: new Map(), chance: 1, unmeasured: false}];
  for (const name of goal.uncertainBelow) {
    worlds = worlds.map(world => {
      const result = resultIn(world, name), kept = [...world.facts].filter(([other]) => lastUse.get(other) !== name);
      const forks = result.stage.hasEvidence ? result.forks() : [];
      return {...world, facts: new Map(kept).set(name, result.fact), forks};
    });
    for (let at = 0; worlds[0]?.forks[at]; at++) {
      worlds = likeliest(worlds.flatMap(world => forked(world, name, world.forks[at])));
    }
    worlds = merged(worlds);
  }
  return worlds.map(world => ({...world, result: resultIn(world, goal.name)}));
}
