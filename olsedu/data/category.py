"""Categorical values, and the names and order of their levels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from olsedu.core.types import Array
from olsedu.linalg.column import Column

LOGICAL_LEVELS = ("FALSE", "TRUE")


@dataclass(frozen=True, eq=False)
class Category:
    """Row i has the level levels[codes[i]]. Booleans, as codes, mean FALSE and TRUE."""

    codes: Array
    levels: Sequence[str] = LOGICAL_LEVELS
    is_factor: bool = False  # the order of the levels was declared, as opposed to sorted

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def is_logical(self) -> bool:
        return bool(self.codes.dtype == bool)

    def select_rows(self, entries: Array) -> Category:
        return replace(self, codes=self.codes[entries])

    def with_levels(self, levels: Sequence[str]) -> Category:
        """Return a factor with these levels. An entry that has none of them gets the code −1."""
        index_by_level = {level: index for index, level in enumerate(levels)}
        new_codes = np.array([index_by_level.get(level, -1) for level in self.levels], int)
        return Category(new_codes.take(self.codes), levels, is_factor=True)

    def get_dummy(self, level: str | None) -> Column:
        """Return the column that is 1 where the level is `level`, and 0 elsewhere."""
        return Column(self.codes == (self.levels.index(level) if level in self.levels else -1))

    def to_labels(self) -> Array:
        return np.asarray(np.array(self.levels, object).take(self.codes))

    def list_present_levels(self) -> list[str]:
        """Return the levels that occur in some row."""
        counts = np.bincount(self.codes, minlength=len(self.levels))
        return [level for level, count in zip(self.levels, counts, strict=True) if count]


def format_level(value: object) -> str:
    """Return the level name that R gives `value`: TRUE, 4, 2.5."""
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, np.timedelta64):
        return str(value.astype("m8[us]").item())
    return f"{value + 0.0:.15g}" if isinstance(value, float) else str(value)


def sort_levels(levels: Iterable[str]) -> list[str]:
    """Sort alphabetically, ignoring case."""
    return sorted(levels, key=lambda level: (level.casefold(), level.swapcase()))
