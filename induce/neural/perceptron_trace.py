"""A perceptron's training, told so that it can be followed by hand."""

from collections.abc import Callable, Sequence

from induce.tables.table import Array

MOST_ROWS_SHOWN = 30
"""In a longer table, the rows that need no correction would bury those that do."""


def _listed(numbers: Array) -> str:
    # Rounded, so that weights which cancel show as 0.
    return f"({', '.join(f'{round(number, 12) + 0.0:.5g}' for number in numbers.tolist())})"


class Narrator:
    def __init__(self, tell: Callable[[str], object], rows: Array, signs: Array) -> None:
        """Each of the rows ends in a 1 for the bias, and has been multiplied by its sign."""
        self._tell, self._rows, self._signs = tell, rows, signs

    def begin(self, inputs: Sequence[str], classes: tuple[str, str], rate: float, weights: Array, scaled: bool) -> None:
        self._tell(f"The inputs are ({', '.join(inputs)}), and then a 1 for the bias.")
        if scaled:
            self._tell("Numbers are scaled to a mean of 0 and a standard deviation of 1, and these weights suit that.")
        self._tell(f"The sum should be above 0 for {classes[1]}, and below 0 for {classes[0]}.")
        self._tell(f"After a mistake, {rate:g} times the inputs is added to the weights, or taken from them.")
        self._tell(f"The weights start as {_listed(weights)}.")

    def row(self, at: int, lead: float, mistaken: bool, weights: Array) -> None:
        """`lead` is how far the sum lay on the right side of 0."""
        if mistaken or len(self._rows) <= MOST_ROWS_SHOWN:
            sign = self._signs[at]
            total = f"sum {round(lead * sign, 12) + 0.0:.5g}, wanted {'above' if sign > 0 else 'below'} 0"
            change = f"{'add' if sign > 0 else 'subtract'}, so the weights are {_listed(weights)}"
            self._tell(f"  row {at + 1} {_listed(self._rows[at] * sign)}: {total}: {change if mistaken else 'right'}")

    def epoch(self, number: int, wrong: int) -> None:
        self._tell(f"End of epoch {number}: these weights get {wrong:,} of {len(self._rows):,} rows wrong.")
