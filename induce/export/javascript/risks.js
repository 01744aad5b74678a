// The risk that a formula gives.

/** The mean of the risk over what the guesses that it names may really be. */
function meanRisk(formula, facts) {
  const atMeans = clipped(evaluate(formula.tree, facts.number), PROBABILITY);
  const varied = formula.names.filter(name => facts.get(name).variance > 0).slice(0, MOST_VARIED);
  if (!varied.length || Number.isNaN(atMeans)) return atMeans;
  let mean = 0;
  for (const points of product(THREE_POINTS, varied.length)) {
    const numbers = new Map(formula.names.map(name => [name, facts.number(name)]));
    let chance = 1;
    for (const [place, name] of varied.entries()) {
      const [deviations, weight] = points[place];
      const deviation = Math.sqrt(facts.get(name).variance) / secondsAUnit(facts.program.attributes.get(name));
      numbers.set(name, numbers.get(name) + deviations * deviation);
      chance *= weight;
    }
    // A point may lie beyond any real total, so only the mean is held to be a probability.
    const risk = evaluate(formula.tree, name => numbers.get(name));
    mean += chance * (Number.isNaN(risk) ? atMeans : risk);
  }
  return clipped(mean, PROBABILITY);
}
