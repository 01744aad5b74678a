// Filling in the sentences of PHRASES.

function say(key, parts = {}) {
  return PHRASES.get(key).replace(/\{(\w+)\}/g, (_, name) => parts[name]);
}

/** Only what is certain is 100% or 0%. Near those, a decimal is added. */
function percent(chance) {
  const doubt = Math.min(chance, 1 - chance);
  if (0 < doubt && doubt < ALL_BUT_CERTAIN) return chance < 0.5 ? "under 0.1%" : "over 99.9%";
  if (chance < 0.1 || chance >= 0.995) return `${withDecimals(100 * chance, 1)}%`.replace(".0%", "%");
  return `${withDecimals(100 * chance, 0)}%`;
}

function numberWords(number, kind = "number") {
  return spell(shown(number), kind);
}

/** Where a number lies; nothing, if it may lie anywhere. */
function extentWords(low, high, kind = "number") {
  if (Number.isFinite(low) && Number.isFinite(high)) {
    return say("from to", {low: numberWords(low, kind), high: numberWords(high, kind)});
  }
  if (Number.isFinite(low)) return say("at least", {low: numberWords(low, kind)});
  return Number.isFinite(high) ? say("at most", {high: numberWords(high, kind)}) : "";
}
