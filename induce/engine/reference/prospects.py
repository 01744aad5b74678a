"""Whether the questions that are left could still settle a list of rules, after some answer was "don't know"."""

from induce.engine.reference.conditions import FOUND_UNKNOWN, Completion
from induce.engine.reference.matching import Candidates, RuleIndex
from induce.engine.reference.rulesets import RuleSet, only, positions


def _false_in(index: RuleIndex, subject: str | int, region: int) -> RuleSet:
    return index.subjects[subject].false_when(Completion(region, FOUND_UNKNOWN))


def enduring(index: RuleIndex, candidates: Candidates) -> RuleSet:
    """The candidates that no further answer can make false."""
    rules = candidates.rules
    for subject, partial, undecided in candidates.unknowns:
        if not partial.askable:
            continue
        if partial.lasting is None:
            rules &= ~undecided
        else:
            rules &= ~(undecided & _false_in(index, subject, partial.lasting))
    return rules


def _could_be_concluded(index: RuleIndex, candidates: Candidates, agreeing: RuleSet) -> bool:
    """Whether these rules' conclusion is certain if every question that is left gets the most helpful answer."""
    rules = candidates.rules
    for subject, partial, undecided in candidates.unknowns:
        if partial.lasting is not None:
            # The subject will stay open between the lasting region and some other, so both must suit.
            others = [region for region in partial.regions or () if region != partial.lasting]
            if not any(candidates.rules & agreeing & ~_false_in(index, subject, region) for region in others):
                return False
            rules &= ~_false_in(index, subject, partial.lasting)
        elif partial.askable:
            rules &= ~(undecided & ~agreeing)
    never_known = [unknown for unknown in candidates.unknowns if not unknown.partial.askable]
    return all(rule & agreeing for rule in index.reachable(rules, never_known))


def is_hopeless(index: RuleIndex, candidates: Candidates) -> bool:
    """Whether some rule stays undecided, and no answers can make a conclusion certain."""
    if all(unknown.partial.may_be_settled for unknown in candidates.unknowns) or not enduring(index, candidates):
        return False
    conclusions = dict.fromkeys(index.agreeing(only(position)) for position in positions(candidates.rules))
    return not any(_could_be_concluded(index, candidates, agreeing) for agreeing in conclusions)
