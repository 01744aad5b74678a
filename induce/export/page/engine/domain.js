// What is known of one attribute, and what that makes of a test, as in infer/domain.py.
//
// A fact has the `cell` that the value lies in and, for a number, the ends `low` and `high` of its range. While the
// cell is UNKNOWN it may have `cells`, `waits`, `mayBeKnown` and `lasting`, which are those of a Belief there.

const UNKNOWN = 0, NO_VALUE = 1, OTHER = 2;
const FALSE = 0, UNDECIDED = 1, TRUE = 2;

const factOf = (cell, number = NaN) => ({cell, low: number, high: number});
const NOT_KNOWN = factOf(UNKNOWN);
const UNASKED = {...NOT_KNOWN, waits: true, mayBeKnown: true};
const numberIn = fact => (fact.low === fact.high ? fact.low : NaN);
const isOpen = fact => fact.cell === UNKNOWN;

/** Equal for facts that no test of cells can tell apart. */
const codeOf = fact => `${fact.cell} ${Boolean(fact.mayBeKnown)} ${fact.cells}`;

/** A set of cells is given by its edges: the cells at which it starts, stops, starts again and so on. */
const isAmong = (edges, cell) => edges.findLastIndex(edge => edge <= cell) % 2 === 0;
const holds = (test, cell) => isAmong(test.holds, cell);

/** Each way that the attribute may turn out: its true cell, and the cell that a test with `?` sees. */
function waysOf(attribute, fact) {
  if (!isOpen(fact)) return [{cell: fact.cell, seen: fact.cell}];
  const cells = fact.cells ?? attribute.completions, unseen = cells.map(cell => ({cell, seen: UNKNOWN}));
  return fact.mayBeKnown ? [...unseen, ...cells.map(cell => ({cell, seen: cell}))] : unseen;
}

const holdsInWay = (test, way) => holds(test, test.mentionsUnknown ? way.seen : way.cell);

function gradeOf(attribute, test, fact) {
  if (isOpen(fact) && !fact.cells) {
    if (fact.mayBeKnown || !test.mentionsUnknown) return UNDECIDED;
    return holds(test, UNKNOWN) ? TRUE : FALSE;
  }
  const results = waysOf(attribute, fact).map(way => holdsInWay(test, way));
  return results.every(Boolean) ? TRUE : results.some(Boolean) ? UNDECIDED : FALSE;
}

/** Each of an attribute's `points` is a cell, and so is each range between them. */
function rawCell({points, scale}, number, isCalculated) {
  for (const [at, point] of points.entries()) {
    const margin = isCalculated ? slack(point / scale) * scale : 0;
    if (number <= point + margin) return OTHER + 2 * at + (number >= point - margin);
  }
  return OTHER + 2 * points.length;
}

function numberCell(attribute, number, isCalculated) {
  const cell = rawCell(attribute, number, isCalculated);
  return !isNaN(number) && isAmong(attribute.admitted, cell) ? cell : UNKNOWN;
}

/** An answer has the `cell` of a symbol, or a `number` of some `kind`, or neither if it is "don't know". */
function answerFact(attribute, answer) {
  if (answer.number === undefined) return factOf(answer.cell ?? UNKNOWN);
  const given = attribute.orDate && answer.kind === "date" ? answer.number / DAY : answer.number;
  if (numberCell(attribute, given) === UNKNOWN) return NOT_KNOWN;
  const number = clipped(given, attribute.clip);
  return factOf(numberCell(attribute, number), number);
}

function calculatedFact(attribute, least, most, waits = false, clip = null) {
  const low = clipped(least, clip), high = clipped(most, clip);
  if (low < high) {
    const from = rawCell(attribute, low, true), to = rawCell(attribute, high, true);
    const cells = Array.from({length: to - from + 1}, (_, at) => from + at)
      .filter(cell => cell === from || cell === to || !attribute.gaps?.includes(cell));
    return {cell: UNKNOWN, low, high, cells, waits, mayBeKnown: waits};
  }
  const cell = numberCell(attribute, low, true);
  return cell !== UNKNOWN ? {cell, low, high} : waits ? UNASKED : NOT_KNOWN;
}
