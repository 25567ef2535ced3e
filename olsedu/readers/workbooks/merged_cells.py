"""Merged cells. A workbook stores the value only in the top left cell of each merged range."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from olsedu.readers.workbooks.worksheet import CellRange, Value, Worksheet, require_cell_count

MAX_HEADER_TOP, MAX_HEADER_HEIGHT = 50, 4  # rows
YEARS = range(1500, 2101)  # numbers that can be column names as they are


def join_merged_header(sheet: Worksheet) -> range:
    """Replace a header of several rows by one row of names. Return the rows that it had.

    Such a header has a name merged down all its rows, beside a heading merged across a group of
    columns. A column is named by its lowest cell or, if that is ambiguous, as "Pre - mean".
    """
    rows = _find_header_rows(sheet)
    if not rows:
        return rows
    columns = sorted({j for i in rows for j in sheet.rows.get(i, ())})
    paths: dict[int, list[Value]] = {j: [] for j in columns}
    spans = {(m.rows.start, m.columns.start): m.columns for m in sheet.merged_ranges}
    for i in rows:
        for left, value in sheet.rows.pop(i, {}).items():
            for j in _select_indices(columns, spans.get((i, left), range(left, left + 1))):
                paths[j].append(value)
    use_counts = Counter(path[-1] for path in paths.values())
    sheet.rows[rows[-1]] = {
        j: path[-1] if use_counts[path[-1]] == 1 and _is_name(path[-1]) else _join_path(path)
        for j, path in paths.items()
    }
    sheet.merged_ranges = [m for m in sheet.merged_ranges if m.rows.start not in rows]
    return rows


def _find_header_rows(sheet: Worksheet) -> range:
    headings = [
        merged
        for merged in sheet.merged_ranges
        if merged.rows.start < MAX_HEADER_TOP and isinstance(_get_value(sheet, merged), str)
    ]
    for rows in sorted({merged.rows for merged in headings}, key=lambda rows: rows.start):
        if not 1 < len(rows) <= MAX_HEADER_HEIGHT:
            continue
        filled_above = {j for i in range(rows.start) for j in sheet.rows.get(i, ())}
        filled_below = sorted(sheet.rows.get(rows[-1], ()))
        for group in headings:
            if group.rows.start == rows.start and group.rows.stop < rows.stop:
                subcolumns = _select_indices(filled_below, group.columns)
                if len(subcolumns) > 1 and not filled_above.issuperset(subcolumns):
                    return rows
    return range(0)


def _is_name(value: Value) -> bool:
    return not isinstance(value, int | float) or value in YEARS


def _join_path(path: list[Value]) -> str:
    return " - ".join(str(value).removesuffix(".0") for value in path)


def _get_value(sheet: Worksheet, merged: CellRange) -> Value | None:
    return sheet.rows.get(merged.rows.start, {}).get(merged.columns.start)


def fill_merged_cells(sheet: Worksheet) -> list[CellRange]:
    """Copy each merged value to the cells that it stands for. Return the ranges that changed.

    A row or column with no value of its own is only spacing, and stays empty: a record that is
    two rows high is one observation.
    """
    if not sheet.merged_ranges:
        return []
    profile = _SheetProfile(sheet)
    filled_ranges, visit_count = [], 0
    for merged in sheet.merged_ranges:
        if (value := _get_value(sheet, merged)) is None:
            continue
        rows = _select_indices(profile.row_indices, merged.rows)
        columns = _select_indices(profile.column_indices, merged.columns)
        visit_count += len(rows) * len(columns)
        require_cell_count(visit_count)  # ranges can overlap in a malformed file
        columns = [merged.columns.start, *profile.select_covered(merged, columns[1:], value)]
        empty_cells = [(i, j) for i in rows for j in columns if j not in sheet.rows[i]]
        for i, j in empty_cells:
            sheet.rows[i][j] = value
        if empty_cells:
            filled_ranges.append(merged)
    return filled_ranges


class _SheetProfile:
    """Where a sheet has values of its own, before any merged range is filled."""

    def __init__(self, sheet: Worksheet) -> None:
        self.row_indices = sorted(sheet.rows)
        self.row_sizes = {i: len(row) for i, row in sheet.rows.items()}
        self.first_rows: dict[int, int] = {}
        self.text_excess: Counter[int] = Counter()  # text cells minus other cells, by column
        for i in self.row_indices:
            for j, value in sheet.rows[i].items():
                if self.first_rows.setdefault(j, i) != i:  # the first is a heading
                    self.text_excess[j] += 1 if isinstance(value, str) else -1
        self.column_indices = sorted(self.first_rows)

    def select_covered(self, merged: CellRange, columns: list[int], value: Value) -> Iterator[int]:
        """Yield those of `columns` in which a value merged across them is an observation."""
        top = merged.rows.start
        if self.row_sizes[top] == 1:  # a title, a section heading or a footnote
            return
        for j in columns:
            is_below_header = self.first_rows[j] < top
            if is_below_header and isinstance(value, str) == (self.text_excess[j] > 0):
                yield j


def _select_indices(indices: list[int], span: range) -> list[int]:
    """Return those of the sorted `indices` that lie in `span`."""
    return indices[bisect_left(indices, span.start) : bisect_left(indices, span.stop)]
