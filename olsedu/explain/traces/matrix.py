"""The trace of the matrix form: X, X′X, its inverse, X′y and β."""

from collections.abc import Iterator

import numpy as np

from olsedu.core.trace_options import get_trace_options
from olsedu.document.blocks import Block, Cell, Grid
from olsedu.document.steps import LazySteps, Step
from olsedu.explain.equations import format_symbol, list_coefficient_symbols
from olsedu.explain.tables import build_term_record
from olsedu.explain.traces.columns import TableColumn, build_table
from olsedu.explain.traces.elimination import EliminationTracer
from olsedu.explain.traces.kinds import StepKind, create_step
from olsedu.explain.traces.matrices.products import trace_dot_product
from olsedu.explain.traces.matrix_format import (
    PRINTED_SIZE,
    format_array,
    format_equation,
    format_factors,
    get_inverse_symbol,
    get_transpose_symbol,
)
from olsedu.explain.traces.row_tables import create_predictor_columns, create_response_column
from olsedu.explain.traces.rows import defer_product_steps
from olsedu.formula.labels import DesignLabels
from olsedu.maths import format_math, format_result
from olsedu.notation.roles import Role
from olsedu.regression.model import LinearModel

MAX_WORKED_ROWS = 4  # the coefficients whose products are printed without opening a substep
COEFFICIENT_DIGITS = 9


def trace_matrix_form(model: LinearModel) -> Iterator[Step]:
    yield from trace_inversion(model)
    yield _trace_xty(model)
    yield _trace_coefficients(model)


def trace_inversion(model: LinearModel) -> Iterator[Step]:
    yield _trace_design_matrix(model)
    yield _trace_xtx(model)
    yield from EliminationTracer(model).iter_steps()
    yield _trace_inverse(model)


def _trace_design_matrix(model: LinearModel) -> Step:
    design, size = model.design, len(model.terms)
    columns = create_predictor_columns(design, range(min(size, PRINTED_SIZE)))
    columns.append(create_response_column(design))
    sentences = [f"X has {design.n:,} rows and {size} columns, one for each coefficient."]
    if size > PRINTED_SIZE:
        sentences.append(f"Its first {PRINTED_SIZE} are shown.")
    if design.spec.formula.intercept:
        sentences.append("The column of ones carries the intercept.")
    if design.weights is not None:
        columns.append(TableColumn("weight", design.weights.get_value, is_data=True))
        sentences.append("W has the weights down its diagonal.")
    return create_step(
        StepKind.DESIGN_MATRIX,
        "Set out the predictors as X, and the response as y.",
        *build_table(design.n, columns),
        operands={"terms": list(model.terms), "response": model.response, "n": design.n},
        value=None,
        reason=" ".join(sentences),
    )


def _trace_xtx(model: LinearModel) -> Step:
    xtx, size = model.estimates.equations.xtx, len(model.terms)
    transpose = get_transpose_symbol(model)

    def trace_entry(index: int) -> Step:
        j, k = divmod(index, size)
        return _trace_dot_product(model, j, k)

    return create_step(
        StepKind.MATRIX_PRODUCT,
        f"Multiply each column of X by each column, and add up: {transpose}X.",
        format_array(xtx, f"{transpose}X"),
        operands={"left": transpose, "right": "X"},
        value=xtx.copy(),
        substeps=lambda: LazySteps(trace_entry, range(size**2)),
    )


def _trace_xty(model: LinearModel) -> Step:
    xty, transpose = model.estimates.equations.xty, get_transpose_symbol(model)
    return create_step(
        StepKind.MATRIX_PRODUCT,
        f"Multiply each column of X by y, and add up: {transpose}y.",
        format_array(xty[:, None], f"{transpose}y"),
        operands={"left": transpose, "right": "y"},
        value=xty.copy(),
        substeps=lambda: LazySteps(lambda j: _trace_dot_product(model, j), range(len(xty))),
    )


def _trace_dot_product(model: LinearModel, j: int, k: int | None = None) -> Step:
    """Trace entry (j, k) of X′X or, with no k, entry j of X′y."""
    design, equations, labels = model.design, model.estimates.equations, DesignLabels(model.design)
    if k is None:
        entry, value = f"Entry {j + 1}", equations.xty[j]
        other_name, other_label, other_column = model.response, labels.format_response(), design.y
    else:
        entry, value = f"Row {j + 1}, column {k + 1}", equations.xtx[j, k]
        other_name, other_label, other_column = model.terms[k], labels.format_term(k), design.X[k]
    template = "Σ {} × {}" if design.weights is None else "Σ w × {} × {}"
    formula = format_math(
        template, format_symbol(labels.format_term(j)), format_symbol(other_label)
    )
    return create_step(
        StepKind.DOT_PRODUCT,
        f"{entry} is a dot product.",
        format_result(formula, value),
        operands={"columns": [model.terms[j], other_name]},
        value=value,
        substeps=defer_product_steps(design, design.X[j], other_column),
    )


def _trace_inverse(model: LinearModel) -> Step:
    solution, kept = model.estimates.solution, model.estimates.kept_columns
    inverse = solution.inversion.inverse[kept][:, kept]
    sentences = []
    if solution.relations:
        sentences.append("It covers only the columns that were kept.")
    if solution.digits:
        sentences.append(
            f"The work was done in decimals of {solution.digits} digits, enough to round each "
            "coefficient correctly."
        )
    work = [format_array(inverse, get_inverse_symbol(model))] if kept else []
    return create_step(
        StepKind.INVERSE,
        "Read off the inverse from the right half.",
        *work,
        operands={"matrix": model.estimates.equations.xtx[kept][:, kept]},
        value=inverse,
        reason=" ".join(sentences),
    )


def _trace_coefficients(model: LinearModel) -> Step:
    estimates, labels = model.estimates, DesignLabels(model.design)
    symbols = list(map(format_math, list_coefficient_symbols(model)))
    vector = model.design.notation.get_symbol(Role.COEFFICIENTS_ESTIMATE)
    kept, beta, xty = estimates.kept_columns, estimates.beta, estimates.equations.xty
    inverse, transpose = estimates.solution.inversion.inverse, get_transpose_symbol(model)

    def trace_coefficient(index: int) -> Step:
        j = kept[index]
        title = f"{labels.format_term(j)}: row {j + 1} of the inverse, times {transpose}y."
        return trace_dot_product(title, symbols[j], inverse[j, kept], xty[kept], beta[j])

    formula = format_math(f"{vector} = {get_inverse_symbol(model)}{transpose}y")
    work: list[Block] = [formula]
    if factors := format_factors(
        inverse[kept][:, kept], xty[kept, None], np.array(beta)[kept, None]
    ):
        work = [formula, format_equation(vector, *factors)]
    work += [trace_coefficient(index).work[0] for index in range(min(len(kept), MAX_WORKED_ROWS))]
    if len(kept) > MAX_WORKED_ROWS:
        work.append("The other rows of the inverse give the other coefficients in the same way.")
    digits = get_trace_options().digits or COEFFICIENT_DIGITS
    rows: list[list[Cell]] = [
        [labels.format_term(j), format_result(symbols[j], beta[j], digits)] for j in kept
    ]
    is_exact = estimates.solution.digits is None
    return create_step(
        StepKind.COEFFICIENTS,
        "Multiply the two, to get the coefficients.",
        *work,
        Grid((), rows, align="ll"),
        operands={"inverse": inverse.copy(), "xty": xty.copy()},
        value=build_term_record(model, beta if is_exact else model.estimates.coefficients),
        substeps=lambda: LazySteps(trace_coefficient, range(len(kept))),
    )
