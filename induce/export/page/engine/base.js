// The knowledge base, as data.py writes it, with its numbered references made into real ones.

const base = JSON.parse(document.getElementById("rules").textContent);
const {tuning: TUNING, phrases: PHRASES, truth: TRUTH, isUnknown: IS_UNKNOWN} = base;
const DAY = 86400;

const byName = items => new Map(items.map(item => [item.name, item]));
const attributes = byName(base.attributes), stages = byName(base.stages);
const isCollected = name => stages.get(name)?.kind === "collection";

for (const test of base.tests) test.subject = test.isSubject ? test : test.attribute;
for (const stage of base.stages) {
  for (const [position, rule] of stage.rules.entries()) {
    const tests = rule.tests.map(at => base.tests[at]);
    const shares = new Map(rule.shares?.map((share, at) => [tests[at].subject, share]));
    Object.assign(rule, {attribute: stage.name, position, bit: only(position), tests, shares});
  }
}
