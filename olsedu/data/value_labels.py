"""Columns whose codes have value labels, as in SPSS and Stata: a number, or a category?

A column that is a number holds its codes, and one that is a category holds its labels. Either way
its metadata maps each code to a distinct label, so both remain available.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from olsedu.core.text import format_list
from olsedu.data.category import format_level
from olsedu.data.cells import narrow_to_integers
from olsedu.data.label_lookup import RecodedMetadata, parse_decimal
from olsedu.data.literals import parse_number
from olsedu.data.non_answers import find_non_answers
from olsedu.table import ColumnMetadata, Table, ValueCode

MAX_NUMERAL_LENGTH = 32
MAX_UNNAMED_PER_NAMED_CODE = 3  # with more unnamed codes than this, a column is a measurement

# A label such as "None", "Two", "89 or older" or "8+" describes an amount; it is not a name.
_AMOUNT_LABEL = re.compile(
    r"(?i)^[-\d.:=) ]*(none|zero|one|two|three|once|twice)\b|\d ?(\+|%|years?\b)"
    r"|\b(or|and) (more|less|fewer|older|younger|over|under|above|below)\b|\b(less|more) than\b"
)


def apply_value_labels(table: Table) -> None:
    """Classify each column of labelled codes, and convert the categories to labels, in place."""
    outliers = []
    for name, metadata in list(table.metadata.items()):
        if not metadata.value_labels:
            continue
        if table[name].dtype.kind in "iuf":
            _apply_numeric_labels(table, name, metadata)
            outliers += _describe_outlying_codes(table, name)
        elif table[name].dtype == object and name not in table.doubts:
            _apply_text_labels(table, name, metadata)
        else:
            table.metadata[name] = replace(metadata, value_labels={})
    if outliers:
        table.notes.append(
            f"The file does not declare these labelled codes missing: {format_list(outliers)}. "
            "If they stand for no answer, use ols.declare_missing."
        )


def _apply_text_labels(table: Table, name: str, metadata: ColumnMetadata) -> None:
    counts: Counter[ValueCode] = Counter(code for code in table[name].tolist() if code is not None)
    labels = _make_labels_distinct(metadata.value_labels)
    table.metadata[name] = replace(metadata, value_labels=labels)
    if _is_mostly_labelled(counts, labels):
        _convert_to_labels(table, name, counts)


def _apply_numeric_labels(table: Table, name: str, metadata: ColumnMetadata) -> None:
    counts = _count_codes(table, name)
    # Stata's labelled missing values, .a to .z, have text codes.
    labels = {
        code: text.strip()
        for code, text in metadata.value_labels.items()
        if not isinstance(code, str) and code == code and text.strip()
    }
    non_answers = find_non_answers(labels, counts)
    answer_counts = {code: count for code, count in counts.items() if code not in non_answers}
    # A label that repeats its code adds nothing.
    informative = {
        code: text
        for code, text in labels.items()
        if code not in non_answers and _parse_numeral(text.removesuffix("%")) != code
    }
    is_mostly_labelled = _is_mostly_labelled(answer_counts, informative) or (
        metadata.measurement_level == "nominal" and _is_partly_named(answer_counts, informative)
    )
    table.metadata[name] = replace(
        metadata,
        value_labels=_make_labels_distinct(labels),
        non_answers=non_answers,
        is_mostly_labelled=is_mostly_labelled,
    )
    numbers = _parse_numeral_labels({code: labels.get(code, "") for code in answer_counts})
    if informative.keys() & numbers.keys() and non_answers.isdisjoint(numbers.values()):
        _convert_to_label_numbers(table, name, numbers)
    elif is_mostly_labelled and metadata.measurement_level != "scale":
        _convert_to_labels(table, name, counts)


def _count_codes(table: Table, name: str) -> dict[float, int]:
    """Return the number of rows with each code, in the order of the codes."""
    values = table[name]
    codes, row_counts = np.unique(values[~np.isnan(values)], return_counts=True)
    return dict(zip(codes.tolist(), row_counts.tolist(), strict=True))


def _is_mostly_labelled[C](counts: Mapping[C, int], labelled: Collection[C]) -> bool:
    """Whether over two thirds of the codes that occur, and half of the rows, have labels."""
    codes = [code for code in counts if code in labelled]
    labelled_row_count = sum(counts[code] for code in codes)
    return 3 * len(codes) > 2 * len(counts) and 2 * labelled_row_count > sum(counts.values())


def _is_partly_named(counts: Mapping[float, int], labels: Mapping[float, str]) -> bool:
    """Whether `labels` name the groups that hold most rows, as opposed to anchoring a scale."""
    named = [code for code in counts if code in labels and not _AMOUNT_LABEL.search(labels[code])]
    if len(named) < 2 or len(counts) - len(named) > MAX_UNNAMED_PER_NAMED_CODE * len(named):
        return False
    covers_most_rows = 2 * sum(counts[code] for code in named) > sum(counts.values())
    return covers_most_rows and not _is_anchored_scale(counts, labels)


def _is_anchored_scale(codes: Collection[float], labelled: Collection[float]) -> bool:
    """Whether the labels are at both ends and symmetric between them, as 1, 5 and 10 are."""
    anchors = sorted(labelled)
    low, high = anchors[0], anchors[-1]
    if min(codes) < low or max(codes) > high:
        return False
    mirrored_pairs = zip(anchors, reversed(anchors), strict=True)
    return all(abs((left - low) - (high - right)) <= 1 for left, right in mirrored_pairs)


def _make_labels_distinct[C: ValueCode](labels: Mapping[C, str]) -> dict[ValueCode, str]:
    """Codes that share a label become 'Other (3)' and 'Other (4)'."""
    names = {code: text.strip() or format_level(code) for code, text in labels.items()}
    use_counts = Counter(names.values())
    return {
        code: text if use_counts[text] == 1 else f"{text} ({format_level(code)})"
        for code, text in names.items()
    }


def _convert_to_labels(table: Table, name: str, codes: Collection[ValueCode]) -> None:
    metadata = table.metadata[name]
    labels = _make_labels_distinct(dict.fromkeys(codes, "") | dict(metadata.value_labels))
    table[name] = np.array([labels.get(code) for code in table[name].tolist()], object)
    table.levels[name] = [labels[code] for code in sorted(codes)]
    table.metadata[name] = replace(metadata, value_labels=labels, is_mostly_labelled=True)


def _convert_to_label_numbers(table: Table, name: str, numbers: Mapping[float, float]) -> None:
    """Stata's encode gives '8', '12' and '16' the codes 1, 2 and 3, which are not the amounts."""
    metadata = table.metadata[name]
    values = [numbers.get(code, code) for code in table[name].tolist()]
    table[name] = narrow_to_integers(np.array(values, float))
    codes = [*numbers, *metadata.non_answers]
    is_ambiguous = any(numbers.get(value, value) != value for value in numbers.values())
    table.metadata[name] = RecodedMetadata(
        value_labels={numbers.get(code, code): metadata.value_labels[code] for code in codes},
        measurement_level=metadata.measurement_level,
        is_single_precision=metadata.is_single_precision,
        non_answers=metadata.non_answers,
        value_by_file_code={} if is_ambiguous else numbers,
    )
    table.notes.append(f"In {name!r}, the value labels were read as numbers, not the codes.")


