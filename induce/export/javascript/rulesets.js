// Sets of rules, held as BigInts in which bit i stands for the rule at position i.

const NO_RULES = 0n;

function only(position) {
  return 1n << BigInt(position);
}

function union(sets) {
  let result = NO_RULES;
  for (const rules of sets) result |= rules;
  return result;
}

function first(rules) {
  return rules & -rules;
}

/** -1 for the empty set. */
function firstPosition(rules) {
  return bitLength(first(rules)) - 1;
}

/** The rules before the first of these; every rule, if there are none. */
function before(rules) {
  return first(rules) - 1n;
}

function after(position) {
  return ~(only(position + 1) - 1n);
}

function throughLast(rules) {
  return only(bitLength(rules)) - 1n;
}

/** Read from the digits, since arithmetic on a long BigInt for each rule would be slow. */
function positions(rules) {
  const digits = rules.toString(2), found = [];
  for (let position = 0; position < digits.length; position++) {
    if (digits[digits.length - 1 - position] === "1") found.push(position);
  }
  return found;
}
