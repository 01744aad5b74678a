import random
import re

import numpy as np
import polars as pl
import pytest

import induce as api
from induce.kb.entry_parser import parse_document

pytestmark = pytest.mark.filterwarnings("ignore::induce.InduceWarning")
BY_HAND = "If   age > 75 (* the board's wish *)\nthen route is senior\n.\n"


def confidences(rules, frame):
    return dict(rules.predict(frame).select("rule", "confidence").unique().iter_rows())


def accuracy(rules, frame):
    return (rules.predict(frame)["predicted"] == frame["route"]).mean()


def test_the_record_is_short_and_holds_the_options_but_no_path(induce, month, folder):
    month(1).with_columns(note=pl.lit("x")).write_csv(folder / "private.csv")
    text = induce("build", folder / "private.csv", "--class", "route", "--max-rules", 3, "--ignore", "age").stdout
    record = text[text.index("Learned route") :]
    assert "max rules: 3" in record and "private" not in text and len(record) < 200
    month(2, limit=200).write_csv("next.csv")
    (folder / "old.kb").write_text(text)
    again = api.parse(induce("relearn", "old.kb", "next.csv").stdout)
    assert again.kb.rule_count == 3 and "age" not in again.kb.attributes and accuracy(again, month(3, limit=200)) > 0.5


@pytest.mark.parametrize("method", ["tree", "rules"])
def test_a_rule_added_or_changed_has_no_confidence_until_it_is_recounted(month, method):
    frame = month(1)
    text = str(api.build(frame, method=method))
    edited = api.parse("90\n" + BY_HAND + text.replace("route is fast [", "route is desk ["))
    flipped = next(rule.number for rule in api.parse(text).kb.rules if rule.value == "fast")
    assert {number for number, it in confidences(edited, frame).items() if it is None} >= {90, flipped}
    assert "stale-evidence" in {finding.kind for finding in edited.check()}
    counted = edited.relearn(frame, recount=True)
    old = frame.filter(pl.col("age") > 75)
    assert confidences(counted, frame)[90] == pytest.approx((old["route"] == "senior").mean(), abs=1e-4)
    assert confidences(counted, frame)[flipped] < 0.1 and not counted.diff(edited).differences
    assert "(* the board's wish *)" in str(counted.relearn(month(2, limit=200)))


def test_rewording_renumbering_comments_and_layout_change_nothing(month):
    frame = month(1)
    text = str(api.build(frame))
    edited = re.sub(r"(?m)^(\d+)\nIf   (.*)\nand  (.*)", r"(* checked *)\n10\1 IF \3 (* why *)\n   AND \2", text)
    edited = edited.replace("What is the value of", "Tell me the").replace("\n", "\r\n")
    assert not any(rule.unmeasured for rule in api.parse(edited).kb.rules)
    assert str(api.parse(edited).relearn(frame)) == edited


@pytest.mark.parametrize("method", ["tree", "rules", "points", "sum"])
def test_the_same_table_changes_nothing(month, method):
    frame = month(1)
    if method == "points":
        frame = frame.with_columns(pl.col("route") == "senior")
    elif method == "sum":
        frame = frame.with_columns(route=pl.col("amount") * 0.3 + 40 * (pl.col("age") > 50) + np.sin(np.arange(600)))
    rules = api.build(frame, method=method)
    assert str(rules.relearn(frame)) == str(rules)


def test_a_fresh_sample_seldom_changes_the_rules_and_a_new_policy_does(month):
    rules = api.build(month(0))
    assert sum(bool(rules.relearn(month(seed)).changes.added) for seed in range(1, 11)) <= 2
    frame = month(11, limit=300)
    changed = rules.relearn(frame)
    was, now = (it.predict(frame)["predicted"] == frame["route"] for it in (rules, changed))
    assert (len(changed.changes.fixed), len(changed.changes.broken)) == ((now & ~was).sum(), (was & ~now).sum())
    assert accuracy(changed, month(12, limit=300)) > 0.9 and str(changed.relearn(frame)) == str(changed)


def edit(rng, text):
    """The text with one random edit, and a piece of it that must survive."""
    document, mark = parse_document(text, "it.kb"), rng.randrange(10**6)
    rules = [at for at, entry in enumerate(document.entries) if entry.rules and entry.rules[0].evidence]
    entry = document.entries[position := rng.choice(rules)]
    old = document.text_of(entry)
    kind = rng.choice(["comment", "inner comment", "add", "condition", "extend", "advice", "formula", "prompt"])
    if f"{mark}" in text or "(*" in old or "why" in old or "9999" in old or not old.count("If "):
        return text, ""
    if kind == "prompt":
        return text.replace("What is the value of amount ?", piece := f"How much {mark}?"), piece * (
            "of amount" in text
        )
    if kind in ("advice", "formula"):
        piece = f"Advice route is v{mark}\nRing (* now *).\n.\n" if kind == "advice" else f"Let f{mark} =  2 * age\n.\n"
        return document.edited({}, piece), piece
    piece = {
        "comment": f"(* note {mark}\n   goes on *)",
        "inner comment": f"(* inner {mark} *)",
        "add": f"If age >  {rng.randint(70, 78)}\nand region is  west\nthen route is v{mark}\n.\n",
        "condition": old.replace("\nthen", f"\nand  amount < 9999{mark}\nthen"),
        "extend": old.replace("\n.\n", f"\nand  why is w{mark}\n.\n"),
    }[kind]
    new = {"comment": f"{piece}\n{old}", "inner comment": old.replace("\nthen", f" {piece}\nthen"), "add": piece + old}
    return document.edited({position: new.get(kind, piece)}), piece


