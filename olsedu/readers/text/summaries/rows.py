"""The rows that are searched for summaries: their figures, labels and names in messages."""

from collections.abc import Collection, Sequence

import numpy as np

from olsedu.core.types import Array
from olsedu.data.cells import ParsedColumn, describe_rows
from olsedu.data.total_labels import GROUP_TOTAL_LABEL
from olsedu.readers.options import ReadOptions, format_option
from olsedu.readers.text.layout import Layout
from olsedu.readers.text.sheet import Sheet
from olsedu.readers.text.summaries import aggregates, labels

MAX_FOOTER_ROWS = 10  # in a block of summaries at the foot
MAX_HEAD_ROWS = 3  # in a block of summaries below the header
MAX_ADVISED_LINES = 100
MAX_SAMPLE_ROWS, MAX_DISCRETE_VALUES = 1000, 12


class TableRows:
    """The parsed rows of a table. A row is an index in layout.rows.

    `summaries` collects the rows to leave out, and `subtotals` those that summarise one group.
    """

    def __init__(
        self, sheet: Sheet, layout: Layout, columns: Sequence[ParsedColumn], options: ReadOptions
    ) -> None:
        self.sheet, self.layout, self.columns, self.options = sheet, layout, columns, options
        self.row_count = len(layout.rows)
        self.numbers = [column.numbers for column in columns if column.numbers is not None]
        self.label_words = [labels.find_label_words(column) for column in columns]
        self.total_labels: dict[int, str] = {}
        for column, words in zip(columns, self.label_words, strict=True):
            total_words = set(filter(GROUP_TOTAL_LABEL.fullmatch, words))
            self.total_labels |= labels.find_labelled_rows(column, total_words)
        footer_start = max(self.row_count - MAX_FOOTER_ROWS, 2)
        self.footer_labels = self._find_unique_labels(range(footer_start, self.row_count))
        self.head_labels = self._find_unique_labels(range(min(MAX_HEAD_ROWS, self.row_count - 2)))
        self.summaries: set[int] = set()
        self.subtotals: set[int] = set()

    def _find_unique_labels(self, rows: range) -> dict[int, str]:
        """Return the summary labels in rows. A value that recurs in its column is a level."""
        row_labels: dict[int, str] = {}
        for row in rows:
            for column, words in zip(self.columns, self.label_words, strict=True):
                if not column.words:
                    continue
                if len(words) == self.row_count:  # 'Jan average', 'Feb average', … are names
                    continue
                cell = column.values[row]
                is_label = isinstance(cell, str) and labels.is_summary_label(cell)
                if is_label and _is_unique(cell, column.values):
                    row_labels.setdefault(row, cell)
        return row_labels

    def get_values(self, row: int) -> Array:
        """Return the figures of row in the numeric columns, with nan where it has none."""
        return np.array([numbers[row] for numbers in self.numbers], float)

    def get_observations(self, start: int = 0, end: int | None = None) -> Array:
        """Return the rows from start to end that are not in `summaries`."""
        end = self.row_count if end is None else end
        excluded = [row - start for row in self.summaries if start <= row < end]
        return np.delete(np.arange(start, end), excluded)

    def match_label(self, row: int, label: str, others: Array, max_unit: float = 1) -> list[bool]:
        """For each figure of row, return whether it is the statistic of others that label names.

        A figure may be rounded at its last digit, or to max_unit if that is smaller.
        """
        values = self.get_values(row)
        units = np.minimum(aggregates.get_last_digit_unit(values), max_unit)
        matches = []
        for numbers, value, unit in zip(self.numbers, values, units, strict=True):
            terms = numbers[others].astype(float)
            terms = terms[~np.isnan(terms)]
            if np.isnan(value) or not len(terms):
                continue
            if len(terms) > 1 and (terms == value).all():  # a constant, such as the year
                continue
            if labels.FULL_MARKS.fullmatch(label):
                matches.append(bool(value >= terms.max()))
            else:
                statistics = np.array(labels.compute_statistics(label, terms))
                matches.append(bool(aggregates.is_within(value, statistics, unit).any()))
        return matches

    def count_informative_figures(self, row: int, others: Array) -> int:
        """Count the figures of row, except common values of columns such as 0/1 or ratings.

        Those equal a rounded mean or a maximum too often to be evidence.
        """
        figure_count = 0
        for numbers, value in zip(self.numbers, self.get_values(row), strict=True):
            distinct = np.unique(numbers[others[:MAX_SAMPLE_ROWS]])
            is_discrete = len(distinct) < min(0.75 * len(others), MAX_DISCRETE_VALUES)
            if not np.isnan(value) and not (is_discrete and value in distinct):
                figure_count += 1
        return figure_count

    def is_in_category(self, label: str) -> bool:
        """Return whether label is in a column whose other values recur, and so may be a level."""
        return any(
            label in words
            and len(column.words) < self.row_count - find_missing(column.values).sum()
            for column, words in zip(self.columns, self.label_words, strict=True)
            if column.numbers is None
        )

    def has_empty_cell(self, row: int) -> bool:
        """Return whether row is empty in a column that is full above it."""
        return any(
            find_missing(column.values[row : row + 1])[0]
            and not find_missing(column.values[:row]).any()
            for column in self.columns
        )

    def find_block_starts(self) -> list[int]:
        """Return the rows that follow a blank line."""
        rows = self.layout.rows
        after_jump = np.flatnonzero(np.diff(rows) > 1) + 1
        return list(after_jump[~self.sheet.is_filled[rows[after_jump] - 1]].tolist())

    def locate_row(self, row: int) -> str:
        """Return 'line 4' or 'row 4'."""
        return self.sheet.locate_row(self.layout.rows[row])

    def describe_rows(self, rows: Collection[int]) -> str:
        """Return rows for a message, each with its label or else its cells."""
        row_labels = self.total_labels | self.footer_labels | self.head_labels

        def get_text(row: int) -> str:
            return row_labels.get(row) or self.sheet.join_cells(self.layout.rows[row])

        return describe_rows(sorted(rows), self.locate_row, get_text)

    def format_skip_rows(self, rows: Collection[int]) -> str:
        """Return the skip_rows argument that leaves out rows, and whatever is skipped already."""
        skipped = self.options.skip_rows or ()
        if isinstance(skipped, int):
            skipped = tuple(range(1, skipped + 1))
        line_numbers = self.sheet.get_line_numbers(self.layout.rows[list(rows)]).tolist()
        if len(line_numbers) > MAX_ADVISED_LINES:
            return "skip_rows= (--skip-rows on the command line) with a list of their numbers"
        return format_option("skip_rows", tuple(sorted({*skipped, *line_numbers})))

    def format_footer_rows(self, row: int) -> str:
        """Return the footer_rows that leaves out row, the summaries just above, and all below."""
        while row - 1 in self.summaries:
            row -= 1
        row_count = int((self.layout.unskipped_rows >= self.layout.rows[row]).sum())
        return format_option("footer_rows", row_count)

    def format_footer_advice(self, start: int) -> str:
        """Return the footer_rows for either meaning of the rows from start to the last."""
        rows = self.get_observations(start)
        row_count_below = int((self.layout.unskipped_rows > self.layout.rows[rows[-1]]).sum())
        as_data = format_option("footer_rows", row_count_below)
        return format_advice(len(rows), self.format_footer_rows(start), as_data)


def format_advice(row_count: int, as_summary: str, as_data: str) -> str:
    """Return the sentences that give the argument for each meaning of ambiguous rows."""
    if row_count == 1:
        return f"If it is a summary, use {as_summary}. If it is an observation, use {as_data}."
    return f"If they are summaries, use {as_summary}. If they are observations, use {as_data}."


def find_missing(values: Array) -> Array:
    """Return which of values are None, nan or NaT."""
    if values.dtype == object:
        return np.asarray(np.equal(values, np.array(None)))
    return np.asarray(values != values)


def _is_unique(cell: str, values: Array) -> bool:
    # The first rows usually show that a level recurs.
    return all(np.count_nonzero(part == cell) < 2 for part in (values[:100], values))
