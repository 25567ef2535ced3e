"""The options of `read`, validated once and passed to each reader."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real

import numpy as np

from olsedu.core.errors import OlseduError


@dataclass(frozen=True)
class ReadOptions:
    """The caller's statements about a file. An option that is None is inferred from the file."""

    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    sep: str | None = None
    header: bool | None = None
    skip_rows: int | tuple[int, ...] | None = None  # a count of top lines, or line numbers from 1
    footer_rows: int | None = None
    na_values: tuple[str, ...] = ()


def create_read_options(
    sheet: str | None,
    encoding: str | None,
    decimal: str | None,
    sep: str | None,
    header: object,
    skip_rows: object,
    footer_rows: object,
    na_values: object,
) -> ReadOptions:
    """Validate the arguments of `read`."""
    if decimal not in (None, ".", ","):
        raise OlseduError(f"The decimal mark must be '.' or ',', not {decimal!r}.")
    if sep is not None and not (isinstance(sep, str) and re.fullmatch(r"[\t !#-~]", sep)):
        raise OlseduError(f"The separator must be one character, such as ';', not {sep!r}.")
    return ReadOptions(
        sheet,
        encoding,
        decimal,
        sep,
        _validate_header(header),
        _validate_skip_rows(skip_rows),
        _validate_footer_rows(footer_rows),
        _validate_na_values(na_values),
    )


def format_option(name: str, value: bool | int | tuple[int, ...]) -> str:
    """Return an argument for a message, as it is typed in Python and on the command line."""
    flag = "--" + name.replace("_", "-")
    if isinstance(value, bool):
        return f"{name}={value} ({flag if value else f'--no-{name}'} on the command line)"
    if isinstance(value, tuple):
        return f"{name}={list(value)} ({flag} '{list(value)}' on the command line)"
    return f"{name}={value} ({flag} {value} on the command line)"


def _validate_header(header: object) -> bool | None:
    if header is None:
        return None
    if isinstance(header, bool | np.bool_):
        return bool(header)
    raise OlseduError(
        f"header must be True, False or None; got {header!r}. If the column names are in line 3, "
        "use header=True and skip_rows=2 (--header --skip-rows 2 on the command line)."
    )


def _validate_skip_rows(skip_rows: object) -> int | tuple[int, ...] | None:
    if skip_rows is None:
        return None
    if (line_count := _to_count(skip_rows)) is not None:
        return line_count
    if (items := _to_list(skip_rows)) is not None:
        line_numbers = [_to_count(item) or 0 for item in items]
        if 0 not in line_numbers:
            return tuple(sorted(set(line_numbers)))
    raise OlseduError(
        "skip_rows (--skip-rows on the command line) must be a count of top lines, such as 3, or "
        f"a list of line numbers that start from 1, such as [2, 5]; got {skip_rows!r:.60}."
    )


def _validate_footer_rows(footer_rows: object) -> int | None:
    if footer_rows is None:
        return None
    if (row_count := _to_count(footer_rows)) is not None:
        return row_count
    raise OlseduError(
        "footer_rows (--footer-rows on the command line) must be a count of last rows, 0 or more; "
        f"got {footer_rows!r:.60}."
    )


def _validate_na_values(na_values: object) -> tuple[str, ...]:
    if na_values is None:
        return ()
    items = _to_list(na_values)
    texts = []
    for item in [na_values] if items is None else items:
        if isinstance(item, bool) or not isinstance(item, str | Real | Decimal):
            raise OlseduError(
                "na_values must be text or numbers, such as 'refused' or [-99, -98]; got "
                f"{item!r:.60}. For the codes of one column, use ols.declare_missing."
            )
        texts.append(str(item).strip())
    return tuple(dict.fromkeys(texts))


def _to_count(value: object) -> int | None:
    """Return value as an int if it is a non-negative integer, and not a bool."""
    if isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0:
        return int(value)
    return None


def _to_list(value: object) -> list[object] | None:
    """Return the items of a collection, or None for a scalar, a string or a mapping."""
    if isinstance(value, np.ndarray):
        return list(value.ravel())
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return list(value)
    return None
