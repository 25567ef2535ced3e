"""The closed forms for two variables: the slope, the intercept and the correlation."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from olsedu.core.reals import compute_sqrt
from olsedu.core.types import Array


@dataclass(frozen=True)
class PairSums:
    """n, Σx, Σy, Σx², Σxy and Σy²: all that a line needs to know about its data."""

    n: Fraction
    x: Fraction
    y: Fraction
    xx: Fraction
    xy: Fraction
    yy: Fraction

    @classmethod
    def from_gram_matrix(cls, gram: Array) -> PairSums:
        """Take the sums from the matrix of products of the columns 1, x and y."""
        (n, x, y), (_, xx, xy), (_, _, yy) = gram
        return cls(n, x, y, xx, xy, yy)

    def to_gram_matrix(self) -> Array:
        rows = [[self.n, self.x, self.y], [self.x, self.xx, self.xy], [self.y, self.xy, self.yy]]
        return np.array(rows, object)

    @property
    def mean_x(self) -> Fraction:
        return self.x / self.n

    @property
    def mean_y(self) -> Fraction:
        return self.y / self.n

    # In floats these expansions lose digits to cancellation. In fractions they are exact.

    @property
    def sxx(self) -> Fraction:
        """Σ(x − x̄)²"""
        return self.xx - self.n * self.mean_x**2

    @property
    def sxy(self) -> Fraction:
        """Σ(x − x̄)(y − ȳ)"""
        return self.xy - self.n * self.mean_x * self.mean_y

    @property
    def syy(self) -> Fraction:
        """Σ(y − ȳ)²"""
        return self.yy - self.n * self.mean_y**2


def compute_slope(sums: PairSums) -> Fraction:
    """Return the least-squares slope, β = Sxy / Sxx."""
    return sums.sxy / sums.sxx


def compute_slope_from_raw_sums(sums: PairSums) -> Fraction:
    """Return the same slope with no means: (nΣxy − ΣxΣy) / (nΣx² − (Σx)²)."""
    return (sums.n * sums.xy - sums.x * sums.y) / (sums.n * sums.xx - sums.x**2)


def compute_intercept(sums: PairSums) -> Fraction:
    """Return α = ȳ − β x̄, which makes the line pass through (x̄, ȳ)."""
    return sums.mean_y - compute_slope(sums) * sums.mean_x


def compute_standard_deviation(sxx: Fraction, n: Fraction) -> Fraction:
    """Return s = √(Sxx / (n − 1))."""
    return compute_sqrt(sxx / (n - 1))


def sum_z_products(sums: PairSums) -> Fraction:
    """Return Σ zx·zy = Sxy / (s_x·s_y). Every term has that divisor, so it leaves the sum."""
    sx_times_sy = compute_sqrt(sums.sxx * sums.syy) / (sums.n - 1)
    return sums.sxy / sx_times_sy


def compute_correlation(sums: PairSums) -> Fraction:
    """Return r = Σ zx·zy / (n − 1)."""
    return sum_z_products(sums) / (sums.n - 1)
