"""Tables of numbers that a student can redo from the printed digits.

A column has one number of decimal places. It is raised until each cell, recomputed from the printed
cells that it depends on, rounds to the printed cell, and until the printed cells add up to the
printed total. Every printed number is still the correct rounding of its exact value.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from olsedu.core.limits import MAX_PRINTED_ROWS, enforce_limit
from olsedu.core.numerals import (
    MAX_EXACT_DECIMAL_DIGITS,
    count_decimal_places,
    count_printed_digits,
    count_total_digits,
    format_fixed,
    get_digits,
    get_exponent,
    is_near_tie,
    is_positional,
    is_reproduced,
    round_to_digits,
    round_to_places,
    to_decimal_numeral,
)
from olsedu.core.trace_options import get_trace_options
from olsedu.document.blocks import Block, Cell, Grid
from olsedu.maths import Math, format_math, format_result, join_math

MAX_UNABRIDGED_ROWS = 40
LEADING_ROW_COUNT = 6  # of a longer table
MAX_CANCELLING_DIGITS = 3  # extra places with which to try for a sum of exactly 0
MAX_REFINEMENTS = 200  # ends the search if a column's total or formula contradicts its values


@dataclass(frozen=True, eq=False)
class TableColumn:
    """A column of exact numbers. `derive_column` and `create_constant` make the other kinds."""

    heading: Cell
    get_value: Callable[[int], Fraction]  # of a row index
    total: Fraction | None = None  # of every row, printed below the column
    total_symbol: str = ""
    is_data: bool = False  # whether short values are printed whole, whatever `digits` is
    is_constant: bool = False
    digits: int | None = None  # of its largest value, if not those of the trace
    formula: Callable[..., Fraction] | None = None  # of one value from each of `inputs`
    inputs: tuple[TableColumn, ...] = ()


def create_constant(symbol: str, value: Fraction, digits: int | None = None) -> TableColumn:
    """Return an input that is the same in every row, such as x̄, which an earlier line gave.

    Pass `digits` if that line rounded it to so many, even where it has a short exact decimal.
    """
    return TableColumn(format_math(symbol), lambda _: value, is_constant=True, digits=digits)


def derive_column(
    heading: Cell,
    formula: Callable[..., Fraction],
    *inputs: TableColumn,
    total: Fraction | None = None,
    total_symbol: str = "",
) -> TableColumn:
    """Return the column whose cell is `formula` of the cells of `inputs` in the same row."""

    @cache
    def get_value(row: int) -> Fraction:
        return formula(*(column.get_value(row) for column in inputs))

    return TableColumn(heading, get_value, total, total_symbol, formula=formula, inputs=inputs)


def count_printed_rows(row_count: int) -> int:
    """Return how many of `row_count` rows a table prints under the active `max_rows`."""
    max_rows = get_trace_options().max_rows
    if max_rows == "auto":
        return row_count if row_count <= MAX_UNABRIDGED_ROWS else LEADING_ROW_COUNT
    printed_count = row_count if max_rows is None else min(row_count, max_rows)
    enforce_limit(printed_count, MAX_PRINTED_ROWS, "rows to print", "Pass a smaller max_rows.")
    return printed_count


def build_table(row_count: int, columns: Sequence[TableColumn]) -> list[Block]:
    """Return the grid of `columns`, after a line for each constant that needs extra digits.

    A column comes after its inputs. An input that is not in `columns` is taken as exact.
    """
    printed_count = count_printed_rows(row_count)
    printed = _round_columns(columns, printed_count)
    shown = [printed[column] for column in columns if not column.is_constant]
    rows: list[Sequence[Cell]] = list(zip(*(c.format_cells() for c in shown), strict=True))
    footer = []
    if printed_count < row_count:
        rows.append(["⋮"] * len(shown))
    if any(column.total is not None for column in columns):
        if printed_count < row_count:
            label = f"{row_count - printed_count:,} more"
            footer.append(_label_row(label, [c.format_remainder() for c in shown]))
        footer.append(_label_row(format_math("Σ"), [c.format_total() for c in shown]))
    grid = Grid([c.column.heading for c in shown], rows, footer)
    constants = [printed[c].format_constant() for c in columns if printed[c].is_extended_constant]
    if not constants:
        return [grid]
    return ["Keep extra digits while you work:", *constants, grid]


def format_summands(
    values: Sequence[Fraction], total: Fraction, digits: int | None = None
) -> tuple[list[str], Cell]:
    """Return the cells of `values` and of their total, for a grid that also has text.

    `digits` are those of the largest value, if not those of the trace.
    """
    column = TableColumn("", values.__getitem__, total, digits=digits)
    printed = _round_columns([column], len(values))[column]
    return printed.format_cells(), printed.format_total()


def _label_row(label: Cell, cells: Sequence[Cell]) -> list[Cell]:
    """Put `label` in the first cell, unless that has a total of its own."""
    return [cells[0] or label, *cells[1:]]


class _PrintedColumn:
    """The printed rows of a column, rounded to `places` decimal places."""

    def __init__(self, column: TableColumn, printed_count: int) -> None:
        self.column = column
        self.values = [column.get_value(row) for row in range(printed_count)]
        # The sum of the rows that are not printed.
        self.remainder = Fraction(0) if column.total is None else column.total - sum(self.values)
        self._largest = max(map(abs, self.values), default=Fraction(0))
        self._is_positional = is_positional(self._largest)
        self._initial_places = self._choose_places()
        self._set_places(self._initial_places)

    def _choose_places(self) -> int:
        """Return the places of the exact values if they are short, or else those of `digits`."""
        exact_places = max(map(count_decimal_places, self.values), default=0)
        is_short = all(round_to_digits(v, MAX_EXACT_DECIMAL_DIGITS) == v for v in self.values)
        has_digits = self.column.digits or get_trace_options().digits
        if is_short and (self.column.is_data or not has_digits):
            return int(exact_places)
        digits = count_printed_digits(self._largest, self.column.digits or get_digits())
        return int(min(digits - 1 - get_exponent(self._largest), exact_places))

    def _set_places(self, places: int) -> None:
        self.places = places
        self.cells = [round_to_places(value, places) for value in self.values]

    def add_digit(self) -> None:
        self._set_places(self.places + 1)

    @property
    def is_extended_constant(self) -> bool:
        return self.column.is_constant and self.places > self._initial_places

    def refine_for_total(self) -> bool:
        """Add a digit if the printed cells do not add up to the total. Return whether it did."""
        total = self.column.total
        if total is None:
            return False
        if total:
            needs_digit = not is_reproduced(self._sum_cells(), total, count_total_digits(total))
        else:  # rounded cells may never cancel, so only a named total, as in Sxy = 0, is tried
            can_grow = self.places < self._initial_places + MAX_CANCELLING_DIGITS
            needs_digit = bool(self.column.total_symbol and self._sum_cells() and can_grow)
        if needs_digit:
            self.add_digit()
        return needs_digit

    def refine_for_formula(self, printed: dict[TableColumn, _PrintedColumn]) -> bool:
        """Add a digit if a cell does not follow from its inputs. Return whether it did."""
        if self.column.formula is None:
            return False
        for row, cell in enumerate(self.cells):
            operands = (
                printed[c].cells[row] if c in printed else c.get_value(row)
                for c in self.column.inputs
            )
            if round_to_places(self.column.formula(*operands), self.places) == cell:
                continue
            if is_near_tie(self.values[row], self.places):  # no precision would settle it
                self.add_digit()
                return True
            for source in {printed[c] for c in self.column.inputs if c in printed}:
                if source.cells[row] != source.values[row]:
                    source.add_digit()
            return True
        return False

    def _sum_cells(self) -> Fraction:
        return sum(self.cells, round_to_places(self.remainder, self.places))

    def _format_number(self, value: Fraction) -> str:
        return format_fixed(value, self.places, scientific=not self._is_positional)

    def format_cells(self) -> list[str]:
        return list(map(self._format_number, self.cells))

    def format_remainder(self) -> str:
        return "" if self.column.total is None else self._format_number(self.remainder)

    def format_total(self) -> Cell:
        total, symbol = self.column.total, self.column.total_symbol
        if total is None:
            return ""
        if symbol:
            return format_result(format_math(symbol), total, count_total_digits(total))
        numeral = to_decimal_numeral(total, count_total_digits(total))
        is_exact = numeral.value == total == self._sum_cells()
        return numeral.text if is_exact else f"≈ {numeral.text}"

    def format_constant(self) -> Math:
        relation = " = " if self.cells[0] == self.values[0] else " ≈ "
        heading = self.column.heading
        assert isinstance(heading, Math)
        return join_math(relation, [heading, format_math(self._format_number(self.cells[0]))])


def _round_columns(
    columns: Sequence[TableColumn], printed_count: int
) -> dict[TableColumn, _PrintedColumn]:
    printed = {column: _PrintedColumn(column, printed_count) for column in columns}
    for _ in range(MAX_REFINEMENTS):
        # The last column goes first, since its digits decide those of its inputs.
        candidates = reversed(printed.values())
        if not any(c.refine_for_total() or c.refine_for_formula(printed) for c in candidates):
            return printed
    return {column: _PrintedColumn(column, printed_count) for column in columns}
