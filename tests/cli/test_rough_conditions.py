"""Full disks, kills, bare locales and oversized input, with the real command in a process of its own."""

import os
import signal
import subprocess
import sys

import pytest

resource = pytest.importorskip("resource")
INDUCE = [sys.executable, "-m", "induce"]


def run(*arguments, limit=None, stdout=subprocess.PIPE, **environment):
    def restrict():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        if limit:
            resource.setrlimit(limit[0], (limit[1], limit[1]))

    done = subprocess.run(
        [*INDUCE, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | environment,
        preexec_fn=restrict,
    )
    assert b"Traceback" not in done.stderr
    return done


def test_a_write_that_runs_out_of_room_leaves_the_old_file(file, folder):
    old = file("old.kb", "days of hand edits")
    done = run("build", "examples/profit.ex", "-o", old, "--force", limit=(resource.RLIMIT_FSIZE, 100))
    assert done.returncode == 2 and b"old.kb: cannot be written" in done.stderr
    assert (folder / old).read_text() == "days of hand edits" and sorted(os.listdir()) == ["examples", old]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_behind_standard_output(folder):
    with open("/dev/full", "wb") as full:
        done = run("build", "examples/profit.ex", stdout=full)
    assert done.returncode == 2 and b"No space left" in done.stderr


@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_signal_during_a_write_leaves_the_old_file(file, folder, name):
    old = file("old.kb", "days of hand edits")
    code = f"import os, signal; os.fsync = lambda _: signal.raise_signal(signal.{name}); import induce.__main__"
    arguments = ["build", "examples/profit.ex", "-o", old, "--force"]
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True)
    assert done.returncode == {"SIGINT": 130, "SIGKILL": -signal.SIGKILL}[name]
    assert (folder / old).read_text() == "days of hand edits"


def test_a_read_only_folder(induce, folder):
    (folder / "locked").mkdir(0o555)
    if os.geteuid() == 0:
        pytest.skip("nothing is read-only to root")
    assert "Permission denied" in induce("build", "examples/profit.ex", "-o", "locked/p.kb", status=2).stderr


def test_an_ascii_locale(file):
    table = file("t.ex", "größe,farbe\ngroß,grün\nklein,blau\n")
    bare = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "farbe is grün".encode() in run("build", table, **bare).stdout
    assert run("consult", table, "--given", "farbe=grün", **bare).stdout.startswith("größe is groß".encode())


CHAIN = "".join(f"If s{at + 1} is y\nthen s{at} is y\n.\n" for at in range(2100))


@pytest.mark.parametrize(
    ("command", "name", "content"),
    [
        ("check", "huge.kb", None),
        ("build", "huge.ex", None),
        ("fuzzy", "huge.fcl", None),
        ("consult", "chain.kb", CHAIN),
        ("check", "chain.kb", CHAIN),
        ("build", "wide.csv", ",".join(f"c{at}" for at in range(20_001)) + "\n" + "1," * 20_000 + "1\n"),
    ],
    ids=lambda item: str(item)[:10],
)
def test_input_past_a_limit_is_refused_under_a_memory_cap(file, command, name, content):
    file(name, content or "")
    if content is None:
        os.truncate(name, 8 << 30)
    done = run(command, name, limit=(resource.RLIMIT_DATA, 1500 << 20))
    assert done.returncode == 2 and b"limit" in done.stderr
