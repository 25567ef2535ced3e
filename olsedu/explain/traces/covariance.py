"""The trace of the covariance matrix of the coefficients."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from olsedu.core.text import format_list
from olsedu.core.types import Array
from olsedu.document.steps import LazySteps, Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.traces.coefficients import ROW_VARIANCE_FORMULAS
from olsedu.explain.traces.columns import TableColumn, build_table
from olsedu.explain.traces.kinds import (
    StepKind,
    UndefinedFigureError,
    create_step,
    require_defined,
)
from olsedu.explain.traces.matrices.products import create_product_step
from olsedu.explain.traces.matrix import trace_inversion
from olsedu.explain.traces.matrix_format import (
    format_array,
    get_inverse_symbol,
    get_transpose_symbol,
)
from olsedu.explain.traces.row_tables import create_row_number_column, create_weight_columns
from olsedu.explain.traces.variation import format_error_variance, trace_sigma
from olsedu.formula.labels import DesignLabels
from olsedu.linalg.product import multiply_matrices
from olsedu.maths import format_math
from olsedu.regression.covariance import RobustKind
from olsedu.regression.model import LinearModel


def _select_kept(model: LinearModel, matrix: Array) -> Array:
    kept = model.estimates.kept_columns
    if not kept:
        raise UndefinedFigureError
    return matrix[np.ix_(kept, kept)]


def trace_collapsed_inverse(model: LinearModel) -> Step:
    """Return one step for (X′X)⁻¹, which opens into the elimination."""
    xtx, inverse = (
        _select_kept(model, matrix)
        for matrix in (model.estimates.equations.xtx, model.estimates.inverse)
    )
    terms = map(DesignLabels(model.design).format_term, model.estimates.kept_columns)
    return create_step(
        StepKind.INVERSE,
        f"Invert {get_transpose_symbol(model)}X, as for the coefficients.",
        format_array(xtx, f"{get_transpose_symbol(model)}X"),
        format_array(inverse, get_inverse_symbol(model)),
        operands={"matrix": xtx},
        value=inverse,
        reason=f"Its rows and columns are for {format_list(terms)}.",
        substeps=(lambda: list(trace_inversion(model))) if model.design.has_rows else None,
    )


def trace_vcov(model: LinearModel) -> Iterator[Step]:
    yield from trace_sigma(model)
    if model.covariance.standard_errors is None:
        raise UndefinedFigureError
    yield trace_collapsed_inverse(model)
    V = model.covariance.compute_matrix(model.estimates.kept_columns)
    if model.robust_kind and model.variation.variance:
        yield from _trace_sandwich(model, model.robust_kind, V)
    else:
        yield _trace_classical_matrix(model, V)


DIAGONAL_REASON = (
    "The diagonal holds the squares of the standard errors. Each other entry is the covariance of "
    "two estimates, from sample to sample."
)


def _trace_classical_matrix(model: LinearModel, V: Array) -> Step:
    variation, translate = model.variation, model.design.notation.translate_text
    variance, inverse = (
        require_defined(variation.variance),
        _select_kept(model, model.estimates.inverse),
    )

    def trace_entry(index: int) -> Step:
        j, k = divmod(index, len(V))
        return create_step(
            StepKind.MATRIX_ENTRY,
            f"Row {j + 1}, column {k + 1}",
            format_calculation("", Arithmetic(variance) * inverse[j, k], V[j, k]),
            operands={"entry": inverse[j, k], "factor": variance},
            value=V[j, k],
        )

    return create_step(
        StepKind.COVARIANCE,
        translate("Multiply each entry of the inverse by σ̂²."),
        format_error_variance(model),
        format_array(V, translate(t"V = σ̂² {get_inverse_symbol(model)}")),
        operands={"variance": variance, "inverse": inverse},
        value=V,
        reason=DIAGONAL_REASON,
        substeps=lambda: LazySteps(trace_entry, range(V.size)),
    )


def _trace_sandwich(model: LinearModel, kind: RobustKind, V: Array) -> Iterator[Step]:
    design, translate = model.design, model.design.notation.translate_text
    inverse, inverse_symbol = (
        _select_kept(model, model.estimates.inverse),
        get_inverse_symbol(model),
    )
    weight = "" if design.weights is None else "wᵢ² "
    columns = [
        create_row_number_column(design.get_row_numbers()),
        TableColumn(format_math(translate("eᵢ")), model.estimates.compute_exact_residual),
        *create_weight_columns(design),
        TableColumn(format_math("ωᵢ"), model.covariance.row_variances.get_value),
    ]
    if kind in (RobustKind.HC2, RobustKind.HC3):
        heading = format_math(translate("hᵢ"))
        columns.insert(2, TableColumn(heading, model.influence.compute_exact_leverage))
    M = _select_kept(model, model.covariance.sandwich_middle)
    yield create_step(
        StepKind.ROBUST_VARIANCE,
        f"{kind} lets each row have its own variance, ωᵢ, estimated from its own residual.",
        format_math(f"ωᵢ = {weight}{translate(ROW_VARIANCE_FORMULAS[kind])}"),
        *build_table(design.n, columns),
        format_array(M, "B = Σ ωᵢxᵢxᵢ′"),
        operands={"se": kind},
        value=M,
        reason="Here xᵢ is row i of X, so entry (j, k) of B adds up ω × column j × column k.",
    )
    left = multiply_matrices(inverse, M)
    yield create_product_step(
        "Multiply by the inverse on the left.", format_math(f"{inverse_symbol}B"), inverse, M, left
    )
    formula = format_math(f"V = {inverse_symbol}B{inverse_symbol}")
    step = create_product_step("Multiply by the inverse on the right.", formula, left, inverse, V)
    yield replace(step, reason=DIAGONAL_REASON)
