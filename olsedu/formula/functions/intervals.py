"""cut(): numbers to the intervals that contain them."""

import math
from itertools import pairwise

import numpy as np

from olsedu.core import limits
from olsedu.data.category import Category
from olsedu.formula.call import Call, is_flag
from olsedu.formula.functions.factors import evaluate_labels
from olsedu.formula.functions.vectors import evaluate_breaks
from olsedu.formula.operand import Operand
from olsedu.linalg.column import Column

MAX_LABEL_DIGITS = 17


def evaluate_cut(call: Call) -> Operand:
    """A value outside every interval is missing."""
    breaks = call.compute_once(lambda: _compute_breaks(call))
    is_right_closed = call.get_flag("right", default=True)
    has_closed_ends = call.get_flag("include.lowest", default=False)
    operand = call.evaluate_argument()
    x = operand.to_numbers().to_floats()

    interval_count = len(breaks) - 1
    codes = np.searchsorted(breaks, x, side="left" if is_right_closed else "right") - 1
    if has_closed_ends:
        codes[x == breaks[0]] = 0
        codes[x == breaks[-1]] = interval_count - 1
    is_inside = (codes >= 0) & (codes < interval_count)

    labels = call.arguments.get("labels")
    if labels and is_flag(labels):
        return operand.with_value(call.node, Column.from_array(codes + 1)).filter_entries(is_inside)
    if labels:
        names = evaluate_labels(call, interval_count)
    else:
        digits = call.get_integer("dig.lab", 3, 1, MAX_LABEL_DIGITS)
        names = _format_intervals(_format_breaks(breaks, digits), is_right_closed, has_closed_ends)
    category = Category(codes.clip(0, interval_count - 1), names)
    merged = category.with_levels(list(dict.fromkeys(names)))
    return operand.with_value(call.node, merged).filter_entries(is_inside)


def _compute_breaks(call: Call) -> list[float]:
    breaks = sorted(evaluate_breaks(call.arguments["breaks"], call.context))
    if len(breaks) == 1:
        breaks = _divide_range(call, breaks[0])
    if len(set(breaks)) < max(len(breaks), 2):
        raise call.create_argument_error("breaks", "distinct numbers")
    return breaks


def _divide_range(call: Call, interval_count: float) -> list[float]:
    """Equal intervals, whose ends R moves out by 0.1% of the range so that they hold every row."""
    if not 2 <= interval_count <= limits.MAX_LEVELS:
        raise call.create_argument_error(
            "breaks", f"a count from 2 to {limits.MAX_LEVELS}, or c(…)"
        )
    x = call.evaluate_on_all_rows().to_numbers().to_floats()
    if not len(x) or not 0 < (extent := float(x.max()) - float(x.min())) < math.inf:
        raise call.create_argument_error("x", "a column that varies")
    breaks: list[float] = np.linspace(x.min(), x.max(), int(interval_count) + 1).tolist()
    breaks[0] -= extent / 1000
    breaks[-1] += extent / 1000
    return breaks


def _format_breaks(breaks: list[float], digits: int) -> list[str]:
    """Use as many digits as it takes to tell the breaks apart."""
    texts = [f"{value + 0.0:.{digits}g}".replace("inf", "Inf") for value in breaks]
    if len(set(texts)) < len(texts):
        return _format_breaks(breaks, digits + 1)
    if texts[0] == "-Inf" and texts[-1] == "Inf":  # R pads the two to one width
        texts[-1] = " Inf"
    return texts


def _format_intervals(ends: list[str], is_right_closed: bool, has_closed_ends: bool) -> list[str]:
    opening, closing = "(]" if is_right_closed else "[)"
    names = [f"{opening}{low},{high}{closing}" for low, high in pairwise(ends)]
    if has_closed_ends:
        names[0] = "[" + names[0][1:]
        names[-1] = names[-1][:-1] + "]"
    return names
