import json
import runpy

import pytest

ONES = "def fitness(bits):\n    return sum(bits)\n"


def test_the_knapsack_is_packed_as_dynamic_programming_would(induce):
    example = runpy.run_path("examples/knapsack.py")
    worth_by_weight = {0: 0}
    for _, grams, worth in example["ITEMS"]:
        for weight, total in list(worth_by_weight.items()):
            if weight + grams <= example["CAPACITY"]:
                worth_by_weight[weight + grams] = max(worth_by_weight.get(weight + grams, 0), total + worth)
    result = json.loads(induce("ga", "run", "examples/knapsack.py", "--bits", 20, "--json").stdout)
    assert result["fitness"] == max(worth_by_weight.values()) == example["fitness"](list(map(int, result["bits"])))


def test_the_batch_form_searches_alike_and_prints_stay_out_of_the_result(induce, file):
    batch = "def fitness_batch(population):\n    print('hello')\n    return population.sum(1)\n"
    options = "--bits", 300, "--generations", 5, "--json"
    result = induce("ga", "run", file("one.py", ONES), *options).stdout
    assert induce("ga", "run", file("all.py", batch), *options).stdout == result
    assert induce("ga", "run", "one.py", *options, "--seed", 1).stdout != result


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def fitness(bits):\n    return bits[99]\n", "mine.py, line 2: your fitness function raised IndexError"),
        ("def fitness(bits)\n", "mine.py, line 1, column 18: your file is not valid Python"),
        ("import no_such_thing\n", "line 1: your file raised ModuleNotFoundError"),
        ("def fitness(bits):\n    raise SystemExit(0)\n", "raised SystemExit"),
        ("def fitness(bits):\n    pass\n", "returned None"),
        ("def fitness(bits):\n    return float('nan')\n", "returned nan"),
        ("def fitness(bits):\n    return '12'\n", "returned '12'"),
        ("def fitness_batch(rows):\n    return rows.sum()\n", "gave 1 for 100 rows"),
        ("def fitness_batch(rows):\n    return rows\n", "must return one number"),
        ("def score(bits):\n    return 1\n", "defines no function fitness(chromosome)"),
    ],
)
def test_their_faults_are_shown_as_theirs(induce, file, code, message):
    assert message in induce("ga", "run", file("mine.py", code), "--bits", 8, status=2).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--bits 8 --crossover-point 8", "inside the 8 places"),
        ("--bits 8 --crossover-point 2 --crossover uniform", "one-point"),
        ("--bits 8 --population 4 --elite 4", "no room"),
        ("--bits 8 --mutation-rate nan", "finite"),
        ("--bits 99999999999999", "over the limit"),
        ("--bits 999 --trace", "--trace takes"),
        ("--bits 8 -o one.py --force", "is an input"),
    ],
)
def test_bad_options(induce, file, options, message):
    assert message in induce("ga", "run", file("one.py", ONES), *options.split(), status=2).stderr


def test_seconds_end_a_search_that_has_no_other_end(induce, file):
    result = induce("ga", "run", file("one.py", ONES), "--bits", 8, "--patience", 0, "--seconds", 0.01)
    assert "--seconds ran out" in result.stderr


def test_the_trace_shows_the_real_steps(induce, file):
    options = "--bits 12 --trace --crossover-point 5 --crossover-rate 1 --mutation-rate 1 --selection roulette"
    lines = induce("ga", "run", file("one.py", ONES), *options.split()).stderr.splitlines()
    starts = [at for at, line in enumerate(lines) if line.startswith("    selection")]
    assert len(starts) == 3 * 5
    for at in starts:
        mother, father, crossed, mutated = (line[14:26] for line in lines[at : at + 4])
        assert crossed == mother[:5] + father[5:]
        assert int(mutated, 2) == int(crossed, 2) ^ 0xFFF


def test_a_terminal_shows_progress_and_ctrl_c_gives_the_best_so_far(terminal, file):
    child = terminal("ga", "run", file("one.py", ONES), "--bits", 8, "--patience", 0)
    child.expect(r"Generation [\d,]+: fitness 8")
    child.sendintr()
    child.expect(r"best so far.\s+11111111\s+fitness 8")
    assert child.wait() == 130
