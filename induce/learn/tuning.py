"""Every constant that shapes a pruned model, with its reason. docs/learner.md explains the terms.

The weights were chosen by cross-validation over many public tables, and each lies on a broad plateau.
"""

from typing import NamedTuple

# Sampling

SAMPLE_ROWS = 250_000
"""The rows that a pruned model's thresholds are settled on. More would move each by a few rows in a million."""
SEARCH_ROWS = {"tree": 50_000, "list": 40_000}
"""The rows that a search looks at. Each move of a list touches every case, so it takes fewer."""
FEWEST_SEARCH_ROWS = 10_000
ROOMY_COLUMNS = 40
ROOMY_CLASSES = 100
"""More columns or classes than these make each row dearer, so the search takes fewer in proportion."""

# Slots

FEW_ROWS = 2000
SLOTS_FOR_FEW_ROWS = 48
SLOTS_FOR_MANY_ROWS = 200
"""The most slots that a number is cut into. With few rows, finer cuts only give luck more chances."""
SLOTS_FOR_NUMBERS = 1000
"""For a tree of constants, where a slot that straddles a step would be patched with many small leaves."""
LONG_RUN = 8
MOST_BREAKS = 12
"""Where runs of one class this long meet, a small table gets an extra cut, up to so many in a column."""
MANY_VALUES = 32
"""In a column of more values, each must be common or tell the class to be told apart from the others."""
FALSE_DISCOVERIES = 0.05
"""The share of those values that may be kept by luck."""
TELLING_CHANCE = 0.001
"""Being blank tells the class if luck would give such a link less often than this."""

# The teacher and its made-up rows


class Teaching(NamedTuple):
    weight: float
    """Of the made-up rows together, as a multiple of the real rows'."""
    say: float
    """The share of a real row's weight that goes by the teacher's opinion of it, and not by its own label."""
    keeps_faint_votes: bool
    """Whether, between two labels, even a faint vote counts, as it must for a small risk."""


TEACHING_FOR_CLASSES = Teaching(4, 0, False)
TEACHING_FOR_RISK = Teaching(3, 0.5, True)
"""A probability needs more rows than a majority does, so it leans more on the teacher."""
TAUGHT_ROWS = 5000
"""Larger tables steady the search by themselves, and get no teacher."""
FILLED_COPIES = 4
"""In smaller ones, a row with a blank that tells nothing is filled in this many ways, which share its weight."""
FOREST_TREES = 30
FOREST_BAG = 0.85
"""Each tree's share of the rows. Those left out measure the noise."""
FOREST_TRIES = 24
"""The most random tests that a node chooses among, which bounds the work on wide tables."""
FOREST_SMALLEST = 4
"""No node of fewer rows is split. More would smooth noise a little better, but lose deep logic."""
FOREST_LEVELS = 40
FOREST_REDRAWS = 3
"""How often a random test is drawn again because it parts nothing, and how many levels a node may fail for."""
MADE_UP_ROWS = 3000
HEAVIEST_MADE_UP_ROW = 0.5
"""As a share of a real row, since they are the teacher's opinion and no evidence."""
FAINTEST_VOTE = 0.1
"""Fainter votes change no leaf, and each would be one more entry to count."""
USUAL_NOISE = 0.1
"""The share of rows taken to be unpredictable when there is no teacher to measure it."""
MOST_FEATURES = 400
MOST_LINEAR_LABELS = 10
"""Beyond these the regression is slow, and with many labels it hides those that lie between others."""
RANK_SPAN = 2.4
"""From a number's lowest rank to its highest. It then varies as much as a symbol, so one ridge suits both."""
RIDGES = (2, 6, 18, 54, 162, 486)
CALIBRATION_STEPS = 8
SLOPE_RIDGE = 0.03
"""Keeps the logistic curve's slope finite where the regression parts the rows perfectly."""
BLEND_DOUBT = 5
"""The squared difference between forest and regression at which the rows have as much say in their mix as the prior."""

# Prices


class Brevity(NamedTuple):
    """What a shape of model pays for being long, for each row or, for a risk, for each nat that can be explained."""

    weight: float
    """Times the logarithm of its size: doubling a model should buy the same gain whatever its size."""
    allowance: int
    """Added to the size, so that the first few conditions are not the dearest by far."""
    question: float
    """For each question that a case is asked."""


