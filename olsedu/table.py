"""Table and Record: the data that olsedu reads, and the tabular results that it returns."""

import math
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal

import numpy as np

from olsedu.core.errors import OlseduError, UnknownKeyError, create_unknown_name_error
from olsedu.core.exact_number import ExactNumber
from olsedu.core.numerals import DEFAULT_DIGITS, format_rounded
from olsedu.core.text import format_count
from olsedu.core.types import Array as Array  # scenes import it from here
from olsedu.document.blocks import Block, BulletList, Grid
from olsedu.document.renderable import Document, Renderable
lazy from olsedu.document import tabular

ValueCode = float | str  # a stored value that has a value label

MAX_UNTRUNCATED_ROWS = 40  # the preview of a longer table has PREVIEW_ROW_COUNT rows
PREVIEW_ROW_COUNT = 10
PREVIEW_COLUMN_COUNT = 12
MAX_LISTED_COLUMNS = 50  # the hidden columns that a preview names
RECORD_DIGITS = 9


@dataclass(frozen=True)
class ColumnMetadata:
    """What a file or `set_labels` says about a column, apart from its values."""

    label: str | None = None  # shown in place of the column's name
    unit: str | None = None
    value_labels: Mapping[ValueCode, str] = field(default_factory=dict)
    measurement_level: Literal["nominal", "ordinal", "scale"] | None = None
    is_single_precision: bool = False  # the values were stored as 32-bit floats
    is_mostly_labelled: bool = False  # as opposed to a scale with labels at its ends
    non_answers: frozenset[float] = frozenset()  # codes not yet declared missing or valid

    def with_label_of(self, source: ColumnMetadata) -> ColumnMetadata:
        """Return a copy with the label and the unit of `source`."""
        return replace(self, label=source.label, unit=source.unit)


class Table(Renderable):
    """Named columns of equal length, built from a mapping of names to sequences.

    `table["name"]` gets or sets a column: a numpy array, in which nan, None or NaT is a missing
    value. `len(table)` is the number of rows, and iteration yields the column names.

    Attributes
    ----------
    title : str
        The heading above the table.
    notes : list of str
        The remarks below the table, such as which rows of a file were skipped.
    levels : dict
        The order of the levels, for each categorical column that defines one.
    doubts : dict
        For each column that could not be parsed unambiguously, the message of the error that a
        model raises if it uses that column.
    metadata : dict
        The value labels and measurement level of each column from a statistics program's file.

    Examples
    --------
    >>> Table({"x": [1, 2], "y": [2, 5]}).rows()
    [{'x': 1, 'y': 2}, {'x': 2, 'y': 5}]
    """

    def __init__(
        self,
        columns: Mapping[str, object],
        title: str = "",
        notes: Sequence[str] = (),
        levels: Mapping[str, Sequence[str]] | None = None,
        doubts: Mapping[str, str] | None = None,
    ) -> None:
        self.title = title
        self.notes = list(notes)
        self.levels: dict[str, Sequence[str]] = {}
        self.doubts: dict[str, str] = {}
        self.metadata: dict[str, ColumnMetadata] = {}
        self._columns: dict[str, Array] = {}
        for name, values in columns.items():
            self[name] = values
        self.levels.update(levels or {})
        self.doubts.update(doubts or {})

    @property
    def columns(self) -> list[str]:
        """The column names, in order."""
        return list(self._columns)

    def keys(self) -> list[str]:
        """Return the column names, so that `dict(table)` maps each name to its array."""
        return self.columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        first_column = next(iter(self._columns.values()), ())
        return len(first_column)

    def __getitem__(self, name: str) -> Array:
        if not isinstance(name, str) or name not in self._columns:
            raise create_unknown_name_error("column", name, self._columns)
        return self._columns[name]

    def __setitem__(self, name: str, values: object) -> None:
        column = as_array(values)
        if column.ndim != 1 or (self._columns and len(column) != len(self)):
            raise OlseduError(
                f"Column {name!r} has {format_count(column.size, 'value')}, "
                f"but the table has {format_count(len(self), 'row')}."
            )
        self._columns[name] = column
        self.levels.pop(name, None)
        self.doubts.pop(name, None)
        self.metadata.pop(name, None)

    def copy(self, rows: Array | slice = slice(None)) -> Table:
        """Return a copy with every attribute. `rows` is a slice, a boolean mask or indices."""
        columns = {name: values[rows].copy() for name, values in self._columns.items()}
        table = Table(columns, self.title, self.notes, self.levels, self.doubts)
        table.metadata.update(self.metadata)
        return table

    def rows(self) -> list[dict[str, Any]]:
        """Return each row as a dict from column name to plain Python value."""
        rows = zip(*(column.tolist() for column in self._columns.values()), strict=True)
        return [dict(zip(self._columns, row, strict=True)) for row in rows]

    def count_cells(self) -> int:
        """Return the number of rows times the number of columns."""
        return len(self) * len(self._columns)

    def to_pandas(self) -> Any:
        """Return a copy as a pandas DataFrame. A column with `levels` becomes a Categorical."""
        return tabular.create_pandas_frame(self._columns, self.levels)

    def to_polars(self) -> Any:
        """Return a copy as a polars DataFrame. A column with `levels` becomes an Enum."""
        return tabular.create_polars_frame(self._columns, self.levels)

    def to_csv(self) -> str:
        """Return CSV text at full precision, with NA for a missing value."""
        return tabular.format_csv(self._columns)

    def to_grid(self, rows: int | None = None, columns: int | None = None) -> Grid:
        """Return the formatted cells of the first `rows` rows and `columns` columns, or of all."""
        names = self.columns[:columns]
        formatted_columns = []
        alignments = ""
        for name in names:
            values = self[name][:rows].tolist()
            format_value = _select_formatter(name, self._columns)
            formatted_columns.append([format_value(value, DEFAULT_DIGITS) for value in values])
            has_text = any(isinstance(value, str) for value in values)
            alignments += "l" if has_text else "r"
        body = [list(row) for row in zip(*formatted_columns, strict=True)]
        if len(body) < len(self):
            body.append(["⋮"] * len(names))
        return Grid(names, body, align=alignments)

    def to_blocks(self) -> Sequence[Block]:
        """Return the title, every row and the notes as blocks."""
        return [Document(self.title, [self.to_grid(), BulletList(self.notes)])]

    def create_preview(self) -> Document:
        """Return the first rows and columns, as displayed. Exports always have the whole table."""
        is_long = len(self) > MAX_UNTRUNCATED_ROWS
        hidden_columns = self.columns[PREVIEW_COLUMN_COUNT:]
        row_count = PREVIEW_ROW_COUNT if is_long else None
        body: list[Block] = [self.to_grid(row_count, PREVIEW_COLUMN_COUNT)]
        if is_long or hidden_columns:
            body.append(self._format_size(hidden_columns))
        body.append(BulletList(self.notes))
        return Document(self.title, body)

    def _format_size(self, hidden_columns: Sequence[str]) -> str:
        size = f"{format_count(len(self), 'row')}, {format_count(len(self.columns), 'column')}."
        if not hidden_columns:
            return size
        names = list(hidden_columns[:MAX_LISTED_COLUMNS])
        if len(hidden_columns) > MAX_LISTED_COLUMNS:
            names.append("…")
        return f"{size} Not shown: {', '.join(names)}."

    def _get_page_title(self) -> str:
        return self.title


