"""Binary operators on operands, exact wherever the result is a fraction."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from olsedu.core import limits
from olsedu.core.types import Array
from olsedu.data.category import Category
from olsedu.formula.comparisons import COMPARISONS, compare_operands
from olsedu.formula.operand import Operand, align_operands
from olsedu.formula.tree import FormulaNode
from olsedu.linalg.column import Column
from olsedu.linalg.exact_arithmetic import enforce_digit_limits
from olsedu.linalg.precision import DOUBLE

MAX_EXACT_DIVISORS = 50  # with more distinct ones, the common denominator would be enormous
MAX_EXACT_DIVISOR = 10**6


def apply_operator(node: FormulaNode, left: Operand, symbol: str, right: Operand) -> Operand:
    """Return `left symbol right`, for an arithmetic operator or a comparison."""
    (left, right), rows = align_operands([left, right])
    if symbol in COMPARISONS:
        return Operand(node, Category(compare_operands(node, left, symbol, right)), rows)
    return Operand(node, _compute_arithmetic(node, left, symbol, right), rows)


def _compute_arithmetic(node: FormulaNode, left: Operand, symbol: str, right: Operand) -> Column:
    a, b = left.to_numbers(), right.to_numbers()
    match symbol:
        case "+":
            return a + b
        case "-":
            return a - b
        case "*":
            return a * b
        case "/":
            return a * compute_reciprocal(right)
        case "^":
            return _compute_power(node, left, right)
    quotient = _compute_floor_quotient(left, right)
    return quotient if symbol == "%/%" else a - b * quotient


def compute_reciprocal(operand: Operand) -> Column:
    divisor = operand.to_numbers()
    operand.require_entries(divisor.get_signs() != 0, f"Cannot divide by {operand.node.label}")
    if len(divisor) == 1:
        return replace(Column.from_constant(1 / divisor.get_value(0)), noise=divisor.noise)
    if divisor.is_small and not divisor.noise:
        distinct, codes = np.unique(divisor.values, return_inverse=True)
        if len(distinct) <= MAX_EXACT_DIVISORS and divisor.max_value < MAX_EXACT_DIVISOR:
            exact = np.array([1 / (int(d) * divisor.scale) for d in distinct], object)
            return Column.from_array(exact).select_rows(codes)
    return apply_float_function(np.reciprocal, operand, f"1/{operand.node.label}")


def _compute_floor_quotient(left: Operand, right: Operand) -> Column:
    a, b = left.to_numbers().to_big_integers(), right.to_numbers().to_big_integers()
    right.require_entries(b.get_signs() != 0, f"Cannot divide by {right.node.label}")
    numerator, denominator = (a.scale / (b.scale or 1)).as_integer_ratio()
    return Column.from_array(a.values * numerator // (b.values * denominator))


def _compute_power(node: FormulaNode, base: Operand, exponent: Operand) -> Column:
    exponents = exponent.to_numbers()
    if exponent.rows is not None or exponents.get_value(0).denominator > 1:
        if base.rows is None and exponent.rows is not None:
            base = base.select_rows(exponent.row_indexes)
        return apply_float_function(lambda x: x ** exponents.to_floats(), base, node.label)
    power = int(exponents.get_value(0))
    if abs(power) > limits.MAX_POWER:
        raise node.create_error(f"This power is too high. The limit is {limits.MAX_POWER}.")
    column = base.to_numbers() if power >= 0 else compute_reciprocal(base)
    enforce_digit_limits(max(map(int.bit_length, column.scale.as_integer_ratio())) * abs(power), 1)
    return column ** abs(power)


def apply_float_function(
    function: Callable[[Array], Array], operand: Operand, result_label: str
) -> Column:
    """Apply a function whose values are not fractions, and so must be rounded."""
    column = operand.to_numbers()
    with np.errstate(all="ignore"):
        result = function(column.to_floats())
    operand.require_entries(np.isfinite(result), f"{result_label} has no finite value")
    return Column(result, noise=max(column.noise, DOUBLE.noise), is_integer=False)
