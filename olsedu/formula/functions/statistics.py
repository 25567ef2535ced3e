"""Functions of a whole column. Each is computed on the fitted data and reused for new data."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from olsedu.core.reals import compute_sqrt
from olsedu.formula.call import Call, is_flag
from olsedu.formula.operand import Operand
from olsedu.linalg.column import Column


def compute_sum(operand: Operand) -> Fraction:
    column = _get_sample(operand).to_big_integers()
    return Fraction(column.values.sum() * column.scale)


def compute_mean(operand: Operand) -> Fraction:
    return compute_sum(operand) / len(operand.value)


def compute_variance(operand: Operand, centre: Fraction | None = None) -> Fraction:
    """Return Σ(x − centre)² / (n − 1). The default centre is the mean."""
    column = _get_sample(operand).to_big_integers()
    n, total = len(column), column.values.sum() * column.scale
    squares = column.values.dot(column.values) * column.scale**2
    if centre is None:
        centre = total / n
    return Fraction(squares - 2 * centre * total + n * centre**2) / (n - 1)


def compute_quantiles(operand: Operand, probabilities: Sequence[Fraction]) -> list[Fraction]:
    """Interpolate between the sorted values, as R does by default."""
    column = _get_sample(operand)
    order = np.argsort(column.to_floats())
    quantiles = []
    for probability in probabilities:
        rank = probability * (len(column) - 1)
        low = column.get_value(order[math.floor(rank)])
        high = column.get_value(order[math.ceil(rank)])
        quantiles.append(low + (high - low) * (rank % 1))
    return quantiles


def _get_sample(operand: Operand) -> Column:
    if len(operand.value) < 2:
        raise operand.node.create_error("A statistic here needs a column of at least two values.")
    return operand.to_numbers()


STATISTICS: dict[str, Callable[[Operand], Fraction]] = {
    "sum": compute_sum,
    "mean": compute_mean,
    "var": compute_variance,
    "sd": lambda operand: compute_sqrt(compute_variance(operand)),
    "min": lambda operand: compute_quantiles(operand, [Fraction(0)])[0],
    "median": lambda operand: compute_quantiles(operand, [Fraction(1, 2)])[0],
    "max": lambda operand: compute_quantiles(operand, [Fraction(1)])[0],
}


def evaluate_statistic(call: Call) -> Operand:
    if "na.rm" in call.arguments and not is_flag(call.arguments["na.rm"]):
        raise call.arguments["na.rm"].create_error(
            f"{call.node.text}() takes one column, and na.rm = TRUE. "
            "For the larger or smaller of two values in each row, use pmax() or pmin()."
        )
    compute_statistic = STATISTICS[call.node.text]
    value = call.compute_once(lambda: compute_statistic(call.evaluate_on_all_rows()))
    return Operand(call.node, Column.from_constant(value), None)


def evaluate_scale(call: Call) -> Operand:
    centre, divisor = call.compute_once(lambda: _compute_scaling(call))
    operand = call.evaluate_argument()
    return operand.with_value(call.node, (operand.to_numbers() - centre) * (1 / divisor))


def _compute_scaling(call: Call) -> tuple[Fraction, Fraction]:
    """`center` and `scale` are each TRUE, FALSE or a number."""
    sample = call.evaluate_on_all_rows()
    centre = compute_mean(sample) if call.is_true_or_absent("center") else call.get_number("center")
    if call.is_true_or_absent("scale"):
        divisor = compute_sqrt(compute_variance(sample, centre))
        if not divisor:
            raise call.node.create_error(
                f"{sample.node.label} does not vary, so it cannot be scaled."
            )
    elif is_flag(call.arguments["scale"]):
        divisor = Fraction(1)
    else:
        divisor = call.get_number("scale")
        if not divisor:
            raise call.create_argument_error("scale", "TRUE, FALSE or a number other than 0")
    return centre, divisor
