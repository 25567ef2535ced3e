"""Polynomials of rising degree, fitted to a few rows and tested on the others."""

import numpy as np

from olsedu.api.fit import Fit
from olsedu.api.models import lm
from olsedu.core.types import Array
from olsedu.video.typical_rows import select_typical_rows

MAX_FITTED_ROWS = 6  # with more, the last curve leaves the plot between most of them
MAX_FITTED_SHARE = 0.6  # of the rows, so that some are held out


def select_fitted_rows(fit: Fit) -> Array:
    """Return a typical row from each of a few ranges of x, from left to right.

    No two share an x, so a polynomial can pass through them all.
    """
    x = fit.X[:, -1]
    distinct_x = np.unique(x)
    count = min(MAX_FITTED_ROWS, len(distinct_x), int(MAX_FITTED_SHARE * len(x)))
    ranges = np.array_split(distinct_x, count)
    return select_typical_rows(fit, [np.flatnonzero(np.isin(x, values)) for values in ranges])


class PolynomialFits:
    """`fits` has a fit on `fitted_rows` for each of `degrees`. The last passes through them all.

    `errors` has a row for each degree: the root mean squared error on `fitted_rows`, and then on
    `held_out_rows`.
    """

    def __init__(self, fit: Fit) -> None:
        self.x, self.y = fit.X[:, -1], fit.y
        self.fitted_rows = select_fitted_rows(fit)
        self.held_out_rows = np.setdiff1d(np.arange(fit.nobs), self.fitted_rows)
        self.degrees = range(1, len(self.fitted_rows))
        data = {"x": self._rescale(self.x[self.fitted_rows]), "y": self.y[self.fitted_rows]}
        self.fits = {k: lm(f"y ~ poly(x, {k})", data) for k in self.degrees}
        self.errors = np.array([self._compute_errors(k) for k in self.degrees])

    def _rescale(self, x: Array) -> Array:
        """Map x to 0 to 1, which changes no curve and keeps its powers within range."""
        return np.asarray((x - self.x.min()) / np.ptp(self.x))

    def predict(self, degree: int, x: Array) -> Array:
        """Return the heights at `x` of the polynomial of `degree`."""
        distinct_x, indices = np.unique(x, return_inverse=True)
        table = self.fits[degree].predict({"x": self._rescale(distinct_x)})
        return np.asarray(np.take(table["fitted"], indices), float)

    def _compute_errors(self, degree: int) -> tuple[float, float]:
        rows = self.held_out_rows
        misses = self.y[rows] - self.predict(degree, self.x[rows])
        fitted_error = float(self.fits[degree].ssr / len(self.fitted_rows)) ** 0.5
        return fitted_error, float(np.mean(misses**2)) ** 0.5
