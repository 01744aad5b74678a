"""Making sense of what someone types at a prompt."""

from enum import Enum
from typing import NamedTuple

from induce.engine.consultation import BLANK_ANSWER
from induce.engine.prompts import Prompt
from induce.errors import InduceError
from induce.same_value import same_value
from induce.values import Kind, parse_number
from induce.words import Matcher, fold, listing, nearest, quoted

SOMETHING_ELSE = "something else"


class Word(Enum):
    WHY = "why"
    BACK = "back"
    HELP = "help"
    QUIT = "quit"


class Reply(NamedTuple):
    value: str | None


def menu_of(prompt: Prompt) -> list[str]:
    other = SOMETHING_ELSE
    while other in prompt.choices:
        other += " again"
    return [*prompt.choices, *[other] * prompt.allows_other]


def is_numbered(menu: list[str]) -> bool:
    """A menu of numbers gets no numbers of its own, or 2 could mean two things."""
    return all(parse_number(choice) is None for choice in menu)


def _from_menu(text: str, menu: list[str]) -> str:
    if (choice := Matcher(menu).find(text)) is not None:
        return choice
    if is_numbered(menu) and text in map(str, range(1, len(menu) + 1)):
        return menu[int(text) - 1]
    if (choice := same_value(text, menu)) is not None:
        return choice
    number = parse_number(text)
    # A prefix of a number is another number.
    fitting = [it for it in menu if (fold(it).startswith(fold(text)) if number is None else parse_number(it) == number)]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise InduceError(f"{quoted(text)} could be {listing(map(quoted, fitting), last='or')}")
    close = nearest(text, menu)
    hint = f"did you mean {quoted(close)}?" if close else f"choose {listing(menu, 12, 'or')}"
    raise InduceError(f"{quoted(text)} is not on the menu; {hint}")


def understand(typed: str, prompt: Prompt) -> Reply | Word:
    """A value wins over a word of the same name; `/why` is always the word, and `"?"` always the value."""
    text, menu = typed.strip(), menu_of(prompt)
    if not text:
        raise InduceError("type an answer, ? if you don't know, or help")
    if text == "?":
        return Reply(None)
    if len(text) > 1 and text[0] == text[-1] == '"' and text not in menu:
        text = text[1:-1]
    elif Matcher(menu).find(text) is None:
        for word in Word:
            if fold(text).removeprefix("/") == word.value:
                return word
        if fold(text) in ("don't know", "dont know"):
            return Reply(None)
        if fold(text).removeprefix("/") in ("blank", "not recorded"):
            return Reply(BLANK_ANSWER)
    if menu:
        return Reply(_from_menu(text, menu) if prompt.choices or prompt.kind is not Kind.SYMBOL else text)
    if cause := prompt.range_fault(prompt.read_number(text)[0]):
        raise InduceError(cause)
    return Reply(text)
