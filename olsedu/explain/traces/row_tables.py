"""The columns that several traces put in their tables, and a row's number in the data."""

import math
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.explain.equations import format_symbol
from olsedu.explain.traces.columns import TableColumn, derive_column
from olsedu.formula.design import Design
from olsedu.formula.labels import DesignLabels
from olsedu.formula.summary_design import create_missing_rows_error
from olsedu.maths import format_math


def get_sum_symbol(design: Design, term: str) -> str:
    """Return Σx for the term x, or Σw x if there are weights. The empty term gives n or Σw."""
    if design.weights is None:
        return f"Σ{term}" if term else "n"
    return f"Σw {term}".strip()


def create_product_column(
    term: str, total: Fraction, weights: list[TableColumn], *factors: TableColumn
) -> TableColumn:
    """Return the column of the products of `factors` and any `weights`, with its total."""
    heading = f"w {term}" if weights else term
    return derive_column(
        format_math(heading),
        lambda *values: Fraction(math.prod(values)),
        *weights,
        *factors,
        total=total,
        total_symbol=f"Σ{heading}",
    )


def create_weight_columns(design: Design, total: Fraction | None = None) -> list[TableColumn]:
    """Return the column of weights, in a list that is empty if there are none."""
    if design.weights is None:
        return []
    return [TableColumn(format_math("w"), design.weights.get_value, total, "Σw", is_data=True)]


def create_predictor_columns(design: Design, indexes: Iterable[int]) -> list[TableColumn]:
    format_heading = DesignLabels(design).format_term_axis
    return [
        TableColumn(format_symbol(format_heading(j)), design.X[j].get_value, is_data=True)
        for j in indexes
    ]


def create_response_column(design: Design) -> TableColumn:
    heading = format_symbol(DesignLabels(design).format_response_axis())
    return TableColumn(heading, design.y.get_value, is_data=True)


def create_row_number_column(row_numbers: Array) -> TableColumn:
    return TableColumn("Row", lambda index: Fraction(int(row_numbers[index])), is_data=True)


def find_row(design: Design, row_number: object) -> int:
    """Return the index among the rows used of the data's row `row_number`, which counts from 1."""
    if not design.has_rows:
        raise create_missing_rows_error()
    text, row_count = str(row_number).strip(), design.input_row_count
    if not text.isdecimal() or len(text) > len(str(row_count)) or not 1 <= int(text) <= row_count:
        raise OlseduError(f"of must be a row number from 1 to {row_count:,}; got {row_number!r}.")
    indexes = np.flatnonzero(design.get_row_numbers() == int(text))
    if not len(indexes):
        raise OlseduError(f"Row {text} is not in the fit: it has a missing value or a zero weight.")
    return int(indexes[0])
