"""Least squares by gradient descent: from zero, step against the gradient until it vanishes.

The predictors are standardised first, z = (x − centre) / scale. Otherwise one learning rate cannot
suit columns of different sizes, and the descent takes millions of iterations.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_DOWN, Context
from fractions import Fraction
from itertools import islice

import numpy as np

from olsedu.core.reals import compute_sqrt
from olsedu.core.types import Array
from olsedu.linalg.conversion import convert_to_fractions
from olsedu.regression.estimates import Estimates

MAX_ITERATIONS = 20_000
TOLERANCE = 1e-13  # on the gradient, relative to the largest of the slopes' starting gradients
CURVATURE_SHARE = Fraction(2, 5)  # the descent diverges above 1, and may overshoot above 1/2


@dataclass(frozen=True)
class Standardisation:
    """Each array has an entry for every kept column. Z = XS, so that β = Sc."""

    centres: Array
    scales: Array
    S: Array


@dataclass(frozen=True)
class Descent:
    """The minimisation of SSR(c) / n = y′y / n − 2m′c + c′Ac, whose gradient is 2(Ac − m)."""

    standardisation: Standardisation
    A: Array  # Z′Z / n
    m: Array  # Z′y / n
    learning_rate: Fraction
    unit: Fraction  # of the floats in `path`, which keeps them in range
    path: list[Array]  # c after 0, 1, 2, … iterations

    @property
    def iteration_count(self) -> int:
        return len(self.path) - 1

    @property
    def is_converged(self) -> bool:
        return self.iteration_count < MAX_ITERATIONS

    def get_position(self, iteration: int) -> Array:
        """Return c after this many iterations."""
        return np.asarray(convert_to_fractions(self.path[iteration]) * self.unit)

    def compute_gradient(self, iteration: int) -> Array:
        return np.asarray(2 * (self.A @ self.get_position(iteration) - self.m))

    def compute_coefficients(self, iteration: int) -> Array:
        """Return the coefficients of the kept columns, in the units of the data."""
        return np.asarray(self.standardisation.S @ self.get_position(iteration))


def iter_descent(A: Array, m: Array, learning_rate: float, tolerance: float) -> Iterator[Array]:
    """Yield c at the start and after each iteration, until the gradient is within `tolerance`."""
    c = np.zeros(len(m))
    while True:
        yield c
        gradient = 2 * (A @ c - m)
        next_c = c - learning_rate * gradient
        if (np.abs(gradient[next_c != c]) <= tolerance).all():  # or too small to change a float
            return
        c = next_c


def run_descent(estimates: Estimates) -> Descent:
    kept, equations, n = estimates.kept_columns, estimates.equations, estimates.total_weight
    standardisation = _standardise_columns(estimates)
    S = standardisation.S
    A = (S.T @ equations.xtx[np.ix_(kept, kept)] @ S / n).astype(float)
    m = S.T @ equations.xty[kept] / n
    learning_rate = _choose_learning_rate(A)

    unit = Fraction(2) ** _estimate_exponent(max(abs(m)))
    scaled_m = (m / unit).astype(float)
    slopes = [index for index, j in enumerate(kept) if j != estimates.constant_column]
    tolerance = TOLERANCE * (np.abs(scaled_m[slopes]).max(initial=0) or 1)
    positions = iter_descent(A, scaled_m, float(learning_rate), tolerance)
    path = list(islice(positions, MAX_ITERATIONS + 1))
    return Descent(standardisation, convert_to_fractions(A), m, learning_rate, unit, path)


def _standardise_columns(estimates: Estimates) -> Standardisation:
    """Give each column a mean square of 1 and, if an intercept can absorb it, a mean of 0."""
    kept, constant, n = estimates.kept_columns, estimates.constant_column, estimates.total_weight
    means = estimates.x_totals[kept] / n
    centres = means * 0 if constant is None else means.copy()
    if constant is not None:
        centres[kept.index(constant)] = Fraction(0)
    mean_squares = estimates.equations.xtx.diagonal()[kept] / n - centres**2
    scales = np.array(list(map(compute_sqrt, mean_squares)), object)
    S = convert_to_fractions(np.diag(1 / scales))
    if constant is not None:
        S[kept.index(constant)] -= centres / scales / means[kept.index(constant)]
    return Standardisation(centres, scales, S)


def _choose_learning_rate(A: Array) -> Fraction:
    """No eigenvalue of A exceeds its largest absolute row sum, so this rate cannot diverge."""
    max_curvature = Fraction(f"{np.abs(A).sum(axis=1).max():.9g}")
    rate = CURVATURE_SHARE / max_curvature
    return Fraction(Context(prec=1, rounding=ROUND_DOWN).divide(rate.numerator, rate.denominator))


def _estimate_exponent(value: Fraction) -> int:
    return value.numerator.bit_length() - value.denominator.bit_length()
