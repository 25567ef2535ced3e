"""Matrices as a trace prints them."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import batched, pairwise

import numpy as np

from olsedu.core.exact_number import is_readable_fraction
from olsedu.core.numerals import (
    Numeral,
    get_digits,
    is_reproduced,
    to_fraction_numeral,
    to_numerals,
)
from olsedu.core.text import measure_width
from olsedu.core.trace_options import get_trace_options
from olsedu.core.types import Array
from olsedu.explain.arithmetic import MAX_DIGITS
from olsedu.explain.traces.columns import count_printed_rows
from olsedu.maths import Math, format_math, format_matrix, format_numeral, join_math
lazy from olsedu.regression.model import LinearModel

PRINTED_SIZE = 6  # the columns that are printed of a wide matrix
ALWAYS_PRINTED_COLUMNS = 8
MAX_PRINTED_COLUMNS = 12
MAX_PRINTED_INTEGER_COLUMNS = 30
MAX_MATRIX_WIDTH = 120  # characters; a wider matrix is abridged
MAX_EQUATION_WIDTH = 83  # characters; a wider equation takes two lines

type Window = list[int | None]  # the indexes that are printed, with None for a gap


def get_transpose_symbol(model: LinearModel) -> str:
    return "X′" if model.design.weights is None else "X′W"


def get_inverse_symbol(model: LinearModel) -> str:
    return f"({get_transpose_symbol(model)}X)⁻¹"


def format_shape(values: Array) -> str:
    return f"{values.shape[0]:,} × {values.shape[1]:,}"


def format_array(
    values: Array, name: Math | str = "", bar: int | None = None, focus: int = 0
) -> Math:
    """Return `name` = the matrix, abridged if it is large.

    `bar` is the column after a rule. An abridged matrix is shown from row and column `focus`.
    """
    matrix, is_exact = PrintedMatrix(values, bar, focus).format_entries()
    return format_equation(name, matrix, is_exact) if name else matrix


def format_result_array(values: Array, name: Math, bar: int | None = None) -> list[Math]:
    """Return `name` = the matrix: in fractions if they can be read, and then in decimals."""
    return _join_relations(name, _format_result_forms(values, bar))


def format_product(name: Math, A: Array, B: Array, product: Array) -> list[Math]:
    """Return `name` = AB = `product`, without A and B if they are too large."""
    sides = _format_result_forms(product)
    if factors := format_factors(A, B, product):
        sides.insert(0, factors)
    return _join_relations(name, sides)


def _format_result_forms(values: Array, bar: int | None = None) -> list[tuple[Math, bool]]:
    printed = PrintedMatrix(values, bar)
    decimals, is_exact = printed.format_entries(fractions=False)
    if is_exact or (fractions := printed.format_fractions()) is None:
        return [(decimals, is_exact)]
    return [(fractions, True), (decimals, False)]


def format_factors(A: Array, B: Array, product: Array) -> tuple[Math, bool] | None:
    """Return A beside B, with the digits that reproduce `product`, and whether they are exact.

    Return None if they do not fit on a line.
    """
    size = max(*A.shape, *B.shape)
    if not A.size or not B.size or size > min(ALWAYS_PRINTED_COLUMNS, count_printed_rows(size)):
        return None
    result_digits = get_digits()
    for digits in range(result_digits, MAX_DIGITS):
        numerals = to_numerals(map(Fraction, [*A.flat, *B.flat]), digits)
        printed = np.array([numeral.value for numeral in numerals])
        recomputed = printed[: A.size].reshape(A.shape) @ printed[A.size :].reshape(B.shape)
        pairs = zip(recomputed.flat, product.flat, strict=True)
        if all(is_reproduced(value, expected, result_digits) for value, expected in pairs):
            break
    left = _format_whole_matrix(A, numerals[: A.size])
    right = _format_whole_matrix(B, numerals[A.size :])
    factors = join_math(" ", [left, right])
    if _measure_math(factors) > MAX_EQUATION_WIDTH:
        return None
    return factors, all(numeral.is_exact for numeral in numerals)


def _format_whole_matrix(values: Array, numerals: Sequence[Numeral]) -> Math:
    return format_matrix(list(batched(map(format_numeral, numerals), values.shape[1], strict=True)))


def format_equation(name: Math | str, matrix: Math, is_exact: bool) -> Math:
    left = format_math(name) if isinstance(name, str) else name
    return join_math(" = " if is_exact else " ≈ ", [left, matrix])


def _join_relations(name: Math, sides: Sequence[tuple[Math, bool]]) -> list[Math]:
    """Return 'name = a = b', starting a new line with `name` wherever one would be too wide."""
    lines = [format_equation(name, *sides[0])]
    for (_, was_exact), (side, is_exact) in pairwise(sides):
        extended = format_equation(lines[-1], side, was_exact and is_exact)
        if _measure_math(extended) <= MAX_EQUATION_WIDTH and (was_exact or not is_exact):
            lines[-1] = extended
        else:
            lines.append(format_equation(name, side, is_exact))
    return lines


def _measure_math(math: Math) -> int:
    return measure_width(math.text.partition("\n")[0])


class PrintedMatrix:
    """The rows and columns of `values` that are printed under the active `max_rows`."""

    def __init__(self, values: Array, bar: int | None = None, focus: int = 0) -> None:
        self._bar = bar
        row_count, column_count = values.shape
        self.rows = _select_window(row_count, count_printed_rows(row_count), focus)
        visible = values[[i for i in self.rows if i is not None]]
        self.columns: Window = list(range(column_count))
        if not _fits_in_width(visible):
            self.columns = _select_columns(column_count, bar, focus)
        visible = visible[:, [j for j in self.columns if j is not None]]
        self._entries = list(map(Fraction, visible.flat))

    @property
    def is_abridged(self) -> bool:
        return None in self.rows or None in self.columns

    def format_entries(self, fractions: bool = True) -> tuple[Math, bool]:
        """Return the matrix with its entries in one form, and whether none of them is rounded."""
        numerals = to_numerals(self._entries, fractions=fractions)
        return self._arrange_numerals(numerals), all(numeral.is_exact for numeral in numerals)

    def format_fractions(self) -> Math | None:
        """Return the matrix in fractions, unless one is long or the user has chosen `digits`."""
        if get_trace_options().digits or not all(map(is_readable_fraction, self._entries)):
            return None
        return self._arrange_numerals(list(map(to_fraction_numeral, self._entries)))

    def _arrange_numerals(self, numerals: Sequence[Numeral]) -> Math:
        if not numerals:
            return format_math("[ ]")
        cells = map(format_numeral, numerals)
        rows = [
            [_format_gap(i, j) if i is None or j is None else next(cells) for j in self.columns]
            for i in self.rows
        ]
        return format_matrix(rows, None if self._bar is None else self.columns.index(self._bar))


def _format_gap(row: int | None, column: int | None) -> Math:
    if row is None:
        return format_math("⋱" if column is None else "⋮")
    return format_math("⋯")


def _fits_in_width(values: Array) -> bool:
    column_count = values.shape[1]
    if column_count <= ALWAYS_PRINTED_COLUMNS or not values.size:
        return True
    if get_trace_options().max_rows is None:
        count_printed_rows(column_count)  # the limit on rows applies to columns too
        return True
    if column_count > MAX_PRINTED_INTEGER_COLUMNS:
        return False
    if column_count > MAX_PRINTED_COLUMNS and any(value % 1 for value in values.flat):
        return False
    lengths = [len(numeral.text) for numeral in to_numerals(map(Fraction, values.flat))]
    widths = np.reshape(lengths, values.shape).max(axis=0) + 2
    return bool(widths.sum() <= MAX_MATRIX_WIDTH)


def _select_columns(column_count: int, bar: int | None, focus: int) -> Window:
    """Return the columns from `focus` and, if there is a `bar`, the first ones after it."""
    if bar is None:
        return _select_window(column_count, PRINTED_SIZE, focus)
    right_count = min(column_count - bar, PRINTED_SIZE // 2)
    right = _select_window(column_count - bar, right_count, 0)
    left = _select_window(bar, PRINTED_SIZE - right_count, focus)
    return [*left, *(None if j is None else bar + j for j in right)]


def _select_window(count: int, size: int, focus: int) -> Window:
    start = max(0, min(focus, count - size))
    window: Window = list(range(start, min(start + size, count)))
    if start > 0:
        window.insert(0, None)
    if start + size < count:
        window.append(None)
    return window
