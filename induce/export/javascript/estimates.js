// What a stage offers when its result may be wrong or is not known: a guess at a number, and alternatives.

/** A number if it is known, or else a guess at it, or else NaN. */
class Estimate {
  constructor(number, {variance = 0, confidence = NaN, reach = null} = {}) {
    this.number = number;
    this.variance = variance;
    this.confidence = confidence;
    this.reach = reach;
  }
}

/** One thing that a sub-goal may really be, given the evidence of its rules. */
class Alternative {
  constructor(chance, fact, unmeasured = false, othersDropped = false) {
    this.chance = chance;
    this.fact = fact;
    this.unmeasured = unmeasured;
    this.othersDropped = othersDropped;
  }
}

/** A guess is held to the `Range` as any other number is. It is a mean, so it need not be among the `Values`. */
function admitted(attribute, estimate) {
  if (attribute.range && !attribute.closed && isRefused(attribute, estimate.number)) return new Estimate(NaN);
  return estimate;
}

function guessedFact(attribute, estimate) {
  return replaced(calculatedFact(attribute, estimate.number, estimate.number), {variance: estimate.variance});
}
