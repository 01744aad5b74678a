"""All that can be found wrong with a knowledge base without any cases to try it on."""

from induce.kb.model import KnowledgeBase
from induce.verify import names, slips
from induce.verify.encoding import subgoals_first
from induce.verify.findings import Finding, rules_text
from induce.verify.firing import Firing
from induce.verify.gaps import Gaps
from induce.verify.prover import Prover
from induce.words import quoted


def _resting_on_circles(kb: KnowledgeBase) -> set[str]:
    circular: dict[str, bool] = {}
    for goal in kb.rules_for:
        for name in () if goal in circular else subgoals_first(kb, goal, circular):
            circular[name] = any(circular.get(need, True) for need in kb.needs[name] if need in kb.rules_for)
    return {name for name, it in circular.items() if it}


def check(kb: KnowledgeBase, effort: float = 1.0, goal: str | None = None) -> list[Finding]:
    """With a `goal`, gaps are sought in it as well as in the base's own goals."""
    goals = dict.fromkeys([*kb.goals, *([] if goal is None else [kb.choose_goal(goal)])])
    findings = [*names.cycles(kb), *names.unknown_values(kb), *slips.slips(kb), *names.loose_ends(kb)]
    circular, prover = _resting_on_circles(kb), Prover(effort)
    firing, gaps = Firing(kb, prover), Gaps(kb, prover)
    dead = [finding for name in kb.rules_for if name not in circular for finding in firing.dead_rules(name)]
    # A rule with several conclusions is impossible once for each.
    findings += dict.fromkeys(dead)
    prover.renew()
    findings += firing.overlaps()
    prover.renew()
    findings += [finding for name in goals if name not in circular for finding in gaps.of(name)]
    for name in kb.rules_for:
        rules = [rule for rule in firing.unproved if rule.attribute == name]
        left = [f"whether {rules_text(rules)} can fire"] * bool(rules) + ["gaps"] * (name in gaps.unproved)
        if name in circular:
            left = ["gaps and dead rules, until the circle is broken"]
        if left:
            findings.append(Finding("unfinished", (), f"not proved for {quoted(name)}: {'; '.join(left)}"))
    return findings
