"""The one kind of error that users are meant to see."""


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
        self.cause, self.source, self.line, self.column = cause, source, line, column
        place = [source, line and f"line {line}", column and f"column {column}"]
        where = ", ".join(part for part in place if part)
        message = f"{where}: {cause}" if where else cause
        if excerpt is not None and column:
            start = max(0, column - 60)
            shown = excerpt[start : start + 100].replace("\t", " ")
            message += f"\n    {shown}\n    {' ' * (column - 1 - start)}^"
        super().__init__(message)


def missing_extra(purpose: str, extra: str) -> InduceError:
    return InduceError(f'{purpose} needs the "{extra}" extra; in a clone of induce, run: pip install ".[{extra}]"')
