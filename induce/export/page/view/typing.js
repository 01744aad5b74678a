// Making sense of what someone types. Whatever could mean two things is refused.

class Refusal extends Error {}

// A browser may give its language with a suffix that it cannot itself read, such as "en-US@posix".
const LANGUAGE = /^[a-z]{2,3}(-[a-z]{2}\b)?/i.exec(navigator.language)?.[0];
const DECIMAL_MARK = (1.5).toLocaleString(LANGUAGE).includes(",") ? "," : ".";
const EARLIEST_YEAR = 1000;  // An earlier one is a year that was typed without its century.

/** Without letter case, accents or extra spaces. */
const folded = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim().replace(/\s+/g, " ");

/** The digits with a full stop as their only mark. `1,234` has two readings unless the browser or the range says. */
function plainDigits(digits, isWhole) {
  const grouped = /^([1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?$/.exec(digits);
  const asDecimal = digits.replace(",", ".");
  if (!grouped) return asDecimal;
  const whole = grouped[1].replace(/\D/g, "");
  if (isWhole || !/^\d+\.\d+$/.test(asDecimal)) return `${whole}.${grouped[3] ?? ""}`;
  if (grouped[2] === DECIMAL_MARK) return asDecimal;
  throw new Refusal(`${digits} can be read in two ways. Type ${whole} or ${asDecimal.replace(".", DECIMAL_MARK)}.`);
}

/** NaN if it is not a number, or has a unit other than the attribute's. */
function readNumber(text, {unit, range}) {
  const bare = unit && folded(text).endsWith(folded(unit)) ? folded(text).slice(0, -folded(unit).length) : text;
  const [, sign, digits, exponent = ""] = /^([-+]?)([\d., '’]+)(e[-+]?\d+)?$/i.exec(bare.trim()) ?? [];
  return digits ? Number(sign + plainDigits(digits, range?.whole) + exponent) : NaN;
}

/** In seconds since 1970. */
function readDate(text) {
  const [, day, clock = "00:00"] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?))?$/.exec(text) ?? [];
  const date = new Date(`${day}T${clock}Z`);
  // The 30th of February would be taken for a day in March.
  if (!date.toJSON()?.startsWith(day)) return NaN;
  if (date.getUTCFullYear() < EARLIEST_YEAR) throw new Refusal("Give all four digits of the year.");
  return date / 1000;
}

/** In seconds. */
function readTime(text) {
  const pattern = /^(-?)(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?([ap])\.?m\.?)?$/;
  const [, sign, hours, minutes, seconds = 0, half] = pattern.exec(text.toLowerCase()) ?? [];
  if (half && (sign || hours > 12)) return NaN;
  const hour = half ? hours % 12 + (half === "p" ? 12 : 0) : Number(hours);
  return (sign ? -1 : 1) * Number((3600 * hour + 60 * minutes + Number(seconds)).toFixed(6));
}

const READERS = {number: readNumber, date: readDate, time: readTime};

/** The answer that the text gives, as one of `kinds`; or null if it is none, or outside the attribute's range. */
function readAnswer(typed, attribute, kinds) {
  const text = typed.normalize("NFKC").replace("−", "-").trim();
  for (const kind of kinds) {
    const value = READERS[kind](text, attribute);
    if (!Number.isFinite(value)) continue;
    return isOutsideRange(attribute, value) ? null : {value, kind, text: spell(value, kind)};
  }
  return null;
}
