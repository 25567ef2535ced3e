"""A CSV tokeniser. A cell is a span of bytes, so no Python object is created for it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from olsedu.core import limits
from olsedu.core.types import Array
from olsedu.data.cells import factorize
from olsedu.data.literals import normalize_cell

NEWLINE, QUOTE, SPACE = b'\n" '
CHUNK_SIZE = 120_000  # bytes searched at a time, while they are in cache
BLOCK_SIZE = 8192  # rows
MAX_SHORT_CELL_BYTES = 48  # cells up to this length are copied in one operation


class Sheet:
    """Cell k lies between bounds[k] and bounds[k + 1]. Row i starts at first_cells[i]."""

    def __init__(self, text: bytes, sep: str, row_noun: str = "line") -> None:
        """`text` is UTF-8, with no NUL and no \\r. `row_noun` names a row in messages."""
        self.sep, self.row_noun = sep, row_noun
        self._has_quotes, self._has_spaces = b'"' in text, b" " in text
        if not self._find_bounds(text if text.endswith(b"\n") else text + b"\n"):
            self._find_bounds(_normalize_quotes(self.text, sep.encode()))
        limits.enforce_limit(int(self.widths.max()), limits.MAX_COLUMNS, "columns")

    def _find_bounds(self, text: bytes) -> bool:
        """Index the separators and line ends outside quotes. Return False if a quote is invalid."""
        self.text, self.bytes, sep = text, np.frombuffer(text, np.uint8), ord(self.sep)
        chunks = {i: self.bytes[i : i + CHUNK_SIZE] for i in range(0, len(text), CHUNK_SIZE)}

        def count_byte(byte: int) -> int:
            return sum(int(np.count_nonzero(chunk == byte)) for chunk in chunks.values())

        self._line_count = count_byte(NEWLINE)
        limits.enforce_limit(self._line_count - 1, limits.MAX_ROWS, "rows")
        max_cell_count = self._line_count + count_byte(sep)
        limits.enforce_limit(max_cell_count, limits.MAX_CELLS, "cells")

        bounds = np.empty(max_cell_count + 1, np.int32)
        bounds[0], bound_count = -1, 1
        line_end_indexes = [np.zeros(1, np.intp)]
        is_inside_quotes = False
        for start, chunk in chunks.items():
            is_special = (chunk == sep) | (chunk == NEWLINE)
            if self._has_quotes:
                is_special |= chunk == QUOTE
            offsets = np.flatnonzero(is_special)
            special_bytes = chunk.take(offsets)
            if self._has_quotes and len(offsets):
                is_quote = special_bytes == QUOTE
                is_open = np.logical_xor.accumulate(is_quote) ^ is_inside_quotes
                quotes = np.flatnonzero(is_quote)
                if not self._has_valid_quotes(start + offsets[quotes], is_open[quotes]):
                    return False
                is_inside_quotes, is_bound = bool(is_open[-1]), ~(is_open | is_quote)
                offsets, special_bytes = offsets[is_bound], special_bytes[is_bound]
            bounds[bound_count : bound_count + len(offsets)] = start + offsets
            line_end_indexes.append(bound_count + np.flatnonzero(special_bytes == NEWLINE))
            bound_count += len(offsets)
        self.bounds, row_edges = bounds[:bound_count], np.concatenate(line_end_indexes)
        self.first_cells, self.widths = row_edges[:-1], np.diff(row_edges)
        self._breaks = bounds.take(row_edges)  # the line end before each row, and after the last
        return not is_inside_quotes

    def _has_valid_quotes(self, offsets: Array, is_opening: Array) -> bool:
        """Return whether each quote at offsets starts a cell, ends one, or is doubled."""
        outer = self.bytes[offsets + np.where(is_opening, -1, 1)]
        return bool(((outer == ord(self.sep)) | (outer == NEWLINE) | (outer == QUOTE)).all())

    def get_row(self, i: int) -> list[str]:
        """Return the cells of row i, unquoted and normalised."""
        first_cell = self.first_cells[i]
        bounds = self.bounds[first_cell : first_cell + self.widths[i] + 1].tolist()
        cells = (self.text[start + 1 : end].decode() for start, end in pairwise(bounds))
        return [normalize_cell(_remove_quotes(cell)) for cell in cells]

    def get_source(self, i: int) -> str:
        """Return the original text of row i."""
        return self.text[self._breaks[i] + 1 : self._breaks[i + 1]].decode()

    def join_cells(self, i: int) -> str:
        """Return the non-empty cells of row i, for a message."""
        return ", ".join(filter(None, self.get_row(i)))

    def get_line_numbers(self, rows: Array) -> Array:
        """Return the line, from 1, in which each row starts; in a workbook, its row number."""
        if self.row_noun != "line" or self._line_count == len(self.first_cells):
            return rows + 1
        return np.searchsorted(self._line_ends, self._breaks[rows] + 1) + 1

    @cached_property
    def _line_ends(self) -> Array:
        return np.flatnonzero(self.bytes == NEWLINE)

    def locate_row(self, i: int) -> str:
        """Return 'line 4' in a text file, where a row may span lines, or 'row 4' in a workbook."""
        return f"{self.row_noun} {self.get_line_numbers(np.array([i]))[0]}"

    def get_row_bounds(self, rows: Array) -> tuple[Array, Array]:
        """Return the start and end offsets of rows."""
        return self._breaks[rows] + 1, self._breaks[1:][rows]

    def find_multiline_rows(self) -> Array:
        """Return the rows with a line break inside quotes."""
        if self._line_count == len(self.first_cells):
            return self.first_cells[:0]
        breaks = self._line_ends
        starts, ends = self.get_row_bounds(np.arange(len(self.first_cells)))
        return np.flatnonzero(np.searchsorted(breaks, starts) < np.searchsorted(breaks, ends))

    def is_after_blank(self, i: int) -> bool:
        """Return whether the row above row i is blank."""
        return i > 0 and not self.is_filled[i - 1]

    @cached_property
    def is_filled(self) -> Array:
        """For each row, whether it is not blank."""
        starts, ends = self.get_row_bounds(np.arange(len(self.first_cells)))
        blank_bytes = b'\n\t "' + self.sep.encode()
        is_content = ~np.isin(np.arange(256), list(blank_bytes))
        has_text = ends > starts
        is_certain = is_content[self.bytes[starts]] | is_content[self._get_bytes(starts + 1)]
        uncertain = np.flatnonzero(has_text & ~is_certain)
        spans = zip(starts[uncertain].tolist(), ends[uncertain].tolist(), strict=True)
        has_text[uncertain] = [
            bool(self.text[start:end].strip(blank_bytes)) for start, end in spans
        ]
        return np.asarray(has_text)

    def get_cell_spans(self, rows: Array, column: int) -> tuple[Array, Array]:
        """Return the offset and length of each cell, without its quotes and outer spaces."""
        cells = self.first_cells.take(rows) + column
        starts = self.bounds.take(cells, mode="clip").astype(np.intp) + 1
        ends = self.bounds.take(cells + 1, mode="clip").astype(np.intp)
        is_past_row_end = self.widths.take(rows) <= column
        if is_past_row_end.any():
            ends[is_past_row_end] = starts[is_past_row_end]
        if self._has_quotes:
            is_quoted = (self._get_bytes(starts) == QUOTE) & (ends > starts)
            starts += is_quoted
            ends -= is_quoted
        if self._has_spaces:
            self._strip_spaces(starts, ends)
        return starts, ends - starts

    def _strip_spaces(self, starts: Array, ends: Array) -> None:
        """Move starts and ends inwards, in place, past up to MAX_SHORT_CELL_BYTES spaces."""
        for _ in range(MAX_SHORT_CELL_BYTES):
            before, after = self._get_bytes(starts) == SPACE, self._get_bytes(ends - 1) == SPACE
            if not (before | after).any():
                break
            starts += before & (ends > starts)
            ends -= after & (ends > starts)

    def _get_bytes(self, offsets: Array) -> Array:
        return self.bytes.take(offsets, mode="clip")

    def get_characters(self, starts: Array, width: int) -> Array:
        """Return a matrix with a row of `width` bytes from each of the ascending starts."""
        text = self.text
        if starts[-1] + width > len(text):  # pad, so that the last window is in range
            text, starts = text[starts[0] :] + bytes(2 * width), starts - starts[0]
        windows = np.ndarray(len(text) - width + 1, f"V{width}", text, strides=(1,))
        return np.asarray(windows[starts]).view(np.uint8).reshape(-1, width)

    def factorize_column(self, rows: Array, column: int) -> tuple[list[str], Array]:
        """Return the distinct cells in these rows of column, and each cell's index in them."""
        blocks = (
            self._copy_cells(*self.get_cell_spans(rows[block], column))
            for block in iterate_blocks(len(rows))
        )
        distinct, codes = factorize(chain.from_iterable(blocks))
        return b"\0".join(distinct).decode().replace('""', '"').split("\0"), codes

    def _copy_cells(self, starts: Array, lengths: Array) -> list[bytes]:
        width = int(lengths.max(initial=1))
        if width > MAX_SHORT_CELL_BYTES:
            spans = zip(starts.tolist(), (starts + lengths).tolist(), strict=True)
            return [self.text[start:end] for start, end in spans]
        characters = self.get_characters(starts, width)
        characters *= np.tri(width + 1, width, -1, np.uint8).take(lengths, axis=0)
        return list(characters.view(f"S{width}").ravel().tolist())


def iterate_blocks(row_count: int) -> Iterator[slice]:
    """Yield slices of BLOCK_SIZE rows, whose text fits in the processor's cache."""
    return (slice(start, start + BLOCK_SIZE) for start in range(0, row_count, BLOCK_SIZE))


def _remove_quotes(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell


def _normalize_quotes(text: bytes, sep: bytes) -> bytes:
    """Return text with valid quoting. A quote that opens no whole cell, as in 5'10", is text."""
    cell = rb'(?<![^SEP\n])(?: *+("(?:[^"]++|"")*+") *+(?=[SEP\n])|([^SEP\n"]*+"[^SEP\n]*+))'
    return re.sub(
        cell.replace(b"SEP", re.escape(sep)),
        lambda match: match[1] or b'"' + match[2].replace(b'"', b'""') + b'"',
        text,
    )
