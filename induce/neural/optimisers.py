"""Ways to move the weights down a gradient."""

import numpy as np

from induce.tables.table import Array

_FLOOR = 1e-15
"""Added to gradients, or a dead neuron's running means would fade into slow subnormal numbers."""


class Descent:
    """Gradient descent with momentum (Rumelhart, Hinton and Williams, 1986)."""

    default_rate = 0.05

    def __init__(self, size: int, momentum: float) -> None:
        self.momentum = momentum
        self.velocity = np.zeros(size, np.float32)

    def step(self, gradient: Array, rate: float) -> Array:
        """What to take from the weights. It overwrites `gradient`."""
        gradient += _FLOOR
        self.velocity *= self.momentum
        self.velocity += gradient
        return self._scaled(gradient, rate)

    def _scaled(self, gradient: Array, rate: float) -> Array:
        step: Array = np.multiply(self.velocity, rate, out=gradient)
        return step


class Adam(Descent):
    """Each weight's step is divided by the usual size of its gradient (Kingma and Ba, 2015)."""

    default_rate = 0.01
    memory = 0.99

    def __init__(self, size: int, momentum: float) -> None:
        super().__init__(size, momentum)
        self.squares = np.zeros(size, np.float32)
        self.steps = 0

    def _scaled(self, gradient: Array, rate: float) -> Array:
        self.steps += 1
        self.squares *= self.memory
        self.squares += np.square(gradient, out=gradient)
        # The paper's running means are these running sums over their total weights.
        velocity_weight, squares_weight = ((1 - it**self.steps) / (1 - it) for it in (self.momentum, self.memory))
        step: Array = np.sqrt(self.squares, out=gradient)
        step += 1e-8 * squares_weight**0.5
        np.divide(self.velocity, step, out=step)
        step *= rate * squares_weight**0.5 / velocity_weight
        return step


OPTIMISERS = {"adam": Adam, "sgd": Descent}
