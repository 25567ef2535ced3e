"""Inferring the type of an array of Python objects: numbers, dates, durations or a category."""

import datetime as dt
import re
import sys
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from types import NoneType
from typing import NamedTuple

import numpy as np

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.data.category import format_level, sort_levels
from olsedu.data.cells import parse_column
from olsedu.linalg.precision import EXACT_INTEGER_LIMIT
from olsedu.table import as_array

Scalar = bool | int | float | Fraction | Decimal | str | dt.date | dt.timedelta | None
TIME_TYPES = {dt.date, dt.datetime, dt.timedelta}


class TypedValues(NamedTuple):
    """With `levels`, the values are indexes into them."""

    values: Array
    missing: Array
    levels: Sequence[str] | None = None
    parse_error: str | None = None
    was_text: bool = False


def infer_type(
    name: str,
    values: Array,
    declared_levels: Sequence[str] | None = None,
    parse_error: str | None = None,
) -> TypedValues:
    """Type the column `name`. Text stays text if it has `declared_levels` or a `parse_error`."""
    if values.dtype.kind in "biufMm":
        return _mark_missing_values(values)
    items = values.astype(object, copy=False).tolist()
    types = set(map(type, items)) - {NoneType}
    if types - {str}:
        items = [_normalize_scalar(name, row, item) for row, item in enumerate(items, 1)]
        types = set(map(type, items)) - {NoneType}
    if str not in types:
        return _convert_scalars(name, items, types)
    if types != {str}:
        items = [None if item is None else format_level(item) for item in items]
    if declared_levels is None and parse_error is None:
        return _parse_text(name, items)
    return _encode_levels(items, declared_levels or (), parse_error)


def _mark_missing_values(values: Array) -> TypedValues:
    if values.dtype.itemsize > 8:  # long double
        values = values.astype(float)
    if len(values) and values.dtype.kind in "fMm" and np.isnan(values.min()):
        return TypedValues(values, np.isnan(values))
    return TypedValues(values, np.broadcast_to(False, len(values)))


def _parse_text(name: str, cells: list[str | None]) -> TypedValues:
    """Type text as a file's would be, so that "3.5" is a number and "" is missing."""
    distinct = list(dict.fromkeys(cells))
    parsed, parse_error = parse_column(name, distinct)
    if not parse_error and _contains_text(parsed):
        if parsed.tolist() != distinct:  # spaces were stripped, or some cells mean missing
            normalized_by_cell = dict(zip(distinct, parsed, strict=True))
            cells = list(map(normalized_by_cell.__getitem__, cells))
        return _encode_levels(cells)

    parsed, parse_error = parse_column(name, cells)  # every row, so that an error names its row
    is_numeric = parsed.dtype.kind in "if"
    has_leading_zeros = is_numeric and any(re.fullmatch(r"0\d+", cell or "") for cell in distinct)
    if parse_error or has_leading_zeros or _contains_text(parsed):
        return _encode_levels(cells, parse_error=parse_error)
    return infer_type(name, parsed)._replace(was_text=is_numeric and any(distinct))


def _contains_text(values: Array) -> bool:
    return values.dtype == object and any(isinstance(value, str) for value in values)


def _encode_levels(
    cells: list[str | None], declared_levels: Sequence[str] = (), parse_error: str | None = None
) -> TypedValues:
    undeclared = {cell for cell in set(cells) if cell is not None}.difference(declared_levels)
    levels = [*declared_levels, *sort_levels(undeclared)]
    index_by_level = {None: -1} | {level: index for index, level in enumerate(levels)}
    indexes = np.fromiter(map(index_by_level.__getitem__, cells), np.int32, len(cells))
    return TypedValues(indexes, indexes < 0, levels, parse_error)


def _convert_scalars(name: str, items: list[Scalar], types: set[type]) -> TypedValues:
    """Choose the dtype that holds every item without loss. A missing item is stored as zero."""
    missing = np.array([item is None for item in items], bool)
    present = np.array(items, object)[~missing]
    if types == {dt.date}:
        array = present.astype("datetime64[D]")
    elif types and types <= {dt.date, dt.datetime}:
        array = present.astype("datetime64[us]")
    elif types == {dt.timedelta}:
        array = present.astype("timedelta64[us]")
    elif types & TIME_TYPES:
        raise OlseduError(f"{name} mixes dates or durations with other values. Use one kind.")
    elif types - {bool, int} == {float} and np.abs(present).max() < EXACT_INTEGER_LIMIT:
        array = present.astype(float)
    else:
        array = as_array(present.tolist())
    values = np.zeros(len(items), array.dtype)
    values[~missing] = array
    return TypedValues(values, missing)


def _normalize_scalar(name: str, row: int, item: object) -> Scalar:
    """Return `item` as a built-in type, or None if it marks a missing value."""
    if isinstance(item, np.generic):
        item = _convert_numpy_scalar(item)
    match item:
        case None | bool():
            return item
        case str():
            return str(item)
        case float() | Decimal() if not Decimal(item).is_finite():
            if Decimal(item).is_nan():
                return None
            raise OlseduError(f"{name} is infinite in row {row}. Correct it or mark it as missing.")
        case float():
            return float(item)
        case int() | Fraction() | Decimal():
            _enforce_number_limits(f"{name}, row {row}", item)
            return item
        case _ if _is_missing_sentinel(item):
            return None
        case dt.datetime():
            moment = item.astimezone(dt.UTC) if item.tzinfo else item
            return dt.datetime.combine(moment.date(), moment.time())
        case dt.timedelta():  # perhaps of a subclass, such as pandas' Timedelta
            return dt.timedelta(item.days, item.seconds, item.microseconds)
        case dt.date():
            return item
    raise OlseduError(f"{name}, row {row}, holds a {type(item).__name__}. Give numbers or text.")


def _convert_numpy_scalar(item: np.generic) -> object:
    if isinstance(item, np.datetime64 | np.timedelta64):
        return item.astype(f"{item.dtype.kind}8[us]").item()
    if isinstance(item, np.floating):
        return float(str(item))  # the float32 0.1 becomes 0.1, not 0.10000000149
    return item.item()


def _is_missing_sentinel(item: object) -> bool:
    """Whether `item` is numpy's masked, or pandas' NA or NaT."""
    pandas = sys.modules.get("pandas")  # a list of dates must not import pandas or narwhals
    return item is np.ma.masked or (
        pandas is not None and (item is pandas.NA or item is pandas.NaT)
    )


def _enforce_number_limits(location: str, number: int | Fraction | Decimal) -> None:
    if isinstance(number, Decimal):
        digit_count = len(number.as_tuple().digits)
        limits.enforce_limit(digit_count, limits.MAX_DIGITS, f"digits in {location}")
        exponent = abs(number.adjusted())
    else:
        bit_count = max(number.numerator.bit_length(), number.denominator.bit_length())
        exponent = bit_count * 3 // 10  # log₁₀ 2 ≈ 0.3
        if isinstance(number, Fraction):  # a long numerator and denominator partly cancel
            exponent //= 2
    limits.enforce_limit(exponent, limits.MAX_EXPONENT, f"powers of ten in {location}")
