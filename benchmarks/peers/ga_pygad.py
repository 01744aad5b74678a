"""OneMax in PyGAD with induce's settings, to the optimum: ga_pygad.py BITS."""

import sys

import numpy as np
import pygad

bits = int(sys.argv[1])
rng = np.random.default_rng(0)


def flip(offspring, _):
    """PyGAD's own mutation visits the genes one by one, and is far slower."""
    return np.where(rng.random(offspring.shape) < 1 / bits, 1 - offspring, offspring)


search = pygad.GA(
    num_generations=100_000,
    num_parents_mating=100,
    fitness_func=lambda _, solution, __: int(solution.sum()),
    initial_population=rng.integers(2, size=(100, bits)),
    gene_type=int,
    parent_selection_type="tournament",
    K_tournament=3,
    keep_elitism=2,
    crossover_type="uniform",
    crossover_probability=0.9,
    mutation_type=flip,
    stop_criteria=f"reach_{bits}",
    random_seed=0,
    suppress_warnings=True,
)
search.run()
assert search.best_solution()[1] == bits
print(bits)