BREVITY_FOR_CLASSES = {"tree": Brevity(0.016, 10, 0.002), "list": Brevity(0.0045, 5, 0.003)}
BREVITY_FOR_RISK = {"tree": Brevity(0.07, 10, 0.001), "list": Brevity(0.045, 5, 0.001)}
BREVITY_FOR_NUMBERS = Brevity(0.07, 10, 0.002)
SHORT_ANYWAY = 300
"""Fewer rows than this give a short model of classes anyway, so brevity eases off with the root of their number."""
LEAST_PRICE = 0.3
NOISE_PRICE = 0.05
"""A leaf or listed condition must save LEAST_PRICE + NOISE_PRICE x sqrt(noisy rows) errors: luck grows as that root."""
NATS_PRICE = 0.65
"""For risk and numbers it must save this much times the log of the number of tests, which is what luck would find."""
SEARCH_SMOOTHING = 2
"""The rows at the average risk that are added to a group, as the engine adds them."""
COST_IN_ERRORS = 0.002
COST_IN_NATS = 0.004
"""What each unit of a question's cost must save in each case asked; for a risk, as a share of its whole surprise."""
CHECK_IN_ERRORS = 0.3
CHECK_IN_NATS = 1.5
CHECK_OPINION = 0.02
"""At the end, each part of a taught model must save this much on the real rows. The teacher only breaks ties."""
DEAREST_QUESTION = 150
"""However much it costs, a question is priced at no more than about this many usual ones."""
UNEVEN_SHARE = 2 / 3
"""A class under this share of the mean class's size is rare enough for log loss. Of two classes, that is a third."""
PILOT_DEPTH = 4
PILOT_ROWS = 20_000
LEAST_EXPLAINED = 0.1
"""A shallow tree tells how much of a risk can be explained. It misses deep logic, so at least this much is assumed."""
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
"""How many splits in a row may gain little, in the hope of a gain below them, as in a parity. Only with a teacher."""
FAINT_GAIN = 0.2
"""A split that gains less than this share of its price counts as two of them."""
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
REWORKS = {"polish elsewhere": 0.2, "polish": 0.2, "regrow": 0.45, "widen": 0.15}
WIDENING_SLACK = 3
"""A widened rule and its exception may cost this many conditions more before the rules that they make idle go."""
GUARDING_SHARE = 0.3
"""Where questions have costs, the share of the moves on a rule that try a cheap test before its others."""
IN_PLACE_SHARE = 0.5
"""How often a new rule is grown just before the rule that gets its seed wrong, and not somewhere earlier."""
STRICTNESS = (0.3, 2.2)
"""While a rule grows, its losses are scaled down to its gains times a draw from this range."""
PLACE_JITTER = 0.25
"""Places for a rule that differ by less than this share of a price are chosen among at random."""
PROPOSED_SHIFT = (0.4, 2.5)
"""A new rule for a risk is grown for odds that differ from its seed's by a draw from this range of nats."""

# A tree of constants

NOISE_PILOTS = 2
FREEDOMS_OF_A_LEAF = 3
"""Choosing a leaf's test and its mean fits about as much noise as three free numbers would."""
LEAST_NOISE = 1e-3
"""As a share of the variance. Without it, a target without noise would get a leaf for every row."""
ROUNDING_SHARE = 0.2
"""A leaf's mean is rounded to a step of at most this share of its spread, which adds under 0.2% to the error."""
TAIL_ROWS = 1.5
"""The rows by which each end of a leaf's interval is moved outwards."""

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
UNTAUGHT_WORK = 0.25
"""Without a teacher there are so many rows that the search seldom improves a tree, and it gets this share of that."""
SMOOTH_SEARCH = 0.6
"""A tree for a risk or a number is grown on the very loss that judges it, and so needs this share of the search."""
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

# Choosing the best method

CONTEST_ROWS = 25_000
CONTEST_FOLDS = 5
ENOUGH_HELD_OUT = 4000
"""The methods are compared on at most so many rows, and on no more folds than it takes to hold out enough."""
CONTEST_EFFORT = 0.4
"""The last part of a search shortens a model more than it changes its accuracy."""
CONTEST_BREVITY = 0.07
CONTEST_FREE_SIZE = 5
"""A model twice as long must win back about a twentieth of a constant's loss. The first conditions cost little."""
LUCK = 0.5
"""A method keeps up with the leader if it is behind by at most this many standard errors."""
