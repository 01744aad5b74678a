"""From the rules that hold to what their attribute is. There is one kind of stage for each way to conclude."""

from collections.abc import Mapping

from induce.infer.deciding.choice import Choice
from induce.infer.deciding.collection import Collection
from induce.infer.deciding.total import Total
from induce.infer.domain import Domain
from induce.kb.model import KnowledgeBase

Stage = Choice | Total | Collection


def stage_for(kb: KnowledgeBase, name: str, domains: Mapping[str, Domain]) -> Stage:
    kind = Collection if name in kb.collected else Total if kb.is_summed(name) else Choice
    return kind(kb, name, domains)
