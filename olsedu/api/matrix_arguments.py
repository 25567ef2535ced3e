"""Checks on the arguments of Matrix's methods."""

from collections.abc import Sequence
from numbers import Integral

from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.text import format_count
from olsedu.core.types import Array
from olsedu.explain.traces.matrix_format import format_shape


class MatrixIndexError(OlseduError, IndexError):
    """An OlseduError that is also the IndexError which a sequence must raise."""


def resolve_index(index: object, count: int, noun: str) -> int:
    """Return `index` as a number from 0 to `count` − 1. A negative one counts from the end."""
    if not isinstance(index, Integral) or isinstance(index, bool):
        raise MatrixIndexError(f"A {noun} index must be an integer; got {index!r}.")
    if not -count <= int(index) < count:
        raise MatrixIndexError(
            f"The {noun} index {index} is out of range: the matrix has "
            f"{format_count(count, noun)}, and indexes start at 0."
        )
    return int(index) % count


def resolve_selection(key: object, count: int, noun: str, names: Sequence[str]) -> int | list[int]:
    """Return the index that an integer or a name selects, or those of a slice or a list."""
    if isinstance(key, slice):
        try:
            return list(range(count)[key])
        except (TypeError, ValueError) as error:
            raise MatrixIndexError(f"The {noun} slice {key} is invalid: {error}.") from None
    if isinstance(key, list | range) or getattr(key, "ndim", 0) == 1:
        return [_resolve_key(item, count, noun, names) for item in key]  # type: ignore[attr-defined]
    return _resolve_key(key, count, noun, names)


def _resolve_key(key: object, count: int, noun: str, names: Sequence[str]) -> int:
    if not isinstance(key, str) or not names:
        return resolve_index(key, count, noun)
    if key not in names:
        raise create_unknown_name_error(noun, key, names)
    return names.index(key)


def require_square(A: Array, result: str) -> None:
    """`result` is what only a square matrix has: 'an inverse'."""
    row_count, column_count = A.shape
    if row_count != column_count or not A.size:
        advice = " For least squares, use X.T @ X." if row_count > column_count else ""
        raise OlseduError(
            f"Only a square matrix has {result}, and this one is {format_shape(A)}.{advice}"
        )


def require_product_shapes(A: Array, B: Array) -> None:
    if A.shape[1] == len(B):
        return
    advice = ""
    if len(A) == len(B):
        advice = " Did you mean the transpose of the first, .T?"
    elif A.shape[1] == B.shape[1]:
        advice = " Did you mean the transpose of the second, .T?"
    raise OlseduError(
        f"Cannot multiply a {format_shape(A)} matrix by a {format_shape(B)} matrix: the first has "
        f"{format_count(A.shape[1], 'column')}, but the second has "
        f"{format_count(len(B), 'row')}.{advice}"
    )


def require_equal_shapes(A: Array, B: Array, verb: str) -> None:
    if A.shape != B.shape:
        raise OlseduError(
            f"To {verb} matrices, their shapes must be the same; got {format_shape(A)} and "
            f"{format_shape(B)}."
        )


def require_equal_row_counts(A: Array, B: Array, method: str) -> None:
    if len(A) != len(B):
        raise OlseduError(
            f"{method} needs two matrices with the same number of rows; got {format_shape(A)} and "
            f"{format_shape(B)}."
        )
