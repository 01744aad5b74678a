"""What a user of imported rules should be told."""

from induce.kb.storage import Stored


def remarks_on(stored: Stored) -> list[str]:
    """How the rules differ from the tables, and the overlaps that those forbid. Any other base has no remarks."""
    if not any(rule.origin and rule.origin.policy for rule in stored.kb.rules):
        return list(stored.notices)
    from induce.verify.policies import overlap_notices

    return [*stored.notices, *overlap_notices(stored.kb)]
