// Whether the questions that are left could still settle a list of rules, after some answer was "don't know".

function _falseIn(index, subject, region) {
  return index.subjects.get(subject).falseWhen(new Completion(region, FOUND_UNKNOWN));
}

/** The candidates that no further answer can make false. */
function enduring(index, candidates) {
  let rules = candidates.rules;
  for (const {subject, partial, undecided} of candidates.unknowns) {
    if (!partial.askable) continue;
    if (partial.lasting === null) rules &= ~undecided;
    else rules &= ~(undecided & _falseIn(index, subject, partial.lasting));
  }
  return rules;
}

/** Whether these rules' conclusion is certain if every question that is left gets the most helpful answer. */
function _couldBeConcluded(index, candidates, agreeing) {
  let rules = candidates.rules;
  for (const {subject, partial, undecided} of candidates.unknowns) {
    if (partial.lasting !== null) {
      // The subject will stay open between the lasting region and some other, so both must suit.
      const others = (partial.regions ?? []).filter(region => region !== partial.lasting);
      if (!others.some(region => candidates.rules & agreeing & ~_falseIn(index, subject, region))) return false;
      rules &= ~_falseIn(index, subject, partial.lasting);
    } else if (partial.askable) {
      rules &= ~(undecided & ~agreeing);
    }
  }
  const neverKnown = candidates.unknowns.filter(unknown => !unknown.partial.askable);
  for (const rule of index.reachable(rules, neverKnown)) {
    if (!(rule & agreeing)) return false;
  }
  return true;
}

/** Whether some rule stays undecided, and no answers can make a conclusion certain. */
function isHopeless(index, candidates) {
  if (candidates.unknowns.every(unknown => unknown.partial.mayBeSettled) || !enduring(index, candidates)) return false;
  const conclusions = unique(positions(candidates.rules).map(position => index.agreeing(only(position))));
  return !conclusions.some(agreeing => _couldBeConcluded(index, candidates, agreeing));
}
