// Carrying probabilities through a chain of sub-goals.

/** One thing that the uncertain sub-goals may really be. `changes` is a Map from their names to Facts. */
class Scenario {
  constructor(chance, changes, unmeasured = false, othersDropped = false) {
    this.chance = chance;
    this.changes = changes;
    this.unmeasured = unmeasured;
    this.othersDropped = othersDropped;
  }
}

/** What a stage is given in a scenario. */
function _factsBefore(run, stage, scenario) {
  const known = new Map();
  for (const name of stage.needs) {
    if (run.reasoner.isKnownBefore(name, stage.name)) {
      known.set(name, scenario.changes.get(name) ?? run.facts.get(name));
    }
  }
  return new Facts(run.reasoner.program, known, run.facts.given);
}

/** A scenario for each thing that a sub-goal may really be in this one. No later stage needs what is `spent`. */
function _split(run, stage, scenario, spent) {
  const result = run.reasoner.methods.get(stage.name).workOut(_factsBefore(run, stage, scenario));
  const alternatives = stage.hasEvidence ? result.alternatives() : [new Alternative(1, result.fact)];
  const kept = [...scenario.changes].filter(([name]) => !spent.has(name));
  return alternatives.filter(alternative => alternative.chance > 0).map(alternative => new Scenario(
    scenario.chance * alternative.chance,
    new Map(kept).set(stage.name, alternative.fact),
    scenario.unmeasured || alternative.unmeasured,
    scenario.othersDropped || alternative.othersDropped,
  ));
}

function _isPlainlyTrue(rule, facts, pending) {
  return !rule.unmeasured && isDisjoint(pending, namesOf(rule)) && truthOfAll(rule.tests, facts) === TRUE;
}

/** All that a scenario has done so far to a later stage. The `pending` sub-goals have yet to be worked out. */
function _progress(run, stage, scenario, pending) {
  const facts = _factsBefore(run, stage, scenario);
  const attribute = run.reasoner.program.attributes.get(stage.name);
  const keysOfChanges = names => names.map(name => scenario.changes.get(name)?.key ?? null);
  const remembered = [], allWrong = new Map();
  let soFar = 0;
  for (const rule of stage.rules) {
    if (truthOfAll(rule.tests.filter(test => isDisjoint(pending, test.names)), facts) === FALSE) continue;
    const holds = _isPlainlyTrue(rule, facts, pending);
    if (holds && stage.method === "sum" && !Number.isNaN(facts.numberBy(rule, attribute))) {
      soFar += facts.numberBy(rule, attribute);
    } else if (holds && stage.method === "collection") {
      allWrong.set(rule.value, (allWrong.get(rule.value) ?? 1) * (1 - accuracyOf(rule)));
    } else {
      remembered.push([rule.position, keysOfChanges(namesOf(rule))]);
      if (holds && stage.method === "first match") break;
    }
  }
  if (stage.risk && stage.risk.formula) remembered.push(keysOfChanges(stage.risk.formula.names));
  // JSON would write either infinity as null.
  return [remembered, String(shown(soFar)), sortedBy(allWrong, ([value]) => [value])];
}

/** One scenario for each set of them that the later stages cannot tell apart. */
function _merged(run, scenarios, later, pending) {
  const changed = scenarios[0].changes;
  const users = later.filter(stage => stage.needs.some(name => changed.has(name)));
  const alike = new Map();
  for (const scenario of scenarios) {
    const key = JSON.stringify([scenario.unmeasured, ...users.map(stage => _progress(run, stage, scenario, pending))]);
    if (alike.has(key)) {
      const earlier = alike.get(key);
      const othersDropped = earlier.othersDropped || scenario.othersDropped;
      alike.set(key, replaced(earlier, {chance: earlier.chance + scenario.chance, othersDropped}));
    } else {
      alike.set(key, scenario);
    }
  }
  return [...alike.values()];
}

function _likeliest(scenarios) {
  const kept = sortedBy(scenarios, scenario => [-scenario.chance]).slice(0, MOST_SCENARIOS);
  return kept.map(scenario => replaced(scenario, {othersDropped: true}));
}

/** Each `scenario`, with the `result` of the goal's rules in it. */
function goalInScenarios(run) {
  const reasoner = run.reasoner, goal = reasoner.goal;
  let scenarios = [new Scenario(1, new Map())];
  if (!goal.uncertain.length) return [{scenario: scenarios[0], result: run.top}];
  const stages = [...goal.uncertain, goal.name].map(name => reasoner.program.stages.get(name));
  const lastUse = new Map(stages.flatMap(stage => stage.needs.map(needed => [needed, stage.name])));
  const pending = new Set(goal.uncertain);
  for (const [place, stage] of stages.slice(0, -1).entries()) {
    const spent = new Set(stage.needs.filter(needed => lastUse.get(needed) === stage.name));
    scenarios = scenarios.flatMap(scenario => _split(run, stage, scenario, spent));
    pending.delete(stage.name);
    // After the last sub-goal, merging would cost as much as it saves.
    if (scenarios.length > (pending.size ? 1 : MOST_SCENARIOS)) {
      scenarios = _merged(run, scenarios, stages.slice(place + 1), pending);
    }
    if (scenarios.length > MOST_SCENARIOS) scenarios = _likeliest(scenarios);
  }
  const method = reasoner.methods.get(goal.name);
  return scenarios.map(scenario => ({scenario, result: method.workOut(_factsBefore(run, method.stage, scenario))}));
}
