"""The test that a population's correlation is zero, and Fisher's interval for it."""

import math
from dataclasses import dataclass
from fractions import Fraction

from olsedu.core.reals import compute_log, compute_sqrt, to_float
from olsedu.formula.warnings import ResultWarning
from olsedu.regression.correlation import PairModel, PerfectCorrelation
from olsedu.regression.distributions import compute_normal_critical, compute_t_p_value
from olsedu.regression.simple import compute_correlation

MIN_INTERVAL_ROWS = 4  # the standard error of Fisher's z divides by n − 3


@dataclass(frozen=True)
class CorrelationTest:
    t: float  # nan if it is undefined
    df: int

    @property
    def p_value(self) -> float:
        return compute_t_p_value(self.t, self.df)


@dataclass(frozen=True)
class FisherInterval:
    """z ± z* × SE, where z = ½ ln((1 + r) / (1 − r)) is nearly normal."""

    z: float
    std_error: float
    critical_value: float

    @property
    def z_bounds(self) -> tuple[float, float]:
        margin = self.critical_value * self.std_error
        return self.z - margin, self.z + margin


def _compute_unexplained_share(pairs: PairModel) -> Fraction:
    """Return 1 − r² exactly, so that an r near ±1 loses no digits."""
    sums = pairs.sums
    return 1 - sums.sxy**2 / (sums.sxx * sums.syy)


def compute_correlation_test(pairs: PairModel) -> CorrelationTest:
    """Return t = r √(n − 2) / √(1 − r²), which is also the t of the line's slope."""
    df = pairs.design.n - 2
    if math.isnan(pairs.r) or pairs.is_perfect:
        return CorrelationTest(math.nan, df)
    t = compute_correlation(pairs.sums) * compute_sqrt(df / _compute_unexplained_share(pairs))
    return CorrelationTest(to_float(t), df)


def compute_fisher_interval(pairs: PairModel, level: float) -> FisherInterval | None:
    """Return None if z or its standard error is undefined or infinite."""
    critical_value, n = compute_normal_critical(level), pairs.design.n
    if math.isnan(pairs.r) or pairs.is_perfect or n < MIN_INTERVAL_ROWS:
        return None
    r = compute_correlation(pairs.sums)
    magnitude = compute_log((1 + abs(r)) ** 2 / _compute_unexplained_share(pairs)) / 2
    return FisherInterval(math.copysign(magnitude, r), 1 / math.sqrt(n - 3), critical_value)


def compute_correlation_bounds(pairs: PairModel, level: float) -> tuple[float, float]:
    """Return the ends of the interval for the population's correlation."""
    if interval := compute_fisher_interval(pairs, level):
        lower, upper = interval.z_bounds
        return math.tanh(lower), math.tanh(upper)
    if pairs.design.n < MIN_INTERVAL_ROWS and not math.isnan(pairs.r):
        return -1.0, 1.0  # the standard error is infinite
    return pairs.r, pairs.r


def list_correlation_warnings(pairs: PairModel) -> list[ResultWarning]:
    """Return the warnings about r, and about its test."""
    return [*pairs.warnings, PerfectCorrelation()] if pairs.is_perfect else pairs.warnings