class Record(Renderable, dict[str, Any]):
    """A dict of named statistics, such as `record["sigma"]`, that exports as a table of one row.

    Attributes
    ----------
    title : str
        The heading above the values.
    notes : list of str
        The remarks below the values.
    """

    def __init__(self, values: Mapping[str, object], title: str = "", notes: Sequence[str] = ()):
        super().__init__(values)
        self.title = title
        self.notes = list(notes)

    def __missing__(self, name: str) -> object:
        if f"`{name}`" in self:  # a term keeps its backticks, as in R
            return self[f"`{name}`"]
        raise UnknownKeyError(str(create_unknown_name_error("entry", name, self)))

    def to_table(self) -> Table:
        """Return a Table of one row, with a column for each key."""
        return Table({name: [value] for name, value in self.items()}, self.title, self.notes)

    def to_pandas(self) -> Any:
        """Return a pandas DataFrame of one row."""
        return self.to_table().to_pandas()

    def to_polars(self) -> Any:
        """Return a polars DataFrame of one row."""
        return self.to_table().to_polars()

    def to_csv(self) -> str:
        """Return CSV text of a header and one row, at full precision."""
        return self.to_table().to_csv()

    def to_blocks(self) -> Sequence[Block]:
        """Return the title, a line for each key and the notes as blocks."""
        rows = [[name, self._format_entry(name)] for name in self]
        return [Document(self.title, [Grid((), rows, align="lr"), BulletList(self.notes)])]

    def _format_entry(self, name: str) -> str:
        value = self[name]
        if isinstance(value, Fraction) and not isinstance(value, ExactNumber):
            return str(value)
        return _select_formatter(name, self)(value, RECORD_DIGITS)


def as_array(values: Any) -> Array:
    """Return `values` as an array without coercion; numpy would turn [1, 'a'] into strings."""
    if isinstance(values, np.ndarray):
        return values.astype(object) if values.dtype.kind == "U" else values
    if hasattr(values, "__array__"):
        return as_array(np.asarray(values))
    if isinstance(values, str) or not hasattr(values, "__iter__"):
        return np.array(values, object)
    items = list(values)
    item_types = set(map(type, items))
    if len(item_types) == 1 and isinstance(items[0], int | float | np.generic):
        array = np.array(items)
        # numpy converts integers to floats if they lie on both sides of 2⁶³.
        is_coerced = array.dtype.kind == "f" and isinstance(items[0], int)
        if not is_coerced:
            return as_array(array)
    return np.fromiter(items, object, len(items))


def format_cell(value: object, digits: int = DEFAULT_DIGITS) -> str:
    """Return `value` as a table displays it, with a number rounded to `digits` digits."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "NA"
    if isinstance(value, int | float | Fraction | Decimal) and not isinstance(value, bool):
        return format_rounded(value, digits)
    return str(value)


def format_p_value(p_value: object, digits: int = 3) -> str:
    """Return `p_value` as a cell. One that may have underflowed is an upper bound, never 0."""
    if isinstance(p_value, float) and p_value < 1e-300:
        return "< 10⁻³⁰⁰"
    return format_cell(p_value, digits)


def _select_formatter(name: str, all_names: Container[str]) -> Callable[[object, int], str]:
    """Return the formatter for column `name`. "p_value" is special only beside "statistic"."""
    if name == "p_value" and "statistic" in all_names:
        return format_p_value
    return format_cell
