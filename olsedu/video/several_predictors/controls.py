"""How controls change a slope: the numbers behind the plane, adjust and confounding scenes."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from olsedu.api.fit import Fit
from olsedu.api.models import fit_line, least_squares
from olsedu.core.types import Array
from olsedu.video.model_terms import ModelTerm, list_terms
from olsedu.video.requirements import adjustable

MAX_ADJUSTMENTS = 5  # the last takes out all the controls that remain


class Adjustment(NamedTuple):
    """The state once `terms` and all the controls before them have been taken out.

    `residuals` has a row (x, y) for each row, and `slope` is the slope between its columns.
    """

    terms: list[ModelTerm]
    residuals: Array
    slope: Fraction


class OmittedColumn(NamedTuple):
    """Column `j` of X, its `coefficient` in the full model, and its own line on x."""

    j: int
    coefficient: Fraction
    auxiliary_fit: Fit

    @property
    def bias(self) -> Fraction:
        """What leaving out this column, with the other controls, adds to the slope of x."""
        return self.coefficient * get_exact_slope(self.auxiliary_fit)


def get_exact_slope(fit: Fit) -> Fraction:
    """Return the last coefficient of `fit`."""
    return Fraction(fit.exact[fit.terms[-1]])


def split_controls(fit: Fit) -> tuple[int, list[ModelTerm]]:
    """Return the column of x, which is the first that can change alone, and the other terms."""
    j = fit.terms.index(adjustable(fit) or fit.terms[1])
    others = [
        ModelTerm(term.nodes, [column for column in term.columns if column != j])
        for term in list_terms(fit)
    ]
    return j, [term for term in others if term.columns]


def list_adjustments(fit: Fit) -> list[Adjustment]:
    """Return the adjustment for the intercept alone, and then for one more control at a time.

    The control whose omission matters most to the slope comes first.
    """
    j, controls = split_controls(fit)
    biases = {column.j: float(column.bias) for column in list_omitted_columns(fit)}
    controls.sort(key=lambda term: -abs(sum(biases[column] for column in term.columns)))
    batches = [[], *([term] for term in controls[: MAX_ADJUSTMENTS - 1])]
    if remaining := controls[MAX_ADJUSTMENTS - 1 :]:
        batches.append(remaining)
    adjustments, columns = [], [0]
    for terms in batches:
        columns += [column for term in terms for column in term.columns]
        residuals = [least_squares(fit.X[:, columns], v).resid for v in (fit.X[:, j], fit.y)]
        # The residuals are rounded, so the slope comes from the model that it is equal to.
        slope = get_exact_slope(least_squares(fit.X[:, [*columns, j]], fit.y))
        adjustments.append(Adjustment(terms, np.column_stack(residuals), slope))
    return adjustments


def list_omitted_columns(fit: Fit) -> list[OmittedColumn]:
    """Return each column of the controls. Their biases add up to the change in the slope of x."""
    j, controls = split_controls(fit)
    return [
        OmittedColumn(k, Fraction(fit.exact[fit.terms[k]]), fit_line(fit.X[:, j], fit.X[:, k]))
        for term in controls
        for k in term.columns
    ]


def fit_columns(fit: Fit, columns: list[int]) -> Array:
    """Return the exact coefficients that are best if all but those of `columns` must be zero."""
    coefficients = np.full(len(fit.terms), Fraction(0))
    coefficients[columns] = list(least_squares(fit.X[:, columns], fit.y).exact.values())
    return coefficients
