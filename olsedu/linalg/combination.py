"""Linear combinations of columns, such as Xβ and y − Xβ, as accurate floats."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

import numpy as np

from olsedu.core.numerals import round_to_digits
from olsedu.core.reals import to_float
from olsedu.core.types import Array
from olsedu.linalg.column import ONE, Column
from olsedu.linalg.precision import CHUNK_SIZE

MAX_EXACT_PRODUCTS = 600  # up to this, results are exact, so a worked example shows 0 and 0.1
MAX_CANCELLATION = 1e4  # a float result that loses more than four digits is recomputed exactly
MAX_COEFFICIENT_BITS = 100  # a longer fraction is rounded to COEFFICIENT_DIGITS
COEFFICIENT_DIGITS = 60


def combine_columns(columns: Sequence[Column], coefficients: Sequence[Sequence[Fraction]]) -> Array:
    """Return a matrix whose row i is Σⱼ coefficients[i][j] × columns[j]."""
    row_count = len(columns[0])
    if row_count * len(columns) * len(coefficients) <= MAX_EXACT_PRODUCTS:
        exact_results = [_combine_exactly(columns, row) for row in coefficients]
        return np.array(exact_results).reshape(-1, row_count)

    with np.errstate(all="ignore"):
        results, term_bounds = _combine_in_floats(columns, coefficients)
        for index, term_bound in enumerate(term_bounds):
            is_accurate = term_bound <= MAX_CANCELLATION * np.abs(results[index]).max() < np.inf
            if not is_accurate:
                results[index] = _combine_exactly(columns, coefficients[index])
    return results


def _combine_exactly(columns: Sequence[Column], coefficients: Sequence[Fraction]) -> Array:
    """Add the terms exactly, and round only their sum."""
    terms = [
        column * _shorten_coefficient(coefficient)
        for column, coefficient in zip(columns, coefficients, strict=True)
        if coefficient != 0
    ]
    if not terms:
        return np.zeros(len(columns[0]))
    return reduce(Column.__add__, terms).to_big_integers().to_floats()


def _shorten_coefficient(coefficient: Fraction) -> Fraction:
    if max(map(int.bit_length, coefficient.as_integer_ratio())) < MAX_COEFFICIENT_BITS:
        return coefficient
    return Fraction(round_to_digits(coefficient, COEFFICIENT_DIGITS))


def _combine_in_floats(
    columns: Sequence[Column], coefficients: Sequence[Sequence[Fraction]]
) -> tuple[Array, Array]:
    """Return the combinations, and for each a bound on the sum of its terms' magnitudes."""
    # With each column scaled to ±1, a coefficient is the bound on its own term.
    magnitudes = [column.max_magnitude or ONE for column in columns]
    scaled_columns = [column * (1 / m) for column, m in zip(columns, magnitudes, strict=True)]
    scaled_coefficients = np.array(
        [[to_float(c * m) for c, m in zip(row, magnitudes, strict=True)] for row in coefficients]
    )
    results = np.empty((len(coefficients), len(columns[0])))
    for start in range(0, len(columns[0]), CHUNK_SIZE):
        rows = slice(start, start + CHUNK_SIZE)
        chunk = np.array([column.select_rows(rows).to_floats() for column in scaled_columns])
        results[:, rows] = scaled_coefficients @ chunk
    return results, np.abs(scaled_coefficients).sum(axis=1)
