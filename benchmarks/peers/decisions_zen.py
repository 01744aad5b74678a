"""Score a CSV file with GoRules' zen-engine: python decisions_zen.py MODEL.json CASES.csv [batch]

The CPU seconds of the scoring alone go to standard error.
"""

import csv
import json
import sys
import time

import zen

model, cases, *batch = sys.argv[1:]
with open(model) as file:
    content = json.load(file)
with open(cases, newline="") as file:
    names, *rows = csv.reader(file)
contexts = [{name: int(it) if it.isdigit() else it for name, it in zip(names, row, strict=True)} for row in rows]
started = time.process_time()
if batch:
    engine = zen.ZenEngine({"loader": {"type": "static", "content": {"table": content}}})
    replies = [it["data"] for it in engine.evaluate_batch([{"key": "table", "context": it} for it in contexts])]
else:
    replies = list(map(zen.ZenEngine().create_decision(json.dumps(content)).evaluate, contexts))
print(time.process_time() - started, file=sys.stderr)
writer = csv.writer(sys.stdout, lineterminator="\n")
writer.writerow([*names, "predicted"])
writer.writerows([*row, reply["result"].get("offer", "")] for row, reply in zip(rows, replies, strict=True))
