"""The test of any linear hypothesis, Rβ = c: F = d′(RVR′)⁻¹d / q.

d = Rβ̂ − c is how far the estimates are from the hypothesis, V is their covariance, classical or
robust, and q is the number of restrictions.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, localcontext
from fractions import Fraction

import numpy as np

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.reals import to_float
from olsedu.core.types import Array
from olsedu.formula.restrictions import Restriction
from olsedu.linalg.conversion import convert_to_decimals, convert_to_fractions
from olsedu.linalg.inversion import invert_gram_matrix, is_exactly_redundant
from olsedu.regression.f_test import FTest
from olsedu.regression.model import LinearModel
from olsedu.regression.wald import SINGULAR_PIVOT
from olsedu.regression.warnings import (
    ImpliedRestrictions,
    SingularRobustCovariance,
    list_model_warnings,
)

MAX_EXACT_RESTRICTIONS = 8  # more are solved in decimals, since the digits of fractions grow
WORKING_DIGITS = 200
MIN_RELATIVE_DIFFERENCE = Fraction(1, 10**30)  # a smaller one is the rounding of a decimal β̂


@dataclass(frozen=True)
class WaldStatistic:
    V: Array  # the covariance of the coefficients that the restrictions name
    S: Array  # RVR′, the covariance of d
    inverse: Array  # of S
    value: Fraction  # d′S⁻¹d


@dataclass(frozen=True)
class LinearHypothesisTest(FTest):
    restrictions: Sequence[Restriction]  # without those that the others imply
    differences: Array  # d
    wald: WaldStatistic | None  # None if RVR′ is undefined or has no inverse


def compute_hypothesis_test(
    model: LinearModel, restrictions: Sequence[Restriction]
) -> LinearHypothesisTest:
    limits.enforce_limit(len(restrictions), limits.MAX_COEFFICIENTS, "restrictions")
    _reject_redundant_terms(model, restrictions)
    independent = _select_independent(restrictions)
    count, warnings = len(independent), list_model_warnings(model)
    if count < len(restrictions):
        warnings.append(ImpliedRestrictions(len(restrictions) - count))

    differences = np.array([_compute_difference(model, r) for r in independent], object)
    wald = None
    if model.variation.variance and model.covariance.standard_errors is not None:
        wald = _compute_wald_statistic(model, independent, differences)
        if wald is None and model.robust_kind:
            warnings.append(SingularRobustCovariance(model.robust_kind))
    f = math.nan if wald is None else to_float(wald.value / count)
    return LinearHypothesisTest(model, count, f, warnings, independent, differences, wald)


def build_restriction_matrix(restrictions: Sequence[Restriction]) -> tuple[Array, list[int]]:
    """Return the columns of R that are not all zero, and their indexes."""
    columns = sorted({j for restriction in restrictions for j in restriction.multipliers})
    rows = [[r.multipliers.get(j, Fraction(0)) for j in columns] for r in restrictions]
    return np.array(rows, object), columns


def _reject_redundant_terms(model: LinearModel, restrictions: Sequence[Restriction]) -> None:
    for j in model.estimates.solution.relations:
        if any(j in restriction.multipliers for restriction in restrictions):
            raise OlseduError(
                f"{model.terms[j]} is redundant, so it has no coefficient to test. Leave it out of "
                "the hypothesis, or fit the model without it and use small.anova(large)."
            )


def _select_independent(restrictions: Sequence[Restriction]) -> list[Restriction]:
    """Leave out each restriction that the earlier ones imply. Raise if they contradict it."""

    def multiply_rows(a: Restriction, b: Restriction) -> Fraction:
        shared_columns = a.multipliers.keys() & b.multipliers.keys()
        return sum((a.multipliers[j] * b.multipliers[j] for j in shared_columns), Fraction(0))

    gram = np.array([[multiply_rows(a, b) for b in restrictions] for a in restrictions], object)
    values = np.array([restriction.value for restriction in restrictions], object)
    inversion = invert_gram_matrix(gram, is_exactly_redundant)
    for k, combination in inversion.dependencies.items():
        if combination @ values[:k] != values[k]:
            raise OlseduError(
                f"Restriction {k + 1} contradicts those before it, so no coefficients satisfy "
                "the hypothesis."
            )
    return [restrictions[k] for k in inversion.pivots]


def _compute_difference(model: LinearModel, restriction: Restriction) -> Fraction:
    solution = model.estimates.detailed_solution
    products = [m * solution.beta[j] for j, m in restriction.multipliers.items()]
    difference = sum(products) - restriction.value
    is_rounding = abs(difference) < MIN_RELATIVE_DIFFERENCE * max(map(abs, products))
    return Fraction(0) if solution.digits and is_rounding else difference


def _compute_wald_statistic(
    model: LinearModel, restrictions: Sequence[Restriction], differences: Array
) -> WaldStatistic | None:
    digits = model.estimates.detailed_solution.digits
    is_exact = not digits and len(restrictions) <= MAX_EXACT_RESTRICTIONS
    convert = convert_to_fractions if is_exact else convert_to_decimals
    R, columns = build_restriction_matrix(restrictions)
    V = model.covariance.compute_matrix(columns)

    with localcontext(Context(prec=digits or WORKING_DIGITS)):
        R, d = convert(R), convert(differences)
        S = R @ convert(model.covariance.compute_classical_matrix(columns)) @ R.T
        inversion = invert_gram_matrix(S, is_exactly_redundant)
        if model.robust_kind:  # its variance is zero where it is far below the classical one
            minimums = {
                k: Fraction(p) * Fraction(SINGULAR_PIVOT) for k, p in inversion.pivots.items()
            }
            S = R @ convert(V) @ R.T
            inversion = invert_gram_matrix(S, lambda k, pivot, _: pivot < minimums[k])
        if inversion.dependencies:
            return None
        value = Fraction(d @ inversion.inverse @ d)
    return WaldStatistic(V, convert_to_fractions(S), convert_to_fractions(inversion.inverse), value)
