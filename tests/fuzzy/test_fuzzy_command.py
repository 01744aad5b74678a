import csv
import io
import json
import runpy
import subprocess
import sys

import pytest

THERMOSTAT = "examples/thermostat.fcl"
GAP = """FUNCTION_BLOCK gap
VAR_INPUT x : REAL; END_VAR VAR_OUTPUT y : REAL; END_VAR
FUZZIFY x TERM low := TRIAN 0 1 2; TERM high := TRIAN 8 9 10; RANGE := (0 .. 10); END_FUZZIFY
DEFUZZIFY y TERM off := 0; TERM on := 1; DEFAULT := {}; END_DEFUZZIFY
RULEBLOCK r RULE 1 : IF x IS low THEN y IS off; RULE 2 : IF x IS high THEN y IS on; END_RULEBLOCK
END_FUNCTION_BLOCK"""


def records(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_the_thermostat_follows_its_table(induce):
    table = "error,rate\n" + "".join(f"{error},{rate}\n" for rate in (-5, 0, 5) for error in (-5, 0, 5))
    powers = [float(row["power"]) for row in records(induce("fuzzy", THERMOSTAT, "-", input=table))]
    cool, heat = -75, 75
    assert powers == [cool, heat, heat, cool, 0, heat, cool, cool, heat]


@pytest.mark.parametrize("start", [15, 27])
def test_the_room_reaches_its_target(folder, start):
    script = folder / "examples" / "thermostat_room.py"
    script.write_text(script.read_text().replace("= 15.0, 0.0", f"= {start}, 0.0"))
    room = runpy.run_path(str(script))
    assert room["temperature"] == pytest.approx(room["TARGET"], abs=0.1)


def test_one_case(induce):
    case = ("fuzzy", THERMOSTAT, "--given", "Error = 3", "--given", "rate=0")
    assert induce(*case).stdout == "power is 75\n"
    assert json.loads(induce(*case, "--json").stdout) == {"power": 75}
    steps = json.loads(induce(*case, "--json", "--explain").stdout)["explanation"]
    assert steps["degrees"]["error"] == {"N": 0, "Z": 0, "P": 1}
    assert [rule["rule"] for rule in steps["rules"] if rule["strength"]] == ["6"]


def test_explain_shows_degrees_strengths_and_result(induce):
    text = induce("fuzzy", THERMOSTAT, "--given", "error=1.5", "--given", "rate=0", "--explain").stdout
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert {"0.25 Z", "0.75 6: if error is P and rate is Z then power is heat", "0.75 heat"} <= set(lines)
    assert lines[-1].startswith("power is ")


def test_a_bad_answer_is_asked_again_and_back_drops_one(induce):
    result = induce("fuzzy", THERMOSTAT, input="-3\nback\n3\ntall\nwhy\n0\n")
    assert result.stdout == "power is 75\n"
    assert result.stderr.count("What is rate") == 4
    assert "These rules test rate" in result.stderr
    assert "--given rate=" in induce("fuzzy", THERMOSTAT, input="3\n", status=2).stderr


def test_questions_on_a_terminal(terminal):
    child = terminal("fuzzy", THERMOSTAT, "--given", "rate=0")
    child.expect_exact("What is error (-2 to 2)? ")
    child.sendline("-4")
    assert child.expect_exact("power is -75") == 0


def test_no_rule_fires(induce, file):
    result = induce("fuzzy", file("gap.fcl", GAP.format(0.5)), "--given", "x=5", "--quiet")
    assert result.stdout == "y is 0.5\n"
    assert "no rule fired" in result.stderr
    result = induce("fuzzy", file("gap.fcl", GAP.format("nan")), "--given", "x=5", "--json", status=1)
    assert json.loads(result.stdout) == {"y": None}


def test_a_table_keeps_its_rows_and_reports_the_odd_ones(induce, file):
    table = file("t.csv", "note;X;y\n=1+1;8,5;a\nb;5;b\nc;;c\nd;warm;d\ne;11;e\n")
    result = induce("fuzzy", file("gap.fcl", GAP.format(0.5)), table)
    assert result.stdout.splitlines()[:2] == ["note,X,input y,y", '\'=1+1,"8,5",a,1.0']
    assert [row["y"] for row in records(result)] == ["1.0", "0.5", "", "", "0.5"]
    for words in ('no rule fired for "y" in 2 rows (lines 3, 6)', "(lines 4, 5)", '"warm" on line 5', "RANGE"):
        assert words in result.stderr


def test_a_table_explained_with_one_input_fixed(induce):
    (row,) = records(induce("fuzzy", THERMOSTAT, "-", "--given", "rate=0", "--explain", input="error\n1.5\n"))
    assert (row["error is Z"], row["rule 6"], row["power is heat"]) == ("0.25", "0.75", "0.75")


def test_a_table_without_rows(induce):
    assert induce("fuzzy", THERMOSTAT, "-", input="error,rate\n").stdout == "error,rate,power\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--given", "eror=1"], 'did you mean "error"'),
        (["--given", "error=hot"], "needs a number"),
        (["--given", "error"], "NAME=VALUE"),
        (["examples/iris.csv"], 'no column called "error"'),
        (["absent.csv"], "cannot be read"),
        (["examples/iris.csv", "--json"], "for one case"),
        (["-o", THERMOSTAT, "--force"], "is an input"),
    ],
)
def test_bad_usage(induce, arguments, message):
    result = induce("fuzzy", THERMOSTAT, *arguments, status=2)
    assert message in result.stderr
    assert not result.stdout


def test_plot_asks_nothing_and_draws_terms_and_surface(induce, folder):
    induce("fuzzy", THERMOSTAT, "--plot", "t.svg")
    picture = (folder / "t.svg").read_text()
    assert all(words in picture for words in ("no_change", "Control surface of power"))


# A process inherits its parent's peak, so the command is started by one that has used next to nothing.
PEAK = """import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "induce", *sys.argv[1:]], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def test_memory_is_flat_and_a_held_value_crosses_batches(file, folder):
    def peak(rows):
        file("t.csv", "x,note\n9,first\n" + "5.000001,some padding\n" * rows)
        command = [sys.executable, "-c", PEAK, "fuzzy", "gap.fcl", "t.csv", "-o", "out.csv", "--force"]
        return int(subprocess.run(command, capture_output=True, check=True).stdout)

    file("gap.fcl", GAP.format("NC"))
    assert 1.25 * peak(200_000) > peak(1_000_000)
    assert (folder / "out.csv").read_text() == "x,note,y\n9,first,1.0\n" + "5.000001,some padding,1.0\n" * 1_000_000


def test_a_column_that_given_overrules_is_named(induce):
    result = induce("fuzzy", "examples/thermostat.fcl", "examples/thermostat-readings.csv", "--given", "error=1")
    assert 'the column "error" is not used' in result.stderr


def test_the_first_rows_settle_the_decimal_mark_for_a_long_file(induce, file):
    table = file("long.csv", "error;rate\n" + "1,25;0,5\n" * 100 + "1,125;1,125\n" * 100_000)
    powers = [row["power"] for row in records(induce("fuzzy", "examples/thermostat.fcl", table))]
    assert len(set(powers[100:])) == 1
