import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from induce.neural.hopfield import recall, unstable, weights_for

BARS = "top\n####\n....\n....\n....\n\nleft\n#...\n#...\n#...\n#...\n"


def recalled(result):
    return [row["predicted"] for row in csv.DictReader(io.StringIO(result.stdout))]


@given(st.integers(0, 10**6), st.integers(1, 8), st.integers(2, 20), st.sampled_from(["hebb", "pseudo-inverse"]))
def test_recall_ends_in_a_stable_state_of_no_more_energy(seed, stored, units, rule):
    rng = np.random.default_rng(seed)
    patterns, probes = rng.choice([-1.0, 1.0], (stored, units)), rng.choice([-1.0, 1.0], (4, units))
    weights = weights_for(patterns, rule)
    for probe, state in zip(probes, recall(weights, probes), strict=True):
        assert (weights @ state * state >= -1e-8).all()
        assert state @ weights @ state >= probe @ weights @ probe - 1e-8
        assert (recall(weights, probe[None])[0] == state).all()
    assert rule == "hebb" or not unstable(weights, patterns).any()


def test_weights_are_hebbian_with_a_zero_diagonal(induce, file):
    result = induce("net", "hopfield", file("p.csv", "a,b,c\n1,0,1\n1,1,1\n"), "--weights")
    assert result.stdout == "unit,a,b,c\na,0,0,2\nb,0,0,0\nc,2,0,0\n"
    assert "past the capacity" in result.stderr


def test_all_six_noisy_shapes_are_recalled(induce, shared):
    files = shared / "ai4r" / "ocr_train.csv", shared / "ai4r" / "ocr_test.csv"
    for seed in range(5):
        assert recalled(induce("net", "hopfield", *files, "--seed", seed)) == ["triangle", "square", "cross"] * 2


@pytest.mark.parametrize("probes", ["txt", "csv"])
@pytest.mark.parametrize("stored", ["txt", "csv"])
def test_grids_and_tables_mix(induce, stored, probes):
    result = induce("net", "hopfield", f"examples/shapes.{stored}", f"examples/shapes-noisy.{probes}")
    assert recalled(result)[:3] == ["triangle", "square", "cross"]


@pytest.mark.parametrize(
    "probe",
    [
        "###.\n....\n....\n..??\n",
        "\ufeffX\r\nX X X .\r\n. . . .\r\n. . . .\r\n. . . .\r\n\r\n\r\n",
        "1 1 1 -1\n-1 -1 -1 -1\n-1 -1 -1 -1\n-1 -1 -1 -1\n",
        ",".join("abcdefghijklmnop") + "\n200,255,180" + ",20" * 13,
        ",".join("abcdefghijklmnop") + "\n1,1,1,0" + ",-1" * 12,
    ],
)
def test_ways_to_write_a_probe(induce, file, probe):
    assert recalled(induce("net", "hopfield", file("bars.txt", BARS), "-", input=probe)) == ["top"]


def test_an_inverse_is_no_stored_pattern(induce, file):
    result = induce("net", "hopfield", file("bars.txt", BARS), file("p.txt", "....\n####\n####\n####\n"))
    assert recalled(result) == [""]
    assert "the inverse of top" in result.stderr


def test_similar_patterns_need_the_pseudo_inverse(induce, file):
    alike = file("p.txt", "\n".join(f"p{at}\n{'.' * 4 * at}####{'.' * (60 - 4 * at)}\n" for at in range(5)))
    assert "--rule pseudo-inverse" in induce("net", "hopfield", alike, alike).stderr
    assert recalled(induce("net", "hopfield", alike, alike, "--rule", "pseudo-inverse")) == [f"p{n}" for n in range(5)]


@pytest.mark.parametrize(
    ("stored", "probes", "words"),
    [
        ("a\n##.\n#.\n", "##.\n", "line 3: this row has 2 cells"),
        ("a\n##.\n#z.\n...\n", "##.\n", 'line 3: "z" cannot be in a grid'),
        ("##\n..\n\n##\n", "##\n..\n", "line 4: this grid has 1 row of 2"),
        ("#?\n..\n", "##\n..\n", "only a probe"),
        (BARS, "##\n..\n", "2 rows of 2, but a stored pattern has 4 rows of 4"),
        ("a,b,c\n1,0,1\n", "a,b\n1,0\n", 'no column called "c"'),
        ("name,note,b,c\nx,y,0,1\n", "b,c\n1,0\n", "--ignore"),
        ("#" * 5000, "#", "4,096"),
    ],
)
def test_bad_patterns(induce, file, stored, probes, words):
    assert words in induce("net", "hopfield", file("s.txt", stored), file("p.txt", probes), status=2).stderr


def test_a_terminal_shows_grids(terminal, file):
    shown = terminal("net", "hopfield", file("bars.txt", BARS), file("p.txt", "###.\n....\n....\n....\n")).read()
    assert "recalled top" in shown
    assert "██████·     ████████" in shown


def test_a_probe_does_not_depend_on_its_neighbours(induce, file):
    stored = file("stored.csv", "name,a,b,c,d\np,1,0,1,0\nq,1,1,0,0\n")
    probes = file("probes.csv", "name,a,b,c,d\nx,0.9,0.1,0.8,0.2\ny,0.9,0.8,0.1,-0.9\n")
    assert recalled(induce("net", "hopfield", stored, probes)) == ["p", "q"]
