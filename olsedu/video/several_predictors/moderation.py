"""The lines of a model with an interaction, one for each value of the moderator."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from olsedu.core.types import Array
from olsedu.video.model_terms import Interaction, is_binary
from olsedu.video.several_predictors.controls import fit_columns
from olsedu.video.several_predictors.grouping import group_rows
lazy from olsedu.api.fit import Fit

MAX_GAP_COUNT = 2


class SlopeGaps(NamedTuple):
    """For each line that is compared, two values of `x` with one run, and three pairs of heights.

    `own` are on that line, and `first` on the first. `copied` rise from `own` as `first` do.
    """

    x: Array
    own: Array
    first: Array
    copied: Array


class ModeratedLines:
    """A line for each group of the moderator, over its row of `spans`.

    `z` has a row for each group: the moderator's columns in its median row. The methods take
    `progress`, which is 0 for the best parallel lines and 1 for the lines of `fit`.
    """

    def __init__(self, fit: Fit, roles: Interaction) -> None:
        self.fit, self.roles, self.x = fit, roles, fit.X[:, roles.x_column]
        moderator = fit.X[:, roles.moderator.columns]
        self.grouping = group_rows(fit, [roles.moderator]).label_by_median(moderator[:, 0])
        medians = moderator[self.grouping.median_rows]
        self.z = np.array([[Fraction(str(value)) for value in row] for row in medians])
        main_columns = [j for j in range(len(fit.terms)) if j not in roles.product.columns]
        self.parallel = fit_columns(fit, main_columns)
        self.full = np.array(list(fit.exact.values()))
        self.spans = self.grouping.compute_spans(self.x)
        if not self.grouping.is_dummy_coded:  # the lines are slices of one surface
            self.spans[:] = self.x.min(), self.x.max()
        self.has_cell_means = self.grouping.is_dummy_coded and is_binary(self.x)

    def compute_coefficients(self, progress: float) -> Array:
        """Return the coefficients, as Fractions."""
        return np.asarray(self.parallel + Fraction(progress) * (self.full - self.parallel))

    def compute_slopes(self, progress: float = 1) -> Array:
        """Return the slope of each line, as Fractions."""
        b = self.compute_coefficients(progress)
        return np.asarray(b[self.roles.x_column] + self.z @ b[self.roles.product.columns])

    def predict_ends(self, progress: float = 1) -> Array:
        """Return the heights of each line at the ends of its span."""
        b = self.compute_coefficients(progress)
        intercepts = np.array(b[0] + self.z @ b[self.roles.moderator.columns], float)
        slopes = self.compute_slopes(progress).astype(float)
        return np.asarray(intercepts[:, None] + slopes[:, None] * self.spans)

    def compute_ssr(self, progress: float) -> Fraction:
        """Return the sum of squared residuals."""
        if progress == 1:
            return self.fit.ssr  # exactly zero if the fit is perfect apart from rounding
        return self.fit.ssr_of(list(self.compute_coefficients(progress)))

    def compute_cell_means(self) -> Array:
        """Return each group's mean y where x is 0 and where it is 1. It needs `has_cell_means`."""
        y, masks = self.fit.y, self.grouping.masks
        return np.array([[y[mask & (self.x == x)].mean() for x in (0, 1)] for mask in masks])

    def compute_gaps(self) -> SlopeGaps:
        """Compare other lines of the fit with the first, from the start of each span."""
        run = 1 if self.has_cell_means else min(np.ptp(self.x) / 2, *np.ptp(self.spans, axis=1))
        steps = np.array([0, run])
        slopes, starts = self.compute_slopes().astype(float), self.predict_ends()[:, :1]
        others = list(range(1, len(slopes)))
        # The widest gap stands for the rest if those would overlap it, or are in proportion to it.
        if len(others) > MAX_GAP_COUNT or not self.grouping.is_dummy_coded:
            others = [max(others, key=lambda index: abs(slopes[index] - slopes[0]))]
        x = self.spans[others, :1] + steps
        return SlopeGaps(
            x,
            own=starts[others] + slopes[others, None] * steps,
            first=starts[0] + slopes[0] * (x - self.spans[0, 0]),
            copied=starts[others] + slopes[0] * steps,
        )
