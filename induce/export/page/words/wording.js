// Filling in the command's own phrases, and spelling what goes into them as infer/wording.py and values.py do.

const say = (key, parts = {}) => PHRASES[key].replace(/\{(\w+)\}/g, (_, name) => parts[name]);
const withCommas = number => number.toLocaleString("en");
const count = (number, noun) => `${withCommas(number)} ${noun}${number === 1 ? "" : "s"}`;
const MOST_LISTED = 6;

/** `a, b and c`, cut short with a count of the rest. */
function listing(items, last = "and") {
  const rest = items.length - MOST_LISTED;
  const words = rest > 0 ? [...items.slice(0, MOST_LISTED), `${withCommas(rest)} more`] : items;
  return words.length > 1 ? `${words.slice(0, -1).join(", ")} ${last} ${words.at(-1)}` : words.join("");
}

/** As Python rounds: an exact half goes to the even digit. */
function fixed(number, decimals) {
  const isHalf = number * 2 ** (decimals + 1) % 2 === 1;
  return (isHalf ? rint(number * 10 ** decimals) / 10 ** decimals : number).toFixed(decimals);
}

/** Only what is certain is 100% or 0%. */
function percent(chance) {
  const doubt = Math.min(chance, 1 - chance);
  if (doubt > 0 && doubt < 0.0005) return chance < 0.5 ? "under 0.1%" : "over 99.9%";
  return `${fixed(100 * chance, chance < 0.1 || chance >= 0.995 ? 1 : 0).replace(/\.0$/, "")}%`;
}

function spellTime(value) {
  const size = Number(Math.abs(value).toFixed(6)), minutes = Math.floor(size / 60), seconds = size % 60;
  const text = `${value < 0 ? "-" : ""}${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
  return seconds ? `${text}:${seconds.toFixed(6).padStart(9, "0").replace(/\.?0*$/, "")}` : text;
}

function spell(value, kind = "number") {
  if (kind === "time") return spellTime(value);
  if (kind === "date") return new Date(1000 * value).toJSON()?.replace(/(T00:00:00)?\..*/, "").replace("T", " ") ?? "?";
  const size = Math.abs(value);
  return size && (size < 1e-4 || size >= 1e16) ? value.toExponential().replace("+", "") : String(value);
}

const numberWords = (number, kind) => spell(shown(number), kind);

/** Nothing, if it has no ends. */
function rangeWords(low, high, kind) {
  const key = isFinite(low) ? (isFinite(high) ? "from to" : "at least") : isFinite(high) && "at most";
  return key && say(key, {low: numberWords(low, kind), high: numberWords(high, kind)});
}
