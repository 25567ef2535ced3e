"""The Gram matrix X′WX, whose entries are the sums of products Σ wᵢaᵢbᵢ, with no rounding.

Every column is a vector of integers times one fraction: 0.1, 0.25 is (10, 25) × 1/100. Python's
integers neither round nor overflow, so a sum of their products is exact.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from olsedu.core.types import Array
from olsedu.linalg.column import Column
from olsedu.linalg.fast_gram import compute_gram_matrix_by_slices

MAX_DIRECT_PRODUCTS = 1_000  # rows × columns²; above this, slices are faster


def compute_dot_product(a: Column, b: Column) -> Fraction:
    """Return Σ aᵢbᵢ."""
    a, b = a.to_big_integers(), b.to_big_integers()
    integer_sum: int = a.values.dot(b.values)
    return integer_sum * a.scale * b.scale


def compute_gram_matrix_directly(columns: Sequence[Column], weights: Column | None = None) -> Array:
    """Return the symmetric matrix whose entry (j, k) is (weights × column j) · column k."""
    columns = [column.to_big_integers() for column in columns]
    gram = np.empty((len(columns), len(columns)), object)
    for j, column in enumerate(columns):
        weighted = column if weights is None else weights * column
        for k in range(j, len(columns)):
            gram[j, k] = gram[k, j] = compute_dot_product(weighted, columns[k])
    return gram


def compute_gram_matrix(columns: Sequence[Column], weights: Column | None = None) -> Array:
    """Return X′WX as a matrix of Fractions, by the faster of two methods that agree exactly."""
    if len(columns[0]) * len(columns) ** 2 <= MAX_DIRECT_PRODUCTS:
        return compute_gram_matrix_directly(columns, weights)
    return compute_gram_matrix_by_slices(columns, weights)
