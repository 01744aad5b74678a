"""`check` and `diff` on small, large, deep and learned bases."""

import tempfile
import warnings
from pathlib import Path

from timing import INDUCE, ROOT, SHARED, big_table, compare

import induce

FAULTS = SHARED / "data" / "faults"


def jobs(folder):
    rules = induce.build(big_table(folder / "noisy.csv", 14_500, 3), exact=True)
    rules.save(tree := folder / "tree.kb")
    entries = tree.read_text().split("\n.\n")
    entries[1000:1002] = entries[1001], entries[1000]
    (reordered := folder / "reordered.kb").write_text("\n.\n".join(entries))
    (edited := folder / "edited.kb").write_text(" < ".join(tree.read_text().rsplit(" <= ", 1)))
    size = f"a tree of {len(rules.kb.rules):,} rules"
    return {
        "check, car-fault.kb": ["check", ROOT / "examples" / "car-fault.kb"],
        "check, rules3000.kb": ["check", FAULTS / "rules3000.kb"],
        "check, chain100.kb": ["check", FAULTS / "chain100.kb"],
        f"check, {size}": ["check", tree],
        f"diff, {size} with two swapped": ["diff", tree, reordered],
        f"diff, {size} with one test changed": ["diff", tree, edited],
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as name:
        for title, arguments in jobs(Path(name)).items():
            compare(title, {"induce": [INDUCE, *arguments]})
