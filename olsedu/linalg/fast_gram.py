"""The exact Gram matrix of large data, at the speed of a floating-point matrix product.

A column is a sum of slices, a = Σ 2ʲ aⱼ, where each aⱼ is a vector of small integers. So

    a · b = Σ Σ 2ʲ 2ᵏ (aⱼ · bₖ),

and the dot products of slices are small enough to be exact in floating point. slices.py computes
them. This module prepares its input, and adds up its output in Python integers.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from olsedu.core.types import Array
from olsedu.linalg.column import SAFE_FLOAT_LIMIT, Column
from olsedu.linalg.slices import SLICE_BITS, compute_slice_products

LIMB_BITS = 2 * SLICE_BITS + 1  # of a big integer in each float: two slices
WEIGHTED_CHUNK_SIZE = 2**16  # rows; bounds the memory of the weighted copy


class _Component(NamedTuple):
    """A column's integers are the sum of its components, each `floats` × 2^`exponent`."""

    floats: Column
    exponent: int
    column_index: int


def compute_gram_matrix_by_slices(
    columns: Sequence[Column], weights: Column | None = None
) -> Array:
    """Return X′WX as a matrix of Fractions."""
    column_count = len(columns)
    if weights is None:
        sums, units = _compute_integer_gram_matrix(columns)
        return _scale_symmetric_matrix(sums, units, units)

    gram = np.zeros((column_count, column_count), object)
    for start in range(0, len(weights), WEIGHTED_CHUNK_SIZE):
        rows = slice(start, start + WEIGHTED_CHUNK_SIZE)
        w = weights.select_rows(rows)
        X = [column.select_rows(rows) for column in columns]
        WX = [w * column for column in X]
        # X′WX is the upper right block of the Gram matrix of [WX | X].
        sums, units = _compute_integer_gram_matrix(WX + X)
        left, right = slice(column_count), slice(column_count, None)
        gram += _scale_symmetric_matrix(sums[left, right], units[left], units[right])
    return gram


def _compute_integer_gram_matrix(columns: Sequence[Column]) -> tuple[Array, list[Fraction]]:
    """Return `sums` and `units` such that column j · column k = sums[j, k] units[j] units[k]."""
    columns = [column if _is_sliceable(column) else column.to_big_integers() for column in columns]
    components = [
        component
        for index, column in enumerate(columns)
        for component in _split_into_components(column, index)
    ]
    floats, component_exponents, column_indexes = zip(*components, strict=True)
    products = compute_slice_products(floats)
    sums, unit_exponents = _sum_slices_by_column(
        products.sums,
        np.array(column_indexes)[products.source_indexes],
        np.array(component_exponents)[products.source_indexes] + products.exponents,
    )
    units = [
        column.scale * Fraction(2) ** exponent
        for column, exponent in zip(columns, unit_exponents.tolist(), strict=True)
    ]
    return sums, units


def _is_sliceable(column: Column) -> bool:
    """Whether scaling the largest value to 2^SLICE_BITS can neither overflow nor underflow."""
    is_scaled_up = 1 / SAFE_FLOAT_LIMIT < column.max_value < 2 ** (SLICE_BITS - 1)
    return (is_scaled_up and not column.is_integer) or column.is_in_safe_range


def _split_into_components(column: Column, column_index: int) -> list[_Component]:
    if column.values.dtype == object:
        return _split_into_limbs(column, column_index)
    components = [_Component(column, 0, column_index)]
    if column.remainders is not None:
        components.append(_Component(Column(column.remainders, is_integer=False), 0, column_index))
    return components


def _split_into_limbs(column: Column, column_index: int) -> list[_Component]:
    """Return the digits of big integers in base 2^LIMB_BITS. The highest digit has the sign."""
    exponents = range(0, int(column.max_value).bit_length() + 1, LIMB_BITS)
    components = []
    for exponent in exponents:
        limb = column.values >> exponent
        if exponent != exponents[-1]:
            limb &= 2**LIMB_BITS - 1
        components.append(_Component(Column(limb.astype(float)), exponent, column_index))
    return components


def _sum_slices_by_column(
    slice_sums: Array, column_indexes: Array, exponents: Array
) -> tuple[Array, Array]:
    """Reduce a matrix over slices to a matrix over columns.

    Slice i belongs to column `column_indexes[i]`, with the factor 2^`exponents[i]`. Also return
    each column's lowest exponent, which is factored out so that the sums remain integers.
    """
    order = np.argsort(column_indexes)
    column_indexes, exponents = column_indexes[order], exponents[order]
    group_starts = np.searchsorted(column_indexes, range(column_indexes[-1] + 1))
    lowest_exponents = np.minimum.reduceat(exponents, group_starts)
    shifts = (exponents - lowest_exponents[column_indexes]).astype(object)[:, None]

    def sum_rows_by_column(matrix: Array) -> Array:
        return np.asarray(np.add.reduceat(matrix[order] << shifts, group_starts))

    return sum_rows_by_column(sum_rows_by_column(slice_sums).T), lowest_exponents


def _scale_symmetric_matrix(
    sums: Array, row_units: Sequence[Fraction], column_units: Sequence[Fraction]
) -> Array:
    """Return sums[j, k] × row_units[j] × column_units[k], which must be symmetric."""
    scaled = np.empty(sums.shape, object)
    for j, a in enumerate(row_units):
        for k, b in enumerate(column_units[j:], j):
            numerator = sums[j, k] * a.numerator * b.numerator
            scaled[j, k] = scaled[k, j] = Fraction(numerator, a.denominator * b.denominator)
    return scaled
