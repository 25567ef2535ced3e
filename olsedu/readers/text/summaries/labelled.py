"""First and last rows with a label such as Mean, whose figures must agree with the label."""

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.data.literals import quote_text
from olsedu.data.total_labels import TOTAL_LABEL
from olsedu.readers.options import format_option
from olsedu.readers.text.summaries import labels
from olsedu.readers.text.summaries.rows import MAX_FOOTER_ROWS, TableRows, format_advice


def mark_labelled_head(table: TableRows) -> None:
    """Mark the first rows, such as 'Points Possible', that agree with their labels."""
    for row in _find_head_statistics(table):
        others = table.get_observations(max(_find_head_statistics(table)) + 1)
        matches = table.match_label(row, table.head_labels[row], others)
        if 2 * sum(matches) > len(matches):
            table.summaries.add(row)


def _find_head_statistics(table: TableRows) -> list[int]:
    """Return the first rows whose labels name a statistic, and cannot be levels."""
    return [
        row
        for row, label in table.head_labels.items()
        if labels.FULL_MARKS.fullmatch(label)
        or (row == 0 and _is_statistic_label(table, row, label))
    ]


def mark_labelled_footer(table: TableRows) -> None:
    """Mark each of the last rows whose figures are the statistic that its label names."""
    for start in table.footer_labels:  # those above `start` are observations, such as Max
        if start in table.subtotals:
            continue
        others = table.get_observations(end=start)
        if start in table.summaries or _is_first_summary(table, start, others):
            table.summaries.add(start)
            for row in table.footer_labels:
                if row > start and _is_later_summary(table, row, others):
                    table.summaries.add(row)
            return
    if table.subtotals:  # a grand mean may follow the last subtotal
        rows = [row for row in table.footer_labels if row > max(table.subtotals)]
        others = table.get_observations(end=min(rows, default=0))
        table.summaries.update([row for row in rows if _is_later_summary(table, row, others)])


def _is_first_summary(table: TableRows, row: int, others: Array) -> bool:
    """Return whether a labelled row agrees with others well enough to start the footer."""
    label = table.footer_labels[row]
    is_last = _is_below_last_observation(table, row)
    may_be_name = labels.is_possible_name(label) or not (
        _is_statistic_label(table, row, label) or (is_last and not _is_possible_level(table, label))
    )
    if not may_be_name:
        matches = table.match_label(row, label, others)
        return 2 * sum(matches) > len(matches) or (
            not matches and bool(TOTAL_LABEL.fullmatch(label))
        )
    matches = table.match_label(row, label, others, max_unit=0.1)  # 1 is too rough for 1.29
    if not matches or not all(matches):
        return False
    evidence_count = table.count_informative_figures(row, others)
    if table.has_empty_cell(row):
        evidence_count += 1
    if row + 1 in table.footer_labels and _is_later_summary(table, row + 1, others):
        evidence_count += 1
    # A student named Max may well equal the highest mark, and even the highest two.
    is_computed = labels.get_statistic_name(label) in ("sum or mean", "dispersion", "range")
    return evidence_count >= (2 if is_computed and is_last and len(label) > 1 else 3)


def _is_possible_level(table: TableRows, label: str) -> bool:
    """Return whether label is like the Average of a column of Poor, Average and Good."""
    return bool(labels.POSSIBLE_LEVEL.fullmatch(label)) and table.is_in_category(label)


def _is_later_summary(table: TableRows, row: int, others: Array) -> bool:
    """Return whether a labelled row, below another summary, agrees with others."""
    matches = table.match_label(row, table.footer_labels[row], others)
    return 2 * sum(matches) > len(matches) or not matches


def _is_below_last_observation(table: TableRows, row: int) -> bool:
    """Return whether every row below has a summary label or lacks a figure."""
    return all(
        other in table.footer_labels or np.isnan(table.get_values(other)).any()
        for other in range(row + 1, table.row_count)
    )


def _is_statistic_label(table: TableRows, row: int, label: str) -> bool:
    """Return whether label names a statistic, and is not plausibly a level or a name."""
    if labels.POSSIBLE_LEVEL.fullmatch(label):
        return table.has_empty_cell(row)
    return bool(labels.STATISTIC.fullmatch(label) or labels.FULL_MARKS.fullmatch(label))


def check_head_labels(table: TableRows) -> None:
    """Refuse a first row that is labelled as a summary, but whose figures do not agree."""
    for row in _find_head_statistics(table):
        if row not in table.summaries:
            advice = format_advice(1, table.format_skip_rows([row]), format_option("skip_rows", 0))
            raise OlseduError(
                f"In {table.locate_row(row)} the label is {quote_text(table.head_labels[row])}, "
                f"but the figures do not agree with the rows below. {advice}"
            )


def check_footer_labels(table: TableRows) -> None:
    """Refuse last rows that are labelled as summaries, but whose figures do not agree."""
    for row, label in table.footer_labels.items():
        is_total = TOTAL_LABEL.fullmatch(label) and _is_below_last_observation(table, row)
        if row not in table.summaries and (is_total or _is_statistic_label(table, row, label)):
            raise OlseduError(
                f"In {table.locate_row(row)} the label is {quote_text(label)}, but the figures do "
                f"not agree with the rows above. {table.format_footer_advice(row)}"
            )


def check_last_level(table: TableRows) -> None:
    """Refuse a last row such as Average that may be a level, and agrees only when rounded."""
    row = table.row_count - 1
    label = table.footer_labels.get(row, "")
    if row in table.summaries or not _is_possible_level(table, label):
        return
    others = table.get_observations(end=row)
    matches = table.match_label(row, label, others)
    if 2 * sum(matches) > len(matches) and table.count_informative_figures(row, others):
        raise OlseduError(
            f"In {table.locate_row(row)} the label {quote_text(label)} may name a statistic of the "
            f"rows above, or a level. {table.format_footer_advice(row)}"
        )


def check_rows_below_summary(table: TableRows) -> None:
    """Refuse a few unrecognised rows below a summary of the whole table."""
    last_subtotal = max(table.subtotals, default=-1)
    footer_start = max(table.row_count - MAX_FOOTER_ROWS, 2, last_subtotal + 1)
    footer = sorted(row for row in table.summaries if row >= footer_start)
    trailing = table.get_observations(footer[0]).tolist() if footer else []
    if not trailing:
        return
    above = max(row for row in footer if row < trailing[0])
    if above in table.total_labels and len(trailing) >= above:  # it sums the rows below too
        return
    raise OlseduError(
        f"Below the summary in {table.describe_rows([above])} there is more: "
        f"{table.describe_rows(trailing)}. If that is not data, use "
        f"{table.format_footer_rows(trailing[0])}. If it is, use "
        f"{table.format_skip_rows(table.summaries)}."
    )


def describe_kept_labels(table: TableRows) -> list[str]:
    """Return a note on the rows that are kept despite a summary's label."""
    row_labels = table.total_labels | {
        row: label
        for row, label in (table.head_labels | table.footer_labels).items()
        if _is_statistic_label(table, row, label)
        or (not labels.is_possible_name(label) and _is_below_last_observation(table, row))
    }
    if kept := row_labels.keys() - table.summaries:
        return [f"Kept as data, though labelled as a summary: {table.describe_rows(kept)}."]
    return []
