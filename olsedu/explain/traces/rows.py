"""A sum over the rows, opened into a step for each term."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import NamedTuple

from olsedu.core.numerals import count_total_digits, get_digits, is_reproduced, to_decimal_numeral
from olsedu.document.blocks import MAX_UNABRIDGED_STEPS
from olsedu.document.steps import LazySteps, Step
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.traces.kinds import StepKind, create_step
from olsedu.formula.design import Design
from olsedu.linalg.column import Column
from olsedu.maths import format_math, format_result

MAX_EXTRA_TERM_DIGITS = 20


class RowTerm(NamedTuple):
    """One row's term in a sum."""

    arithmetic: Arithmetic
    value: Fraction
    operands: Mapping[str, object]


def defer_row_steps(design: Design, get_term: Callable[[int], RowTerm]) -> Callable[[], LazySteps]:
    """Return the substeps of a sum: one for each row, whose values add up to it."""
    get_row_numbers = cache(design.get_row_numbers)

    @cache
    def get_term_digits() -> int:
        if design.n > MAX_UNABRIDGED_STEPS:
            return get_digits()
        return count_term_digits([get_term(i).value for i in range(design.n)])

    def create_row_step(i: int) -> Step:
        arithmetic, value, operands = get_term(i)
        if arithmetic.sign:
            line = format_calculation("", arithmetic, value, get_term_digits())
        else:
            line = format_result(format_math("term"), value, get_term_digits())
        title = f"Row {get_row_numbers()[i]:,}"
        return create_step(StepKind.TERM, title, line, operands=operands, value=value)

    return lambda: LazySteps(create_row_step, range(design.n))


def count_term_digits(terms: Sequence[Fraction]) -> int:
    """Return the fewest digits with which the printed `terms` add up to their printed total."""
    total = sum(terms, Fraction(0))
    total_digits = count_total_digits(total)
    for digits in range(get_digits(), total_digits + MAX_EXTRA_TERM_DIGITS):
        printed_total = sum(to_decimal_numeral(term, digits).value or 0 for term in terms)
        if is_reproduced(Fraction(printed_total), total, total_digits):
            return digits
    return total_digits  # the terms cancel past the limit of extra digits


def defer_product_steps(design: Design, *columns: Column) -> Callable[[], LazySteps]:
    """Return the substeps of Σ aᵢbᵢ, with each term times its weight if there are weights."""
    factors = columns if design.weights is None else (design.weights, *columns)

    def get_term(i: int) -> RowTerm:
        return create_product_term([column.get_value(i) for column in factors])

    return defer_row_steps(design, get_term)


def create_product_term(factors: list[Fraction]) -> RowTerm:
    arithmetic = reduce(Arithmetic.__mul__, map(Arithmetic, factors))
    return RowTerm(arithmetic, Fraction(math.prod(factors)), {"factors": factors})


def create_squared_term(
    design: Design, row: int, value: Fraction, centre: Fraction, operands: Mapping[str, object]
) -> RowTerm:
    """Return (value − centre)², times the weight of `row` if there are weights."""
    arithmetic, square = (Arithmetic(value) - centre).to_square(), (value - centre) ** 2
    if design.weights is None:
        return RowTerm(arithmetic, square, operands)
    weight = design.weights.get_value(row)
    return RowTerm(Arithmetic(weight) * arithmetic, weight * square, {**operands, "weight": weight})
