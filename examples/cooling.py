"""How does a cup of tea cool? The chromosome is the three unknowns of Newton's law, and the fitness is its error.

induce ga run examples/cooling.py --real 0..40,40..100,1..60 --minimise
"""

import math

# Minutes and degrees. They are made up, for a room at 21 degrees, tea at 88 and a time constant of 18 minutes.
READINGS = [(0, 88.2), (3, 77.5), (6, 69.1), (10, 59.3), (15, 50.3), (20, 42.9), (30, 33.8), (45, 26.4), (60, 23.4)]


def fitness(chromosome):
    room, start, time_constant = chromosome
    errors = [room + (start - room) * math.exp(-minutes / time_constant) - degrees for minutes, degrees in READINGS]
    return math.sqrt(sum(error**2 for error in errors) / len(errors))
