// The helpers of induce/engine/program.py. That file describes the records, whose fields are in camelCase here.

function isAmong(region, spans) {
  for (const [first, last] of spans) {
    if (region <= last) return region >= first;
  }
  return false;
}

/** The region of the number that has this place among an attribute's points. */
function regionAt(place) {
  return FIRST_REGION + 2 * place + 1;
}

/** The number that makes up a region by itself. It undoes `regionAt`. */
function pointIn(attribute, region) {
  return attribute.points[Math.floor((region - FIRST_REGION) / 2)];
}

function secondsAUnit(attribute) {
  return SECONDS_A_UNIT.get(attribute.kind) ?? 1;
}

/** A rule without evidence counts as one row that it got right. */
function rowsOf(rule) {
  return rule.evidence ? rule.evidence.rows : 1;
}

function accuracyOf(rule) {
  if (rule.evidence === null) return 1;
  return rule.evidence.right / (rule.evidence.rows || 1);
}

/** Every attribute that a rule needs. */
function namesOf(rule) {
  const names = rule.tests.flatMap(test => test.names);
  return unique([...names, ...(rule.formula ? rule.formula.names : [])]);
}
