// Why a number that the rules give cannot stand.

/** The number that a rule concludes as a plain value, such as `dose is 5`; NaN for a symbol. */
function statedNumber(attribute, value) {
  const isNumber = attribute.kind !== "text" && attribute.named.has(value);
  return isNumber ? pointIn(attribute, attribute.named.get(value)) : NaN;
}

function isOutsideRange(attribute, number) {
  const limits = attribute.range;
  if (limits === null || Number.isNaN(number)) return false;
  return number < limits.low || number > limits.high || (limits.whole && !Number.isInteger(number));
}

/** Whether the attribute's `Range` or `Values` rule out a number that was calculated for it. */
function isRefused(attribute, number) {
  return Number.isFinite(number) && isOpen(numberFact(attribute, number, true).state);
}

/** Why a number is ruled out. `value` is what to call it. */
function refusalWords(attribute, number, value) {
  if (attribute.range === null || !isOutsideRange(attribute, number)) return say("outside values", {value});
  const extent = extentWords(attribute.range.low, attribute.range.high, attribute.kind);
  const parts = [extent, attribute.range.whole ? "whole" : ""];
  return say("outside range", {value, range: parts.filter(Boolean).join(", ")});
}

function isImpossibleRisk(risk) {
  return Math.abs(risk - 0.5) > 0.5 + slack(1);
}
