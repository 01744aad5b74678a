import csv
import io
import os
import subprocess
import sys

import pexpect
import pytest

from induce.kb.parser import parse_kb
from tests.learn.helpers import conclusion, rule_set

MANUAL_TREE = """\
(age (old     (profit (down)))
     (new     (profit (up)))
     (midlife (competition (no  (profit (up)))
                           (yes (profit (down))))))
"""
MANUAL_RULES = """\
1
If   age is old
then profit is down
.

2
If   age is midlife
and  competition is no
then profit is up
.

3
If   age is midlife
and  competition is yes
then profit is down
.

4
If   age is new
then profit is up
.


Prompt competition
What is the value of competition ?
.

Prompt age
What is the value of age ?
.
"""
ASK_EXAMPLES = "Example File (Press <ENTER> to quit.) :"
ASK_TREE = "Output the tree to what file (Press <ENTER> for screen) ?"
ASK_RULES = "Output the rules to what file (Press <ENTER> for screen) ?"


@pytest.fixture
def build(induce, file):
    """Builds from `.ex` text with ` / ` between its lines, and gives the knowledge base and the messages."""

    def run(text, *options):
        result = induce("build", file("it.ex", text.replace(" / ", "\n")), *options)
        return parse_kb(result.stdout), result.stderr

    return run


def share_right(induce, kb_text, table, goal):
    rows = list(csv.DictReader(io.StringIO(induce("predict", "-", table, input=kb_text).stdout)))
    return sum(row["predicted"] == row[goal] for row in rows) / len(rows), len(rows)


@pytest.mark.parametrize("name", ["examples/profit.ex", "examples/profit"])
def test_the_manuals_tree_and_rules(induce, name):
    result = induce("build", name)
    assert result.stdout == MANUAL_RULES
    assert result.stderr.startswith(MANUAL_TREE)


def test_the_expected_text_is_the_manuals(shared):
    manual = (shared.parent / "induce-1986.txt").read_text()
    assert MANUAL_RULES in manual
    # The manual's print lacks the last two parentheses.
    assert "".join(MANUAL_TREE.split())[:-2] + "Next," in "".join(manual.split())


def test_the_built_rules_can_be_consulted(induce):
    induce("build", "examples/profit.ex", "-o", "profit.kb")
    assert induce("consult", "profit.kb", input="midlife\nyes\n").stdout.splitlines()[0] == "profit is down"


def test_the_manuals_numeric_example_and_its_contradiction(induce):
    result = induce("build", "examples/profit-numeric.ex")
    assert "lines 7 and 12 contradict each other" in result.stderr
    assert "get 1 of these rows wrong" in result.stderr
    assert ":number" not in result.output
    kb = parse_kb(result.stdout)
    asked = [(1, "yes"), (2.5, "no"), (2.5, "yes"), (2.5, "some"), (5, "no")]
    answers = [conclusion(kb, {"age": age, "competition": competition}) for age, competition in asked]
    assert answers == ["up", "up", "down", "down", "down"]


def test_tennis_gives_quinlans_tree(induce):
    assert induce("build", "examples/tennis.ex", "--tree", "-").stdout == (
        "(outlook (overcast (play (yes)))\n"
        "         (sunny    (humidity (high   (play (no)))\n"
        "                             (normal (play (yes)))))\n"
        "         (rain     (windy (false (play (yes)))\n"
        "                          (true  (play (no))))))\n"
    )


def test_marketing_gives_five_rules(induce, shared):
    kb = parse_kb(induce("build", shared / "ai4r" / "marketing.csv").stdout)
    assert len(kb.rules) == 5
    assert rule_set(kb) == {
        (frozenset({("age_range", "<30")}), "Y"),
        (frozenset({("age_range", "[30-50)"), ("city", "Chicago")}), "Y"),
        (frozenset({("age_range", "[30-50)"), ("city", "New York")}), "N"),
        (frozenset({("age_range", "[50-80]")}), "N"),
        (frozenset({("age_range", ">80")}), "Y"),
    }


