"""Whether one expression is another times a factor that is plainly positive, such as σ² / Sxx."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.justification.dual import TOLERANCE, Floats
from olsedu.algebra.justification.point import MAX_CACHED_NODES, Point
from olsedu.algebra.justification.search import reduce_rows
from olsedu.algebra.syntax.tree import (
    ONE,
    SIGMA,
    Expression,
    N,
    Operator,
    Setting,
    create_name,
    create_number,
    multiply_factors,
)

ROW_COUNTS = (4, 5, 6, 7, 9, 5, 8, 4)  # of the samples: two more than the unknowns of the fit
LOG_TOLERANCE = 1e-5


class RatioTest:
    """Fits the logarithm of a ratio, over several points, to those of the positive quantities."""

    def __init__(self, points: Sequence[Point]) -> None:
        self._points = points
        self._values: dict[tuple[Expression, Setting], Floats] = {}
        self._solvers: dict[Setting, tuple[Floats, Floats]] = {}

    def find_factor(
        self, multiple: Expression, base: Expression, setting: Setting
    ) -> Expression | None:
        """Return a positive c for which multiple = c × base, if there is one."""
        with np.errstate(all="ignore"):
            multiples, bases = self.get_values(multiple, setting), self.get_values(base, setting)
            logarithms = np.log(multiples / bases)
        if not np.isfinite(logarithms).all() or np.abs([multiples, bases]).max(1).min() < TOLERANCE:
            return None
        design, left_inverse = self._get_solver(setting)
        exponents = np.round(2 * (left_inverse @ logarithms)[1:]) / 2
        constants = logarithms - design[:, 1:] @ exponents
        if np.ptp(constants) > LOG_TOLERANCE:
            return None
        powers = zip(_list_positive_quantities(setting), exponents, strict=True)
        return multiply_factors(
            [
                create_number(repr(float(np.exp(np.median(constants))))),
                *(quantity ** Fraction(exponent) for quantity, exponent in powers if exponent),
            ]
        )

    def get_values(self, node: Expression, setting: Setting) -> Floats:
        """Return the first entry of node at each point, or NaN where it has no value."""
        if len(self._values) > MAX_CACHED_NODES:
            self._values = {}
        if (node, setting) not in self._values:
            self._values[node, setting] = self._compute_values(node, setting)
        return self._values[node, setting]

    def _compute_values(self, node: Expression, setting: Setting) -> Floats:
        if node.operator is Operator.ADD:  # candidates are many sums of the same few terms
            total: Floats = np.sum([self.get_values(arg, setting) for arg in node.args], axis=0)
            return total
        try:
            return np.array(
                [each.evaluate_node(node, setting).value.flat[0] for each in self._points]
            )
        except UndecidedError:
            return np.full(len(self._points), np.nan)

    def _get_solver(self, setting: Setting) -> tuple[Floats, Floats]:
        """Return the design matrix of the fit, and a left inverse of it."""
        if setting not in self._solvers:
            quantities = _list_positive_quantities(setting)
            logarithms = [np.log(self.get_values(each, setting)) for each in quantities]
            design = np.column_stack([np.ones(len(self._points)), *logarithms])
            row_count, column_count = design.shape
            is_eligible = np.arange(column_count + row_count) < column_count
            rows, pivots = reduce_rows(np.hstack([design, np.eye(row_count)]), is_eligible)
            left_inverse = np.zeros((column_count, row_count))
            left_inverse[pivots] = rows[:, column_count:]
            self._solvers[setting] = design, left_inverse
        return self._solvers[setting]


@cache
def _list_positive_quantities(setting: Setting) -> list[Expression]:
    if setting is Setting.POPULATION:
        variables = (create_name(label, "i") for label in "XY")
        return [Expression(Operator.VARIANCE, (each,), index="i") for each in variables]
    columns = (create_name(label, "i") for label in "xy")
    sums = (Expression(Operator.CENTERED_SUM, (each, each), index="i") for each in columns)
    return [N, N - ONE, SIGMA, *sums]
