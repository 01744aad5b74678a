"""The call of the functions in reading.clp that reads one input."""

from induce.engine.program import Attribute
from induce.export.clips.literals import UNSURE, multifield, number, string, truth, values_of
from induce.export.spellings import NO_NUMBER_WORDS, blanks, number_cores, possible_codes, spellings_of


def _reading_of_text(attribute: Attribute) -> str:
    if attribute.values:
        meanings = {key: string(value) for key, value in spellings_of(attribute.values).items()}
    else:
        # Only `?` tests it, so it may be a column of numbers, in which these words are blanks.
        meanings = dict.fromkeys(NO_NUMBER_WORDS, UNSURE)
    lists = [
        multifield(map(string, attribute.values)),
        multifield(map(string, meanings)),
        multifield(meanings.values()),
        multifield(map(string, number_cores(attribute.values))),
        multifield(map(string, blanks(attribute))),
    ]
    takes_no_other = truth(attribute.closed or attribute.yes_or_no)
    return "\n    ".join([f"(given-text {string(attribute.name)} {takes_no_other}", *lists]) + ")"


def reading_of(attribute: Attribute) -> str:
    """An expression for what is known of an input."""
    if attribute.kind == "text":
        return _reading_of_text(attribute)
    arguments = [string(attribute.name), *map(number, possible_codes(attribute))]
    reading = f"(given-{attribute.kind} {' '.join(arguments)})"
    if attribute.range:
        low, high = number(attribute.range.low, attribute.kind), number(attribute.range.high, attribute.kind)
        reading = f"(within {reading} {low} {high} {truth(attribute.range.whole)})"
    if attribute.closed:
        reading = f"(only {reading} {' '.join(values_of(attribute, attribute.values))})"
    return reading
