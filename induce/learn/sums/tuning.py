"""The constants of the learner of sums, chosen by cross-validation over many public tables."""

from typing import NamedTuple


class Fees(NamedTuple):
    """The deviance that a term must save."""

    luck: float
    """For each factor, times the logarithm of the number of factors, since the best of so many gains by chance."""
    product: float
    """How much more luck a product of two factors can have, in factors."""
    column: float
    """For each column used, times the logarithm of the number of columns."""
    brevity: float
    """A share of a constant's deviance, times the logarithm of the size: even a sure gain must be worth reading."""
    trifle: float
    """The search ends with a round that saves less than this share of a constant's deviance."""


FOR_NUMBERS = Fees(luck=0.7, product=0.5, column=1.5, brevity=0.012, trifle=0.005)
FOR_SMOOTH_NUMBERS = Fees(luck=0.35, product=0.5, column=1, brevity=0.018, trifle=0.005)
"""For a sum that is fitted to a committee's average, in which less is luck."""
FOR_OUTCOMES = Fees(luck=2.2, product=1, column=0, brevity=0.006, trifle=0.001)
"""For a card that is fitted to the classes themselves."""
FOR_RISKS = Fees(luck=0.03, product=20, column=0, brevity=0.0075, trifle=0.001)
"""For a card that is fitted to smooth risks, in which little is luck."""

SHRINKAGE = 30
"""A number's amounts are drawn towards 0 as by this many rows, times the share of its variance that is error.

It fades beyond a SMALL_TABLE, since there it would only make the search prefer odd terms with small amounts.
"""
POINTS_RIDGE = 1.0
"""The penalty on the square of each term's log odds."""
TWIN = 2
"""What the other terms leave of a term's variance must be this many times what the ridge alone would leave."""

LONG = 30
"""Beyond about this size, each further factor costs the same and no longer less."""
SIZE_ALLOWANCE = 5
"""Added to the size under the logarithm, so that the first terms are not the dearest by far."""
PLAIN_FACTOR = 0.5
"""The share of a factor's fee for one that had no threshold or group to choose."""
FINE_THRESHOLD = 0.15
"""The further share for a threshold off the grid, which was chosen among more."""
GROUPED_VALUE = 0.15
"""The further share for each value beyond two that a group was chosen among."""
QUESTION_PRICE = 0.004
"""The share of a constant's deviance that a column must save for each unit that it costs beyond the usual."""

GRID = (0.02, *(step / 16 for step in range(1, 16)), 0.98)
"""The quantiles at which thresholds are first tried."""
GRID_SLACK = 0.3
"""How far a threshold may stray to a round number, as a share of the way to the next quantile."""
COMMONEST_VALUE = 0.5
"""In spacing thresholds, one value counts for at most this share of the rows of all the others."""
NUDGES = (1 / 24, 1 / 72, 1 / 216, 1 / 800)
"""The shares of the rows by which a threshold that is in use tries moving. A slope hardly feels the last."""
GROUPED_VALUES = 40
"""Only so many of a column's commonest values are named, since nobody reads a longer list."""
REGROUPINGS = 3
"""How many values a group that is in use tries taking in or giving up."""
FAR_FROM_ZERO = 10
"""A slope starts from the column's low end if 0 is so many ranges away, as it is for years."""
WIDE_RATIO = 4
"""A logarithm is tried where the largest number is so many times the least. Otherwise it is nearly a slope."""
LARGEST_SLOPED = 1e50
"""The product of two larger numbers could not be squared."""

WILD = 20
WILD_SHARE = 0.005
USUAL_VALUES = 20
"""A row is left out if its number lies WILD times the others' range beyond them.

That goes for one row at each end, or this share of the rows, and only if the others have so many different values.
"""

