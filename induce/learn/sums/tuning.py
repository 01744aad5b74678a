"""The constants of the learner of sums, chosen by cross-validation over many public tables."""

from typing import NamedTuple


class Style(NamedTuple):
    """What a sum may be made of, and what its terms must earn."""

    slopes: bool
    """Whether an amount may grow with a number. Points that are added up by hand may not."""
    luck: float
    """Times the logarithm of the number of factors: the deviance that the best of so many would save by chance."""
    brevity: float
    """Times the logarithm of the size and the deviance of a constant: even a sure gain must be worth reading."""
    product: float
    """How much more luck a product of two factors can have, in factors."""
    ridge: float
    """Draws the amounts towards 0, as so many rows would."""


NUMBERS = Style(slopes=True, luck=1.7, brevity=0.02, product=0.3, ridge=1e-6)
POINTS = Style(slopes=False, luck=0.8, brevity=0.006, product=2, ridge=1.0)

SIZE_ALLOWANCE = 5
"""Added to the size under the logarithm, so that the first terms are not the dearest by far."""
PLAIN_FACTOR = 0.5
"""The share of a factor's fee for one that had no threshold or group to choose."""
FINE_THRESHOLD = 0.15
"""The further share for a threshold off the grid, which was chosen among more."""
GROUPED_VALUE = 0.05
"""The further share for each value beyond two that a group was chosen among."""
QUESTION_PRICE = 0.004
"""The share of a constant's deviance that a column must save for each unit that it costs beyond the usual."""
LENIENCIES = (0.6, 1.0)
"""The fees are lowered at first, so that terms which pay only together can get in."""

GRID = (0.02, *(step / 16 for step in range(1, 16)), 0.98)
"""The quantiles at which thresholds are first tried."""
GRID_SLACK = 0.3
"""How far a threshold may stray to a round number, as a share of the way to the next quantile."""
NUDGES = (1 / 24, 1 / 72, 1 / 216, 1 / 800)
"""The shares of the rows by which a threshold that is in use tries moving."""
GROUPED_VALUES = 40
"""Only so many of a column's commonest values are named, since nobody reads a longer list."""
REGROUPINGS = 3
"""How many values a group that is in use tries taking in or giving up."""
FAR_FROM_ZERO = 10
"""A slope starts from the column's low end if 0 is so many ranges away, as it is for years."""
LARGEST_SLOPED = 1e50
"""The product of two larger numbers could not be squared."""

LEAST_ROWS = (5, 10)
SMALL_TABLE = 300
"""A term must rest on the first of LEAST_ROWS in a table up to this size, and on the second in a larger."""
SEARCH_ROWS = 10_000
"""Terms are chosen on this many rows. More would only find terms too slight to be worth reading."""
FIT_ROWS = 100_000
"""Amounts are fitted on this many rows, which settle more digits than are written."""
SEARCH_CELLS = 20_000_000
"""Rows times factors. A wider table keeps the columns that promise most."""
SINGLES_TRIED = 60
PRODUCTS_TRIED = 120
"""How many new terms are scored exactly in each round."""
OUTSIDE_PARENTS = 4
"""Products are also tried with so many columns that are not in use, since two may matter only together."""
MOVES_PER_ROUND = 6
LEAST_GAIN = 0.3
"""The deviance that a move must save, so that the search does not dawdle over trifles."""
MOST_ROUNDS = 40
MOST_REFUSALS = 4
"""The search ends after so many rounds whose first move did not gain what the approximation promised."""
INDEPENDENCE = 1e-4
"""The share of a term's variance that the others must leave, or amounts would be huge and cancel."""
EXACT_FIT = 1e-9
"""An error variance below this share of the target's is taken for none."""
NEWTON_STEPS = 30
SETTLED = 1e-3
"""A logistic fit ends when a step saves less deviance than this."""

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
MOST_LISTED_VALUES = 20
"""A longer list of values would be a list of the cases."""
WIDENING_GAIN = 6
"""The deviance that a widening interval must save over an even one."""
LONG = 30
"""Beyond about this size, each further factor costs the same and no longer less."""
