"""First and last rows that have no mark, and yet hold statistics of the other rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.core.text import format_list
from olsedu.core.types import Array
from olsedu.readers.options import format_option
from olsedu.readers.text.summaries import aggregates
from olsedu.readers.text.summaries.aggregates import MIN_SUMMARISED_ROWS, Moments
from olsedu.readers.text.summaries.rows import TableRows, format_advice

MAX_BLOCK_ROWS = 8  # at either end
MAX_USUAL_FOOTER_ROWS = 3  # the sums, the means and the standard deviations


class _Split(NamedTuple):
    """Rows at the ends of a table that may be summaries, and the moments of the rest."""

    head: list[int]
    footer: list[int]
    moments: Moments
    near_rows: list[int]  # those of head and footer that may hold a statistic


def check_unmarked_rows(table: TableRows) -> list[str]:
    """Refuse first or last rows that hold statistics of the rest. Return notes on any kept."""
    options = table.options
    splits = [split for split in _iterate_splits(table) if split.near_rows]
    match = _find_full_match(table, splits) or _find_partial_match(table, splits)
    if match is None:
        has_options = options.footer_rows is not None or options.skip_rows is not None
        return [] if has_options else _describe_single_sum(table, splits)
    split, statistics = match
    problems = []
    if split.head and options.skip_rows is None:
        problems.append(_describe_head(table, split.head, statistics))
    if split.footer and options.footer_rows is None:
        problems.append(_describe_footer(table, split.footer, statistics))
    if problems:
        raise OlseduError(" ".join(problems))
    # The option may have been meant for a title or a footnote, and not for these rows.
    kept = [
        row
        for row in statistics
        if (options.skip_rows if row in split.head else options.footer_rows)
    ]
    if not kept:
        return []
    return [f"Kept as data, though the figures summarise other rows: {table.describe_rows(kept)}."]


def _iterate_splits(table: TableRows) -> Iterator[_Split]:
    """Yield each way to set apart a block of first rows, of last rows, or both; largest first."""
    rows = table.get_observations()
    max_size = min(MAX_BLOCK_ROWS, len(rows) - MIN_SUMMARISED_ROWS)
    if max_size < 1:
        return
    first_rows, last_rows = rows[:max_size].tolist(), rows[-max_size:].tolist()
    values = {row: table.get_values(row) for row in first_rows + last_rows}
    middle = rows[max_size:-max_size]
    is_contiguous = len(middle) > 0 and middle[-1] - middle[0] + 1 == len(middle)
    middle_moments = Moments.from_columns(
        table.numbers, slice(middle[0], middle[-1] + 1) if is_contiguous else middle
    )

    sizes = []
    for size in range(max_size, 0, -1):
        if size <= MAX_USUAL_FOOTER_ROWS and size < max_size and rows[0] == 0:
            sizes.append((1, size))
        sizes.append((0, size))
    if rows[0] == 0:
        sizes += [(size, 0) for size in range(max_size, 0, -1)]
    for head_size, footer_size in sizes:
        head, footer = first_rows[:head_size], last_rows[max_size - footer_size :]
        block = head + footer
        others = [row_values for row, row_values in values.items() if row not in block]
        moments = middle_moments.add_rows(np.array(others))
        is_near = aggregates.select_near_statistics(np.array([values[r] for r in block]), moments)
        yield _Split(head, footer, moments, np.array(block)[is_near].tolist())


def _find_full_match(
    table: TableRows, splits: Sequence[_Split]
) -> tuple[_Split, dict[int, str]] | None:
    """Return the first split whose rows all hold a statistic, and the statistic in each row."""
    for split in splits:
        if split.near_rows == split.head + split.footer:
            statistics = _find_statistics(table, split, is_strict=False)
            if len(statistics) == len(split.near_rows):
                return split, statistics
    return None


def _find_partial_match(
    table: TableRows, splits: Sequence[_Split]
) -> tuple[_Split, dict[int, str]] | None:
    """Return the smallest split with one clear summary, such as World above or below EU."""
    for split in sorted(splits, key=lambda split: len(split.head + split.footer)):
        if split.head and split.footer:
            continue
        if statistics := _find_statistics(table, split, is_strict=True):
            return split, statistics
    return None


def _find_statistics(table: TableRows, split: _Split, is_strict: bool) -> dict[int, str]:
    """Return the name of the statistic in each row of split that holds one."""
    statistics = {}
    for row in split.near_rows:
        values = table.get_values(row)
        is_footer = row in split.footer
        if is_footer and np.count_nonzero(~np.isnan(values)) == 1 and len(table.columns) > 1:
            name = "sum" if _is_lone_sum(table, row, values, split.moments) else None
        else:
            has_mark = is_footer and (row in table.footer_labels or table.has_empty_cell(row))
            name = aggregates.find_statistic(values, split.moments, is_strict and not has_mark)
        if name:
            statistics[row] = name
    return statistics


def _is_lone_sum(table: TableRows, row: int, values: Array, others: Moments) -> bool:
    """Return whether row is empty apart from the sum of one column."""
    is_sum = aggregates.match_statistics(values, others)["sum"]
    is_evidence = is_sum & (others.nonzero_count >= MIN_SUMMARISED_ROWS)
    filled_cells = list(filter(None, table.sheet.get_row(table.layout.rows[row])))
    return bool(values[is_evidence].any()) and len(filled_cells) == 1 and table.has_empty_cell(row)


def _describe_single_sum(table: TableRows, splits: Sequence[_Split]) -> list[str]:
    """Return a note on an end row with a sum of three digits or more in just one column."""
    for head, footer, moments, _ in splits:
        if len(rows := head + footer) == 1:
            values = table.get_values(rows[0])
            is_sum = np.isclose(values, moments.total, rtol=1e-12, atol=0)
            if (is_sum & (np.abs(values) >= 100) & (moments.nonzero_count > 2)).any():
                return [
                    "Kept as data, though one of its figures is the sum of the other rows: "
                    f"{table.describe_rows(rows)}."
                ]
    return []


def _describe_head(table: TableRows, head: list[int], statistics: dict[int, str]) -> str:
    advice = format_advice(len(head), table.format_skip_rows(head), format_option("skip_rows", 0))
    if len(head) == 1:
        row = table.describe_rows(head)
        return f"The first row, {row}, holds the {statistics[head[0]]} of the rest. {advice}"
    return f"At the top, {_describe_block(table, head, statistics, 'below')} {advice}"


def _describe_footer(table: TableRows, footer: list[int], statistics: dict[int, str]) -> str:
    advice = table.format_footer_advice(footer[0])
    return f"At the foot, {_describe_block(table, footer, statistics, 'above')} {advice}"


def _describe_block(
    table: TableRows, block: list[int], statistics: dict[int, str], direction: str
) -> str:
    rows = [row for row in block if row in statistics]
    names = format_list(dict.fromkeys(statistics[row] for row in rows))
    verb = "holds" if len(rows) == 1 else "hold"
    text = f"{table.describe_rows(rows)} {verb} the {names} of the rows {direction}"
    if other_rows := [row for row in block if row not in statistics]:
        return f"{text}, which do not include {table.describe_rows(other_rows)}."
    return f"{text}."
