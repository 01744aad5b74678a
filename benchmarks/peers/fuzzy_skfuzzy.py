"""examples/thermostat.fcl in scikit-fuzzy, in its mode for `rows` or for `arrays`: MODE and TABLE in, CSV out."""

import sys

import numpy as np
from skfuzzy import control, trimf

BY_RATE = {"N": "cool heat heat", "Z": "cool no_change heat", "P": "cool cool heat"}

inputs = {}
for name, reach in ("error", 2), ("rate", 1):
    # Inputs are clipped to the universe, which extends the end terms outward as FCL does.
    inputs[name] = control.Antecedent(np.array([-reach, 0.0, reach]), name)
    for term, degrees in zip("NZP", np.eye(3), strict=True):
        inputs[name][term] = degrees
# scikit-fuzzy adds the places where a term is cut, so a coarse universe is enough to agree with induce.
power = control.Consequent(np.linspace(-100, 100, 41), "power")
for term, corners in ("cool", [-100, -100, -25]), ("no_change", [-50, 0, 50]), ("heat", [25, 100, 100]):
    power[term] = trimf(power.universe, corners)

rules = []
for rate, actions in BY_RATE.items():
    for error, action in zip("NZP", actions.split(), strict=True):
        rules.append(control.Rule(inputs["error"][error] & inputs["rate"][rate], power[action]))
simulation = control.ControlSystemSimulation(control.ControlSystem(rules), cache=False)


def compute(error, rate):
    simulation.inputs({"error": error, "rate": rate})
    simulation.compute()
    return simulation.output["power"]


mode, path = sys.argv[1:]
table = np.loadtxt(path, delimiter=",", skiprows=1)
results = np.column_stack([table, compute(*table.T.copy()) if mode == "arrays" else [compute(*row) for row in table]])
np.savetxt(sys.stdout, results, "%.4f", ",", header="error,rate,power", comments="")
