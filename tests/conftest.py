import shutil
import signal
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from induce.cli.main import main

pytest_plugins = ["tests.backends"]

ROOT = Path(__file__).resolve().parent.parent

# A shell starts a background job with Ctrl-C ignored, and the tests that interrupt an endless query would never end.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("quick", max_examples=100, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder, but for a copy of examples/."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def induce(folder):
    """Runs the command in this process and checks its exit status. The result has `stdout` and `stderr`."""

    def run(*arguments, input=None, status=0):
        result = CliRunner().invoke(main, [str(item) for item in arguments], input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def file(folder):
    """Writes a file in the working folder and gives back its name."""

    def write(name, content):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def terminal(folder):
    """Starts the command on a pseudo-terminal."""
    import os

    import pexpect

    started = []

    def start(*arguments):
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1", "PROMPT_TOOLKIT_NO_CPR": "1"}
        command = ["-m", "induce", *map(str, arguments)]
        started.append(pexpect.spawn(sys.executable, command, env=environment, encoding="utf-8", timeout=60))
        return started[-1]

    yield start
    for child in started:
        child.close(force=True)


@pytest.fixture(scope="session")
def shared():
    """The folder of public data that sits beside the checkout."""
    if not (data := ROOT.parent / "shared" / "data").is_dir():
        pytest.skip("../shared is absent")
    return data