LEAST_ROWS = (5, 10)
SMALL_TABLE = 300
"""A term must rest on the first of LEAST_ROWS in a table up to this size, and on the second in a larger."""
SEARCH_ROWS = 10_000
"""A card's terms are chosen on this many rows. More would only find terms too slight to be worth reading."""
SLOPE_SEARCH_ROWS = 4000
SLOPE_SEARCH_SHARE = 0.05
"""A number tells more than a class, so its terms need fewer rows. A table that is slow to read affords a share more."""
FIT_ROWS = 100_000
"""Amounts are fitted on this many rows, which settle more digits than are written."""
LEAST_EFFORT = 0.1
"""Effort multiplies these, but not by less than this."""
SEARCH_CELLS = 20_000_000
"""Rows times factors. A wider table keeps the columns that promise most."""
SINGLES_TRIED = 40
PRODUCTS_TRIED = 80
"""How many new terms are scored exactly in each round."""
OUTSIDE_PARENTS = 4
"""Products are also tried with so many columns that are not in use, since two may matter only together."""
MOVES_PER_ROUND = 10
LEAST_GAIN = 0.3
"""The deviance that a move must save, so that the search does not dawdle over trifles."""
STALE = 0.2
"""Once the loss has fallen to this share, the candidates of the round were chosen for errors that are gone."""
USUAL_ROUNDS = 6
"""After this many rounds the progress shown is a half."""
MOST_ROUNDS = 40
MOST_REFUSALS = 4
"""The search ends after so many rounds whose first move did not gain what the approximation promised."""
INDEPENDENCE = 1e-4
"""The share of a term's variance that the others must leave, or amounts would be huge and cancel."""
EXACT_FIT = 1e-9
"""An error variance below this share of the target's is taken for none."""
PRECISION = 1e-15
"""The share of a number that is lost in storing it."""
NOISIER = 2
NOISIER_GAIN = 10
"""Rows with a blank weigh less if their errors have so many times the others' variance, by so much deviance."""
NEWTON_STEPS = 30
SETTLED = 1e-3
"""A logistic fit ends when a step saves less deviance than this."""

COMMITTEE = 5
COMMITTEE_ROWS = range(30, 600)
"""A number is smoothed by a committee of sums in a table of such a size. In a larger, one sum is steady enough."""
OWN_TARGET = 0.3
"""The share of a smoothed number that is the row's own, for what the committee missed."""
PLENTY_OF_OUTCOMES = 2000
"""With so many rows in the rarer class, the classes are as steady a target as smooth risks."""
TEACHER_STEPS = 300
"""The smooth model has about this many steps at most, as its time grows with their square."""
TEACHER_ROUNDS = 8
TEACHER_RIDGE = 2.0
"""The ridge that the smooth model starts from."""
RAMP = 1.5
WIGGLE = 1.0
"""How large a column's steady rise is expected to be, and its departures from that."""
POOLING = 2
"""Each column's ridge is drawn towards the common one as by this many amounts."""

MOST_POINTS = (3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20)
"""The scales tried, as the points of the largest term."""
POINT_PRICE = 0.0004
"""The share of a constant's deviance that a scale must save for each further point, as small sums are easier."""
RISK_DIGITS = 3
TOTALS_SHOWN = 16
"""The table from total to risk has about this many entries at most."""

ROUNDING_LOSS = 2e-4
ROUNDING_ROWS = 0.05
"""The share of the squared error that rounding one amount may add, or if more, the error of so many rows."""
CLIP_SLACK = 0.1
"""How far beyond the values seen a `Clip` may lie, as a share of their range, in order to be round."""
COVERAGE = 0.8
CHOICE_FREEDOM = 1.5
"""Choosing a term fits the rows as closely as this many further amounts would, so new rows have larger errors."""
NARROWEST = 0.1
"""No interval is narrower than this share of the average one."""
SHORTEST_SIDE = 0.15
"""However skewed the errors, this share of the interval lies on each side of the result."""
WIDENING_GAIN = 6
"""The deviance that a widening interval must save over an even one."""
MOST_LEVERAGE = 0.5
"""A row that alone decides an amount would otherwise have an endless error when it is left out."""
LEAST_ERRORS = 40
"""The fewest rows without blanks that an interval is measured on. With fewer, all the rows are used."""
