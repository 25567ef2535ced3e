"""The hat matrix, H = X(X′X)⁻¹X′, which turns y into the fitted values: ŷ = Hy."""

from dataclasses import dataclass
from decimal import Context, localcontext

import numpy as np

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.linalg.conversion import convert_to_decimals, convert_to_fractions
from olsedu.linalg.cost import count_digits
from olsedu.linalg.product import multiply_matrices
from olsedu.regression.estimates import Estimates
from olsedu.regression.solver import FAST_DIGITS

MAX_EXACT_DIGITS = 30_000_000  # in all of H; beyond this the inverse is rounded first
ADVICE = "Its diagonal, the leverages, is fit.hat for any number of rows."


@dataclass(frozen=True)
class HatMatrix:
    """H and its factors, as Fractions, for the columns of X that were kept."""

    X: Array
    inverse: Array
    weighted_transpose: Array  # X′W
    estimator: Array  # (X′WX)⁻¹X′W
    H: Array  # with weights it is not symmetric


def compute_hat_matrix(estimates: Estimates) -> HatMatrix:
    design, kept = estimates.design, estimates.kept_columns
    limits.enforce_limit(design.n, limits.MAX_HAT_MATRIX_ROWS, "rows for the hat matrix", ADVICE)
    noun = "coefficients for the hat matrix"
    limits.enforce_limit(len(kept), limits.MAX_HAT_MATRIX_COEFFICIENTS, noun, ADVICE)
    if not kept:
        raise OlseduError("Every column of X is zero, so there is no hat matrix.")
    X = np.array([design.X[j].to_fractions() for j in kept], object).T
    weighted_transpose = X.T if design.weights is None else X.T * design.weights.to_fractions()
    inverse = estimates.inverse[np.ix_(kept, kept)]
    if design.n**2 * count_digits(inverse.flat) > MAX_EXACT_DIGITS:
        with localcontext(Context(prec=FAST_DIGITS)):
            inverse = convert_to_fractions(convert_to_decimals(inverse))
    estimator = multiply_matrices(inverse, weighted_transpose)
    return HatMatrix(X, inverse, weighted_transpose, estimator, multiply_matrices(X, estimator))
