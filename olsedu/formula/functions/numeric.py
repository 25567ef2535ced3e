"""Functions from numbers to numbers, applied to each row."""

import math
from collections.abc import Callable

import numpy as np

from olsedu.core.reals import to_float
from olsedu.core.types import Array
from olsedu.formula.call import Call
from olsedu.formula.comparisons import compute_difference_signs
from olsedu.formula.operand import Operand, align_operands
from olsedu.formula.operators import apply_float_function
from olsedu.linalg.column import Column

FLOAT_FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "exp": np.exp,
    "expm1": np.expm1,
    "sqrt": np.sqrt,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "asinh": np.arcsinh,
    "acosh": np.arccosh,
    "atanh": np.arctanh,
}
INTEGER_FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "floor": np.floor,
    "ceiling": np.ceil,
    "trunc": np.trunc,
    "sign": np.sign,
}
MAX_ROUNDING_DIGITS = 15


def evaluate_identity(call: Call) -> Operand:
    return call.evaluate_argument()


def evaluate_float_function(call: Call) -> Operand:
    return _apply_to_argument(call, FLOAT_FUNCTIONS[call.node.text])


def _apply_to_argument(call: Call, function: Callable[[Array], Array]) -> Operand:
    operand = call.evaluate_argument()
    return operand.with_value(call.node, apply_float_function(function, operand, call.node.label))


def evaluate_log(call: Call) -> Operand:
    if "base" not in call.arguments:
        return _apply_to_argument(call, np.log)
    base = to_float(call.get_number("base"))
    if not 0 < base < math.inf or base == 1:
        raise call.create_argument_error("base", "positive, and not 1")
    if base in (2, 10):  # these give integers at exact powers
        return _apply_to_argument(call, np.log2 if base == 2 else np.log10)
    return _apply_to_argument(call, lambda x: np.log(x) / math.log(base))


def evaluate_integer_function(call: Call) -> Operand:
    return apply_rounding(call, call.evaluate_argument(), INTEGER_FUNCTIONS[call.node.text])


def apply_rounding(call: Call, operand: Operand, function: Callable[[Array], Array]) -> Operand:
    """Apply a function whose results are integers or short decimals, and so exact."""
    rounded = apply_float_function(function, operand, call.node.label)
    return operand.with_value(call.node, Column.from_array(rounded.values))


def evaluate_round(call: Call) -> Operand:
    digits = call.get_integer("digits", 0, -MAX_ROUNDING_DIGITS, MAX_ROUNDING_DIGITS)
    return apply_rounding(call, call.evaluate_argument(), lambda x: _round_to_nearest(x, digits))


def _round_to_nearest(values: Array, digits: int) -> Array:
    """As R does: take the nearer candidate in floating point, and the even one at a tie."""
    if digits <= 0:
        return np.asarray(np.rint(values / 10.0**-digits) * 10.0**-digits)
    factor = 10.0**digits
    magnitudes = np.abs(values)
    lower_digits = np.floor(magnitudes * factor)
    lower, upper = lower_digits / factor, np.ceil(magnitudes * factor) / factor
    below, above = magnitudes - lower, upper - magnitudes
    is_lower_nearer = (below < above) | ((below == above) & (lower_digits % 2 == 0))
    return np.asarray(np.sign(values) * np.where(is_lower_nearer, lower, upper))


def evaluate_abs(call: Call) -> Operand:
    operand = call.evaluate_argument()
    column = operand.to_numbers()
    return operand.with_value(call.node, column * Column.from_array(column.get_signs()))


def evaluate_extreme(call: Call) -> Operand:
    """pmax() and pmin(): the largest or the smallest of the arguments in each row."""
    nodes = [call.arguments["x"], *call.variadic_arguments]
    operands, rows = align_operands([call.context.evaluate_node(node) for node in nodes])
    direction = 1 if call.node.text == "pmax" else -1
    extreme = operands[0].to_numbers()
    for operand in operands[1:]:
        column = operand.to_numbers()
        is_more_extreme = compute_difference_signs(column, extreme) == direction
        extreme = column * Column(is_more_extreme) + extreme * Column(~is_more_extreme)
    return Operand(call.node, extreme, rows)
