"""Converting text, lists, arrays and frames to a two-dimensional array of Fractions."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from numbers import Rational, Real
from typing import Any, TypeGuard

import numpy as np

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.text import format_count
from olsedu.core.types import Array
from olsedu.data.frames import as_table, create_table, get_raw_columns, is_frame, is_library_object
from olsedu.data.literals import NA_STRINGS, quote_text
from olsedu.linalg.cost import enforce_entry_limit
from olsedu.linalg.precision import DOUBLE
from olsedu.table import Table

EXAMPLE = 'Write a matrix as "1 2; 3 4" or as [[1, 2], [3, 4]].'
MAX_INTEGER = 10**limits.MAX_MATRIX_DIGITS
# A fraction this short is all but never the nearest to a float by chance.
MAX_RECOVERED_NUMERATOR, MAX_RECOVERED_DENOMINATOR = 1_000_000, 1_000
MISSING_TEXTS = NA_STRINGS | {str(None), str(np.ma.masked)}
DECIMAL = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
NUMBER = re.compile(rf"({DECIMAL})(?:/({DECIMAL}))?")
ROW_SEPARATOR = re.compile(r"[;\r\n]|\]\s*+,?\s*+\[")
MINUS_SIGNS = str.maketrans("−–", "--")


class _EntryError(Exception):
    """A number cannot be read. The message is a sentence without its subject."""


def convert_matrix(data: Any) -> Array:
    """Return `data` as a new array of Fractions. A flat sequence is a column."""
    rows = _split_text(data) if isinstance(data, str) else _list_rows(data)
    if not rows or not any(map(len, rows)):
        raise OlseduError(f"The matrix has no entries. {EXAMPLE}")
    column_count = len(rows[0])
    enforce_entry_limit(len(rows), column_count)
    for number, row in enumerate(rows, 1):
        if len(row) != column_count:
            raise OlseduError(
                f"The rows of a matrix must have the same length, but row 1 has "
                f"{format_count(column_count, 'number')} and row {number:,} has {len(row):,}."
            )
    values = np.empty((len(rows), column_count), object)
    for i, row in enumerate(rows):
        for j, entry in enumerate(row):
            try:
                values[i, j] = _convert_entry(entry)
            except _EntryError as error:
                raise OlseduError(f"The entry in row {i + 1}, column {j + 1} {error}") from None
    return values


def list_column_names(data: object) -> tuple[str, ...]:
    """Return a frame's column names, unless they are only numbers, as pandas gives by default."""
    names = tuple(get_raw_columns(data)) if is_frame(data) else ()
    return () if all(map(str.isdigit, names)) else names


def convert_number(number: object, subject: str) -> Fraction:
    """Return `number` as an entry would be read. `subject` names it in an error: 'The factor'."""
    try:
        return _convert_entry(number)
    except _EntryError as error:
        raise OlseduError(f"{subject} {error}") from None


def _split_text(text: str) -> list[Sequence[object]]:
    """Split rows at semicolons, line ends or brackets, and entries at spaces or commas."""
    lines = (line.strip().strip("[] \t") for line in ROW_SEPARATOR.split(text))
    return [_split_line(line) for line in lines if line]


def _split_line(line: str) -> list[str]:
    line = line.replace("|", "," if "," in line else " ")  # the rule of an augmented matrix
    cells = [cell.strip() for cell in line.removesuffix(",").split(",")]
    if len(cells) == 1:
        return "/".join(part.strip() for part in cells[0].split("/")).split()
    if any(len(_split_line(cell)) > 1 for cell in cells):
        raise OlseduError(
            f"The row {quote_text(line)} has both commas and spaces between its numbers. Separate "
            "entries with one or the other, and write decimals with a point: 1.5, not 1,5."
        )
    return cells


def _list_rows(data: Any) -> list[Sequence[object]]:
    if is_frame(data):
        return _list_table_rows(as_table(data))
    if is_library_object(data):
        return _list_table_rows(create_table({"The column": data}))
    if len(shape := getattr(data, "shape", ())) > 2:
        raise OlseduError(f"A matrix has two dimensions; got an array of shape {shape}.")
    if len(shape) == 2:
        enforce_entry_limit(*shape)
        # The items of an ndarray keep their precision, which tolist() would widen.
        data = np.asarray(data) if isinstance(data, np.matrix) else data
        return list(data) if isinstance(data, np.ndarray) else _list_rows(_to_nested_lists(data))
    if not _is_sequence(data):
        raise OlseduError(f"A matrix is made of rows; got type {type(data).__name__}. {EXAMPLE}")
    items = _list_items(data)
    if not any(map(_is_sequence, items)):
        return [[item] for item in items]
    rows: list[Sequence[object]] = []
    for item in items:
        rows.append(_list_items(item) if _is_sequence(item) else [item])
        enforce_entry_limit(len(items), len(rows[-1]))
    return rows


