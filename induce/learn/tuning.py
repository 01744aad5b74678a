"""Every constant that shapes a pruned model, with its reason. docs/learner.md explains the terms.

The weights were chosen by cross-validation over many public tables, and each lies on a broad plateau.
"""

from typing import NamedTuple

# Sampling

SAMPLE_ROWS = 250_000
"""The rows that a pruned model's thresholds are settled on. More would move each by a few rows in a million."""
TREE_ROWS = 100_000
LIST_ROWS = 40_000
"""The rows that a search looks at. Each move of a list touches every case, so it takes fewer than a tree."""
FEWEST_SEARCH_ROWS = 10_000
ROOMY_COLUMNS = 40
ROOMY_CLASSES = 100
"""More columns or classes than these make each row dearer, so the search takes fewer in proportion."""
SHARE_FOR_SMALL_CLASSES = 0.1
"""This share of a sample is split evenly among the classes as a floor, so that a rare class is kept whole."""

# Slots

FEW_ROWS = 2000
SLOTS_FOR_FEW_ROWS = 48
SLOTS_FOR_MANY_ROWS = 200
"""The most slots that a number is cut into. With few rows, finer cuts only give luck more chances."""
LONG_RUN = 8
MOST_BREAKS = 12
"""Where runs of one class this long meet, a small table gets an extra cut, up to so many in a column."""
MANY_VALUES = 32
"""In a column of more values, each must be common or tell the class to be told apart from the others."""
FALSE_DISCOVERIES = 0.05
"""The share of those values that may be kept by luck."""
TELLING_CHANCE = 0.001
"""Being blank tells the class if luck would give such a link less often than this."""

# The forest and its made-up rows

FOREST_ROWS = 5000
"""Larger tables steady the search by themselves, and get no forest."""
FOREST_TREES = 30
FOREST_BAG = 0.85
"""Each tree's share of the rows. Those left out measure the noise."""
FOREST_TRIES = 24
"""The most random tests that a node chooses among, which bounds the work on wide tables."""
FOREST_LEVELS = 40
FOREST_REDRAWS = 3
"""How often a random test is drawn again because it parts nothing, and how many levels a node may fail for."""
MADE_UP_ROWS = 3000
HEAVIEST_MADE_UP_ROW = 0.5
"""Together the made-up rows weigh as much as the real ones, but each at most this."""
FAINTEST_VOTE = 0.1
"""Fainter votes change no leaf, and each would be one more entry to count."""
USUAL_NOISE = 0.1
"""The share of rows taken to be unpredictable when there is no forest to measure it."""

# Prices


class Brevity(NamedTuple):
    """What a shape of model pays for being long, in errors for each row."""

    weight: float
    """Times the logarithm of its size: doubling a model should buy the same gain whatever its size."""
    allowance: int
    """Added to the size, so that the first few conditions are not the dearest by far."""
    question: float
    """For each question that a case is asked."""


TREE_BREVITY = Brevity(0.016, 10, 0.002)
LIST_BREVITY = Brevity(0.005, 5, 0.004)
LEAST_PRICE = 0.3
NOISE_PRICE = 0.05
"""A leaf or listed condition must save LEAST_PRICE + NOISE_PRICE x sqrt(noisy rows) errors: luck grows as that root."""
CHOICE_PENALTY = 0.5
"""The share of the nats needed to name a test that its gain must repay. It stops many values winning by luck."""
VALUE_FEE = 0.1
"""The share of a condition's price that each further value in its list costs."""
FEW_VALUES = 8
MANY_VALUES_FEE = 3
"""Among more than a few values one will fit by luck, so a test pays this many prices times the log of the surplus."""

# The tree's search

DEEPEST = 40
PATIENCE = 3
"""How many splits in a row may gain little, in the hope of a gain below them, as in a parity. Only with a forest."""
SURE_DEPTH = 3
"""Down to this depth a tree grows however little it gains."""
MOST_CONDITIONS = 20_000
"""The first tree is grown at the price that a condition has in a tree of this size."""
PRICE_RISE = 1.4
"""From each pruning of the first tree to the next."""
PRICE_JITTER = (0.5, 1.1)
"""A move prunes at the price of a condition times a draw from this range, and so proposes trees of various sizes."""
TREE_MOVES = {"regrow": 0.4, "refit": 0.2, "lift": 0.15, "insert": 0.25}
MOVES_PER_LEAF = 10
SPARE_LEAVES = 3
"""A tree gets moves for this many leaves more than it has, or a stump would get next to none."""
MOST_ATTRIBUTES_TRIED = 0.7
"""A move picks its first test from a random few of the attributes, at most this share, to leave the greedy choice."""
REFIT_DEPTH = 2

# The list's search

LONGEST_RULE = 12
MOVES_PER_RULE = 40
SPARE_RULES = 5
OPENING_MOVES = 15
OPENING_WORK = 0.3
"""The moves for each rule, and the share of the work, that go to trying each of the two commonest defaults."""
SHARE_FOR_TWO_OPENINGS = 0.2
"""If those two classes are rarer than this, the default matters little, and one long run does better."""
ADDING_SHARE = (0.35, 0.8)
"""The share of moves that add a rule: from when new rules have stopped paying, to when they all do."""
ADDING_MEMORY = 0.15
"""How far each try moves the running share of new rules that paid."""
NEGATING_SHARE = 0.04
SHIFTING_SHARE = 0.5
"""The shares of moves that swap the last rule with the default, and that also try a rule in another place."""
REWORKS = {"polish elsewhere": 0.25, "polish": 0.25, "regrow": 0.5}
IN_PLACE_SHARE = 0.5
"""How often a new rule is grown just before the rule that gets its seed wrong, and not somewhere earlier."""
STRICTNESS = (0.3, 2.2)
"""While a rule grows, its losses are scaled down to its gains times a draw from this range."""
PLACE_JITTER = 0.25
"""Places for a rule that differ by less than this share of a price are chosen among at random."""

# Rare classes

RARE_SHARE = 0.05
MOST_RARE_CLASSES = 10
"""So many of the rarest classes get cuts at their own least and greatest numbers."""
CLEAR_ROWS = 8
CLEAR_TESTS = 3
CLEAR_PRECISION = 0.9
"""A clear rule picks out at least CLEAR_ROWS and half of its class, in so many tests, and this share is right."""
CLEAR_RIVALS = 3000
"""The rows of other classes that each of its tests is chosen against."""
MISSED_SHARE = 0.1
"""A clear rule is added if the model misses more than this share of its rows."""
SURE_CLEAR_RULES = 4
LEAVES_FOR_MORE = 64
"""Each clear rule can double a tree, so beyond the first few they are added only while it stays this small."""

# Work, counted in cells of the grid and not by the clock, so that a seed always gives the same model

TREE_WORK = 120_000_000
LIST_WORK = 450_000_000
RELIABLE_ROWS = 12_000
"""Plenty of rows make greedy choices reliable: at this many, a tree gets half of its work."""
TWIN_WORK = 0.1
"""The share of a tree's work that goes to merging repeated subtrees."""
SPLIT_WORK = 20_000
NODE_WORK = 2500
LIST_STEP_WORK = 3000
RULE_WORK = 500
CONDITION_WORK = 100
COUNT_WORK = 6
REFIT_ROW_WORK = 8
"""What Python's own steps cost, and scoring one count or refitting one row, as so many cells."""
