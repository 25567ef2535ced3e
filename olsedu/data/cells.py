"""Type inference for a column of text: numbers, booleans, dates, durations or words."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from olsedu.core.text import format_list
from olsedu.core.types import Array
from olsedu.data import amounts, durations
from olsedu.data.cell_dates import parse_dates
from olsedu.data.cell_numbers import (
    MAX_EXACT_INTEGER,
    MAX_SCANNED_CELLS,
    CellConventions,
    create_number_array,
    describe_non_number,
    describe_number_parsing,
    infer_decimal_mark,
)
from olsedu.data.literals import (
    NA_STRINGS,
    CellError,
    Number,
    is_date,
    is_figure,
    is_missing_marker,
    is_number,
    normalize_cell,
    normalize_cells,
    parse_number,
    quote_text,
)

UNCALCULATED = "#UNCALCULATED!"  # stands for a formula whose result the workbook does not hold
SAMPLE_SIZE = 200

_ERROR = re.compile(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|CALC!|UNCALCULATED!|##+)|Err:\d+")
_FLAGGED = re.compile(r"(-?[0-9][0-9.,]*) [bcdefnprsuz]{1,3}")  # Eurostat's 12.3 p, provisional


@dataclass
class ParsedColumn:
    """A column's values. `numbers` has those cells that are numbers, even if others are not."""

    values: Array
    numbers: Array | None = None
    error_message: str | None = None  # why a model must not use the column; see Table.doubts
    notes: list[str] = field(default_factory=list)  # each completes "In column x, …"
    words: Sequence[str] = ()  # the distinct values, if they are text
    matched_na_values: list[str] = field(default_factory=list)


def parse_column(name: str, cells: Sequence[str | None]) -> tuple[Array, str | None]:
    """Return the values of cells and None, or else the cells as text and an error message."""
    distinct, codes = factorize(cells)
    texts = [cell or "" for cell in distinct]
    parsed = parse_factorized(name, texts, codes, CellConventions(), lambda row: f"row {row + 1}")
    return parsed.values, parsed.error_message


def factorize[Cell](cells: Iterable[Cell]) -> tuple[list[Cell], Array]:
    """Return the distinct cells in order of appearance, and each cell's index among them."""
    indexes: dict[Cell, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(indexes.__getitem__, cells), np.intp)
    return list(indexes), codes


def parse_factorized(
    name: str,
    distinct: Sequence[str],
    codes: Array,
    conventions: CellConventions,
    locate_row: Callable[[int], str],
) -> ParsedColumn:
    """Parse the column whose cells are distinct[codes], parsing each distinct cell once."""
    texts = normalize_cells(distinct)
    parsed = ParsedColumn(np.empty(0))
    if conventions.na_values:
        texts, parsed.matched_na_values = _clear_na_values(texts, conventions)
    if _is_identifier_column(texts):
        parsed.values, parsed.words = _create_text_array(texts)[codes], texts
        return parsed
    if conventions.has_flags or ":" in texts:
        texts = _remove_flags(texts, parsed.notes)
    counts = _count_texts(texts, codes)

    mark = infer_decimal_mark(counts, conventions)
    numbers = {text: n for text in counts if (n := parse_number(text, mark or "."))}
    if numbers or not counts:
        floats = [float(numbers[text].digits) if text in numbers else math.nan for text in texts]
        parsed.numbers = np.array(floats)[codes]
    try:
        values = _parse_values(name, texts, counts, numbers, mark, conventions, parsed.notes)
    except CellError as error:
        cell, problem = error.args
        row = int(np.argmax(np.array([text == cell for text in texts])[codes]))
        parsed.error_message = (
            f"Column {name!r} has {quote_text(cell)} in {locate_row(row)}, {problem}"
        )
        values = None
    if values is None:
        values, parsed.words = _create_text_array(texts), list(counts)
    parsed.values = values[codes]
    if values.dtype.kind == "m":
        parsed.numbers = parsed.values / np.timedelta64(1, "s")
    return parsed


def describe_rows(
    rows: Sequence[int], locate_row: Callable[[int], str], get_text: Callable[[int], str]
) -> str:
    """Return rows for a message: line 1 ('Survey'), line 2 ('Spring'), line 9 and 4 more."""
    descriptions = []
    for row in rows[:3]:
        text, location = get_text(row), locate_row(row)
        descriptions.append(f"{location} ({quote_text(text, 40)})" if text else location)
    if len(rows) > 3:
        descriptions.append(f"{len(rows) - 3:,} more")
    return format_list(descriptions)


def narrow_to_integers(values: Array) -> Array:
    """Return float values as int64 if all are present and integral, and otherwise unchanged."""
    for part in values[:100], values:  # the first few usually decide
        is_exact = (
            -MAX_EXACT_INTEGER < part.min(initial=0) <= part.max(initial=0) < MAX_EXACT_INTEGER
        )
        if not (is_exact and (part == np.rint(part)).all()):
            return values
    return values.astype(np.int64)


