"""The arithmetic of summary rows: whether a row's figures are a statistic of other rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from olsedu.core.types import Array

MIN_SUMMARISED_ROWS = 3  # since 1 + 2 = 3 in any table
SIGNIFICANT_DIGITS = 3
MAX_COINCIDENCE_PROBABILITY = 0.002
MAX_STRICT_PROBABILITY = 1e-6


@dataclass(frozen=True)
class Moments:
    """For each column, the count, sum and sum of squared deviations of the values present."""

    count: Array
    nonzero_count: Array
    total: Array
    sum_of_squares: Array

    @classmethod
    def from_columns(cls, columns: Sequence[Array], rows: Array | slice) -> Moments:
        """Return the moments of these rows."""
        moments = []
        for column in columns:
            values = column[rows].astype(float)
            if math.isnan(total := values.sum()):
                values = values[~np.isnan(values)]
                total = values.sum()
            nonzero_count = np.count_nonzero(values != 0)
            values -= total / max(len(values), 1)
            moments.append((len(values), nonzero_count, total, np.einsum("i,i", values, values)))
        return cls(*np.array(moments).T)

    @property
    def mean(self) -> Array:
        """The means, or 0 where there is no value."""
        return np.asarray(self.total / np.maximum(self.count, 1))

    @property
    def standard_deviations(self) -> tuple[Array, Array]:
        """With the divisor n − 1, then with n."""
        sum_of_squares = self.sum_of_squares
        return np.sqrt(sum_of_squares / (self.count - 1)), np.sqrt(sum_of_squares / self.count)

    def add_rows(self, rows: Array) -> Moments:
        """Return the moments with the rows of a matrix added, by Chan's update."""
        count = np.count_nonzero(~np.isnan(rows), axis=0)
        total = np.nansum(rows, axis=0)
        mean = total / np.maximum(count, 1)
        within = np.nansum((rows - mean) ** 2, axis=0)
        between = (mean - self.mean) ** 2 * self.count * count / np.maximum(self.count + count, 1)
        return Moments(
            self.count + count,
            self.nonzero_count + np.count_nonzero(np.abs(rows) > 0, axis=0),
            self.total + total,
            self.sum_of_squares + within + between,
        )


def match_statistics(values: Array, others: Moments) -> dict[str, Array]:
    """For each statistic, return which values equal it, exactly or to three digits or more.

    The sum of one term and the mean of a constant are not evidence, and never match.
    """
    third_digit = _get_third_digit_unit(values)
    last_digit = np.minimum(get_last_digit_unit(values), third_digit)
    sample_sd, population_sd = others.standard_deviations
    varies = sample_sd > 1e-12 * np.abs(others.mean)
    # 1,230,000 may be a rounded mean. A year of 2020 is not a rounding of 2017.
    mean_unit = np.where(third_digit < sample_sd / 100, third_digit, last_digit)
    is_sd = is_within(values, sample_sd, third_digit) | is_within(
        values, population_sd, third_digit
    )
    return {
        "sum": is_within(values, others.total, third_digit) & (others.nonzero_count > 1),
        "mean": is_within(values, others.mean, mean_unit) & varies,
        "standard deviation": is_sd & varies,
    }


def find_statistic(values: Array, others: Moments, is_strict: bool = False) -> str | None:
    """Return the name of a statistic that a row holds in two or more columns, or None.

    is_strict is for a row in a position where summaries are rare, which needs more evidence.
    """
    figure_count = np.count_nonzero(~np.isnan(values) & (others.count > 0))
    max_probability = MAX_STRICT_PROBABILITY if is_strict else MAX_COINCIDENCE_PROBABILITY
    for name, is_match in match_statistics(values, others).items():
        is_match &= others.count >= MIN_SUMMARISED_ROWS
        match_count = int(is_match.sum())
        if match_count < 2 or not values[is_match].any():  # zeros alone are too common
            continue
        if not is_strict and 3 * match_count > 2 * figure_count:
            return name
        # Among many columns of small integers, some two equal their means by chance.
        log_probability = np.log(estimate_match_probability(values, others)[is_match]).sum()
        log_probability += math.log(math.comb(int(figure_count), match_count))
        if log_probability < math.log(max_probability):
            return name
    return None


def select_near_statistics(rows: Array, others: Moments) -> Array:
    """Return which rows of a matrix have about one sum, or two of another statistic.

    This is a quick test that passes every row in which match_statistics would find as many.
    """
    statistics = np.array([others.total, others.mean, *others.standard_deviations])
    values = rows[:, None, :]
    is_near = np.abs(values - statistics) <= 0.0051 * np.abs(values)
    is_near_sd = is_near[:, 2] | is_near[:, 3]
    has_two = (is_near[:, 1].sum(axis=1) > 1) | (is_near_sd.sum(axis=1) > 1)
    return np.asarray(is_near[:, 0].any(axis=1) | has_two)


def estimate_match_probability(values: Array, others: Moments) -> Array:
    """Return roughly how often an observation, if normal like the others, would be each value."""
    sd, _ = others.standard_deviations
    z = (values - others.mean) / sd
    # Student's t, since the standard deviation of a few rows is itself uncertain.
    density = (1 + z**2 / others.count) ** (-others.count / 2) / (sd * math.sqrt(2 * math.pi))
    return np.asarray(np.fmin(density * get_last_digit_unit(values), 1))


def is_within(values: Array, exact: Array | float, unit: Array | float) -> Array:
    """Return whether each value could be `exact` rounded to a multiple of unit."""
    return np.asarray(np.abs(values - exact) <= 0.5001 * unit + 1e-12 * np.abs(values))


def is_sum(values: Array, totals: Array) -> Array:
    """Return whether each value equals its total to three digits."""
    return is_within(values, totals, _get_third_digit_unit(values))


def get_last_digit_unit(values: Array) -> Array:
    """Return 0.01 for 2.75, and 1 for any integer."""
    texts = (np.format_float_positional(value, trim="-") for value in values)
    return np.array([10.0 ** -len(text.partition(".")[2]) for text in texts])


def count_digits(values: Array) -> float:
    """Return the total number of significant digits, as a logarithm: 2.4 for 2.75 alone."""
    return float(np.log10(np.maximum(np.abs(values) / get_last_digit_unit(values), 1)).sum())


def _get_third_digit_unit(values: Array) -> Array:
    """Return 0.01 for 2.5, and 100 for 12,345."""
    return np.asarray(10.0 ** (np.floor(np.log10(np.abs(values))) + 1 - SIGNIFICANT_DIGITS))
