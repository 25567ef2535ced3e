"""Exporting named columns as CSV, and as pandas and polars data frames."""

import csv
import io
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from olsedu.core.errors import OlseduError
from olsedu.core.types import Array

# A spreadsheet evaluates a cell that starts with one of these as a formula.
FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")

type Columns = Mapping[str, Array]
type Levels = Mapping[str, Sequence[str]]


def format_csv(columns: Columns) -> str:
    """Return `columns` as CSV text with a header row, at full precision."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(map(_format_csv_cell, columns))
    for row in zip(*(column.tolist() for column in columns.values()), strict=True):
        writer.writerow(map(_format_csv_cell, row))
    return output.getvalue()


def _format_csv_cell(value: object) -> object:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "NA"
    if isinstance(value, str) and value.startswith(FORMULA_PREFIXES):
        return "'" + value  # the apostrophe marks the cell as text
    return value


def create_pandas_frame(columns: Columns, levels: Levels) -> Any:
    """Return a pandas DataFrame in which each column named in `levels` is a Categorical."""
    with _translate_import_error("pandas"):
        import pandas as pd
    frame = pd.DataFrame(_copy_columns(columns))
    for name, column_levels in levels.items():
        frame[name] = pd.Categorical(frame[name], list(column_levels))
    return frame


def create_polars_frame(columns: Columns, levels: Levels) -> Any:
    """Return a polars DataFrame in which each column named in `levels` is an Enum."""
    with _translate_import_error("polars"):
        import polars as pl
    frame = pl.DataFrame(_copy_columns(columns), nan_to_null=True, strict=False)
    for name, column_levels in levels.items():
        frame = frame.cast({name: pl.Enum(list(column_levels))})
    return frame


def _copy_columns(columns: Columns) -> dict[str, Array | list[object]]:
    """Copy each column; an object array becomes a list, so that the library infers its type."""
    return {
        name: column.tolist() if column.dtype == object else column.copy()
        for name, column in columns.items()
    }


@contextmanager
def _translate_import_error(package: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise OlseduError(f"{package} is not installed. Run: pip install {package}") from None
