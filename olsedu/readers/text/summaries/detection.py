"""Which rows to leave out as summaries.

A row is left out only if a label or a blank line marks it and its figures agree. A label alone is
not enough, since Max is a student and Total an oil company. Arithmetic alone is not either, since
1 + 2 + 3 = 6: such a row is ambiguous, and is refused until an option says what it is.
"""

from collections.abc import Sequence

import numpy as np

from olsedu.core.types import Array
from olsedu.data.cells import ParsedColumn
from olsedu.readers.options import ReadOptions
from olsedu.readers.text.layout import Layout
from olsedu.readers.text.sheet import Sheet
from olsedu.readers.text.summaries import aggregates, labelled, subtotals
from olsedu.readers.text.summaries.aggregates import MIN_SUMMARISED_ROWS, Moments
from olsedu.readers.text.summaries.rows import MAX_FOOTER_ROWS, TableRows
from olsedu.readers.text.summaries.unmarked import check_unmarked_rows


def find_summary_rows(
    sheet: Sheet, layout: Layout, columns: Sequence[ParsedColumn], options: ReadOptions
) -> tuple[list[int], list[str]]:
    """Return the indexes in layout.rows to leave out, and notes; refuse an ambiguous row."""
    if len(layout.rows) < 3 or all(column.numbers is None for column in columns):
        return [], []
    table = TableRows(sheet, layout, columns, options)
    with np.errstate(all="ignore"):  # a sum that overflows matches nothing
        if options.footer_rows != 0:
            subtotals.mark_group_statistics(table)
        subtotals.mark_totals(table)
        if options.skip_rows != 0:
            labelled.mark_labelled_head(table)
        if options.footer_rows is None:
            labelled.mark_labelled_footer(table)
        _mark_separated_rows(table)
        kept_subtotals = subtotals.check_unmarked_subtotals(table)
        notes = [] if kept_subtotals else check_unmarked_rows(table)
        if options.skip_rows is None:
            labelled.check_head_labels(table)
        if options.footer_rows is None and not kept_subtotals:
            labelled.check_footer_labels(table)
            labelled.check_last_level(table)
            labelled.check_rows_below_summary(table)
    if kept_subtotals:
        rows = table.describe_rows(kept_subtotals)
        notes.append(f"Kept as data, though the figures summarise other rows: {rows}.")
    elif not notes:
        notes = labelled.describe_kept_labels(table)
    if table.summaries:
        rows = table.describe_rows(table.summaries)
        notes.insert(0, f"Left out as a summary of other rows: {rows}.")
    return sorted(table.summaries), notes


def _mark_separated_rows(table: TableRows) -> None:
    """Mark the first row or the last rows, if a blank line and their figures set them apart."""
    starts = table.find_block_starts()
    if table.subtotals:
        starts = [start for start in starts if start > max(table.subtotals)]
    # Where blank lines also separate groups of observations, they mark nothing.
    if starts == [1] and table.options.skip_rows is None:
        block, others = range(1), table.get_observations(1)
    elif starts and table.options.footer_rows is None:
        block, others = range(starts[0], table.row_count), table.get_observations(end=starts[0])
    else:
        return
    if len(block) > MAX_FOOTER_ROWS or len(others) < MIN_SUMMARISED_ROWS:
        return
    moments = Moments.from_columns(table.numbers, others)
    for row in block:
        if row not in table.summaries and not _has_statistics(table, row, others, moments):
            return
        table.summaries.add(row)


def _has_statistics(table: TableRows, row: int, others: Array, moments: Moments) -> bool:
    """Return whether a row that a blank line sets apart agrees with others."""
    values = table.get_values(row)
    is_match = np.any(list(aggregates.match_statistics(values, moments).values()), axis=0)
    if values[is_match].any() and (is_match | np.isnan(values)).all():
        return True
    if aggregates.find_statistic(values, moments):
        return True
    # An observation often equals an extreme, so those count only below another summary.
    names = ["median", "count", "minimum", "maximum"] if row - 1 in table.summaries else ["median"]
    matches = (table.match_label(row, name, others, max_unit=0.1) for name in names)
    return any(len(match) > 1 and all(match) for match in matches) and bool(values.any())
