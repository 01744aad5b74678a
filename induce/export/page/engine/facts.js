// All that is known in one case, and so the truth of tests and the value of formulas, as in infer/facts.py.
// A truth has a `grade`, and `waits` if it is undecided and a question that has yet to be asked bears on it.

const truthOf = (grade, waits) => ({grade, waits: Boolean(waits) && grade === UNDECIDED});
const allOf = truths => truthOf(Math.min(TRUE, ...truths.map(it => it.grade)), truths.some(it => it.waits));
const anyOf = truths => truthOf(Math.max(FALSE, ...truths.map(it => it.grade)), truths.some(it => it.waits));
const opposite = ({grade, waits}) => truthOf(TRUE - grade, waits);

const PASSES = {"<": gap => gap < 0, "<=": gap => gap <= 0, ">": gap => gap > 0, ">=": gap => gap >= 0};

function gapBetween(number, bound) {
  const gap = number - bound;
  return isFinite(gap) && Math.abs(gap) <= slack(bound) ? 0 : gap;
}

class Facts {
  /** `given` has the answers for sub-goals that are asked when their rules fail. */
  constructor(known, given) {
    Object.assign(this, {known, given});
  }

  of(name) {
    return this.known.get(name);
  }

  /** In the units of a formula. */
  numberOf = name => numberIn(this.of(name)) / attributes.get(name).scale;

  ends(name) {
    const {low, high} = this.of(name), {scale} = attributes.get(name);
    return [low / scale, high / scale];
  }

  /** What a formula gives the attribute `name`. */
  value(formula, name) {
    const number = evaluate(formula.tree, this.numberOf), {scale, kind} = attributes.get(name);
    const value = scale === 1 ? number : rint(number * scale);
    return kind !== "date" || (value >= TUNING.FIRST_DATE && value <= TUNING.LAST_DATE) ? value : NaN;
  }

  /** Whether further answers could give the formula a value. */
  awaits(formula) {
    const missing = (formula?.names ?? []).map(name => this.of(name)).filter(fact => isNaN(numberIn(fact)));
    return missing.length > 0 && missing.every(fact => fact.mayBeKnown);
  }

  truth(test) {
    if (test.formula) return this.comparison(test);
    if (isCollected(test.attribute)) return this.membership(test);
    const fact = this.of(test.attribute);
    return truthOf(gradeOf(attributes.get(test.attribute), test, fact), fact.waits);
  }

  truthOfAll(tests) {
    return allOf(tests.map(test => this.truth(test)));
  }

  /** A subject is an attribute's name, or a whole test if the cells of its attribute do not decide it. */
  ofSubject(subject) {
    if (typeof subject === "string") return this.of(subject);
    const {grade, waits} = this.truth(subject);
    return waits ? UNASKED : factOf(TRUTH.cells[grade]);
  }

  comparison({attribute: name, op, formula, mentionsUnknown}) {
    const fact = this.of(name), [low, high] = this.ends(name), isName = typeof formula.tree === "string";
    const [least, most] = isName ? this.ends(formula.tree) : Array(2).fill(evaluate(formula.tree, this.numberOf));
    const boundWaits = isName ? this.of(formula.tree).waits : this.awaits(formula);
    const gaps = [gapBetween(low, most), gapBetween(high, least)];
    const grade = fact.cell === NO_VALUE ? FALSE : gaps.some(isNaN) ? UNDECIDED : gaps.filter(PASSES[op]).length;
    if (mentionsUnknown) {
      return truthOf(Math.max(grade, gradeOf(attributes.get(name), IS_UNKNOWN, fact)), fact.waits || boundWaits);
    }
    // One side that can never be known leaves nothing to ask about the other, unless that may have no value.
    const isLost = (isNaN(low) && !fact.waits) || (isNaN(least) && !boundWaits && !stages.has(name));
    return truthOf(grade, (fact.waits || boundWaits) && !isLost);
  }

  /** The fact of a collection has `members`: for each value, the truth of its being among them. */
  membership({attribute: name, op, values, mentionsUnknown}) {
    const {members} = this.of(name), choices = [];
    if (values.length) {
      const found = anyOf(values.flatMap(value => members.get(value) ?? []));
      choices.push(op === "is" ? found : opposite(found));
    }
    if (mentionsUnknown) {
      const found = anyOf([...members.values()]);
      const known = found.grade === UNDECIDED && !found.waits ? truthOf(FALSE) : found;
      choices.push(op === "is not ?" ? known : opposite(known));
    }
    return anyOf(choices);
  }
}
