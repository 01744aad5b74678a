// Where a formula's result must lie, when some of its names are known only to lie in a range.
// "Ends" are [least, most]. They are equal for a number that is known, and may be infinite.

function _ofProduct(one, other) {
  // An infinite end is only ever approached, so 0 times it is 0.
  const corners = one.flatMap(left => other.map(right => (left === 0 || right === 0 ? 0 : left * right)));
  return [Math.min(...corners), Math.max(...corners)];
}

function _ofQuotient(dividend, divisor) {
  if (divisor[0] <= 0 && 0 <= divisor[1]) return NO_RANGE;
  const corners = dividend.flatMap(above => divisor.map(below => (isInfinite(below) ? 0 : above / below)));
  return [Math.min(...corners), Math.max(...corners)];
}

function _ofSize(low, high) {
  return [Math.max(low, -high, 0), Math.max(-low, high)];
}

/** Unlike Python's, a power that is too large is infinite of itself. */
function _raised(base, exponent) {
  return power(base, exponent);
}

function _ofPower(base, exponent) {
  const isCountingNumber = exponent[0] === exponent[1] && exponent[0] > 0 && Number.isInteger(exponent[0]);
  if (isCountingNumber && exponent[0] % 2 === 0) base = _ofSize(...base);
  if (!(isCountingNumber || base[0] > 0 || (base[0] === 0 && exponent[0] > 0))) return NO_RANGE;
  const corners = base.flatMap(number => exponent.map(end => _raised(number, end)));
  return [Math.min(...corners), Math.max(...corners)];
}

/** A function that never falls takes the ends to the ends. */
function _ofRisingFunction(op, operand, others) {
  const [low, high] = operand;
  if ((op === "sqrt" && low < 0) || (op === "ln" && low <= 0)) return NO_RANGE;
  const least = isInfinite(low) && op !== "exp" ? low : operate(op, [low, ...others]);
  const most = isInfinite(high) ? high : operate(op, [high, ...others]);
  if (Number.isNaN(least)) return NO_RANGE;
  return [least, Number.isNaN(most) ? Infinity : most];
}

function rangeOfOperation(op, operands) {
  const lows = operands.map(([low]) => low), highs = operands.map(([, high]) => high);
  if (areEqual(lows, highs) || lows.some(Number.isNaN)) {
    const result = operate(op, lows);
    return [result, result];
  }
  switch (op) {
    case "+":
      return [total(lows), total(highs)];
    case "-":
      return [-highs[0], -lows[0]];
    case "*":
      return _ofProduct(operands[0], operands[1]);
    case "/":
      return _ofQuotient(operands[0], operands[1]);
    case "floor /":
      return rangeOfOperation("floor", [_ofQuotient(operands[0], operands[1])]);
    case "^":
      return _ofPower(operands[0], operands[1]);
    case "min":
      return [Math.min(...lows), Math.min(...highs)];
    case "max":
      return [Math.max(...lows), Math.max(...highs)];
    case "abs":
      return _ofSize(lows[0], highs[0]);
  }
  // What is left has one operand, but for the decimals of `round`.
  return areEqual(lows.slice(1), highs.slice(1)) ? _ofRisingFunction(op, operands[0], lows.slice(1)) : NO_RANGE;
}

function evaluateRange(tree, endsOf) {
  if (typeof tree === "string") {
    const [low, high] = endsOf(tree);
    // A sum with no end at all may have a term that has no value.
    return isInfinite(low) && isInfinite(high) ? NO_RANGE : [low, high];
  }
  if (!Array.isArray(tree)) return [tree, tree];
  const [low, high] = rangeOfOperation(tree[0], tree.slice(1).map(part => evaluateRange(part, endsOf)));
  return low < Infinity && high > -Infinity ? [low, high] : NO_RANGE;
}
