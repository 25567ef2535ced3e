"""Repeated samples of real rows, for which a fit's data are the population."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from olsedu.api.fit import Fit
from olsedu.api.models import lm
from olsedu.core.types import Array
from olsedu.regression.distributions import DEFAULT_LEVEL, compute_t_critical

MIN_SAMPLE_SIZE, MAX_SAMPLE_SIZE = 10, 20  # a smaller sample often has almost no spread in x
MIN_VARYING_ROWS = 6  # the expected rows in a sample that differ from a column's modal value
SEED = 0


@dataclass(frozen=True)
class Samples:
    """The fit of each sample, and the slope of the population from which they were drawn."""

    fits: list[Fit]
    true_slope: float

    @property
    def size(self) -> int:
        """The number of rows in each sample."""
        return self.fits[0].nobs

    @cached_property
    def slopes(self) -> Array:
        return np.array([fit.slope for fit in self.fits])

    @property
    def slope_sd(self) -> float:
        return float(self.slopes.std(ddof=1))

    @cached_property
    def standard_errors(self) -> Array:
        """The standard error of each slope, or 0 where it is undefined, as in a perfect fit."""
        return np.nan_to_num([get_standard_error(fit) for fit in self.fits])

    @cached_property
    def t_critical(self) -> float:
        return compute_t_critical(DEFAULT_LEVEL, self.fits[0].df_residual)

    @property
    def intervals(self) -> Array:
        """The two ends of each slope's 95% confidence interval."""
        margins = self.t_critical * self.standard_errors
        return np.column_stack([self.slopes - margins, self.slopes + margins])

    @cached_property
    def t_values(self) -> Array:
        """Each slope's distance from `true_slope` in standard errors; infinite if it has none."""
        deviations, errors = self.slopes - self.true_slope, self.standard_errors
        return np.asarray(
            np.divide(deviations, errors, out=np.copysign(np.inf, deviations), where=errors > 0)
        )

    @property
    def is_covering(self) -> Array:
        """Whether each interval contains `true_slope`."""
        return np.asarray(np.abs(self.t_values) <= self.t_critical)

    def find_typical_fit(self) -> Fit | None:
        """Return the fit with the most ordinary slope and standard error, if any has the latter."""
        indices = np.flatnonzero(self.standard_errors > 0)
        if not len(indices):
            return None
        slopes, errors = self.slopes[indices], self.standard_errors[indices]
        distances = np.hypot(slopes - np.median(slopes), errors - np.median(errors))
        return self.fits[int(indices[distances.argmin()])]


def fit_points(x: Array, y: Array, se: str | None = None) -> Fit:
    """Fit a line whose predictor is named x, with standard errors of the kind `se`."""
    return lm("y ~ x", {"x": x, "y": y}, se=se)


def get_standard_error(fit: Fit) -> float:
    """Return the standard error of the slope of `fit`."""
    return float(fit.std_error[fit.terms[-1]])


def choose_sample_size(fit: Fit) -> int:
    """Return a size at which lines visibly differ, and few samples have a constant x or y."""
    size = min(fit.nobs // 2, MAX_SAMPLE_SIZE)
    for column in (fit.X[:, -1], fit.y):
        modal_count = np.unique(column, return_counts=True)[1].max()
        size = max(size, math.ceil(MIN_VARYING_ROWS * fit.nobs / (fit.nobs - modal_count)))
    return max(min(size, fit.nobs), MIN_SAMPLE_SIZE)


def draw_samples(fit: Fit, size: int, count: int) -> Samples:
    """Draw `count` samples of `size` rows with replacement. One with a constant x is redrawn."""
    x, y = fit.X[:, -1], fit.y
    generator = np.random.default_rng(SEED)
    fits: list[Fit] = []
    while len(fits) < count:
        rows = generator.integers(fit.nobs, size=size)
        if np.ptp(x[rows]) > 0:
            fits.append(fit_points(x[rows], y[rows], fit.se))
    return Samples(fits, fit.slope)


def compute_t_density(t: Array, df: int) -> Array:
    """Return the density of Student's t distribution with `df` degrees of freedom."""
    peak = math.exp(math.lgamma((df + 1) / 2) - math.lgamma(df / 2)) / math.sqrt(df * math.pi)
    return np.asarray(peak * (1 + t**2 / df) ** (-(df + 1) / 2))


def compute_band(fit: Fit, x: Array, interval: str) -> Array:
    """Return the lower and the upper edge at `x` of a 95% band, for a fit from `fit_points`."""
    prediction = fit.predict({"x": x}, interval)
    return np.array([prediction["lower"], prediction["upper"]])


def compute_band_coverage(fit: Fit, x: Array, y: Array) -> float:
    """Return the share of the points that lie within the prediction band of `fit`."""
    lower, upper = compute_band(fit, x, "prediction")
    return float(np.mean((lower <= y) & (y <= upper)))
