import json
import shlex

import numpy as np


def test_two_attributes_that_matter_only_together_are_found_and_feed_build(induce, file):
    rows = np.random.default_rng(0).integers(2, size=(160, 6))
    lines = [",".join([*("ny"[bit] for bit in row), "ab"[row[1] ^ row[4]]]) for row in rows]
    table = file("my cases.csv", "\n".join(['"noise, loud",left,it\'s,$(hum),right,hiss,outcome', *lines]))
    comment, command = induce("ga", "select", table, "--ignore", "hiss").stdout.splitlines()
    assert comment == "# Keep: left, right"
    program, _, *arguments = shlex.split(command)
    built = induce("build", *arguments)
    assert program == "induce"
    assert "get 0 of these rows wrong" in built.stderr
    assert "noise, loud is" not in built.stdout


def test_the_tolerance_is_kept(induce):
    strict, loose = (
        json.loads(induce("ga", "select", "examples/iris.csv", "--tolerance", points, "--json").stdout)
        for points in (0, 100)
    )
    assert strict["accuracy"] >= strict["accuracy_of_all"]
    assert 0 < len(strict["keep"]) < 4 == len(strict["keep"] + strict["ignore"])
    assert loose["keep"] == []
