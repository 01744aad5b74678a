"""examples/thermostat.fcl in pyfuzzylite, on whole columns at once: TABLE [RESOLUTION] in, CSV out."""

import sys

import fuzzylite as fl
import numpy as np

RESOLUTION = int(sys.argv[2]) if len(sys.argv) > 2 else fl.Centroid().resolution
ACTIONS = {"N": ("cool", "heat", "heat"), "Z": ("cool", "no_change", "heat"), "P": ("cool", "cool", "heat")}


def signed(name, reach):
    terms = [fl.Ramp("N", 0, -reach), fl.Triangle("Z", -reach, 0, reach), fl.Ramp("P", 0, reach)]
    return fl.InputVariable(name, terms=terms)


power = fl.OutputVariable(
    "power",
    minimum=-100,
    maximum=100,
    default_value=0,
    aggregation=fl.Maximum(),
    defuzzifier=fl.Centroid(RESOLUTION),
    terms=[fl.Ramp("cool", -25, -100), fl.Triangle("no_change", -50, 0, 50), fl.Ramp("heat", 25, 100)],
)
rules = [
    fl.Rule.create(f"if error is {error} and rate is {rate} then power is {action}")
    for rate, actions in ACTIONS.items()
    for error, action in zip("NZP", actions, strict=True)
]
block = fl.RuleBlock(
    "control", conjunction=fl.Minimum(), implication=fl.Minimum(), activation=fl.General(), rules=rules
)
engine = fl.Engine(
    "thermostat", input_variables=[signed("error", 2), signed("rate", 1)], output_variables=[power], rule_blocks=[block]
)
cases = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
engine.input_values = cases
engine.process()
np.savetxt(sys.stdout, np.column_stack([cases, power.value]), "%.4f", ",", header="error,rate,power", comments="")
