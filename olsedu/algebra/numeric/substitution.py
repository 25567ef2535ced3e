"""A line with each quantity replaced by its value, so that a student can recompute it."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from olsedu import maths
from olsedu.algebra.numeric.values import IDENTITY_NDIM, MATRIX_NDIM, Entry, Value, to_fraction
from olsedu.algebra.syntax.tree import Chain, Expression, Operator, Relation
from olsedu.core.numerals import get_digits, to_decimal_numeral
from olsedu.core.trace_options import get_trace_options
from olsedu.explain.arithmetic import Arithmetic, ArithmeticSign, format_reproducibly
from olsedu.explain.traces.columns import count_printed_rows
from olsedu.maths import Math

DEFAULT_DISPLAYED_ENTRIES = 4  # of a column, and along each axis of a matrix
ADDITIVE_SIGNS = (ArithmeticSign.ADD, ArithmeticSign.SUBTRACT)
ARITHMETIC_OPERATORS = {
    Operator.ADD,
    Operator.NEGATE,
    Operator.MULTIPLY,
    Operator.DIVIDE,
    Operator.POWER,
    Operator.SQRT,
    Operator.ABS,
}


class PrintedSide(NamedTuple):
    math: Math
    is_exact: bool  # whether no number in it is rounded


def substitute_values(chain: Chain, evaluate: Callable[[Expression], Value]) -> tuple[Math, Value]:
    """Return chain in decimals, and the value of its last side.

    For example, Sxx = Σxᵢ² − n x̄² becomes 5 = 30 − 4 × 2.5².
    """
    sides = [_format_side(side, evaluate) for side in chain.sides]
    relations = list(chain.relations)
    result = evaluate(chain.sides[-1])
    label = "Here: " if all(side.is_exact for side in sides) else "Here, rounded: "
    printed_result = _format_value(result)
    if printed_result.math.text not in (sides[0].math.text, sides[-1].math.text):
        sides.append(printed_result)
        relations.append(Relation.EQUAL)

    pieces = [maths.format_name(label), _mark_unary_minus(sides[0].math)]
    for relation, (left, right) in zip(relations, pairwise(sides), strict=True):
        is_exact = (left.is_exact and right.is_exact) or left.math == right.math
        sign = "≈" if relation is Relation.EQUAL and not is_exact else relation
        pieces += [maths.format_math(f" {sign} "), right.math]
    return maths.join_math("", pieces), result


def to_builtin(value: Value) -> object:
    """Return value as a number or as nested lists: Fractions if exact, and otherwise floats."""

    def convert_entry(entry: Entry) -> Fraction | float:
        return entry if isinstance(entry, Fraction) else float(to_fraction(entry))

    return np.frompyfunc(convert_entry, 1, 1)(value).squeeze().tolist()


def _mark_unary_minus(math: Math) -> Math:
    """Keep a leading minus from being spaced as a subtraction from the text before it."""
    if not math.latex.startswith("-"):
        return math
    typst = math.typst.replace("−", 'class("normal", −)', 1)
    return replace(math, latex="{-}" + math.latex[1:], typst=typst)


def _format_side(side: Expression, evaluate: Callable[[Expression], Value]) -> PrintedSide:
    value = evaluate(side)
    is_array = side.free_indices or side.operators & {Operator.ARRAY, Operator.MATRIX}
    if is_array or side.operator not in ARITHMETIC_OPERATORS:
        return _format_value(value)
    arithmetic = _to_arithmetic(side, evaluate)
    formatted, _ = format_reproducibly(arithmetic, to_fraction(value.item()), get_digits())
    return PrintedSide(formatted.math, formatted.is_exact)


def _to_arithmetic(node: Expression, evaluate: Callable[[Expression], Value]) -> Arithmetic:
    """Keep the arithmetic at the top of node, and replace each subtree below it by its value."""
    if node.operator is Operator.NUMBER:
        return Arithmetic(Fraction(node.label))
    if node.operator not in ARITHMETIC_OPERATORS:
        return _convert_number(to_fraction(evaluate(node).item()))
    operands = [_to_arithmetic(arg, evaluate) for arg in node.args]
    match node.operator:
        case Operator.ADD:
            return _add_operands(operands)
        case Operator.NEGATE:
            return -operands[0]
        case Operator.MULTIPLY:
            return reduce(Arithmetic.multiply_implicitly, map(_group_factor, operands))
        case Operator.DIVIDE:
            return operands[0] / operands[1]
        case Operator.ABS:
            return abs(operands[0])
    exponent = Fraction(node.label or "1/2")  # POWER or SQRT
    if exponent == Fraction(1, 2):
        return operands[0].to_sqrt()
    base = operands[0] if exponent.is_integer() else operands[0].to_sqrt()
    return (
        base if base.sign in (None, ArithmeticSign.ABS) else base.to_group()
    ) ** exponent.numerator


def _convert_number(number: Fraction) -> Arithmetic:
    """Return number with its minus sign as an operation."""
    if number < 0:
        return -_convert_number(-number)
    return Arithmetic(number)


def _add_operands(terms: list[Arithmetic]) -> Arithmetic:
    """Add terms, keeping the author's parentheses round a leading sum."""
    total = terms[0].to_group() if terms[0].sign in ADDITIVE_SIGNS else terms[0]
    for term in terms[1:]:
        total = total - term.operands[0] if term.sign is ArithmeticSign.NEGATE else total + term
    return total


def _group_factor(factor: Arithmetic) -> Arithmetic:
    if factor.sign in (*ADDITIVE_SIGNS, ArithmeticSign.NEGATE, ArithmeticSign.JUXTAPOSE):
        return factor.to_group()
    return factor.to_group(text_only=True) if factor.sign is ArithmeticSign.DIVIDE else factor


def _count_displayed_entries(size: int) -> int:
    """Return how many of the `size` entries along an axis are displayed."""
    if get_trace_options().max_rows == "auto":
        return min(size, DEFAULT_DISPLAYED_ENTRIES)
    return count_printed_rows(size)


def _format_value(value: Value) -> PrintedSide:
    corner = value[tuple(slice(_count_displayed_entries(size)) for size in value.shape)]
    numerals = (to_decimal_numeral(to_fraction(entry)) for entry in np.ravel(corner))
    return PrintedSide(_format_array(value), all(numeral.is_exact for numeral in numerals))


def _format_array(value: Value) -> Math:
    if value.ndim == MATRIX_NDIM:
        rows = [_format_entries(row, "⋯") for row in value[: _count_displayed_entries(len(value))]]
        if len(rows) < len(value):
            rows.append([maths.format_math("⋮")] * len(rows[0]))
        return maths.format_matrix(rows)
    entries = _format_entries(value.ravel(), "…")
    if value.ndim == IDENTITY_NDIM:
        return maths.format_math("I") if value.item() == 1 else maths.format_math("{} I", *entries)
    return (
        entries[0] if value.size == 1 else maths.format_math("({})", maths.join_math(", ", entries))
    )


def _format_entries(vector: Value, ellipsis: str) -> list[Math]:
    displayed = map(to_fraction, vector[: _count_displayed_entries(len(vector))])
    entries = [maths.format_numeral(to_decimal_numeral(entry)) for entry in displayed]
    if len(entries) < len(vector):
        entries.append(maths.format_math(ellipsis))
    return entries
