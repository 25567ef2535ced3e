"""Faster storage for an elimination whose steps are not needed. The elimination is the same.

An array reduces a Fraction at every entry. A row held as one Fraction times integers is multiplied
or divided by changing that Fraction, and is reduced only once after a subtraction.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from olsedu.core.types import Array


@dataclass(slots=True)
class ScaledRow:
    """The row `scale` × `integers`. `scale` is never zero."""

    scale: Fraction
    integers: Array

    def __rmul__(self, factor: Fraction) -> ScaledRow:
        return ScaledRow(factor * self.scale, self.integers)

    def __truediv__(self, divisor: Fraction) -> ScaledRow:
        return ScaledRow(self.scale / divisor, self.integers)

    def __sub__(self, other: ScaledRow) -> ScaledRow:
        p, q = (self.scale / other.scale).as_integer_ratio()
        difference = p * self.integers - q * other.integers
        common_factor = math.gcd(*difference) or 1
        return ScaledRow(other.scale * Fraction(common_factor, q), difference // common_factor)

    def __iter__(self) -> Iterator[Fraction]:
        return (self.scale * integer for integer in self.integers)

    def nonzero(self) -> tuple[Array, ...]:
        return self.integers.nonzero()


class ScaledRows:
    """A matrix that is indexed as `eliminate_columns` indexes an array."""

    def __init__(self, numerators: Array, denominators: Array) -> None:
        """Row i is numerators[i] / denominators[i]."""
        self.shape = numerators.shape
        scales = (Fraction(1, denominator) for denominator in denominators)
        self._rows = np.fromiter(map(ScaledRow, scales, numerators, strict=True), object)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, key: Any) -> Any:
        match key:
            case tuple((i, slice())):  # no row operation changes an entry outside its slice
                return self._rows[i]
            case tuple((i, j)):
                return self._rows[i].scale * self._rows[i].integers[j]
        return self._rows[key]

    def __setitem__(self, key: Any, rows: Any) -> None:
        self._rows[key[0] if isinstance(key, tuple) else key] = rows

    def to_array(self) -> Array:
        return np.array(list(map(list, self._rows)), object).reshape(self.shape)
