"""OneMax in DEAP with induce's settings, to the optimum: ga_deap.py BITS."""

import array
import random
import sys

from deap import algorithms, base, creator, tools

bits = int(sys.argv[1])
random.seed(0)
creator.create("Fitness", base.Fitness, weights=(1.0,))
# An array is much quicker for DEAP to clone than a list.
creator.create("Individual", array.array, typecode="b", fitness=creator.Fitness)
toolbox = base.Toolbox()
toolbox.register("mate", tools.cxUniform, indpb=0.5)
toolbox.register("mutate", tools.mutFlipBit, indpb=1 / bits)

population = [creator.Individual(random.choices((0, 1), k=bits)) for _ in range(100)]
while True:
    for individual in population:
        if not individual.fitness.valid:
            individual.fitness.values = (sum(individual),)
    elite = tools.selBest(population, 2)
    if elite[0].fitness.values[0] == bits:
        break
    population = elite + algorithms.varAnd(tools.selTournament(population, 98, 3), toolbox, 0.9, 1.0)
print(sum(elite[0]))