@pytest.mark.parametrize("seed", range(16))
def test_no_edit_or_comment_is_ever_lost(month, seed):
    rng = random.Random(seed)
    text, pieces = str(api.build(month(seed, 300), method=rng.choice(["tree", "rules"]))), []
    for limit, urgent in (250, "east"), (750, "south"):
        for _ in range(3):
            text, piece = edit(rng, text)
            pieces.append(piece)
        frame = month(seed + limit, 300, limit, urgent)
        before = api.parse(text)
        text = str(after := before.relearn(frame))
        assert [piece for piece in pieces if piece not in text] == []
        old, new = (it.predict(frame, goal="route")["predicted"] for it in (before, after))
        by_hand = old.str.starts_with("v").fill_null(False)
        assert new.filter(by_hand).str.starts_with("v").all()
        assert (new == frame["route"]).sum() >= (old == frame["route"]).sum()


def test_new_rules_are_learned_for_the_rows_that_hand_made_ones_leave(month):
    rules = api.parse("If amount > 500\nthen route is legal\n.\n" + str(api.build(month(1))))
    changed = rules.relearn(month(2, urgent="east"))
    assert [rule.value for rule in changed.kb.rules] in (["legal", "fast", "desk"], ["legal", "desk", "fast"])


def test_a_hand_made_rule_may_ask_what_the_table_does_not_record(month):
    rules = api.parse("If vip is yes\nthen route is fast\n.\n" + str(api.build(month(1))))
    with pytest.warns(api.InduceWarning, match="vip"):
        changed = rules.relearn(month(2, limit=200))
    assert changed.kb.rules[0].conditions[0].attribute == "vip" and all(it.evidence[0] for it in changed.kb.rules[1:])


def test_a_deleted_rule_stays_deleted_and_a_new_value_joins_its_list(month):
    document = parse_document(str(api.build(month(1))), "it.kb")
    at = next(at for at, entry in enumerate(document.entries) if entry.rules and entry.rules[0].value == "senior")
    rules = api.parse(document.edited({at: ""}))
    assert "route is senior" not in str(rules.relearn(month(1)))
    frame = month(2, urgent="east").with_columns(pl.col("region").replace("east", "abroad"))
    assert {"abroad", "east"} < set(api.build(month(1)).relearn(frame).kb.values["region"])


def test_a_base_from_version_1(month):
    frame = month(1)
    text = re.sub(r"(\[\d+ of \d+)[^\]]*", r"\1", str(api.build(frame)).split("\nLearned")[0])
    assert str(api.parse(text).relearn(frame)) == text
    changed = api.parse(BY_HAND + text).relearn(month(2, limit=200))
    assert str(changed).startswith(BY_HAND) and accuracy(changed, month(3, limit=200)) > 0.85
    assert changed.kb.rules[0].unmeasured and changed.changes.kept_by_hand == 1


def test_an_example_file(induce, file, folder):
    text = induce("build", "examples/profit.ex").stdout.replace("What is the value of age ?", "How old?")
    mine = "If   age is ancient (* mine *)\nthen profit is down\n.\n"
    assert induce("relearn", file("p.kb", mine + text), "examples/profit.ex").stdout == mine + text
    examples = (folder / "examples/profit.ex").read_text() + "down, new, yes, hardware\n"
    result = induce("relearn", "p.kb", file("more.ex", examples), "-o", "new.kb")
    assert "Fixed: 1 case" in result.stderr and (folder / "new.kb").read_text().startswith(mine)
    assert (
        "How old?" in (folder / "new.kb").read_text()
        and "Right on 11 of 11" in induce("check", "new.kb", "--cases", "more.ex").stdout
    )


def test_a_learned_base_that_is_included_is_relearned_in_its_own_file(induce):
    assert "relearn that file" in induce("relearn", "examples/loan-policy.kb", "examples/loans.csv", status=2).stderr


def test_save_keeps_comments_and_the_way_to_included_files(folder):
    api.load("examples/loan-policy.kb").save("copy.kb")
    assert "A lender's own policy" in (folder / "copy.kb").read_text()
    assert api.load("copy.kb").kb.rule_count == api.load("examples/loan-policy.kb").kb.rule_count


def test_a_new_value_is_counted_and_one_that_has_gone_leaves_no_gap(month):
    rules = api.build(month(1))
    with pytest.warns(api.InduceWarning, match='added "abroad"'):
        kept = rules.relearn(month(1).with_columns(pl.col("region").replace("west", "abroad")), recount=True)
    assert "abroad" in kept.kb.values["region"] and not any(rule.unmeasured for rule in kept.kb.rules)
    changed = rules.relearn(month(2, limit=200, urgent="east").filter(pl.col("region") != "west"))
    assert changed.changes.added and not [finding for finding in changed.check() if finding.is_fault]


def test_a_value_outside_a_persons_own_list_teaches_nothing_about_blanks(month):
    rules = api.parse(str(api.build(month(1))).replace("Values region\n", "Values region\nmoon, "))
    with pytest.warns(api.InduceWarning, match='"abroad" is not among the Values'):
        changed = rules.relearn(month(2, 600, 200, "east").with_columns(pl.col("region").replace("east", "abroad")))
    assert "?" not in str(changed).split("Prompt")[0]


def test_an_exact_rule_that_corrected_examples_contradict_is_named(induce, file, folder):
    corrected = file("t.ex", (folder / "examples/tennis.ex").read_text().replace("no,   rain", "yes,  rain"))
    said = induce("relearn", file("t.kb", induce("build", "examples/tennis.ex").stdout), corrected).stderr
    assert "taken for a hand edit; if the examples are right, delete the rule" in said
