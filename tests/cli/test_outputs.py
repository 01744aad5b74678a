"""No output loses anything: not an input, not an existing file, and not to a closed pipe."""

import os
import subprocess
import sys

import pytest

EXAMPLES = "(* wet grass *)\nc,a\ny,p\nn,q\n"
RULES = "If a is p\nthen c is y\n.\nIf a is q\nthen c is n\n.\n"
COMMANDS = ["build it.ex -o", "build it.ex --tree", "build it -o", "predict it it.ex -o", "evaluate it.ex -o"]
each_command = pytest.mark.parametrize("command", [command.split() for command in COMMANDS], ids=COMMANDS)


@pytest.fixture(autouse=True)
def inputs(file):
    file("it.ex", EXAMPLES)
    file("it.kb", RULES)


def run(command, **streams):
    return subprocess.run([sys.executable, "-m", "induce", *command.split()], **streams)


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@each_command
@pytest.mark.parametrize("name", ["it.ex", "examples/../it.ex", "soft", "hard"])
def test_an_input_is_never_replaced(induce, folder, command, name):
    os.symlink("it.ex", "soft")
    os.link("it.ex", "hard")
    assert "is an input" in induce(*command, name, "--force", status=2).stderr
    assert (folder / "it.ex").read_text() == EXAMPLES


@pytest.mark.parametrize("command", ["predict it it.ex -o it.kb", "evaluate examples/profit.ex --test it.ex -o it.ex"])
def test_nor_is_a_second_input(induce, command):
    assert "is an input" in induce(*command.split(), "--force", status=2).stderr


def test_nor_is_redirected_standard_input(folder):
    with open("it.ex") as examples:
        assert run("build - -o it.ex --force", stdin=examples, capture_output=True).returncode == 2
    assert (folder / "it.ex").read_text() == EXAMPLES


@each_command
def test_an_existing_file_is_replaced_only_with_force(induce, file, folder, command):
    assert "--force" in induce(*command, file("out", "days of edits"), status=2).stderr
    assert (folder / "out").read_text() == "days of edits"
    induce(*command, "out", "--force")
    assert (folder / "out").read_text() == induce(*command, "-").stdout


@each_command
@pytest.mark.parametrize(("name", "cause"), [("examples", "is a folder"), ("absent/out", "no such folder")])
def test_a_place_that_cannot_be_written_is_named(induce, command, name, cause):
    assert cause in induce(*command, name, status=2).stderr


def test_two_outputs_cannot_share_a_file(induce):
    assert "two different outputs" in induce("build", "it.ex", "-o", "out", "--tree", "./out", status=2).stderr


def test_a_failed_build_leaves_the_old_file_and_nothing_else(induce, file, folder):
    induce("build", file("bad.ex", "c,a\ny\n"), "-o", "it.kb", "--tree", "tree", "--force", status=2)
    assert (folder / "it.kb").read_text() == RULES
    assert sorted(os.listdir()) == ["bad.ex", "examples", "it.ex", "it.kb"]


@pytest.mark.parametrize("command", ["build it.ex -q", "predict it.kb it.ex -q", "evaluate it.ex -q"])
def test_a_closed_pipe_is_no_error(closed_pipe, command):
    result = run(command, stdout=closed_pipe, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (0, b"")


def test_files_are_saved_although_the_pipe_is_closed(induce, folder, closed_pipe):
    run("build it.ex --tree - -o out.kb", stdout=closed_pipe, stderr=closed_pipe)
    assert (folder / "out.kb").read_text() == induce("build", "it.ex").stdout


def test_a_table_cannot_steer_the_terminal(induce, file):
    assert "\x1b" not in induce("build", file("odd.ex", "c\x1b[2J,a\x1b[H\ny\x1b[1m,p\x1b[0m\nn,q\n")).output
