"""Orthonormal columns Q that span the same space as X.

Leverage and robust variances are computed from Q. Floats suffice there, because orthonormal
columns lose no digits to cancellation.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from olsedu.core.reals import compute_sqrt, to_float
from olsedu.core.types import Array
from olsedu.linalg.column import Column
from olsedu.linalg.combination import combine_columns
from olsedu.regression.estimates import Estimates


class OrthonormalBasis:
    """Q = XT′, where T comes from the elimination and (X′X)⁻¹ = T′T."""

    def __init__(self, estimates: Estimates) -> None:
        self.estimates = estimates

    @cached_property
    def T(self) -> list[list[Fraction]]:
        inversion = self.estimates.solution.inversion
        rows = []
        for k, orthogonalizer in inversion.orthogonalizers.items():
            length = compute_sqrt(Fraction(inversion.pivots[k]))
            rows.append([Fraction(multiplier) * length for multiplier in orthogonalizer])
        return rows

    @cached_property
    def coordinates(self) -> Array:
        """Q′, whose column i holds the coordinates of row i."""
        return self.estimates.apply_weights(self.transform_rows(self.estimates.design.X))

    def transform_rows(self, X: Sequence[Column]) -> Array:
        """Return TX′ for any rows of X. The squares in its column i add up to xᵢ′(X′X)⁻¹xᵢ."""
        return combine_columns(X, self.T) if self.T else np.zeros((0, len(X[0])))

    def compute_directions(self, columns: Sequence[int]) -> tuple[Array, Array]:
        """Return these columns of T as lengths and unit vectors, which cannot overflow a float."""
        lengths = [compute_sqrt(self.estimates.get_inverse_diagonal(j)) for j in columns]
        pairs = list(zip(columns, lengths, strict=True))
        directions = [[to_float(row[j] / (length or 1)) for j, length in pairs] for row in self.T]
        return np.array(lengths, object), np.array(directions)
