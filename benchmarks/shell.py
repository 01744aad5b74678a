"""Scoring, consulting and checking, and the API's predict beside a scikit-learn Pipeline."""

import statistics
import tempfile
import time
import warnings
from pathlib import Path

import pandas as pd
import polars as pl
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier
from timing import INDUCE, PEERS, PYTHON, big_table, compare

import induce


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def scoring(folder):
    million, tenth = big_table(folder / "million.csv", 1_000_000), big_table(folder / "tenth.csv", 100_000, 2)
    rules = induce.build(big_table(folder / "few.csv", 430, 4), exact=True)
    rules.save(kb := folder / "tree.kb")
    rewrite = f"import polars, sys; polars.read_csv({str(million)!r}).write_csv(sys.stdout.buffer)"
    ours = compare(
        f"predict, 1,000,000 cases, {len(rules.kb.rules)} rules",
        {"induce": [INDUCE, "predict", kb, million], "polars, reading and rewriting": [PYTHON, "-c", rewrite]},
    )["induce"]
    some = big_table(folder / "some.csv", 20_000, 5)
    clips = compare("CLIPS, 20,000 cases", {"clipspy": [PYTHON, PEERS / "shell_clips.py", kb, some]}, 1)["clipspy"]
    print(f"  cases a second: induce {1e6 / ours.seconds:,.0f}, CLIPS {2e4 / clips.seconds:,.0f}")
    return rules, million, tenth


def frames(rules, million, tenth):
    train, cases = pd.read_csv(tenth), pd.read_csv(million).drop(columns="class")
    texts = [name for name in cases if name.startswith("n")]
    encoder = make_column_transformer((OrdinalEncoder(), texts), remainder="passthrough")
    peer = make_pipeline(encoder, DecisionTreeClassifier(max_leaf_nodes=len(rules.kb.rules)))
    peer.fit(train.drop(columns="class"), train["class"])
    same_in_polars = pl.read_csv(million)
    print("API predict, a frame of 1,000,000 rows")
    for name, work in {
        "induce, pandas": lambda: rules.predict(cases),
        "induce, polars": lambda: rules.predict(same_in_polars),
        "scikit-learn Pipeline, pandas": lambda: peer.predict(cases),
    }.items():
        print(f"  {name:34}{statistics.median(seconds(work) for _ in range(3)):8.2f} s")


def many_rules(folder):
    rules = induce.build(big_table(folder / "noisy.csv", 14_500, 3), exact=True)
    rules.save(kb := folder / "large.kb")
    compare(f"check, {len(rules.kb.rules):,} rules", {"induce": [INDUCE, "check", kb]}, 1)
    compare("consult, to its first question", {"induce": [INDUCE, "consult", kb]}, 1)
    session, pauses = rules.consult(), []
    while question := session.question:
        session.answer(question.choices[0] if question.choices else 50)
        pauses.append(seconds(lambda: session.question))
    print(f"  the longest pause after an answer: {1000 * max(pauses):.1f} ms")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as name:
        many_rules(Path(name))
        frames(*scoring(Path(name)))
