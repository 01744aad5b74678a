"""The conversation of a consultation: its questions, and the questions that may follow its result."""

import re
from collections.abc import Callable, Iterator, Sequence

from induce.cli import keyboard, streams
from induce.cli.replies import SOMETHING_ELSE, Reply, Word, is_numbered, menu_of, understand
from induce.engine.consultation import BLANK_ANSWER, Consultation
from induce.engine.prompts import Prompt
from induce.errors import InduceError, option
from induce.tables.options import ReadOptions
from induce.words import count, fold, listing

_LONGEST_MENU = 40
_HELP = """\
Answer with a value, its number, its first letters or the arrow keys. Or type:
  ?      I don't know
  blank  the record has no value for it
  why    the rule being tried, what is known and what is still needed
  back   take back the last answer
  quit   stop here
If a value has one of these names, /blank, /why, /back, /help and /quit still give the word, and "?" the value."""
_AFTERWARDS = """\
  how                     the proof
  why not VALUE           what stands in the way of another conclusion
  what if NAME is VALUE   change one answer and keep the rest
  should be VALUE         add this case, with the right answer, to the examples
  back                    take back the last answer
  quit                    finish (or just press Enter)"""


class Abandoned(Exception):
    """The consultation ended before its result."""


def _show_question(prompt: Prompt) -> None:
    streams.show()
    streams.show(prompt.text, bold=True)
    menu = menu_of(prompt)
    for number, choice in enumerate(menu[:_LONGEST_MENU], 1):
        streams.show(f"  {number:>2}) {choice}" if is_numbered(menu) else f"   - {choice}")
    if len(menu) > _LONGEST_MENU:
        streams.show(f"  and {count(len(menu) - _LONGEST_MENU, 'other')}; type the first letters")
    if not menu:
        streams.show(f"  ({prompt.hint})")
    if prompt.allows_blank:
        streams.show("  (blank if it was not recorded, ? if you don't know)")


def _ask(session: Consultation, prompt: Prompt) -> Reply | None:
    """The reply, or None to go back."""
    _show_question(prompt)
    while True:
        try:
            reply = understand(keyboard.read("> ", menu_of(prompt)), prompt)
        except EOFError:
            raise Abandoned(f"The input ended before an answer for {prompt.attribute}.") from None
        except InduceError as fault:
            streams.show(fault.message, fg="yellow")
            continue
        if isinstance(reply, Reply):
            return reply
        if reply is Word.QUIT:
            raise Abandoned("Stopped without a conclusion.")
        if reply is Word.BACK:
            return None
        streams.show(_HELP if reply is Word.HELP else "\n".join(session.why() if prompt == session.question else []))


def _go_back(session: Consultation) -> bool:
    if (name := session.back()) is None:
        streams.show("There is no answer to take back.")
    return name is not None


def interview(session: Consultation) -> None:
    """Ask until the goal is settled."""
    while prompt := session.question:
        if reply := _ask(session, prompt):
            session.answer(reply.value)
            # What was chosen from the menu needs no notice.
            streams.warn(*() if menu_of(prompt) else session.notices)
            session.notices.clear()
        else:
            _go_back(session)


def _what_if(session: Consultation, text: str) -> bool:
    """Change one answer, asking for whatever part of `NAME is VALUE` was left out."""
    if not text:
        if not session.answers:
            raise InduceError("no answer has been given yet")
        streams.show(f"Which answer: {listing(session.answers, 20, 'or')}?")
        text = keyboard.read("> ", list(session.answers)).strip()
    splits = [(text[: mark.start()], text[mark.end() :]) for mark in re.finditer(r"(?i)\s+is\s+|\s*=\s*|\s+", text)]
    fault = None
    for name, value in [(text, ""), *splits]:
        try:
            prompt = session.prompt(session.attribute_named(name))
        except InduceError as unknown:
            fault = unknown if fault is None or re.match(r"(?i)\s+is\s|\s*=", text[len(name) :]) else fault
            continue
        reply = understand(value, prompt) if value else _ask(session, prompt)
        if isinstance(reply, Reply):
            session.give(prompt.attribute, reply.value)
        return isinstance(reply, Reply)
    raise fault or InduceError("name the answer to change")


def _teach(session: Consultation, text: str, examples: str | None, reading: ReadOptions) -> None:
    from induce.upkeep.teaching import Lesson

    if examples is None:
        raise InduceError(f"there is no file to add this case to; name one with {option('examples', 'FILE')}")
    known = [name for name, answer in session.answers.items() if answer not in (None, BLANK_ANSWER, SOMETHING_ELSE)]
    answers = {name: session.answer_text(name) for name in known}
    lesson = Lesson(session, answers, text, examples, reading)
    streams.warn(*lesson.notices)
    streams.show(f"The case is: {lesson}.")
    if (keyboard.read(f"Add it to {examples}? [y/N] ", ["yes", "no"]).strip().lower() or "no") not in ("y", "yes"):
        streams.show("Nothing was added.")
        return
    lesson.append()
    streams.show(f"Added. Learning from {examples} again, as induce relearn does, will take it in.")


def _each_goal(session: Consultation, goals: Sequence[str]) -> Iterator[str]:
    for goal in goals:
        session.pursue(goal)
        yield goal


def discuss(
    session: Consultation,
    goals: Sequence[str],
    conclude: Callable[[], None],
    tell: Callable[[list[str]], None],
    examples: str | None,
    reading: ReadOptions,
) -> None:
    """Take what may follow a result, until the user has had enough. `conclude` finds and gives a new one."""
    interactive = streams.is_interactive()
    if interactive:
        streams.say("\nType how, why not VALUE, what if, should be VALUE, or back; Enter finishes.", dim=True)
    while True:
        try:
            typed = (
                keyboard.read("> ", ["how", "why not ", "what if ", "should be "])
                if interactive
                else streams.read_line("")
            )
            words = fold(typed or "").removeprefix("/")
            rest = " ".join((typed or "").split()[2:])
            if words in ("", "quit"):
                return
            if words in ("how", "why"):
                tell([line for _ in _each_goal(session, goals) for line in session.how()])
            elif words.startswith("why not"):
                for _ in _each_goal(session, goals):
                    if session.conclusion_named(rest):
                        break
                tell(session.why_not(rest))
            elif words.startswith("should be"):
                _teach(session, rest, examples, reading)
            elif words.startswith("what if") or words == "back":
                if _go_back(session) if words == "back" else _what_if(session, rest):
                    conclude()
            elif interactive or words == "help":
                streams.show(_AFTERWARDS)
            else:
                streams.warn(f"the answer {typed} was not needed")
        except EOFError:
            return
        except InduceError as fault:
            streams.show(fault.message, fg="yellow")
