"""The manual's commands and programs run, and it covers every command."""

import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from induce.cli.main import main

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def run_examples(text):
    """Runs the blocks marked `sh` or `python` in order, and says how many. Those marked `bash` only set things up."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    runs = [["bash", "-e", "-o", "pipefail", "-c", block] for block in blocks(text, "sh")]
    runs += [[sys.executable, "-c", block] for block in blocks(text, "python")]
    for command in runs:
        done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"
    return len(runs)


def commands(group=main, prefix=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*prefix, name))
        else:
            yield " ".join((*prefix, name)), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, folder):
    run_examples(page.read_text(encoding="utf-8"))
    for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / link).exists(), link


@pytest.mark.parametrize(("name", "command"), list(commands()), ids=lambda item: item if isinstance(item, str) else "")
def test_every_command_is_documented_with_an_example(name, command):
    assert f"induce {name}" in command.help.partition("Example")[2]
    assert f"`induce {name}" in (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")


def test_shell_completion(folder):
    asking = {"_INDUCE_COMPLETE": "bash_complete", "COMP_WORDS": "induce build --me", "COMP_CWORD": "2"}
    done = subprocess.run([sys.executable, "-m", "induce"], env=os.environ | asking, capture_output=True, text=True)
    assert done.stdout.strip() == "plain,--method"
