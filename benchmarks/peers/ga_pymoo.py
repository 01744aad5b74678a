"""Minimise a landscape with the defaults of pymoo's GA, and print the least value: NAME SEED EVALUATIONS."""

import sys

from landscapes import DIMENSIONS, REACH, shifted
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import Problem
from pymoo.optimize import minimize

name, seed, evaluations = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
function = shifted(name, seed)


class Landscape(Problem):
    def _evaluate(self, population, out, *args, **kwargs):
        out["F"] = function(population)


problem = Landscape(n_var=DIMENSIONS, n_obj=1, xl=-REACH[name], xu=REACH[name])
print(minimize(problem, GA(), ("n_eval", evaluations), seed=seed).F[0])
