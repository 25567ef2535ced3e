"""How a least-squares line responds when the y of one row is changed."""

from decimal import ROUND_DOWN, Context

import numpy as np

from olsedu.api.fit import Fit
from olsedu.core.types import Array
from olsedu.video.one_predictor.samples import fit_points
from olsedu.video.typical_rows import select_typical_rows

MAX_ROW_COUNT = 12  # with more rows, one of them moves the line too little to see


class Pushes:
    """At most MAX_ROW_COUNT real rows of a fit, sorted by x, and one change of y for each.

    `amounts` all have the same `size`, and point to the farther end of the range of y.
    `responses[i]` is the change in the intercept and the slope for each unit added to row i.
    """

    def __init__(self, fit: Fit) -> None:
        rows = select_rows(fit)
        self.x, self.y = fit.X[rows, -1], fit.y[rows]
        self.fit = fit_points(self.x, self.y)
        self.size = choose_push_size(fit.y)
        midpoint = (fit.y.min() + fit.y.max()) / 2
        self.amounts = np.where(self.y <= midpoint, self.size, -self.size)
        unit_fits = [fit_points(self.x, unit_y) for unit_y in np.eye(len(rows))]
        self.responses = np.array([(unit.intercept, unit.slope) for unit in unit_fits])
        self.far_row = int(self.fit.hat.argmax())
        self.central_row = int(self.fit.hat.argmin())

    def compute_coefficients(self, changes: Array) -> Array:
        """Return the intercept and the slope after `changes` are added to y."""
        return np.asarray((self.fit.intercept, self.fit.slope) + changes @ self.responses)

    def compute_residuals(self, changes: Array) -> Array:
        """Return the residuals after `changes` are added to y."""
        intercept, slope = self.compute_coefficients(changes)
        return np.asarray(self.y + changes - intercept - slope * self.x)

    def create_changes(self, row: int) -> Array:
        """Return the changes that push `row` alone."""
        return np.asarray(np.where(np.arange(len(self.x)) == row, self.amounts, 0))


def select_rows(fit: Fit) -> Array:
    """Return typical rows at evenly spaced ranks of x, and one inside its range near its mean."""
    x = fit.X[:, -1]
    rows = np.argsort(x, kind="stable")
    if len(rows) <= MAX_ROW_COUNT:
        return rows
    sorted_x = x[rows]
    interior_ranks = np.flatnonzero((sorted_x > x.min()) & (sorted_x < x.max()))
    central_rank = interior_ranks[np.abs(sorted_x[interior_ranks] - x.mean()).argmin()]
    spaced_ranks = np.linspace(0, len(rows) - 1, MAX_ROW_COUNT - 1).round().astype(int)
    selected_x = sorted_x[np.union1d(spaced_ranks, central_rank)]
    # Ranks that share an x divide its rows between them, so that no row is selected twice.
    strata = []
    for value, count in zip(*np.unique_counts(selected_x), strict=True):
        strata += np.array_split(np.flatnonzero(x == value), count)
    selected_rows = select_typical_rows(fit, strata)
    return np.asarray(selected_rows[np.argsort(x[selected_rows], kind="stable")])


def choose_push_size(y: Array) -> float:
    """Return a round number up to half the range of `y`, or the whole range if it has 2 values."""
    if len(np.unique(y)) == 2:
        return float(np.ptp(y))
    return float(Context(prec=1, rounding=ROUND_DOWN).create_decimal(str(np.ptp(y) / 2)))