def _parse_numeral_labels(labels: Mapping[float, str]) -> dict[float, float]:
    """Return each label's number, or nothing unless all are numerals with one decimal mark."""
    for decimal_mark in ".,":
        numbers = {
            code: number
            for code, text in labels.items()
            if (number := _parse_numeral(text, decimal_mark)) is not None
        }
        if len(numbers) == len(labels):
            return numbers
    return {}


def _parse_numeral(text: str, decimal_mark: str = ".") -> float | None:
    """Return the value of a label such as '8', '1,000', '$10' or '10%', which is 0.1."""
    is_identifier = re.search(r"\(|\d[eE]", text)  # "(1)" is not −1, nor "1E2" 100
    if is_identifier or len(text) > MAX_NUMERAL_LENGTH:
        return None
    number = parse_number(text.strip(), decimal_mark)
    return None if number is None else float(number.digits)


def _describe_outlying_codes(table: Table, name: str) -> list[str]:
    """Describe the first labelled code that may be a non-answer in a column of numbers."""
    metadata = table.metadata[name]
    if metadata.is_mostly_labelled:
        return []
    counts = _count_codes(table, name)
    suspects = counts.keys() & metadata.non_answers
    if not isinstance(metadata, RecodedMetadata):
        answer_counts = {code: count for code, count in counts.items() if code not in suspects}
        suspects |= _find_outlying_codes(answer_counts, metadata.value_labels)
    if not suspects:
        return []
    code = min(suspects)
    return [f"{format_level(code)} ({metadata.value_labels[code]}) in {name!r}"]


def _find_outlying_codes(
    counts: Mapping[float, int], labels: Mapping[ValueCode, str]
) -> set[float]:
    """Return the named codes that a wide gap separates from the column's numbers."""
    numbers = [code for code in counts if code not in labels or parse_decimal(labels[code]) == code]
    if not numbers:
        return set()
    max_step = max(1, np.diff(numbers).max(initial=0))
    low, high = numbers[0], numbers[-1]
    named = sorted(counts.keys() - numbers)
    for code in named:
        if high < code <= high + max_step:
            high = code
    for code in reversed(named):
        if low - max_step <= code < low:
            low = code
    outliers = {code for code in named if not low <= code <= high}
    if 2 * sum(counts[code] for code in outliers) > sum(counts.values()):
        return set()
    return {code for code in outliers if not _AMOUNT_LABEL.search(labels[code])}
