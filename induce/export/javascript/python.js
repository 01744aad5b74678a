// What the reference engine takes from Python itself, and from induce/values.py and induce/words.py.

const LARGEST_EXPONENT = 308;  // A higher power of ten is infinite as a float.
const MOST_LISTED = 6;  // The default limit of `listing` in words.py.
const DECIMALS_OF_SECONDS = 6;  // Python holds a time to the microsecond.

// Python writes a number without an exponent from the first of these up to the second.
const LEAST_PLAIN_NUMBER = 1e-4;
const LEAST_NUMBER_WITH_EXPONENT = 1e16;

/** `round(number)`: the nearest whole number, and of two the even one. */
function roundHalfEven(number) {
  const nearest = Math.round(number);
  const isHalf = nearest - number === 0.5;
  return isHalf && nearest % 2 !== 0 ? nearest - 1 : nearest;
}

/** `f"{number:.2f}"`, for two decimals. `toFixed` alone would take an exact half away from zero. */
function withDecimals(number, decimals) {
  const isExactHalf = modulo(number * 2 ** (decimals + 1), 2) === 1;
  if (!isExactHalf) return number.toFixed(decimals);
  const scale = powerOfTen(decimals);
  return (roundHalfEven(number * scale) / scale).toFixed(decimals);
}

/** `round(number, decimals)` */
function roundTo(number, decimals) {
  return Number(withDecimals(number, decimals));
}

/** `dividend % divisor`, which has the sign of the divisor. */
function modulo(dividend, divisor) {
  const remainder = dividend % divisor;
  return remainder !== 0 && (remainder < 0) !== (divisor < 0) ? remainder + divisor : remainder;
}

/** `math.pow`, in which 1 to any power is 1. */
function power(base, exponent) {
  return base === 1 ? 1 : base ** exponent;
}

/** The nearest float to it, which `10 ** exponent` need not be. */
function powerOfTen(exponent) {
  return exponent > LARGEST_EXPONENT ? Infinity : Number(`1e${exponent}`);
}

function isInfinite(number) {
  return Math.abs(number) === Infinity;
}

function sum(numbers) {
  let result = 0;
  for (const number of numbers) result += number;
  return result;
}

/** `int.bit_length`, for a BigInt that is not negative. */
function bitLength(bits) {
  return bits === 0n ? 0 : bits.toString(2).length;
}

/** `int.bit_count`, likewise. */
function bitCount(bits) {
  return bits.toString(2).replaceAll("0", "").length;
}

/** How many of some sorted numbers are below this one. */
function bisectLeft(numbers, number) {
  let low = 0, high = numbers.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (numbers[middle] < number) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** `list(dict.fromkeys(items))`: each item once, in the order in which they first come. */
function unique(items) {
  return [...new Set(items)];
}

/** `dict.fromkeys(keys, value)` */
function fromKeys(keys, value) {
  return new Map([...keys].map(key => [key, value]));
}

/** `[key for key, value in map.items() if isWanted(value)]` */
function keysWhere(map, isWanted) {
  return [...map.keys()].filter(key => isWanted(map.get(key)));
}

/** `set.isdisjoint(items)` */
function isDisjoint(set, items) {
  return !items.some(item => set.has(item));
}

/** `==` for two lists of numbers or texts. */
function areEqual(items, others) {
  return items.length === others.length && items.every((item, place) => item === others[place]);
}

/** Orders two lists of one length as Python orders tuples: by the first place at which they differ. */
function compareKeys(key, other) {
  for (let place = 0; place < key.length; place++) {
    if (key[place] < other[place]) return -1;
    if (key[place] > other[place]) return 1;
  }
  return 0;
}

/** `sorted(items, key=keyOf)`, where `keyOf` gives a list. */
function sortedBy(items, keyOf) {
  const keyed = [...items].map(item => ({item, key: keyOf(item)}));
  keyed.sort((one, other) => compareKeys(one.key, other.key));
  return keyed.map(({item}) => item);
}

/** `max(items, key=keyOf, default=None)`, where `keyOf` gives a list. A tie goes to the first. */
function greatestBy(items, keyOf) {
  let greatest = null, greatestKey = null;
  for (const item of items) {
    const key = keyOf(item);
    if (greatestKey === null || compareKeys(key, greatestKey) > 0) {
      greatest = item;
      greatestKey = key;
    }
  }
  return greatest;
}

/** `itertools.product(items, repeat=length)` */
function product(items, length) {
  let lists = [[]];
  for (let place = 0; place < length; place++) {
    lists = lists.flatMap(list => items.map(item => [...list, item]));
  }
  return lists;
}

/** `record._replace(**changes)` */
function replaced(record, changes) {
  return Object.assign(Object.create(Object.getPrototypeOf(record)), record, changes);
}

/** `functools.lru_cache`. A Map tells objects apart by identity, so `keyOf` gives a text for each argument. */
function lruCache(size, keyOf, make) {
  const kept = new Map();
  return argument => {
    const key = keyOf(argument);
    const result = kept.get(key) ?? make(argument);
    kept.delete(key);
    kept.set(key, result);
    if (kept.size > size) kept.delete(kept.keys().next().value);
    return result;
  };
}

function _spellDate(value) {
  const moment = new Date(1000 * Math.floor(roundTo(value, DECIMALS_OF_SECONDS)));
  return moment.toISOString().replace(".000Z", "").replace("T00:00:00", "").replace("T", " ");
}

function _spellTime(value) {
  const size = roundTo(Math.abs(value), DECIMALS_OF_SECONDS);
  const minutes = Math.floor(size / 60), seconds = size % 60;
  const text = `${value < 0 ? "-" : ""}${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
  if (seconds === 0) return text;
  const digits = withDecimals(seconds, DECIMALS_OF_SECONDS).replace(/\.?0*$/, "");
  return `${text}:${seconds < 10 ? "0" : ""}${digits}`;
}

/** The shortest text that reads back as the same value. */
function spell(value, kind = "number") {
  if (value === null) return "?";
  if (typeof value === "string") return value;
  if (kind === "date") return _spellDate(value);
  if (kind === "time") return _spellTime(value);
  const size = Math.abs(value);
  const isPlain = size === 0 || (LEAST_PLAIN_NUMBER <= size && size < LEAST_NUMBER_WITH_EXPONENT);
  return isPlain ? String(value) : value.toExponential().replace("+", "");
}

/** `f"{number:,}"`, for a whole number. */
function withCommas(number) {
  return String(number).replace(/\B(?=(\d{3})+$)/g, ",");
}

function count(number, noun) {
  return `${withCommas(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** `a, b and c`, cut short with a count of the rest. */
function listing(items, last = "and") {
  const words = items.slice(0, MOST_LISTED);
  if (items.length > MOST_LISTED) words.push(`${withCommas(items.length - MOST_LISTED)} more`);
  return words.length > 1 ? `${words.slice(0, -1).join(", ")} ${last} ${words.at(-1)}` : words.join("");
}
