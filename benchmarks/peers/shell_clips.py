"""Score a CSV file with CLIPS, a case at a time. Usage: shell_clips.py RULES.kb CASES.csv"""

import csv
import sys

import clips

import induce


def pattern(test, variable):
    if test.compares:
        return f"&:({test.op.value} {variable} {test.bound})"
    words = [f'"{value}"' for value in test.values]
    return "&" + ("|".join(words) if test.op.value == "is" else "&".join(f"~{word}" for word in words))


kb = induce.load(sys.argv[1]).kb
names = [name for name, attribute in kb.attributes.items() if attribute.tests]
numeric = {name for name in names if kb.attributes[name].kind.value == "number"}
shell = clips.Environment()
shell.build(f"(deftemplate case {' '.join(f'(slot {name})' for name in names)})")
shell.build("(defglobal ?*result* = nil)")
for rule in kb.rules:
    slots = {}
    for test in rule.conditions:
        slots[test.attribute] = slots.get(test.attribute, "") + pattern(test, f"?{test.attribute}")
    tests = " ".join(f"({name} ?{name}{text})" for name, text in slots.items())
    action = f'(bind ?*result* "{rule.value}") (retract ?case)'
    shell.build(f"(defrule r{rule.number} (declare (salience {-rule.number})) ?case <- (case {tests}) => {action})")
shell.build("(deffunction decide () (run) ?*result*)")
with open(sys.argv[2], newline="") as file:
    reader, writer = csv.DictReader(file), csv.writer(sys.stdout)
    for row in reader:
        # Facts made through clipspy's objects are never freed, which slows every later case.
        slots = " ".join(f"({name} {row[name]})" if name in numeric else f'({name} "{row[name]}")' for name in names)
        writer.writerow([*row.values(), shell.eval(f"(progn (assert (case {slots})) (decide))")])
