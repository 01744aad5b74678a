// The goal's value and how sure that is, as in infer/outcomes.py. A figure that there is none of is NaN.

const NO_OUTCOME = {
  value: null, confidence: NaN, rule: null, guessed: false, chances: new Map(), risk: NaN, low: NaN, high: NaN,
};

const meanOver = (worlds, figure) => sum(worlds.map(world => figure(world) * world.chance));

/** Probabilities that are equal when rounded so tie, whatever order they were added in. */
const forTies = chance => rint(chance * 10 ** TUNING.TIE_DECIMALS);

/** A `Risk` formula gives the chance of its class, and the others share the rest. */
function classFigures(chosen) {
  const figures = chosen.mixture(), {formula, place} = chosen.stage.risk ?? {};
  if (!formula) return figures;
  const risk = clamp(evaluate(formula.tree, chosen.facts.numberOf), 0, 1);
  if (isNaN(risk)) return {...figures, lacksRisk: true};
  const others = figures.chances.map((chance, at, all) => (at === place ? 0 : all.length === 2 ? 1 : chance));
  const whole = sum(others) || 1;
  return {...figures, chances: others.map((chance, at) => (at === place ? risk : (1 - risk) * (chance / whole)))};
}

/** The likeliest class, unless the rules conclude a risk by a cut of their own. A tie goes to the earlier rule's. */
function guessAmong({rules, classes, risk}, chances, votes) {
  const strengths = (risk?.formula ? votes : chances).map(forTies);
  if (risk?.cut !== undefined) strengths[risk.place] = chances[risk.place] >= risk.cut ? Infinity : -1;
  const order = unique([...rules.map(rule => rule.place), ...classes.keys()]);
  return order.reduce((best, place) => (strengths[place] > strengths[best] ? place : best));
}

function classOutcome({top}, all) {
  const {stage} = top, {classes, risk} = stage;
  const worlds = all.map(world => ({...world, figures: classFigures(world.result)}));
  const [chances, votes] = ["chances", "votes"].map(
    key => classes.map((_, at) => meanOver(worlds, world => world.figures[key][at])));
  let place = top.agreed ? top.possible[0].place : null;
  if (top.live && !top.agreed) {
    const guess = guessAmong(stage, chances, votes), leftOpen = meanOver(worlds, world => world.figures.isOpen);
    // Worlds in which nothing is concluded must not outweigh the guess.
    if (!leftOpen || Math.max(votes[guess], risk?.formula ? 0 : chances[guess]) > leftOpen) place = guess;
  }
  const unmeasured = worlds.some(world => world.unmeasured || world.figures.unmeasured || world.figures.lacksRisk);
  const chanceAt = at => (unmeasured ? NaN : Math.min(chances[at], 1));
  const hasRisk = risk && (risk.formula || place !== null);
  const outcome = {rule: top.rule, risk: hasRisk ? chanceAt(risk.place) : NaN};
  if (place === null) return outcome;
  const byValue = new Map(classes.map(({value}, at) => [value, chanceAt(at)]));
  return {...outcome, value: classes[place].value, confidence: chanceAt(place), guessed: !top.agreed, chances: byValue};
}

function estimateOver(all, known) {
  const worlds = all.map(world => ({...world, ...world.result.estimate()})).filter(world => !isNaN(world.number));
  const share = meanOver(worlds, () => 1), mean = meanOver(worlds, world => world.number) / share;
  if (isNaN(known)) {
    const square = meanOver(worlds, world => world.number ** 2 + world.variance) / share;
    return {number: share > 0.5 ? mean : NaN, variance: Math.max(square - mean ** 2, 0)};
  }
  const same = worlds.filter(world => Math.abs(world.number - known) <= TUNING.RELATIVE_SLACK * Math.abs(known));
  const confidence = Math.min(meanOver(same, world => world.confidence), 1);
  return {number: known, variance: 0, confidence: all.some(world => world.unmeasured) ? NaN : confidence};
}

/** The 80% interval, widened by the variance of a guess. */
function intervalOf({top, facts}, number, variance) {
  const {stage, attribute} = top, numberOf = name => (name === stage.name ? number : facts.numberOf(name));
  const reach = stage.interval?.map(end => evaluate(end.tree, numberOf) - number) ?? top.estimate().reach;
  if (!reach) return {};
  const [below, above] = reach.map(it => Math.sqrt(it ** 2 + TUNING.DEVIATIONS_FOR_80_PERCENT ** 2 * variance));
  return {low: shown(clipped(number - below, attribute.clip)), high: shown(clipped(number + above, attribute.clip))};
}

function numberOutcome(run, worlds) {
  const {top, goal} = run, known = numberIn(top.fact), guessed = isNaN(known);
  const {number, variance, confidence} = goal.uncertainBelow.length ? estimateOver(worlds, known) : top.estimate();
  if (isNaN(number) || top.live === 0n) return {};
  const rule = top instanceof Added ? top.stage.rules.find(it => top.truth(it).grade === TRUE) : top.rule;
  const sureness = guessed ? {guessed} : {rule, confidence};
  return {value: shown(number), ...sureness, ...intervalOf(run, number, variance)};
}

function collectedOutcome({top}, worlds) {
  const unmeasured = worlds.some(world => world.unmeasured);
  const chanceOf = value => (unmeasured ? NaN : Math.min(meanOver(worlds, it => it.result.confidence(value)), 1));
  const chances = new Map(top.stage.values.map(value => [value, chanceOf(value)]));
  const guesses = top.valuesThatAre(UNDECIDED).filter(value => chances.get(value) > 0.5);
  const strength = value => forTies(isNaN(chances.get(value)) ? 1 : chances.get(value));
  const position = value => (top.holding(value)[0] ?? top.giving(value)[0]).position;
  const ranked = [...top.valuesThatAre(TRUE), ...guesses];
  ranked.sort((one, other) => strength(other) - strength(one) || position(one) - position(other));
  return ranked.length ? {value: ranked, guessed: guesses.length > 0, chances} : {};
}

/** Its `value` is a class, a number, a list of the values collected, or null. */
function outcomeOf(run) {
  const {top} = run;
  const find = top instanceof Collected ? collectedOutcome : top.attribute.calculated ? numberOutcome : classOutcome;
  return {...NO_OUTCOME, ...find(run, worldsOf(run))};
}