def test_mushroom_is_reproduced_and_can_be_consulted(induce, file, shared):
    table = shared / "uci" / "mushroom.csv"
    text = induce("build", table, "--exact").stdout
    goal = parse_kb(text).goals[0]
    assert share_right(induce, text, table, goal) == (1, 8124)
    with table.open() as rows:
        case = next(csv.DictReader(rows))
    given = [f"--given={name}={case[name]}" for name in parse_kb(text).prompts]
    assert induce("consult", file("m.kb", text), *given).stdout.splitlines()[0] == f"{goal} is {case[goal]}"


@pytest.mark.parametrize("method", ["tree", "rules"])
def test_the_untouched_support_sheet_gives_ten_rules_that_score_97_percent(induce, shared, method):
    text = induce("build", shared / "support" / "cases.csv", "--method", method).stdout
    assert len(parse_kb(text).rules) <= 10
    assert share_right(induce, text, shared / "support" / "new.csv", "fix")[0] >= 0.97


@pytest.mark.parametrize("method", ["tree", "rules", "prism"])
@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("c,zone / y,NA / n,EU / z,None", {"NA": "y", "EU": "n", "None": "z"}),
        ("c,a / y,? / y,p / n,q", {None: "y", "p": "y", "q": "n"}),
        ("c,a / y, / y,p / n,q", {None: "y", "p": "y", "q": "n"}),
        ("c,x:number / y,? / y,1 / n,2", {None: "y", 1: "y", 2: "n"}),
        ("c,x:number / n,2e-8 / y,6e-8", {2e-8: "n", 6e-8: "y"}),
        ("c,x:number / n,40 / y,40.000002", {40: "n", 40.000002: "y"}),
        ("c,x:number / n,1.2e308 / y,1.6e308", {1.2e308: "n", 1.6e308: "y"}),
        ("c,x:number / n,3 / n,4 / y,9", {-50: "n", 500: "y"}),
        ("c,code / y,1 / n,2 / y,3 / z,007 / n,2", {"1": "y", "2": "n", "3": "y", "007": "z"}),
    ],
)
def test_pitfalls_of_one_attribute(build, method, text, answers):
    kb, _ = build(text, "--method", method)
    [name] = kb.prompts
    assert {value: conclusion(kb, {name: value}) for value in answers} == answers


@pytest.mark.parametrize(
    ("low", "high", "bound"),
    [("2e-8", "6e-8", 4e-8), ("40", "40.000002", 40), ("1.2e308", "1.6e308", 1.4e308), ("0.31", "0.47", 0.4)],
)
def test_a_threshold_is_the_shortest_decimal_that_separates(build, low, high, bound):
    assert {test.bound for test in build(f"c,x:number / n,{low} / y,{high}")[0].conditions()} == {bound}


@pytest.mark.parametrize("method", ["tree", "rules", "prism", "oner"])
def test_an_identifier_does_not_win(build, method):
    assert list(build("c,id,wet / y,k1,t / y,k2,t / n,k3,f / n,k4,f", "--method", method)[0].prompts) == ["wet"]


@pytest.mark.parametrize("method", ["tree", "rules", "prism"])
def test_an_identifier_is_a_last_resort(build, method):
    _, messages = build("c,id,wet / y,k1,t / n,k2,t / n,k3,f / n,k4,f", "--method", method)
    assert 'used "id" as a last resort' in messages
    assert "get 0 of these rows wrong" in messages


@pytest.mark.parametrize("second", ["7", "7.0"])
def test_one_number_with_two_classes_is_a_contradiction(build, second):
    kb, messages = build(f"c,x:number / y,7 / n,{second}")
    assert "lines 2 and 3 contradict" in messages
    assert [rule[1:5] for rule in kb.rules] == [((), "c", "y", (1, 2, (("n", 1),)))]


def test_a_forgotten_number_mark_is_symbolic_with_a_warning(build):
    kb, messages = build("c,x / y,1.5 / n,2.5 / n,7")
    assert kb.attributes["x"].values == ("1.5", "2.5", "7")
    assert ":number" in messages


def test_zero_gain_does_not_stop_the_tree(build):
    kb, _ = build("c,k,p,q / n,s,f,f / y,s,f,t / y,s,t,f / n,s,t,t")
    assert rule_set(kb) == {(frozenset({("p", p), ("q", q)}), "ny"[p != q]) for p in "ft" for q in "ft"}


