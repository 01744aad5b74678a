// What a formula comes to, as in infer/arithmetic.py. NaN stands for unknown.
// A formula's tree is a number, a name, or [operation, ...arguments].

const clamp = (number, low, high) => Math.min(Math.max(number, low), high);
const clipped = (number, clip) => (clip ? clamp(number, clip.low ?? -Infinity, clip.high ?? Infinity) : number);

/** The nearest whole number, and of two the even one. */
function rint(number) {
  const nearest = Math.round(number);
  return nearest - number === 0.5 && nearest % 2 ? nearest - 1 : nearest;
}

/** How far a calculated number may be from a bound and still equal it. */
function slack(bound) {
  const size = Math.abs(bound);
  return TUNING.RELATIVE_SLACK * size + Math.min(TUNING.ABSOLUTE_SLACK, TUNING.MOST_RELATIVE_SLACK * size);
}

function total(terms) {
  const result = sum(terms);
  return Math.abs(result) < TUNING.CANCELLED * sum(terms.map(Math.abs)) ? 0 : result;
}

const WHOLE_DIGITS = 15;  // With this many digits before the point, a float has none after it to round.
const floor = number => (Math.abs(number - rint(number)) <= slack(rint(number)) ? rint(number) : Math.floor(number));

function round(number, decimals = 0) {
  const scale = 10 ** rint(decimals), scaled = Math.abs(number) * scale;
  return scaled >= 10 ** WHOLE_DIGITS ? number : Math.sign(number) * floor(scaled + 0.5) / scale;
}

const OPERATIONS = {
  "+": (...terms) => total(terms),
  "-": number => -number,
  "*": (one, other) => one * other,
  "/": (one, other) => one / other,
  "^": (number, exponent) => (isNaN(number) ? NaN : number ** exponent),
  min: Math.min, max: Math.max, abs: Math.abs, sqrt: Math.sqrt, exp: Math.exp, ln: Math.log,
  round, floor, ceil: number => -floor(-number),
};

/** `numberOf` gives the number that a name stands for. */
function evaluate(tree, numberOf) {
  if (!Array.isArray(tree)) return typeof tree === "string" ? numberOf(tree) : tree;
  const [operation, ...parts] = tree;
  const result = OPERATIONS[operation](...parts.map(part => evaluate(part, numberOf)));
  return isFinite(result) ? result : NaN;
}

/** Why the formula has no value though its parts have: the key of a phrase, or nothing. */
function failure(tree, numberOf) {
  if (!Array.isArray(tree) || !isNaN(evaluate(tree, numberOf))) return undefined;
  const [operation, ...parts] = tree, values = parts.map(part => evaluate(part, numberOf));
  if (values.some(isNaN)) return parts.map(part => failure(part, numberOf)).find(Boolean);
  if ((operation === "/" && values[1] === 0) || (operation === "^" && values[0] === 0)) return "division by zero";
  if (operation === "sqrt" || (operation === "^" && values[0] < 0 && values[1] % 1)) return "no root";
  return operation === "ln" ? "no logarithm" : "overflow";
}

/** Without the error in its last digits. */
function shown(number) {
  const size = Math.abs(number), decimals = TUNING.SIGNIFICANT_DIGITS - 1 - Math.floor(Math.log10(size));
  const isLarge = size * TUNING.MOST_RELATIVE_SLACK >= TUNING.ABSOLUTE_SLACK;
  const scale = Number(`1e${clamp(decimals, 2, isLarge ? rint(-Math.log10(TUNING.ABSOLUTE_SLACK)) : Infinity)}`);
  const rounded = rint(number * scale) / scale;
  return isFinite(rounded) && size < 10 ** (WHOLE_DIGITS - 2) ? rounded : number;
}
