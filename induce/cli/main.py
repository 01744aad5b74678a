"""The `induce` command. Each subcommand is imported only when it is called."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from keyword import iskeyword

import click

from induce.errors import InduceError, for_command, without_passwords
from induce.words import nearest, printable

COMMANDS = {
    "build": "Learn a tree and rules from a table of cases.",
    "consult": "Answer questions and get a conclusion, with its reasons.",
    "predict": "Score a file of cases with a knowledge base.",
    "describe": "Show how a table is read, and what is in it.",
    "evaluate": "Measure a method, or saved rules, on cases that they have not seen.",
    "relearn": "Learn a knowledge base again from new cases, keeping every edit.",
    "report": "Write one page about a knowledge base, for a manager or a regulator.",
    "check": "Find gaps, dead rules and other faults in a knowledge base.",
    "diff": "Show where two knowledge bases conclude differently.",
    "import": "Turn DMN or a spreadsheet of decision tables into rules.",
    "export": "Write the rules as Python, SQL, a web page, a picture and more.",
    "ga": "Search with a genetic algorithm.",
    "net": "Train and use neural networks.",
    "cluster": "Find groups of similar rows, and explain them as rules.",
    "fuzzy": "Run a fuzzy controller written in FCL.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if not ctx.resilient_parsing and (close := nearest(cmd_name, COMMANDS)):
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {close!r}?")
            return None
        name = cmd_name + "_" * iskeyword(cmd_name)
        command: click.Command = getattr(import_module(f"induce.cli.{name}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _clear_exits(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        with _clear_exits(ctx):
            super().invoke(ctx)
            sys.stdout.flush()


@contextmanager
def _clear_exits(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except InduceError as fault:
        _stop(ctx, 2, f"error: {for_command(fault.message)}")
    except click.UsageError as fault:
        if (message := without_passwords(fault.format_message())) != fault.format_message():
            raise click.UsageError(message, fault.ctx) from None
        raise
    except KeyboardInterrupt:
        _stop(ctx, 130, "\nInterrupted.")
    except MemoryError:
        _stop(ctx, 2, "error: there is not enough memory for this input")
    except OSError as fault:
        # Python would complain again on exit about what it could not flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(fault, BrokenPipeError):
            ctx.exit(0)
        _stop(ctx, 2, f"error: {fault.filename or 'the output'}: {fault.strerror or fault}")


def _stop(ctx: click.Context, status: int, message: str) -> None:
    with suppress(OSError):
        click.echo(printable(message), err=True)
    ctx.exit(status)


def _stand_in_for_closed_streams() -> None:
    """Closed input is empty and closed error output is discarded, but a result that cannot be written is an error."""
    for name, access, mode in ("stdin", os.O_RDONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode, encoding="utf-8", errors="replace"))


def _be_quiet(ctx: click.Context, _: click.Parameter, quiet: bool) -> None:
    ctx.meta["quiet"] = quiet or ctx.meta.get("quiet", False)


quiet_option = click.option(
    "-q",
    "--quiet",
    is_flag=True,
    expose_value=False,
    callback=_be_quiet,
    help="Show only warnings and errors.",
)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="induce")
@quiet_option
def main() -> None:
    """Learn short rules from a table of cases; then read, edit, check, consult and deploy them.

    \b
    Example:
      induce build examples/profit.ex > profit.kb
      induce consult profit.kb
    """


def run() -> None:
    _stand_in_for_closed_streams()
    # A pool of BLAS threads is slow to start, and slower than one thread on small blocks.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most objects made here live to the end, so frequent collections would find nothing.
    gc.set_threshold(200_000, 50, 100)
    # Once glibc has freed a block this large, it reuses smaller ones and stops paying the kernel for fresh pages.
    bytes(16 << 20)
    try:
        main(prog_name="induce")
    finally:
        gc.freeze()
