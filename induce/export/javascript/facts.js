// What is known of each attribute in one case. A "state" is an attribute's region, or else a PartialValue.

/** What is known of an attribute whose region is not. */
class PartialValue {
  constructor({regions = null, askable = false, mayBeSettled = false, lasting = null, isBlank = false} = {}) {
    this.regions = regions;
    this.askable = askable;
    this.mayBeSettled = mayBeSettled;
    this.lasting = lasting;
    this.isBlank = isBlank;
    /** The same text for any that Python holds equal. */
    this.key = JSON.stringify([regions, askable, mayBeSettled, lasting, isBlank]);
  }
}

/** What stands for a state in a Map, which would tell equal PartialValues apart. */
function keyOfState(state) {
  return isOpen(state) ? state.key : state;
}

/** A state, with the least and the most that a number can be, or the state of each class of a collection. */
class Fact {
  constructor(state, {low = NaN, high = NaN, variance = 0, members = []} = {}) {
    this.state = state;
    this.low = low;
    this.high = high;
    this.variance = variance;
    this.members = members;
  }

  /** NaN unless it is known exactly. */
  get number() {
    return this.low === this.high ? this.low : NaN;
  }

  /** The same text for any that are alike in every field. */
  get key() {
    return [keyOfState(this.state), this.low, this.high, this.variance, ...this.members.map(keyOfState)].join(" ");
  }
}

const UNKNOWN = new Fact(new PartialValue());
const BLANK = new Fact(new PartialValue({isBlank: true}));
const UNASKED = new Fact(new PartialValue({askable: true, mayBeSettled: true}));
const WITHOUT_VALUE = new Fact(NO_VALUE);

function isOpen(state) {
  return state instanceof PartialValue;
}

function isAskable(state) {
  return isOpen(state) && state.askable;
}

/** The region that a number lies in, admitted or not. A calculated one equals a point that it is very near. */
function regionOf(attribute, number, calculated = false) {
  const points = attribute.points;
  let place = bisectLeft(points, number), isAtPoint;
  if (calculated) {
    const unit = secondsAUnit(attribute);
    while (place > 0 && number <= points[place - 1] + slack(points[place - 1] / unit) * unit) place -= 1;
    isAtPoint = place < points.length && number >= points[place] - slack(points[place] / unit) * unit;
  } else {
    isAtPoint = place < points.length && number === points[place];
  }
  return isAtPoint ? regionAt(place) : regionAt(place) - 1;
}

/** A number outside the attribute's `Values` or `Range` is unknown. */
function numberFact(attribute, number, calculated = false) {
  if (Number.isNaN(number)) return UNKNOWN;
  const region = regionOf(attribute, number, calculated);
  const mustBeWhole = attribute.range !== null && attribute.range.whole && !calculated;
  if (!isAmong(region, attribute.admitted) || (mustBeWhole && !Number.isInteger(number))) return UNKNOWN;
  return new Fact(region, {low: number, high: number});
}

/** The fact for a value that is spelled as the rules spell it. */
function namedFact(attribute, value) {
  const region = attribute.named.get(value) ?? OTHER;
  if (attribute.kind !== "text") {
    return attribute.named.has(value) ? numberFact(attribute, pointIn(attribute, region)) : UNKNOWN;
  }
  return isAmong(region, attribute.admitted) ? new Fact(region) : UNKNOWN;
}

/** The fact for an input. A number beyond its `Clip` counts as the nearer end. */
function answeredFact(attribute, answer) {
  if (typeof answer === "string") return namedFact(attribute, answer);
  const fact = numberFact(attribute, answer);
  if (attribute.clip === null) return fact;
  return numberFact(attribute, clipped(fact.number, attribute.clip));
}

/** The state of a number that lies in one of these regions, or between them. */
function stateBetween(attribute, lowest, highest, askable = false) {
  const regions = [];
  for (let region = lowest; region <= highest; region++) {
    if (region === lowest || region === highest || !attribute.empty.includes(region)) regions.push(region);
  }
  return new PartialValue({regions, askable, mayBeSettled: askable});
}

/** The fact for a number that the rules put from `low` to `high`. */
function calculatedFact(attribute, low, high, askable = false) {
  low = clipped(low, attribute.clip);
  high = clipped(high, attribute.clip);
  if (low < high) {
    const lowest = regionOf(attribute, low, true), highest = regionOf(attribute, high, true);
    // If it may lie outside its Range, it may have no value at all, and then no test on it is settled.
    if (attribute.range && !(isAmong(lowest, attribute.admitted) && isAmong(highest, attribute.admitted))) {
      return askable ? UNASKED : UNKNOWN;
    }
    return new Fact(stateBetween(attribute, lowest, highest, askable), {low, high});
  }
  const fact = numberFact(attribute, low, true);
  return askable && isOpen(fact.state) ? UNASKED : fact;
}

/** The facts of one case. `known` and `given`, which has the answers, are Maps from names to Facts. */
class Facts {
  constructor(program, known, given) {
    this.program = program;
    this.known = known;
    this.given = given;
    // These two are handed to formulas as functions.
    this.number = this.number.bind(this);
    this.ends = this.ends.bind(this);
  }

  /** Python's `facts[name]`. */
  get(name) {
    return this.known.get(name) ?? UNKNOWN;
  }

  /** In the units of a formula. */
  number(name) {
    return this.get(name).number / secondsAUnit(this.program.attributes.get(name));
  }

  /** The least and the most that a number can be, in the units of a formula. */
  ends(name) {
    const attribute = this.program.attributes.get(name), fact = this.get(name);
    const {low, high} = attribute.whileUnknown && isOpen(fact.state) ? attribute.whileUnknown : fact;
    const unit = secondsAUnit(attribute);
    return [low / unit, high / unit];
  }

  /** The least and the most that a formula can come to. */
  rangeOf(formula) {
    const number = evaluate(formula.tree, this.number);
    return Number.isNaN(number) ? evaluateRange(formula.tree, this.ends) : [number, number];
  }

  /** The least and the most that a rule gives or adds to its attribute. */
  endsBy(rule, attribute) {
    if (rule.constant !== null) return [rule.constant, rule.constant];
    const ends = this.rangeOf(rule.formula).map(end => asHeld(end, attribute));
    return ends.some(Number.isNaN) ? NO_RANGE : ends;
  }

  /** The same, if it is one number. */
  numberBy(rule, attribute) {
    const [low, high] = this.endsBy(rule, attribute);
    return low === high ? low : NaN;
  }

  /** Whether questions that have yet to be asked could give a formula its value, or narrow its range. */
  awaitsAnswers(formula) {
    let awaits = false;
    for (const name of formula ? formula.names : []) {
      const state = this.get(name).state;
      if (isOpen(state) && state.mayBeSettled) awaits = true;
      else if (Number.isNaN(evaluateRange(name, this.ends)[0])) return false;
    }
    return awaits;
  }
}

/** The result of a formula as the attribute holds it: a date or a time in whole seconds. */
function asHeld(number, attribute) {
  if (attribute.kind === "number") return number;
  const seconds = roundHalfEven(number * secondsAUnit(attribute));
  if (attribute.kind === "date" && Number.isFinite(seconds) && (seconds < FIRST_DATE || seconds > LAST_DATE)) {
    return NaN;
  }
  return seconds;
}
