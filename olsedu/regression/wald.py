"""The robust Wald statistic for the hypothesis that every slope is zero: W = b′V⁻¹b."""

import math
from fractions import Fraction

import numpy as np

from olsedu.core.reals import compute_sqrt, to_float
from olsedu.core.types import Array
from olsedu.linalg.inversion import invert_gram_matrix
from olsedu.regression.covariance import Covariance

SINGULAR_PIVOT = 1e-12  # relative to the classical variance, which is 1 here


def compute_wald_statistic(covariance: Covariance) -> float:
    """Return W, or nan where V has no inverse.

    W is the same for any basis of the slopes. It is computed for the orthonormal columns Q, since
    there the inversion loses no digits.
    """
    estimates, variation = covariance.estimates, covariance.variation
    if not (variation.variance and variation.df_model) or covariance.standard_errors is None:
        return math.nan
    T = np.array(covariance.basis.T, object)
    effects = T @ estimates.equations.xty / compute_sqrt(variation.variance)  # Q′y / σ
    constant = np.full(len(T), Fraction(0))
    if estimates.constant_column is not None:
        constant = T @ estimates.equations.xtx[:, estimates.constant_column]
        constant /= compute_sqrt(constant @ constant)
    b = _convert_to_floats(effects - constant * (constant @ effects))

    # The intercept's direction is not tested: it is projected out, and given variance 1.
    untested = np.outer(_convert_to_floats(constant), _convert_to_floats(constant))
    projection = np.identity(len(T)) - untested
    V = projection @ covariance.basis_covariance @ projection + untested
    inversion = invert_gram_matrix(V, lambda k, pivot, combination: pivot < SINGULAR_PIVOT)
    return math.nan if inversion.dependencies else float(b @ inversion.inverse @ b)


def _convert_to_floats(values: Array) -> Array:
    return np.array([to_float(value) for value in values])
