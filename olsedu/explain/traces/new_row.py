"""The step that finds h₀, the leverage of a new row x₀, with the numbers that it multiplies."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from olsedu.core.reals import to_float
from olsedu.core.types import Array
from olsedu.document.steps import LazySteps, Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.equations import get_coefficient_subscript
from olsedu.explain.traces.kinds import StepKind, create_step, format_ratio
from olsedu.explain.traces.line import has_closed_form
from olsedu.explain.traces.matrices.products import format_dot_product
from olsedu.explain.traces.matrix_format import get_inverse_symbol
from olsedu.linalg.conversion import convert_to_fractions
from olsedu.maths import Math, format_math
from olsedu.notation.roles import Role
from olsedu.regression.model import LinearModel

MAX_INLINE_ENTRIES = 6  # the entries of a longer v = (X′X)⁻¹x are not listed
TITLE = "Measure how far the new row lies from the middle of the data."


def get_leverage_symbol(model: LinearModel) -> str:
    return model.design.notation.get_symbol(Role.LEVERAGE) + "₀"


def format_row_product(formula: str, factors: Sequence[Fraction], row: Sequence[Fraction]) -> Math:
    """Return 'formula = a × x + … = value'. The zeros of `row`, as of a dummy, add no term."""
    left, right = np.array(factors, object), np.array(row, object)
    left, right = left[right != 0], right[right != 0]
    return format_dot_product(formula, left, right, Fraction(left @ right), fractions=False)


def trace_new_row_leverage(model: LinearModel, row: list[Fraction], leverage: float) -> Step:
    """Trace h₀ for `row`, which has a value for each column that was kept."""
    if has_closed_form(model) and not _is_robust(model):
        return _trace_closed_form(model, row, leverage)
    return _trace_quadratic_form(model, row, leverage)


def _is_robust(model: LinearModel) -> bool:
    """A perfect fit has no residuals from which to estimate a robust covariance."""
    return bool(model.robust_kind and model.variation.variance)


def format_line_leverage(model: LinearModel, x: Fraction, index: str) -> Math:
    """Return the calculation of a line's h at `x`. Both symbols take the subscript `index`."""
    sums = model.estimates.get_pair_sums()
    h, sxx = map(model.design.notation.get_symbol, (Role.LEVERAGE, Role.X_SQUARES))
    first_term = format_ratio(f"{h}{index} = ", "1", "n")
    formula = format_math("{} + {}", first_term, format_ratio("", f"(x{index} − x̄)²", sxx))
    arithmetic = Arithmetic(1) / sums.n + (Arithmetic(x) - sums.mean_x).to_square() / sums.sxx
    value = 1 / Fraction(sums.n) + (x - sums.mean_x) ** 2 / sums.sxx
    return format_calculation(formula, arithmetic, value)


def _trace_closed_form(model: LinearModel, row: list[Fraction], leverage: float) -> Step:
    return create_step(
        StepKind.LEVERAGE,
        TITLE,
        format_line_leverage(model, row[1], "₀"),
        operands={"row": row},
        value=leverage,
        reason=f"This is what x₀′{get_inverse_symbol(model)}x₀ comes to for a single predictor.",
    )


def _trace_quadratic_form(model: LinearModel, row: list[Fraction], leverage: float) -> Step:
    """Trace h₀ = x₀′Mx₀ in two stages: v = Mx₀, and then x₀′v."""
    kept = model.estimates.kept_columns
    symbol, reason = get_inverse_symbol(model), ""
    if _is_robust(model):
        symbol = model.design.notation.translate_text("(V / σ̂²)")
        reason = f"V is the {model.robust_kind} covariance of the coefficients. "
    v = _apply_matrix(model, np.array(row, object))

    def trace_entry(index: int) -> Step:
        unit_vector = np.identity(len(kept), object)[index]
        matrix_row = list(_apply_matrix(model, unit_vector))  # the matrix is symmetric
        name = "v" + get_coefficient_subscript(model, kept[index])
        return create_step(
            StepKind.DOT_PRODUCT,
            f"Row {index + 1} of {symbol}, times x₀.",
            format_row_product(name, matrix_row, row),
            operands={"left": matrix_row, "right": row},
            value=to_float(v[index]),
        )

    entries = LazySteps(trace_entry, range(len(kept)))
    lines = [entry.work[0] for entry in entries] if len(kept) <= MAX_INLINE_ENTRIES else []
    return create_step(
        StepKind.LEVERAGE,
        TITLE,
        format_math(f"v = {symbol}x₀"),
        *lines,
        format_row_product(f"{get_leverage_symbol(model)} = x₀′{symbol}x₀ = v′x₀", list(v), row),
        operands={"row": row},
        value=leverage,
        reason=f"{reason}Multiply each row of {symbol} by x₀ to get v, and then v by x₀.",
        substeps=lambda: entries,
    )


def _apply_matrix(model: LinearModel, vector: Array) -> Array:
    """Return (X′X)⁻¹ times `vector` or, for a robust fit, V / σ² times it."""
    kept = model.estimates.kept_columns
    nonzero = np.flatnonzero(vector)
    columns = np.array(kept, int)[nonzero]
    if not _is_robust(model):
        inverse = model.estimates.solution.inversion.inverse
        return np.asarray(convert_to_fractions(inverse[np.ix_(kept, columns)]) @ vector[nonzero])
    # V / σ² is T′BT. Its own entries, as floats, would lose digits to cancellation.
    T = np.array(model.basis.T, object)
    B = convert_to_fractions(model.covariance.basis_covariance)
    return np.asarray(T[:, kept].T @ (B @ (T[:, columns] @ vector[nonzero])))