def _to_nested_lists(matrix: Any) -> Any:
    """Convert another library's matrix: sympy's has tolist(), and scipy's sparse ones toarray()."""
    return matrix.tolist() if hasattr(matrix, "tolist") else matrix.toarray()


def _list_table_rows(table: Table) -> list[Sequence[object]]:
    enforce_entry_limit(len(table), len(table.columns))
    for name in table:
        if name in table.levels or name in table.doubts:
            raise OlseduError(
                table.doubts.get(name)
                or f"Column {name!r} is a category, but a matrix holds numbers. Leave it out."
            )
    return list(zip(*(table[name] for name in table), strict=True))


def _is_sequence(item: object) -> TypeGuard[Iterable[object]]:
    if isinstance(item, str | bytes | Set | Mapping) or getattr(item, "shape", None) == ():
        return False
    return isinstance(item, Iterable) or hasattr(item, "tolist")


def _list_items(items: Iterable[object]) -> list[object]:
    """Return `items` as a list, without exhausting an iterator that is past the limit."""
    listed = list(islice(items, limits.MAX_MATRIX_ENTRIES + 1))
    if len(listed) > limits.MAX_MATRIX_ENTRIES:
        raise OlseduError(
            f"Too many entries in a matrix: the limit is {limits.MAX_MATRIX_ENTRIES:,}."
        )
    return listed


def _convert_entry(number: object) -> Fraction:
    match number:
        case np.timedelta64():  # which numpy counts as an integer
            pass
        case int() | np.integer() | np.bool():
            return Fraction(_require_short(int(number)))
        case float() | np.floating():
            return _convert_float(number)
        case np.ndarray(shape=()) if not np.ma.is_masked(number):
            return _convert_entry(number[()])
        case str() | Decimal():
            return _parse_number(str(number))
        case Rational():
            terms = int(number.numerator), int(number.denominator)
            return Fraction(*map(_require_short, terms))
        case Real():  # such as sympy's Float
            return _convert_float(float(number))
    raise _create_entry_error(str(number))


def _require_short(integer: int) -> int:
    if abs(integer) > MAX_INTEGER:
        raise _create_length_error()
    return integer


def _convert_float(number: float | np.floating) -> Fraction:
    """Return the number that was typed: 1/10 for the float 0.1, and 1/3 for the float 1 / 3."""
    decimal = Decimal(str(number))
    if not decimal.is_finite():
        raise _create_entry_error(str(number))
    value = Fraction(decimal)
    if len(decimal.as_tuple().digits) >= DOUBLE.round_trip_digits:
        simple = value.limit_denominator(MAX_RECOVERED_DENOMINATOR)
        if float(simple) == number and abs(simple.numerator) <= MAX_RECOVERED_NUMERATOR:
            return simple
    return value


def _parse_number(text: str) -> Fraction:
    match = NUMBER.fullmatch("/".join(map(str.strip, text.translate(MINUS_SIGNS).split("/"))))
    if not match:
        raise _create_entry_error(text)
    numerator, denominator = map(_parse_decimal, match.groups("1"))
    if denominator == 0:
        raise _EntryError(f"is {quote_text(text)}, which divides by zero.")
    return numerator / denominator


def _parse_decimal(text: str) -> Fraction:
    """Check the limits first: Fraction("1e999999999") would fill the memory with its digits."""
    if len(text) > limits.MAX_MATRIX_DIGITS:
        raise _create_length_error()
    exponent = text.lower().partition("e")[2]
    if abs(int(exponent or 0)) > limits.MAX_EXPONENT:
        raise _EntryError(
            f"is {quote_text(text)}, but an exponent must be between "
            f"−{limits.MAX_EXPONENT} and {limits.MAX_EXPONENT}."
        )
    return Fraction(text)


def _create_length_error() -> _EntryError:
    return _EntryError(f"has too many digits: the limit is {limits.MAX_MATRIX_DIGITS:,}.")


def _create_entry_error(text: str) -> _EntryError:
    if text in MISSING_TEXTS:
        return _EntryError("is missing. Give a number.")
    return _EntryError(
        f"is {quote_text(text)}, which is not a finite, rational number. "
        "Write an integer, a decimal or a fraction: 2, 0.5 or 1/3."
    )
