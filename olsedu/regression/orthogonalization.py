"""Least squares by Gram–Schmidt: with X = QR and Q's columns orthogonal, solve Rβ = c.

cₖ = qₖ′y / qₖ′qₖ is the projection of y on one column of Q. Each q is held as its multipliers of
X's columns, so its dot products come from X′X, however many rows there are.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from olsedu.core.types import Array
from olsedu.linalg.factorizations import orthogonalize_columns
from olsedu.linalg.systems import create_identity
from olsedu.regression.estimates import Estimates


@dataclass(frozen=True)
class Orthogonalization:
    """The factors of [X y], for the columns of X that were kept. R's last column holds c."""

    multipliers: Array  # Q = [X y] @ multipliers
    R: Array
    squared_lengths: list[Fraction]  # qₖ′qₖ
    beta: Array


def orthogonalize_design(estimates: Estimates) -> Orthogonalization:
    offset = len(estimates.gram) - len(estimates.beta) - 1  # a column of ones may precede X
    indexes = [*(offset + j for j in estimates.kept_columns), -1]
    gram = estimates.gram[np.ix_(indexes, indexes)]

    def compute_inner_product(u: Array, v: Array) -> Fraction:
        return sum((u @ gram[:, j] * v[j] for j in np.flatnonzero(v)), Fraction(0))

    multipliers, R = orthogonalize_columns(create_identity(len(gram)), compute_inner_product)
    squared_lengths = [q @ gram[:, k] for k, q in enumerate(multipliers.T)]  # qₖ′qₖ = qₖ′xₖ
    return Orthogonalization(multipliers, R, squared_lengths, _substitute_back(R[:-1]))


def _substitute_back(augmented: Array) -> Array:
    """Solve Rβ = c, given [R c]. R has ones on its diagonal and zeros below it."""
    beta = augmented[:, -1].copy()
    for k in reversed(range(len(beta))):
        beta[k] -= augmented[k, k + 1 : -1] @ beta[k + 1 :]
    return beta
