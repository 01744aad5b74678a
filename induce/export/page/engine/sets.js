// Small tools for lists, and sets of rules as in infer/rulesets.py: bit i of a BigInt stands for the i-th rule.

const unique = items => [...new Set(items)];
const sum = numbers => numbers.reduce((total, number) => total + number, 0);

/** What `cache` holds for the key, which `make` supplies the first time. */
function remembered(cache, key, make) {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key);
}

const only = position => 1n << BigInt(position);
const union = sets => sets.reduce((all, rules) => all | rules, 0n);
const setOf = rules => union(rules.map(rule => rule.bit));
const first = rules => rules & -rules;
const before = rules => first(rules) - 1n;
const throughLast = rules => rules && only(rules.toString(2).length) - 1n;
