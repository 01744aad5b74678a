"""The one kind of error that users are meant to see, and how a message names an option.

The library does not know who called it. It writes `option("header_rows", 0)` into a message, which the command
shows as `--header-rows 0` and Python as `header_rows=0`.
"""

import re

# Unicode keeps these three code points for a program's own use, so no text that people write holds them.
_OPTION = re.compile("\ufdd0(\\w+)\ufdd1([^\ufdd2]*)\ufdd2")
_FLAGS = {"class_name": "class", "question_costs": "question-cost"}
"""The options whose flag is not their Python name."""


def option(name: str, value: object = "") -> str:
    """An option by its Python name, with a value if one is given, for the text of an InduceError or a Notice."""
    return f"\ufdd0{name}\ufdd1{value}\ufdd2"


def for_command(message: str) -> str:
    def flag(found: re.Match[str]) -> str:
        name, value = _FLAGS.get(found[1], found[1]).replace("_", "-"), found[2]
        if (name, value) == ("exact", "False"):
            return "--prune"
        if len(name) == 1:
            return f"-{name} {value}".strip()
        return f"--{'no-' * (value == 'False')}{name}" if value in ("", "True", "False") else f"--{name} {value}"

    return _OPTION.sub(flag, message)


def for_python(message: str) -> str:
    def keyword(found: re.Match[str]) -> str:
        name, value = found.groups()
        return f"{name}={value}" if re.fullmatch(r"[-0-9.]*|True|False", value) else f'{name}="{value}"'

    return _OPTION.sub(keyword, message)


def without_passwords(text: str) -> str:
    """An address may have been given where a file was meant. Any part of it could be a password, so all of it goes."""
    return re.sub(r"(?s)(?<=[a-zA-Z0-9])://(?!/).*[@=].*", "://...", text)


class InduceError(Exception):
    """Bad input or usage, explained in words that say how to mend it."""

    def __init__(
        self,
        cause: str,
        source: str | None = None,
        line: int | None = None,
        column: int | None = None,
        excerpt: str | None = None,
    ) -> None:
        source = source and without_passwords(source)
        self.cause, self.source, self.line, self.column = cause, source, line, column
        place = [source, line and f"line {line}", column and f"column {column}"]
        where = ", ".join(part for part in place if part)
        self.message = f"{where}: {cause}" if where else cause
        """Its options are not yet worded for either caller."""
        if excerpt is not None and column:
            start = max(0, column - 60)
            shown = excerpt[start : start + 100].replace("\t", " ")
            self.message += f"\n    {shown}\n    {' ' * (column - 1 - start)}^"
        super().__init__(for_python(self.message))


def missing_extra(purpose: str, extra: str) -> InduceError:
    return InduceError(f'{purpose} needs the "{extra}" extra; in a clone of induce, run: pip install ".[{extra}]"')
