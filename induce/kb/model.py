"""The knowledge base: the one model that every learner writes and every tool reads."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from induce.errors import InduceError, option
from induce.kb.attributes import describe_attributes
from induce.kb.entries import Amount, Attribute, Conclusion, Condition, Evidence, Interval, Op, Range, Risk, Rule
from induce.kb.formula import names_in
from induce.words import Matcher, listing, quoted, suggestion

__all__ = [
    "Amount",
    "Attribute",
    "Conclusion",
    "Condition",
    "Evidence",
    "Interval",
    "KnowledgeBase",
    "Op",
    "Range",
    "Risk",
    "Rule",
    "default_prompt",
]

USUAL_COST = 1.0


@dataclass(frozen=True)
class KnowledgeBase:
    rules: tuple[Rule, ...]
    prompts: dict[str, str] = field(default_factory=dict)
    values: dict[str, tuple[str, ...]] = field(default_factory=dict)
    advice: dict[tuple[str, str], str] = field(default_factory=dict)
    declared_goals: tuple[str, ...] = ()
    collected: tuple[str, ...] = ()
    ranges: dict[str, Range] = field(default_factory=dict)
    clips: dict[str, Range] = field(default_factory=dict)
    costs: dict[str, float] = field(default_factory=dict)
    risks: dict[str, Risk] = field(default_factory=dict)
    intervals: dict[str, Interval] = field(default_factory=dict)
    learned: dict[str, str] = field(default_factory=dict)
    """For each goal whose rules were learned, the text of the entry that says how."""
    comment: str = field(default="", compare=False)
    """What a learner has to say beside its rules. It is written out, and not read back."""

    def conditions(self) -> Iterator[Condition]:
        return (condition for rule in self.rules if not rule.continues for condition in rule.conditions)

    @property
    def rule_count(self) -> int:
        """As a reader counts them: a rule with several conclusions is one."""
        return sum(not rule.continues for rule in self.rules)

    @cached_property
    def rules_for(self) -> dict[str, list[Rule]]:
        """The rules that conclude each attribute, in file order."""
        index: dict[str, list[Rule]] = {}
        for rule in self.rules:
            index.setdefault(rule.attribute, []).append(rule)
        return index

    @cached_property
    def needs(self) -> dict[str, tuple[str, ...]]:
        """For each concluded attribute, those that its rules, its `Risk` and its `Interval` name."""
        needs = {}
        for name, rules in self.rules_for.items():
            parts = dict.fromkeys(part for rule in rules for part in (*rule.conditions, rule.formula) if part)
            named = [other for it in parts for other in (it.names if isinstance(it, Condition) else names_in(it))]
            named += names_in(self.risks[name].formula) if name in self.risks else ()
            named += [other for other in names_in(*self.intervals.get(name, ())) if other != name]
            needs[name] = tuple(dict.fromkeys(named))
        return needs

    @cached_property
    def needed(self) -> frozenset[str]:
        return frozenset(name for names in self.needs.values() for name in names)

    @cached_property
    def attributes(self) -> dict[str, Attribute]:
        """Every attribute that is tested, named in a formula or concluded, in that order."""
        return describe_attributes(self)

    def is_summed(self, name: str) -> bool:
        return name in self.rules_for and isinstance(self.rules_for[name][0].conclusion, Amount)

    @cached_property
    def goals(self) -> tuple[str, ...]:
        """The declared goals, or else the conclusions that no rule needs."""
        unneeded = tuple(name for name in self.rules_for if name not in self.needed)
        # Rules in a circle need every conclusion.
        return self.declared_goals or unneeded or tuple(self.rules_for)[:1]

    def choose_goal(self, wanted: str | None = None) -> str:
        if wanted is None:
            if len(self.goals) > 1:
                raise InduceError(f"the goals are {listing(map(quoted, self.goals))}; choose one with {option('goal')}")
            return self.goals[0]
        if wanted in self.rules_for:
            return wanted
        if (goal := Matcher(self.rules_for).find(wanted)) is None:
            raise InduceError(f"no rule concludes {quoted(wanted)}; {suggestion(wanted, self.rules_for)}")
        return goal

    def askable(self, name: str) -> bool:
        """A conclusion with a `Prompt` is asked when its rules fail. A sum or a collection never fails."""
        if name not in self.rules_for:
            return True
        return name in self.prompts and name not in self.collected and not self.is_summed(name)

    def prompt(self, name: str) -> str:
        return self.prompts.get(name) or default_prompt(name)

    def cost(self, name: str) -> float:
        return self.costs.get(name, USUAL_COST)


def default_prompt(name: str) -> str:
    return f"What is the value of {' '.join(name.split())} ?"
