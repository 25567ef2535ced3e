"""A model's symbols and its equation, in its notation and with its labels."""

from collections.abc import Mapping
from fractions import Fraction

from olsedu.core.numerals import to_numeral, to_numerals
from olsedu.formula.coding import INTERCEPT
from olsedu.formula.labels import DesignLabels
from olsedu.maths import Math, format_math, format_name, format_numeral, join_math, subscript
from olsedu.notation.roles import Role
from olsedu.regression.model import LinearModel

# For a line's intercept, for its slope, and for the stem of each of several coefficients.
PARAMETER_ROLES = Role.INTERCEPT, Role.SLOPE, Role.COEFFICIENTS
ESTIMATE_ROLES = Role.INTERCEPT_ESTIMATE, Role.SLOPE_ESTIMATE, Role.COEFFICIENTS_ESTIMATE


def format_symbol(label: str) -> Math:
    """Format a column in a formula: x and y as letters, and any other label as text."""
    return format_math(label) if label in ("x", "y") else format_name(label)


def get_coefficient_subscript(model: LinearModel, j: int) -> str:
    """Return the subscript of coefficient j. Only an intercept has ₀."""
    return subscript(j if model.constant_column == 0 else j + 1)


def list_coefficient_symbols(
    model: LinearModel, roles: tuple[Role, Role, Role] = ESTIMATE_ROLES
) -> list[str]:
    """Return α̂ and β̂ for a line, and otherwise β̂₀, β̂₁, …, or their like in the notation."""
    intercept, slope, stem = map(model.design.notation.get_symbol, roles)
    if len(model.terms) == 2 and model.constant_column == 0:
        return [intercept, slope]
    return [stem + get_coefficient_subscript(model, j) for j in range(len(model.terms))]


def format_symbolic_equation(model: LinearModel) -> Math:
    labels, symbols = DesignLabels(model.design), list_coefficient_symbols(model, PARAMETER_ROLES)
    terms = [_format_term(format_math(s), labels.format_term(j)) for j, s in enumerate(symbols)]
    error = format_math(model.design.notation.get_symbol(Role.ERROR))
    response = format_symbol(labels.format_response())
    return format_math("{} = {}", response, join_math(" + ", [*terms, error]))


def format_fitted_equation(model: LinearModel, fractions: bool = True) -> Math:
    """Write ŷ = … in one form: exactly if every coefficient allows it, or else in decimals."""
    response = DesignLabels(model.design).format_response()
    left = format_math("ŷ") if response == "y" else format_name(f"predicted {response}")
    beta = {j: model.estimates.beta[j] for j in model.estimates.kept_columns}
    return format_linear_combination(left, model, beta, fractions)


def format_linear_combination(
    left: Math, model: LinearModel, beta: Mapping[int, Fraction], fractions: bool = False
) -> Math:
    """Write `left` = the sum of each coefficient in `beta` times the column at its key."""
    labels, kept = DesignLabels(model.design), list(beta)
    values = [beta[j] if j == kept[0] else abs(beta[j]) for j in kept]
    numerals = to_numerals(values, fractions=fractions)
    is_exact = all(numeral.is_exact for numeral in numerals)
    if not is_exact:
        numerals = [to_numeral(value, fractions=False) for value in values]
    right = None
    for j, coefficient in zip(kept, map(format_numeral, numerals), strict=True):
        term = _format_term(coefficient, labels.format_term(j))
        right = term if right is None else join_math(" − " if beta[j] < 0 else " + ", [right, term])
    return join_math(" = " if is_exact else " ≈ ", [left, right or format_math("0")])


def list_fitted_equations(model: LinearModel) -> list[Math]:
    """Return the fitted equation, and again in decimals if it has a fraction."""
    exact, decimal = format_fitted_equation(model), format_fitted_equation(model, fractions=False)
    return [exact] if exact.text == decimal.text else [exact, decimal]


def _format_term(coefficient: Math, label: str) -> Math:
    if label == INTERCEPT:
        return coefficient
    needs_sign = label != "x" or "/" in coefficient.text or "×" in coefficient.text
    return format_math("{} × {}" if needs_sign else "{} {}", coefficient, format_symbol(label))