def _clear_na_values(
    texts: Sequence[str], conventions: CellConventions
) -> tuple[list[str], list[str]]:
    """Return texts with "" for each that is in na_values, and the na_values that matched."""
    na_value_by_text = {normalize_cell(value): value for value in conventions.na_values}
    if conventions.na_numbers:
        mark = infer_decimal_mark(texts, conventions) or "."
        for text in texts:
            number = parse_number(text, mark)
            if number and float(number.digits) in conventions.na_numbers:
                na_value_by_text.setdefault(text, conventions.na_numbers[float(number.digits)])
    matched = [na_value_by_text[text] for text in texts if text in na_value_by_text]
    cleared = ["" if text in na_value_by_text else text for text in texts]
    return cleared, list(dict.fromkeys(matched))


def _is_identifier_column(texts: Sequence[str]) -> bool:
    """Return whether there are very many texts, and a sample of them has no quantity."""
    if len(texts) <= MAX_SCANNED_CELLS:
        return False
    return not any(map(_is_quantity, texts[:: len(texts) // SAMPLE_SIZE]))


def _count_texts(texts: Sequence[str], codes: Array) -> dict[str, int]:
    """Return how many cells have each of texts, apart from the missing ones."""
    counts: dict[str, int] = {}
    for text, cell_count in zip(
        texts, np.bincount(codes, minlength=len(texts)).tolist(), strict=True
    ):
        if text not in NA_STRINGS:
            counts[text] = counts.get(text, 0) + cell_count
    return counts


def _is_quantity(text: str) -> bool:
    is_amount = bool(amounts.find_abbreviated([text]))
    return (
        is_amount
        or is_figure(text)
        or durations.is_duration(text)
        or durations.is_duration_column([text])
    )


def _remove_flags(texts: list[str], notes: list[str]) -> list[str]:
    """Return texts without Eurostat's flags."""
    matches = [_FLAGGED.fullmatch(text) for text in texts]
    if not any(matches):
        return texts
    notes.append("flags after numbers, such as the p of '12.3 p', were ignored")
    return [match[1] if match else text for text, match in zip(texts, matches, strict=True)]


def _create_text_array(texts: Sequence[str]) -> Array:
    return np.array([None if text in NA_STRINGS else text for text in texts], object)


def _reject_spreadsheet_errors(words: Sequence[str]) -> None:
    for word in filter(_ERROR.fullmatch, words):
        if word == UNCALCULATED:
            raise CellError(word, "a formula with no result. Open the workbook and save it again.")
        raise CellError(word, "a spreadsheet's error. Correct it, or empty the cell.")


def _parse_values(
    name: str,
    texts: Sequence[str],
    counts: Mapping[str, int],
    numbers: Mapping[str, Number],
    mark: str | None,
    conventions: CellConventions,
    notes: list[str],
) -> Array | None:
    """Return the value of each text, or None for a column of words. `counts` is by text."""
    others = [text for text in counts if text not in numbers]
    words = [text for text in others if not is_missing_marker(text)]
    _reject_spreadsheet_errors(words)
    if not words and (numbers or not counts):
        values = create_number_array(texts, numbers, mark)
        notes += describe_number_parsing(numbers, others, mark, conventions)
        return narrow_to_integers(values) if values.dtype.kind == "f" else values
    if words and not numbers and all(word.lower() in ("true", "false") for word in words):
        booleans = [{"true": True, "false": False}.get(text.lower()) for text in texts]
        return np.array(booleans, object if None in booleans else bool)

    def is_majority(subset: Sequence[str]) -> bool:
        """Return whether subset is at least half of the distinct texts, or of the cells."""
        cell_count = sum(counts[text] for text in [*numbers, *words])
        return bool(subset) and (
            2 * len(subset) >= len(numbers) + len(words)
            or 2 * sum(counts[text] for text in subset) >= cell_count
        )

    if is_majority(list(filter(is_date, words))):
        return parse_dates(texts, [*words, *numbers])
    times = list(filter(durations.is_duration, words))
    if times or durations.is_duration_column(words):
        times += filter(durations.has_time_units, set(words) - set(times))
    if is_majority(times):
        by_text = durations.parse_durations(name, [*words, *numbers], notes)
        return np.array([by_text.get(text) for text in texts], "timedelta64[us]")
    abbreviated = amounts.find_abbreviated(words)
    if abbreviated and is_majority([*abbreviated, *numbers]):
        raise CellError(
            abbreviated[0],
            "a number with a suffix. Write numbers in full, such as 12000 for 12k, with any unit "
            "in the column's name. If the column is a category, put it inside factor() in the "
            "formula.",
        )
    with_other_mark = [word for word in words if conventions.explicit_mark and is_number(word)]
    if is_majority([*numbers, *with_other_mark]) and not amounts.is_ordinal_scale(numbers, words):
        raise CellError(words[0], describe_non_number(words, mark))
    amounts.reject_measurements(words, sum(counts.values()))
    if "NA" in texts and all(re.fullmatch("[A-Z]{2}", word) for word in words):
        notes.append("'NA' was read as missing; if it is a region, spell it another way")
    return None
