"""Points and their least-squares line: the numbers behind a scatter plot with a trial line."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from olsedu.core.types import Array
from olsedu.video.names import DisplayName, DisplayNames
from olsedu.video.requirements import predictors
lazy from olsedu.api.fit import Fit


@dataclass(frozen=True)
class LineData:
    """The line passes through (`centre`, `height`): the means, or the origin with no intercept.

    Any other line is this one with a `lift` added to its height and a `tilt` to its slope.
    """

    x: Array
    y: Array
    x_name: DisplayName
    y_name: DisplayName
    centre: Fraction
    height: Fraction
    slope: Fraction
    sxx: Fraction  # Σ(x − centre)²
    min_ssr: Fraction
    has_intercept: bool = True

    @cached_property
    def x_deviations(self) -> Array:
        return np.asarray(self.x - float(self.centre))

    @cached_property
    def rows_by_x(self) -> Array:
        return np.argsort(self.x, kind="stable")

    @cached_property
    def fitted(self) -> Array:
        return np.asarray(float(self.height) + float(self.slope) * self.x_deviations)

    @cached_property
    def residuals(self) -> Array:
        if not self.min_ssr:  # y − fitted would be rounding error
            return np.zeros(len(self.y))
        return np.asarray(self.y - self.fitted)

    def compute_gaps(self, lift: float, tilt: float) -> Array:
        """Return the least-squares line minus the other line, at each x."""
        return np.asarray(-lift - tilt * self.x_deviations)

    def compute_ssr(self, lift: Fraction, tilt: Fraction) -> Fraction:
        """Return the other line's SSR: `min_ssr` plus the sum of the squared gaps."""
        return self.min_ssr + len(self.y) * lift**2 + self.sxx * tilt**2


def extract_line(fit: Fit) -> LineData:
    """Return the line of a `fit` on one predictor."""
    names = DisplayNames(fit)
    centre = Fraction(fit.xtx[0, 1]) / fit.nobs if fit.has_intercept else Fraction(0)
    return LineData(
        x=fit.X[:, -1],
        y=fit.y,
        x_name=names.terms[-1],
        y_name=names.response,
        centre=centre,
        height=Fraction(fit.xty[0]) / fit.nobs if fit.has_intercept else Fraction(0),
        slope=Fraction(fit.exact[fit.terms[-1]]),
        sxx=Fraction(fit.xtx[-1, -1]) - fit.nobs * centre**2,
        min_ssr=fit.ssr,
        has_intercept=fit.has_intercept,
    )


def extract_prediction_line(fit: Fit) -> LineData:
    """Return `fit` as a line. With several predictors, x is the prediction and the slope is 1."""
    if len(predictors(fit)) == 1 and fit.rank == 2:
        return extract_line(fit)
    name, mean = DisplayNames(fit).response, Fraction(fit.xty[0]) / fit.nobs
    return LineData(
        x=fit.fitted,
        y=fit.y,
        x_name=name.add_prefix("predicted"),
        y_name=name,
        centre=mean,
        height=mean,
        slope=Fraction(1),
        sxx=fit.ess,
        min_ssr=fit.ssr,
    )


def extract_mean_line(fit: Fit, mean_fit: Fit) -> LineData:
    """Return the level line of `mean_fit`, the fit of the response of `fit` on a constant.

    x only spreads the points out: it is the predictor if `fit` has just one, else the row number.
    """
    names = DisplayNames(fit)
    x, x_name = np.arange(1.0, fit.nobs + 1), DisplayName("Row", "row")
    if predictors(fit) == fit.terms[-1:]:
        x, x_name = fit.X[:, -1], names.terms[-1]
    (mean,) = mean_fit.exact.values()
    return LineData(
        x=x,
        y=fit.y,
        x_name=x_name,
        y_name=names.response,
        centre=Fraction(x.mean()),
        height=Fraction(mean),
        slope=Fraction(0),
        sxx=Fraction(len(x) * x.var()),
        min_ssr=mean_fit.ssr,
    )


def round_within(value: Fraction, tolerance: float) -> Fraction:
    """Return the multiple of 5 or 10 times a power of ten with fewest digits within `tolerance`."""
    step = Fraction(10) ** (int(np.ceil(np.log10(max(abs(float(value)), tolerance)))) + 1)
    while True:
        for multiple in step, step / 2:
            rounded = round(value / multiple) * multiple
            if abs(rounded - value) <= tolerance:
                return rounded
        step /= 10
