"""Three standard functions to minimise. Each is 0 at a point that is moved away from the middle of its box."""

import numpy as np

DIMENSIONS = 20


def rastrigin(z):
    return (z**2 + 10 - 10 * np.cos(2 * np.pi * z)).sum(1)


def rosenbrock(z):
    x = z + 1
    return (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (1 - x[:, :-1]) ** 2).sum(1)


def ackley(z):
    return 20 + np.e - 20 * np.exp(-0.2 * np.sqrt((z**2).mean(1))) - np.exp(np.cos(2 * np.pi * z).mean(1))


# Each number of a chromosome lies within the reach, on either side of 0.
REACH = {"rastrigin": 5.12, "rosenbrock": 2.048, "ackley": 32.768}


def shifted(name, seed):
    """The function, which takes a population with a chromosome in each row."""
    lowest = np.random.default_rng([seed, DIMENSIONS]).uniform(-0.6, 0.6, DIMENSIONS) * REACH[name]
    return lambda population: globals()[name](population - lowest)