def test_a_tie_goes_to_the_first_attribute(build):
    assert list(build("c,a,b / y,p,u / n,q,v")[0].prompts) == ["a"]


@pytest.mark.parametrize("text", ["c,a / n,p / n,q", "c,a / n,p / n,p / y,p / n,q"])
def test_a_pointless_question_is_never_asked(induce, file, text):
    induce("build", file("it.ex", text.replace(" / ", "\n")), "-o", "it.kb")
    assert '"asked": []' in induce("consult", "it.kb", "--json").stdout
    assert induce("consult", "it.kb").stdout.startswith("c is n")


def test_punctuation_and_keywords_come_through_unchanged(induce, file):
    values = ["salt and pepper", "not sure", '3" nail', "it's", "b\\c", "R&D <new>", "(* x", ".", "[/x]", ":b:"]
    text = io.StringIO()
    rows = [[value, side, value + side] for value in values for side in "lr"]
    csv.writer(text).writerows([["it is", "k=v", "lambda"], *rows])
    result = induce("build", file("odd.csv", text.getvalue()))
    assert share_right(induce, result.stdout, "odd.csv", "lambda") == (1, 20)
    assert all(value in result.stderr for value in values if '"' not in value)


def test_a_very_deep_tree_builds_prints_loads_and_consults(induce, file, folder):
    file("deep.ex", "c,x:number\n" + "".join(f"{'yn'[x % 2]},{x}\n" for x in range(1, 3001)))
    result = induce("build", "deep.ex", "-o", "deep.kb", "--tree", "deep.tree")
    assert "and 2,960 more leaves" in result.stderr
    tree = (folder / "deep.tree").read_text()
    assert (tree.count("\n"), tree.count("(")) == (3000, tree.count(")"))
    assert induce("consult", "deep.kb", "--given", "x=2999").stdout.startswith("c is n")


def test_the_summary_says_what_happened_and_how_to_get_the_other(induce, file):
    exact = induce("build", "examples/profit.ex").stderr
    assert "exact, as for any .ex file; --prune" in exact
    file("odd.csv", "a,class\n" + "p,y\nq,n\n" * 40 + "p,odd\n")
    pruned = induce("build", "odd.csv").stderr
    for words in ['the class is "class"', "pruned", "--exact", "get 1 of these rows wrong", 'No rule concludes "odd"']:
        assert words in pruned
    assert "%" not in exact + pruned


def test_quiet_keeps_only_warnings(induce):
    assert induce("build", "examples/profit.ex", "--quiet").stderr == ""
    assert induce("build", "examples/profit-numeric.ex", "--quiet").stderr.count("\n") == 1


def test_standard_input_is_read(induce, folder):
    assert induce("build", "-", input=(folder / "examples" / "profit.ex").read_text()).stdout == MANUAL_RULES


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--exact --max-rules 3", "cannot go with --exact"),
        ("--method prism --balance", "cannot go with --method prism"),
        ("--method rules --tree -", "--tree needs --method tree"),
        ("--effort nan", "not a finite number"),
        ("--max-depth 0", "not in the range"),
    ],
)
def test_controls_that_make_no_sense_are_refused(induce, options, cause):
    assert cause in induce("build", "examples/profit.ex", *options.split(), status=2).stderr


def test_the_controls_reach_the_learner(induce):
    assert len(parse_kb(induce("build", "examples/iris.csv", "--max-rules", 2, "--effort", 0.1).stdout).rules) == 2
    assert "pruned, as asked" in induce("build", "examples/tennis.ex", "--prune", "--effort", 0.1).stderr


