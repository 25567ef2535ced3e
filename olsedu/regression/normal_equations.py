"""Least squares with any number of predictors: β = (X′X)⁻¹X′y.

SSR(b) = (y − Xb)′(y − Xb) is least where its gradient, −2X′(y − Xb), is zero. That condition is
the normal equations, X′Xβ = X′y. They need only sums of products, never the rows themselves.
"""

from dataclasses import dataclass

from olsedu.core.types import Array
from olsedu.linalg.elimination import Scalar
from olsedu.linalg.inversion import (
    Inversion,
    RedundancyTest,
    invert_gram_matrix,
    is_exactly_redundant,
)


@dataclass(frozen=True)
class NormalEquations:
    """X′X, X′y and y′y, all in one kind of number."""

    xtx: Array
    xty: Array
    yty: Scalar


def solve_normal_equations(
    equations: NormalEquations, is_redundant: RedundancyTest = is_exactly_redundant
) -> tuple[Array, Inversion]:
    """Return β = (X′X)⁻¹X′y, and the inversion of X′X."""
    inversion = invert_gram_matrix(equations.xtx, is_redundant)
    beta = inversion.inverse @ equations.xty
    return beta, inversion


def compute_ssr(equations: NormalEquations, b: Array) -> Scalar:
    """Return (y − Xb)′(y − Xb) = y′y − 2b′X′y + b′X′Xb, for any coefficients b."""
    ssr: Scalar = equations.yty - 2 * b @ equations.xty + b @ equations.xtx @ b
    return ssr


def compute_minimum_ssr(equations: NormalEquations, beta: Array) -> Scalar:
    """Return y′y − β′X′y, to which SSR reduces at the solution, since there X′Xβ = X′y."""
    ssr: Scalar = equations.yty - beta @ equations.xty
    return ssr
