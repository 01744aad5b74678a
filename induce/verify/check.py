"""All that can be found wrong with a knowledge base without any cases to try it on."""

from induce.kb.model import KnowledgeBase
from induce.verify import names, slips
from induce.verify.encoding import subgoals_first
from induce.verify.findings import Finding, rules_text
from induce.verify.firing import Firing
from induce.verify.gaps import Gaps
from induce.verify.limits import Limits
from induce.verify.policies import forbidden_overlaps
from induce.verify.prover import Prover
from induce.words import quoted


def _free_of_circles(kb: KnowledgeBase) -> list[str]:
    """The attributes that rest on no circle, each after those that it needs."""
    is_free: dict[str, bool] = {}
    for goal in kb.rules_for:
        for name in () if goal in is_free else subgoals_first(kb, goal, is_free):
            is_free[name] = all(is_free.get(need) for need in kb.needs[name] if need in kb.rules_for)
    return [name for name, it in is_free.items() if it]


def check(kb: KnowledgeBase, effort: float = 1.0, goal: str | None = None) -> list[Finding]:
    """With a `goal`, gaps are sought in it as well as in the base's own goals."""
    goals = dict.fromkeys([*kb.goals, *([] if goal is None else [kb.choose_goal(goal)])])
    findings = [*names.cycles(kb), *names.unknown_values(kb), *slips.slips(kb), *names.loose_ends(kb)]
    free, prover = _free_of_circles(kb), Prover(effort)
    circular = kb.rules_for.keys() - free
    firing, gaps = Firing(kb, prover), Gaps(kb, prover)
    # From the top down, since a case that fires a rule fires some of those below it too.
    dead = {name: list(firing.dead_rules(name)) for name in reversed(free)}
    # A rule with several conclusions is impossible once for each.
    findings += dict.fromkeys(finding for name in kb.rules_for for finding in dead.get(name, ()))
    prover.renew()
    findings += (forbidden := forbidden_overlaps(kb, effort))
    reported = {finding.rules for finding in forbidden if finding.rules}
    findings += [finding for finding in firing.overlaps() if finding.rules not in reported]
    prover.renew()
    findings += [finding for name in goals if name not in circular for finding in gaps.of(name)]
    prover.renew()
    limits = Limits(kb, prover)
    findings += [finding for name in free for finding in limits.of(name)]
    for name in kb.rules_for:
        rules = [rule for rule in firing.unproved if rule.attribute == name]
        left = [f"whether {rules_text(rules)} can fire"] * bool(rules) + ["gaps"] * (name in gaps.unproved)
        left += limits.unproved.get(name, [])
        if name in circular:
            left = ["gaps and dead rules, until the circle is broken"]
        if left:
            findings.append(Finding("unfinished", (), f"not proved for {quoted(name)}: {'; '.join(left)}"))
    return findings
