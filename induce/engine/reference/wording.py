"""Every sentence of an explanation, as a template. The exported page is given this table, so it says the same."""

import math

from induce.engine.reference.arithmetic import shown
from induce.values import Kind, spell

SEPARATOR = "; "
"""Between the values of a collection."""
ALL_BUT_CERTAIN = 0.0005
"""A chance this near to 0 or 1 would be rounded to it."""

PHRASES = {
    # Conditions and conclusions
    "is": "is {values}",
    "is not": "is not {values}",
    "is neither": "is neither {first} nor {second}",
    "is none of": "is none of {values}",
    "is ?": "is unknown",
    "is not ?": "is known",
    "<": "is below {bound}",
    "<=": "is at most {bound}",
    ">": "is above {bound}",
    ">=": "is at least {bound}",
    "date <": "is before {bound}",
    "date <=": "is on or before {bound}",
    "date >": "is after {bound}",
    "date >=": "is on or after {bound}",
    "or ?": "{test}, or is unknown",
    "learned is ?": "is blank",
    "learned is not ?": "is not blank",
    "learned or ?": "{test}, or is blank",
    "collected is ?": "is empty",
    "collected is not ?": "is not empty",
    "collected or ?": "{test}, or is empty",
    "concludes": "concludes {name} is {value}",
    "calculates": "works out {name} as {formula}",
    "adds": "adds {formula} to {name}",
    "from to": "from {low} to {high}",
    "at least": "at least {low}",
    "at most": "at most {high}",
    # What is known
    "said": "you said {name} is {value}",
    "said outside": "you said {name} is {value}, which it cannot be",
    "clipped": "you said {name} is {value}, which counts as {end}",
    "unknown": "{name} is unknown",
    "blank": "{name} is blank",
    "not asked": "{name} was not asked",
    "no value": "no rule gives {name} a value",
    "value": "{name} is {value}",
    "by rule": "{name} is {value}, by rule {rule}",
    "may be": "{name} may be {values}",
    "failed": "{name} is unknown, because {failure}",
    "outside range": "{value} is outside its Range ({range})",
    "outside values": "{value} is not among its Values",
    "its number": "its number",
    "its risk": "its risk",
    "impossible risk": "{risk} is not from 0 to 1",
    "risk of": "its risk of {risk}",
    "division by zero": "{formula} divides by zero",
    "no root": "{formula} takes the root of a negative number",
    "no logarithm": "{formula} takes the logarithm of a number that is not above 0",
    "overflow": "{formula} is too large to work out",
    # Why
    "trying": "I am trying rule {rule}, which {result}.",
    "in turn": "That in turn is needed for rule {rule}, which {result}.",
    "for figures": "That is needed to say how likely, or how exact, the answer for {name} is.",
    "have to ask": "No rule gives {name} a value, so I have to ask.",
    "known": "known:",
    "not known": "unknown:",
    "still needed": "still needed:",
    # How
    "because": "{fact}{evidence}, because:",
    "evidence": " (right in {right} of {cases})",
    "test": "{test} ({fact})",
    "ruled out": "not {values}: rule {rule} needs {test} ({fact})",
    "passed over": "rule {rule} needs {test} ({fact})",
    "all ruled out": "not {values}, as {fact}",
    "only rule": "{fact}{evidence}, which always holds",
    "arithmetic": "{formula} = {filled} = {value}",
    "sum": "{fact}, the sum of:",
    "term": "{amount} by rule {rule}",
    "term guessed": "{amount} by rule {rule}, as a guess",
    "term open": "perhaps {amount} by rule {rule}",
    "no terms": "{fact}, as no rule adds to it",
    "covered": "{fact}, as one of these rules must hold, whatever is unknown:",
    "remain": "No rule is certain of {name}. These remain:",
    "candidate": "rule {rule} ({value}){chance} {reason}",
    "chance": ", with a chance of {chance},",
    "all false": "Every rule for {name} is false:",
    "needs": "needs {tests}, but {facts}",
    "holds": "holds, unless an earlier rule does",
    "comes after": "comes after rule {rule}, which holds",
    "more rules": "and {rules}",
    "for": "For {name} is {value}:",
    "but": "But {fact}.",
    # The result
    "no conclusion": "No conclusion.",
    "empty": "There is no {name}.",
    "lower bound": "at least {chance}",
    "confidence": "Confidence {confidence}{source}.",
    "source": ", by rule {rule}",
    "source with evidence": ", by rule {rule}, which was right in {right} of {cases}",
    "source shared": ", by rule {rule} or an earlier one that agrees",
    "no risk": "There is no confidence, as something that the risk depends on is unknown.",
    "source covered": ", whatever is unknown",
    "unmeasured": "There is no confidence, as a rule that this rests on was added or changed by hand.",
    "guess": "This is a guess, with confidence {confidence}.",
    "plain guess": "This is a guess.",
    "ranked": "{place}. {value}{confidence}",
    "risk": "The risk that {name} is {value} is {risk}{comparison}.",
    "times average": ", {ratio} times the average of {average}",
    "near average": ", about the average of {average}",
    "below average": ", below the average of {average}",
    "interval": "In 8 cases of 10 it lies from {low} to {high}.",
    "rests on": "Total: {facts}.",
    "would settle": "{fact}; finding out {names} would settle it.",
    "would help": "{fact}; finding out {names} would help to settle it.",
    "would improve": "Finding out {names} would make it more exact.",
    "circle": "{fact}; the rules for it go round in a circle.",
    "also": "It may also be {values}",
    "no rule fits": "No rule for {name} fits these answers.",
}


def say(key: str, /, **parts: object) -> str:
    return PHRASES[key].format(**parts)


def percent(chance: float) -> str:
    """Only what is certain is 100% or 0%. Near those, a decimal is added."""
    if 0 < min(chance, 1 - chance) < ALL_BUT_CERTAIN:
        return "under 0.1%" if chance < 0.5 else "over 99.9%"
    if chance < 0.1 or chance >= 0.995:
        return f"{chance:.1%}".replace(".0%", "%")
    return f"{chance:.0%}"


def number_words(number: float, kind: str = "number") -> str:
    return spell(shown(number), Kind(kind))


def extent_words(low: float, high: float, kind: str = "number") -> str:
    """Where a number lies; nothing, if it may lie anywhere."""
    if math.isfinite(low) and math.isfinite(high):
        return say("from to", low=number_words(low, kind), high=number_words(high, kind))
    if math.isfinite(low):
        return say("at least", low=number_words(low, kind))
    return say("at most", high=number_words(high, kind)) if math.isfinite(high) else ""
