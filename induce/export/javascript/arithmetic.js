// What a formula comes to. NaN stands for a number that is not known.

/** How far a calculated number may be from a bound and still equal it. */
function slack(bound) {
  const size = Math.abs(bound);
  return Math.min(RELATIVE_SLACK * size + Math.min(ABSOLUTE_SLACK, MOST_RELATIVE_SLACK * size), MOST_SLACK);
}

/** How many decimals a number of this size has, when it has so many significant digits. */
function decimalsFor(digits, size) {
  return digits - 1 - Math.floor(Math.log10(size));
}

function _toDecimals(number, decimals) {
  return roundHalfEven(number * POWERS_OF_TEN[decimals]) / POWERS_OF_TEN[decimals];
}

/** What is left of terms that nearly cancel: 0, or a short decimal, if it is within their error of that. */
function _withoutError(remainder, size) {
  if (Math.abs(remainder) < Math.min(CANCELLED * size, MOST_SLACK)) return 0;
  const decimals = decimalsFor(SOUND_DIGITS, size);
  if (decimals < FEWEST_DECIMALS || decimals >= POWERS_OF_TEN.length) return remainder;
  const short = _toDecimals(remainder, decimals);
  return Math.abs(short - remainder) <= ERROR_OF_A_SUM * size ? short : remainder;
}

function total(terms) {
  let result = 0, size = 0;
  for (const term of terms) {
    result += term;
    size += Math.abs(term);
  }
  if (Math.abs(result) < NEARLY_CANCELLED * size && size < Infinity) return _withoutError(result, size);
  return result;
}

function clipped(number, limits) {
  if (limits === null || Number.isNaN(number)) return number;
  return Math.min(Math.max(number, limits.low), limits.high);
}

function _floor(number) {
  const nearest = roundHalfEven(number);
  if (Math.abs(number - nearest) <= slack(nearest)) return nearest;
  return Math.floor(number);
}

/** Whole numbers have no error to forgive. */
function _floorOfQuotient(dividend, divisor) {
  if (!Number.isInteger(dividend) || !Number.isInteger(divisor)) return _floor(dividend / divisor);
  return Math.floor(dividend / divisor);
}

/** A half goes away from zero. */
function _round(number, decimals = 0) {
  const places = roundHalfEven(decimals);
  const scale = powerOfTen(Math.abs(places));
  const scaled = places >= 0 ? Math.abs(number) * scale : Math.abs(number) / scale;
  if (!(scaled < ALWAYS_WHOLE)) return number;
  const whole = Math.sign(number) * _floor(scaled + 0.5);
  return places >= 0 ? whole / scale : whole * scale;
}

const _OPERATIONS = {
  "+": (...terms) => total(terms),
  "-": number => -number,
  "*": (left, right) => left * right,
  "/": (dividend, divisor) => dividend / divisor,
  "^": power,
  "min": Math.min,
  "max": Math.max,
  "abs": Math.abs,
  "round": _round,
  "floor": _floor,
  "floor /": _floorOfQuotient,
  "ceil": number => -_floor(-number),
  "sqrt": Math.sqrt,
  "exp": Math.exp,
  "ln": Math.log,
};

/** NaN if an operand is, or if the result is not a finite number. */
function operate(op, operands) {
  if (operands.some(Number.isNaN)) return NaN;
  const result = _OPERATIONS[op](...operands);
  return Number.isFinite(result) ? result : NaN;
}

/** `numberOf` gives the number that a name stands for. */
function evaluate(tree, numberOf) {
  if (typeof tree === "string") return numberOf(tree);
  if (!Array.isArray(tree)) return tree;
  return operate(tree[0], tree.slice(1).map(part => evaluate(part, numberOf)));
}

/** Why a formula has no value though all that it names has, as the key of a phrase; or null. */
function failure(tree, numberOf) {
  if (!Array.isArray(tree) || !Number.isNaN(evaluate(tree, numberOf))) return null;
  const [op, ...parts] = tree;
  const operands = parts.map(part => evaluate(part, numberOf));
  if (operands.some(Number.isNaN)) {
    for (const part of parts) {
      const reason = failure(part, numberOf);
      if (reason) return reason;
    }
    return null;
  }
  const isDivision = op === "/" || op === "floor /";
  if ((isDivision && operands[1] === 0) || (op === "^" && operands[0] === 0)) return "division by zero";
  if (op === "sqrt" || (op === "^" && operands[0] < 0 && !Number.isInteger(operands[1]))) return "no root";
  return op === "ln" ? "no logarithm" : "overflow";
}

/** A result without the error in its last digits. */
function shown(number) {
  const size = Math.abs(number);
  if (!(0 < size && size < ALWAYS_WHOLE / POWERS_OF_TEN[FEWEST_DECIMALS])) return number + 0;
  const decimals = Math.max(decimalsFor(SIGNIFICANT_DIGITS, size), FEWEST_DECIMALS);
  if (decimals >= POWERS_OF_TEN.length) return Number(number.toExponential(SIGNIFICANT_DIGITS - 1));
  return _toDecimals(number, decimals);
}
