"""Summaries of groups of rows, which may be anywhere in a table."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.data.total_labels import GROUP_TOTAL_LABEL, TOTAL_LABEL
from olsedu.readers.options import format_option
from olsedu.readers.text.summaries import aggregates, labels
from olsedu.readers.text.summaries.rows import TableRows, find_missing, format_advice

HEAD_ROWS = 2000  # of a long table, which are tested before the rest
SAMPLE_SIZE = 20  # candidate rows that are tested before the rest
MIN_AGREEING_FIGURES = 4  # to leave out rows whose label may be a level, such as Average
MIN_AGREEING_DIGITS = 3.5  # to refuse subtotals that have no mark
MAX_GROUP_ROWS = 2000  # above or below a subtotal that has no mark
MAX_SCANNED_COLUMNS = 12


def mark_totals(table: TableRows) -> None:
    """Mark each row labelled as a total that adds up the group above, below, or all rows."""
    if not table.total_labels:
        return
    rows = np.array(sorted(table.total_labels))

    def sum_groups(terms: Array) -> Array:
        groups = np.add.reduceat(np.append(0, terms), np.append(0, rows + 1))
        return np.array([groups[:-1], groups[1:], np.full(len(rows), groups.sum())])

    agrees = np.zeros(len(rows), bool)
    min_terms = 2 if len(rows) == 1 else 1  # among subtotals, a group may have one row
    for numbers in table.numbers:
        terms = np.nan_to_num(numbers).astype(float)
        terms[[*rows, *table.summaries]] = 0
        is_equal = aggregates.is_sum(numbers[rows].astype(float), sum_groups(terms))
        agrees |= (is_equal & (sum_groups(terms != 0) >= min_terms)).any(axis=0)
    totals = set(rows[agrees].tolist())
    # footer_rows settles the foot, but a footer of one grand total leaves subtotals above it.
    footer_rows = table.options.footer_rows
    if footer_rows == 0 or (footer_rows and totals == {table.row_count - 1}):
        totals &= {0}
    table.summaries |= totals
    label_counts = Counter(table.total_labels[row] for row in totals)
    for row in totals:
        label = table.total_labels[row]
        if label_counts[label] > 1 or not TOTAL_LABEL.fullmatch(label):
            table.subtotals.add(row)


def mark_group_statistics(table: TableRows) -> None:
    """Mark rows such as 'East Average', or between blank lines, that summarise their groups."""
    for candidates in _iterate_marked_candidates(table):
        agreeing = _find_agreeing_rows(table, candidates, table.row_count)
        if not agreeing:
            continue
        is_ambiguous = len(agreeing) < len(candidates)
        if all(map(_is_possible_level, set(candidates.values()))):
            body = np.delete(np.arange(table.row_count), list(candidates))
            sample = agreeing[:SAMPLE_SIZE]
            figure_count = sum(table.count_informative_figures(row, body) for row in sample)
            if figure_count == 0:
                continue
            is_ambiguous = is_ambiguous or figure_count < MIN_AGREEING_FIGURES
        if is_ambiguous:
            _reject_subtotals(table, list(candidates))
        else:
            table.summaries |= candidates.keys()
            table.subtotals |= candidates.keys()


def check_unmarked_subtotals(table: TableRows) -> list[int]:
    """Refuse subtotals that have no mark. Return them if the options say that they are data."""
    if table.subtotals:
        return []
    rows = _find_unlabelled_statistics(table) or _find_running_sums(table)
    if rows:
        _reject_subtotals(table, rows)
    return rows


def _reject_subtotals(table: TableRows, rows: list[int]) -> None:
    """Raise for ambiguous subtotals, unless the options say that they are observations."""
    footer_rows, skip_rows = table.options.footer_rows, table.options.skip_rows
    if footer_rows == 0 or skip_rows == 0 or (footer_rows and skip_rows):
        return
    as_data = format_option("skip_rows" if footer_rows else "footer_rows", 0)
    raise OlseduError(
        f"Some rows seem to summarise groups of other rows: {table.describe_rows(rows)}. "
        f"{format_advice(len(rows), table.format_skip_rows(rows), as_data)}"
    )


def _is_possible_level(label: str) -> bool:
    return bool(labels.POSSIBLE_LEVEL.fullmatch(label)) or labels.is_possible_name(label)


def _iterate_marked_candidates(table: TableRows) -> Iterator[dict[int, str]]:
    """Yield sets of rows that have the same kind of mark, with the label of each or ""."""
    for column, words in zip(table.columns, table.label_words, strict=True):
        # mark_totals handles a column of totals. M and N alone are levels, as in M/F and Y/N.
        if not any(len(word) > 1 and not GROUP_TOTAL_LABEL.fullmatch(word) for word in words):
            continue
        if _has_summaries_in_head(table, labels.find_labelled_rows(column, words, HEAD_ROWS)):
            yield labels.find_labelled_rows(column, words)
    starts = table.find_block_starts()
    single_rows = {*starts} & {start - 1 for start in [*starts, table.row_count]}
    yield dict.fromkeys(sorted(single_rows), "")


def _find_unlabelled_statistics(table: TableRows) -> list[int]:
    """Return the rows with an empty cell in one column of text, if they summarise their groups."""
    for column in table.columns:
        if column.words and find_missing(column.values[[0, 1, -2, -1]]).any():
            first_rows = np.flatnonzero(find_missing(column.values[:HEAD_ROWS])).tolist()
            if not _has_summaries_in_head(table, dict.fromkeys(first_rows, "")):
                continue
            rows = np.flatnonzero(find_missing(column.values)).tolist()
            if _find_agreeing_rows(table, dict.fromkeys(rows, ""), table.row_count):
                return list(rows)
    return []


def _has_summaries_in_head(table: TableRows, candidates: dict[int, str]) -> bool:
    """Return False if the candidates among the first HEAD_ROWS rows already rule out the rest."""
    if table.row_count <= HEAD_ROWS or len(candidates) <= 2 * SAMPLE_SIZE:
        return True
    return bool(_find_agreeing_rows(table, candidates, HEAD_ROWS))


def _find_agreeing_rows(table: TableRows, candidates: dict[int, str], end: int) -> list[int]:
    """Return the candidates that summarise a group or all rows before end, if most of them do."""
    if len(candidates) < 2 or candidates.keys() <= table.summaries:
        return []
    rows = np.array(list(candidates))
    is_at_end = rows[0] < 2 or rows[-1] > end - 3 or end < table.row_count
    if not is_at_end and all(map(_is_possible_level, set(candidates.values()))):
        return []
    body = np.delete(np.arange(table.row_count), [*candidates, *table.total_labels])
    body = body[body < end]
    row_indexes = np.searchsorted(body, rows)  # for each candidate, of the next row in body
    edges = np.unique([0, *row_indexes, len(body)])
    if np.count_nonzero(np.diff(edges) > 1) < 2:  # fewer than two groups of several rows
        return []

    def is_summary(row: int, body_index: int, is_below_group: bool) -> bool:
        label = candidates[row]
        k = int(np.searchsorted(edges, body_index)) - (1 if is_below_group else 0)
        groups = [body[edges[k] : edges[k + 1]]] if 0 <= k < len(edges) - 1 else []
        if body_index in (0, len(body)):
            groups.append(body)
        max_unit = 0.1 if _is_possible_level(label) else 1
        matches = (table.match_label(row, label, group, max_unit) for group in groups)
        # A row of sums may hold rates too. A level such as Average must agree throughout.
        is_level = _is_possible_level(label) and label.lower() not in ("", "all")
        min_share = 1 if is_level else 0.5
        return any(any(match) and sum(match) >= min_share * len(match) for match in matches)

    for is_below_group in True, False:
        results = (
            is_summary(row, index, is_below_group)
            for row, index in zip(candidates, row_indexes.tolist(), strict=True)
        )
        sample = list(islice(results, SAMPLE_SIZE))
        if 3 * sum(sample) >= 2 * len(sample):
            return list(rows[[*sample, *results]].tolist())
    return []


def _find_running_sums(table: TableRows) -> list[int]:
    """Return the subtotals and any grand total, if the table is wholly groups with their sums."""
    rows = table.get_observations()
    for numbers in table.numbers[:MAX_SCANNED_COLUMNS]:
        if len(np.unique(numbers[:HEAD_ROWS])) < 3:  # in a 0/1 column, 0 + 1 = 1 throughout
            continue
        max_value = float(np.fmax.reduce(np.abs(numbers)))
        # Subtotals are below or above their groups, and a grand total is at either end.
        for ordered in rows, rows[::-1], rows[1:], rows[-2::-1]:
            for min_group_size in 2, 1:
                ends = _find_group_ends(numbers, ordered, min_group_size, max_value)
                if ends and _is_subtotal_layout(table, rows, ordered, ends):
                    grouped = ordered[: ends[-1] + 1]
                    return sorted([*ordered[ends].tolist(), *np.setdiff1d(rows, grouped).tolist()])
    return []


def _find_group_ends(
    numbers: Array, rows: Array, min_group_size: int, max_value: float
) -> list[int]:
    """Return the indexes in rows of the values that equal the sum since the previous such value.

    Return [] unless these groups cover all of rows, apart from at most the last.
    """
    ends, start, total = [], 0, 0.0
    for index, row in enumerate(rows):
        value = float(numbers[row])
        if index - start >= min_group_size and abs(value - total) < 1e-3 * abs(value):
            ends.append(index)
            start, total = index + 1, 0.0
        elif abs(total) > 2 * max_value or index - start > MAX_GROUP_ROWS:
            return []
        elif not math.isnan(value):
            total += value
    return ends if len(ends) > 1 and start >= len(rows) - 1 else []


def _is_subtotal_layout(table: TableRows, rows: Array, ordered: Array, ends: list[int]) -> bool:
    """Return whether the groups that `ends` closes in `ordered` add up too well for chance."""
    grand_rows = np.setdiff1d(rows, ordered[: ends[-1] + 1])
    if len(grand_rows) > 1:
        return False
    starts = [0, *(end + 1 for end in ends[:-1])]
    digit_count = 0.0
    for numbers in table.numbers:
        terms = np.nan_to_num(numbers[ordered[: ends[-1] + 1]].astype(float))
        figures = np.append(terms[ends], numbers[grand_rows])
        terms[ends] = 0
        sums = np.add.reduceat(terms, starts)
        term_counts = np.add.reduceat(terms != 0, starts)
        if np.count_nonzero(term_counts > 1) < 2:
            continue
        if len(grand_rows):
            sums = np.append(sums, sums.sum())
            term_counts = np.append(term_counts, term_counts.sum())
        if (aggregates.is_sum(figures, sums) | (figures == sums)).all():
            distinct = np.unique(figures[term_counts > 1])
            if len(distinct) > 1:  # doses of 10, 20, 30 in each block are not subtotals
                digit_count += aggregates.count_digits(distinct)
    return digit_count >= MIN_AGREEING_DIGITS