def test_the_bytes_do_not_depend_on_the_hash_seed(folder):
    script = """
from induce.cli.main import main
for method in "tree", "rules", "prism", "oner":
    for way in "--exact", "--prune":
        main(["build", "examples/support.csv", "--method", method, way, "--effort=0.1"], standalone_mode=False)
"""
    first, second = (
        subprocess.run([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True)
        for seed in "12"
    )
    assert (first.returncode, first.stdout, first.stderr) == (0, second.stdout, second.stderr)


def test_a_piped_build_loads_only_click_lark_and_numpy(folder):
    def loaded(code):
        script = f"import sys\n{code}\nprint(*sys.modules)"
        run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
        return set(run.stdout.splitlines()[-1].split())

    build = "from induce.cli.main import main; main(['build', 'examples/profit.ex'], standalone_mode=False)"
    extra = loaded(build) - loaded("import click, lark, numpy")
    assert {name.split(".")[0] for name in extra} - sys.stdlib_module_names <= {"induce", "click", "lark", "numpy"}
    assert not extra & {
        "numpy.ma",
        "numpy.random",
        "induce.engine",
        "induce.learn.pruned.tree_search",
        "induce.kb.parser",
        "concurrent.futures",
    }


def test_without_a_table_or_a_terminal_there_is_no_dialogue(induce):
    assert "Name a TABLE" in induce("build", status=2).stderr


def converse(child, *turns):
    for expected, answer in turns:
        child.expect_exact(expected)
        if answer is not None:
            child.sendline(answer)


def ending(child):
    child.expect(pexpect.EOF)
    child.close()
    return child.exitstatus


def test_the_dialogue_of_the_manual(terminal, folder):
    child = terminal("build")
    converse(child, (ASK_EXAMPLES, "absent"), ("absent: cannot be read", None), (ASK_EXAMPLES, "examples/profit"))
    converse(child, (ASK_TREE, ""), (MANUAL_TREE.replace("\n", "\r\n"), None), (ASK_RULES, "profit.kb"))
    converse(child, (ASK_EXAMPLES, "examples/profit"), (ASK_TREE, "profit.tree"), (ASK_RULES, ""))
    converse(child, (MANUAL_RULES.replace("\n", "\r\n"), None), (ASK_EXAMPLES, ""))
    assert ending(child) == 0
    assert (folder / "profit.kb").read_text() == MANUAL_RULES
    assert (folder / "profit.tree").read_text() == MANUAL_TREE


def test_the_dialogue_replaces_a_file_only_with_a_yes_and_never_an_input(terminal, file, folder):
    examples = (folder / "examples" / "profit.ex").read_text()
    file("kept.kb", "days of edits")
    file("old.kb", "stale")
    child = terminal("build")
    converse(child, (ASK_EXAMPLES, "examples/profit"), (ASK_TREE, "examples/profit.ex"), ("is an input", None))
    converse(child, (ASK_TREE, ""), (ASK_RULES, "kept.kb"), ("Replace it?", ""), (ASK_RULES, "old.kb"))
    converse(child, ("Replace it?", "y"), (ASK_EXAMPLES, None))
    child.sendeof()
    assert ending(child) == 0
    texts = [(folder / name).read_text() for name in ("examples/profit.ex", "kept.kb", "old.kb")]
    assert texts == [examples, "days of edits", MANUAL_RULES]


def test_a_long_build_shows_a_bar_and_can_be_interrupted(terminal, folder):
    child = terminal("build", "examples/support.csv", "--effort", 1000, "-o", "never.kb")
    child.expect_exact("Learning")
    child.sendintr()
    assert ending(child) == 130
    assert "Traceback" not in child.before
    assert os.listdir(folder) == ["examples"]


def test_the_trace_of_tennis_gives_quinlans_figures(induce):
    result = induce("build", "examples/tennis.ex", "--trace")
    assert result.stdout == induce("build", "examples/tennis.ex").stdout
    root = result.stderr.splitlines()[:5]
    assert "5 no, 9 yes; entropy 0.940" in root[0]
    assert [line.split(" = ")[1][:5] for line in root[1:]] == ["0.246", "0.029", "0.151", "0.048"]
    assert "outlook is sunny: 3 no, 2 yes; entropy 0.971" in result.stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--method oner", "outlook: 10 of 14 right  <- chosen"),
        ("--method prism", "outlook is sunny: 3 of 5 = 0.6000  <- chosen"),
        ("--method zeror", "5 no, 9 yes"),
        ("--prune", "grown and pruned"),
        ("--prune --method rules", "cost down"),
    ],
)
def test_every_method_shows_its_working(induce, options, words):
    result = induce("build", "examples/tennis.ex", "--trace", *options.split())
    assert words in result.stderr
    assert result.stdout == induce("build", "examples/tennis.ex", *options.split()).stdout
