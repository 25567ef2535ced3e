"""What a sheet's rows of data have in common, against which any other row is compared."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from olsedu.data.literals import is_figure, is_missing_marker

CAPTION = re.compile(
    r"(?i)(sources?|notes?|n\.?b\.?|quelle|fuente|exported|generated)\b[^:]*:|©|# (?!of )|```"
)

Row = Sequence[str]


@dataclass
class RowProfile:
    """The usual row's width, the columns that it fills, and those in which it has figures."""

    width: int
    used_columns: set[int]
    numeric_columns: set[int]

    @classmethod
    def from_rows(cls, rows: Sequence[Row]) -> RowProfile:
        """Titles and footnotes say less than a table's rows do, so only the fuller rows count."""
        max_filled = max(len(get_filled_columns(row)) for row in rows)
        rows = [row for row in rows if len(get_filled_columns(row)) >= min(max_filled, 2)]
        rows = [row for row in rows if not row[0].startswith("#")] or rows
        rows = [row for row in rows if any(map(is_figure, row))] or rows
        filled = Counter(j for row in rows for j in get_filled_columns(row))
        # Calculations typed beside the table lie past an empty column, and are shorter.
        gap = next((j for j in sorted(filled) if j + 1 not in filled), 0)
        beside = {j for j in filled if j > gap and filled[j] < max(filled.values())}
        figures = Counter(j for row in rows for j, cell in enumerate(row) if is_figure(cell))
        words = Counter(j for row in rows for j, cell in enumerate(row) if is_word(cell))
        return cls(
            Counter(map(len, rows)).most_common(1)[0][0],
            {j for j in filled if 2 * filled[j] >= len(rows)} - beside or set(filled),
            {j for j in figures if figures[j] >= words[j]},
        )

    def count_filled(self, row: Row) -> int:
        """Return how many of the table's columns row fills."""
        return len(self.used_columns & get_filled_columns(row))

    def count_figures(self, row: Row) -> int:
        """Return how many figures row has in the numeric columns."""
        return sum(is_figure(row[j]) for j in self.numeric_columns if j < len(row))

    def count_words(self, row: Row) -> int:
        """Return how many words row has in the numeric columns."""
        return sum(is_word(row[j]) for j in self.numeric_columns if j < len(row))

    def is_partial_data(self, row: Row) -> bool:
        """Return whether row has the form of an observation, however many values it lacks."""
        has_figures_only = self.count_figures(row) > 0 and not self.count_words(row)
        return has_figures_only and len(row) >= self.width and not is_caption(row)

    def is_data(self, row: Row) -> bool:
        """Return whether row is surely an observation, not a header or a line such as '2024,,'."""
        return self.is_partial_data(row) and 3 * self.count_filled(row) > 2 * len(self.used_columns)


def get_filled_columns(row: Row) -> set[int]:
    """Return the indexes of the cells that are not empty."""
    return {j for j, cell in enumerate(row) if cell}


def is_word(cell: str) -> bool:
    """Return whether cell is neither a figure nor a missing value."""
    return not (is_figure(cell) or is_missing_marker(cell))


def is_caption(row: Row) -> bool:
    """Return whether row starts as 'Source: …' or 'Year:' does."""
    first = next(filter(None, row), "")
    return bool(CAPTION.match(first)) or (first.endswith(":") and not is_missing_marker(first))
