"""Reading a line, with the arrow keys running through a menu where the terminal allows it."""

import os
import sys
from collections.abc import Sequence

from induce.cli import streams
from induce.words import printable


def _edit_line(prompt: str, choices: Sequence[str]) -> str:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
    from prompt_toolkit.output import create_output

    keys = KeyBindings()
    shown = [printable(choice).replace("\n", " ") for choice in choices]

    def step(event: KeyPressEvent, by: int) -> None:
        buffer = event.current_buffer
        at = shown.index(buffer.text) + by if buffer.text in shown else min(by, 0)
        buffer.text = shown[at % len(shown)] if shown else buffer.text
        buffer.cursor_position = len(buffer.text)

    for key, by in ("down", 1), ("tab", 1), ("up", -1):
        keys.add(key)(lambda event, by=by: step(event, by))
    typed: str = PromptSession(key_bindings=keys, output=create_output(sys.stderr)).prompt(prompt)
    return choices[shown.index(typed)] if typed in shown else typed


def read(prompt: str, choices: Sequence[str] = ()) -> str:
    """Raises EOFError at the end of the input."""
    if streams.is_interactive() and os.environ.get("TERM") != "dumb":
        return _edit_line(prompt, choices)
    if (line := streams.read_line(prompt)) is None:
        streams.show()
        raise EOFError
    if not sys.stdin.isatty():
        streams.show(line)
    return line
