"""Inference of the separator of a text file: a tab, semicolon, comma, bar or run of whitespace."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from olsedu.data.literals import is_missing_marker, is_number
from olsedu.readers.text.sheet import Sheet

SEPARATORS = "\t;,|"  # in order of preference, where two have the same score
SAMPLE_LINES, SAMPLE_BYTES = 60, 1 << 16
HEADER_WEIGHT = 3  # multiplies the score of a separator that gives a first row with no numbers


def split_delimited_text(
    text: bytes, sep: str | None, skip_rows: int | tuple[int, ...] | None = None
) -> Sheet:
    """Split text at sep. If sep is None, a first line 'sep=;' declares it, or it is inferred."""
    if declared := re.match(rb'(?i)"?sep=([\t -~])"?[\t;,| ]*\n', text):
        sep, text = sep or declared[1].decode(), text[declared.end() - 1 :]
    sep = sep or _infer_separator(_sample_lines(text, skip_rows))
    if sep == " ":  # columns lined up with runs of spaces, as R's write.table may leave them
        text = re.sub(rb"(?m)^[ \t]++|(?<![ \t])[ \t]++$", b"", text)
        whitespace = rb'(?m)(^# |"[^"\n]*")|[ \t]+'
        text, sep = re.sub(whitespace, lambda match: match[1] or b"\t", text), "\t"
    return Sheet(text, sep)


def _sample_lines(text: bytes, skip_rows: int | tuple[int, ...] | None) -> list[str]:
    """Return the first lines that are not skipped, blank or comments."""
    if skip_rows and isinstance(skip_rows, int):
        text = text.split(b"\n", min(skip_rows, len(text)))[-1]
    lines = text[:SAMPLE_BYTES].decode(errors="ignore").split("\n")
    skipped = set(skip_rows) if isinstance(skip_rows, tuple) else set()
    lines = [line for k, line in enumerate(lines, 1) if line.strip() and k not in skipped]
    return ([line for line in lines if line[0] != "#"] or lines)[:SAMPLE_LINES]


def _infer_separator(lines: Sequence[str]) -> str:
    """Return the separator that splits lines most evenly and breaks the fewest numbers."""
    present = [sep for sep in SEPARATORS if any(sep in line for line in lines)]
    if len(lines) > 1 and not any(sep in lines[0] for sep in present):
        values = [line.strip() for line in lines[1:]]
        if all(is_number(value) or is_missing_marker(value) for value in values):
            return "\t"  # one column, perhaps with decimal commas
    if all(2 * sum(sep in line for line in lines) <= len(lines) for sep in present):
        spaced = [words for words in map(str.split, lines) if len(words) > 1]
        if 2 * sum(any(map(is_number, words)) for words in spaced) >= len(lines) > 0:
            return " "
    if present and set(present) <= {"\t", ","} and _is_whitespace_delimited(lines):
        return " "
    if len(present) < 2:
        return present[0] if present else ","
    return max(present, key=lambda sep: _compute_separator_score("\n".join(lines), sep))


def _compute_separator_score(sample: str, sep: str) -> int:
    """Return the count of rows of the most common width, plus the characters in their numbers."""
    sheet = Sheet(sample.encode(), sep)
    widths = Counter(width for width in sheet.widths.tolist() if width > 1)
    usual_width = max(widths, key=widths.__getitem__, default=0)
    rows = map(sheet.get_row, np.flatnonzero(sheet.widths == usual_width).tolist())
    numeral_lengths = [sum(map(len, filter(is_number, row))) for row in rows]
    has_header = numeral_lengths[:1] == [0]
    return (len(numeral_lengths) + sum(numeral_lengths)) * (HEADER_WEIGHT if has_header else 1)


def _is_whitespace_delimited(lines: Sequence[str]) -> bool:
    """Return whether runs of whitespace split lines evenly, where tabs or commas alone do not."""
    rows = [re.findall(r'"[^"]*"|[^ \t]+', line) for line in lines]
    number_counts = [sum(map(is_number, row)) for row in rows]
    shapes = [(len(row), n) for row, n in zip(rows, number_counts, strict=True)]
    usual_shapes = Counter(shape for shape in shapes if shape[1]).most_common(1)
    if not usual_shapes:
        return False
    # The table runs from its first usual row to its last, under a header of the same width.
    usual_shape = usual_shapes[0][0]
    width = usual_shape[0]
    start, end = shapes.index(usual_shape), len(shapes) - shapes[::-1].index(usual_shape)
    while start > 0 and len(rows[start - 1]) == width and number_counts[start]:
        start -= 1
    if width < 2 or any(len(row) != width for row in rows[start:end]):
        return False
    has_header = not number_counts[start]
    if not has_header and start > 0 and "\t" in lines[start - 1]:
        return False  # the line above is the header of a table with empty cells
    cells = [cell for row in rows[start:end] for cell in row if cell[0] != '"']
    with_commas = [cell for cell in cells if "," in cell]
    if not all(is_number(cell) and cell[-1] != "," for cell in with_commas):
        return False
    if any("\t" in line for line in lines[start:end]):
        return _has_irregular_tabs(lines[start:end])
    return has_header and bool(with_commas)


def _has_irregular_tabs(lines: Sequence[str]) -> bool:
    """Return whether lines differ in their count of tabs, or have a cell such as '2 5'."""
    tab_counts = {line.count("\t") for line in lines}
    inner_tab_counts = {line.rstrip().count("\t") for line in lines}
    if len(tab_counts) > 1 and len(inner_tab_counts) > 1:
        return True
    cells = (cell.strip() for line in lines for cell in line.split("\t"))
    return any(
        " " in cell and all(map(is_number, cell.split())) and not is_number(cell) for cell in cells
    )
