"""Cauchy–Schwarz, the discriminant and the second-derivative test."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import combinations, product

import numpy as np

from olsedu.algebra.justification.bounds import Bound, is_ordering, order_sides
from olsedu.algebra.justification.domains import Domain
from olsedu.algebra.justification.dual import is_negligible
from olsedu.algebra.justification.facts import Fact, Step
from olsedu.algebra.justification.point import Claim, Point
from olsedu.algebra.justification.squares import is_plainly_nonnegative
from olsedu.algebra.syntax.definitions import expand_once
from olsedu.algebra.syntax.names import FREE_T, HESSIAN
from olsedu.algebra.syntax.tree import (
    ONE,
    ZERO,
    Expression,
    Operator,
    Setting,
    apply_operator,
    create_number,
    create_sum,
    multiply_factors,
)
from olsedu.algebra.syntax.vocabulary import CORE_VOCABULARY, Vocabulary

CAUCHY_SCHWARZ = "applies the Cauchy–Schwarz inequality"
DISCRIMINANT = "takes the discriminant of a quadratic that is never negative"
SECOND_DERIVATIVE_TEST = "applies the second-derivative test to a quadratic"
MAX_SUMS = 12  # among which Cauchy–Schwarz is looked for
TOTALS = (Operator.SUM, Operator.EXPECTATION)
ABBREVIATED_TOTALS = {
    Operator.CALL,
    Operator.IMPLICIT_CALL,
    Operator.MEAN,
    Operator.CENTERED_SUM,
    Operator.SAMPLE_VARIANCE,
    Operator.SAMPLE_COVARIANCE,
    Operator.SAMPLE_SD,
    Operator.VARIANCE,
    Operator.COVARIANCE,
    Operator.SD,
}
TWO, FOUR = create_number(2), create_number(4)


class Citation(Enum):
    """Whether a line appeals to Cauchy–Schwarz."""

    NAMED = auto()  # it says so, and may apply it to the sums of earlier lines
    IMPLIED = auto()  # only if it has that form itself
    DOUBTED = auto()  # no: it comes after false inequalities, and may rest on them


def iter_cauchy_schwarz_bounds(
    sides: Iterable[Expression], setting: Setting, point: Point
) -> Iterator[Bound]:
    """Yield Σu² Σv² − (Σuv)², wherever sides have all three sums. Σ1 may be written as n."""
    totals = [total for side in sides for total in _iter_totals(side, point.vocabulary, setting)]
    totals = [*list(dict.fromkeys(totals))[:MAX_SUMS], create_sum(ONE)]
    summands = {total: point.evaluate_node(total.args[0], setting).value for total in totals}
    squares = [total for total in totals if (summands[total] >= 0).all()]
    for (first, second), cross in product(combinations(squares, 2), totals):
        if is_negligible(summands[first] * summands[second] - summands[cross] ** 2):
            yield Bound(first * second - cross**2, rule=CAUCHY_SCHWARZ)


def _iter_totals(
    node: Expression, vocabulary: Vocabulary, setting: Setting
) -> Iterator[Expression]:
    """Yield the sums and expectations in node, each without its constant factors."""
    if node.operator in TOTALS:
        (operand,) = node.args
        factors = operand.args if operand.operator is Operator.MULTIPLY else (operand,)
        yield replace(node, args=(multiply_factors([f for f in factors if f.free_indices]),))
        for factor in factors:
            if not factor.free_indices:
                yield from _iter_totals(factor, vocabulary, setting)
    elif node.operator in ABBREVIATED_TOTALS and (
        definition := expand_once(node, vocabulary, setting)
    ):
        yield from _iter_totals(definition, vocabulary, setting)
    else:
        for arg in node.args:
            yield from _iter_totals(arg, vocabulary, setting)


def iter_discriminant_bounds(fact: Fact, vocabulary: Vocabulary) -> Iterator[Bound]:
    """Yield 4ac − b², if fact shows that at² + bt + c is not negative for any t."""
    for quadratic, variable in iter_nonnegative_quadratics(fact, vocabulary):
        at_zero, at_one, at_minus_one = (
            quadratic.substitute_nodes({variable: value}) for value in (ZERO, ONE, -ONE)
        )
        a, b = (at_one + at_minus_one) / TWO - at_zero, (at_one - at_minus_one) / TWO
        yield Bound(FOUR * a * at_zero - b**2, (fact,), DISCRIMINANT)


def iter_nonnegative_quadratics(
    fact: Fact, vocabulary: Vocabulary
) -> Iterator[tuple[Expression, Expression]]:
    """Yield each multiplied-out expression that fact shows not to be negative, and its variable."""
    link = fact.claim.link
    candidates = [link.difference] if is_ordering(link) else []
    if link.is_equation:
        pairs = (link.sides, link.sides[::-1])
        candidates = [side for side, other in pairs if is_plainly_nonnegative(other, vocabulary)]
    for candidate in filter(lambda each: not each.has_derivative, candidates):
        in_sums = {
            name
            for node in candidate.iter_nodes()
            if node.operator in TOTALS
            for name in node.names
        }
        for node in dict.fromkeys(candidate.iter_nodes()):
            if _is_free_number(node, vocabulary) and node.label not in in_sums:
                yield candidate, node


def _is_free_number(node: Expression, vocabulary: Vocabulary) -> bool:
    if node.operator is not Operator.NAME or node.index or expand_once(node, vocabulary):
        return False
    is_declared = node.label not in CORE_VOCABULARY.numbers
    return is_declared or node == FREE_T or node.label in ("alpha", "beta", "c")


def find_second_derivative_step(claim: Claim, facts: Sequence[Fact], domain: Domain) -> Step | None:
    """Return the step to f(α, β) ≥ f(α̂, β̂), if facts show that f curves up in all directions."""
    greater, lesser = order_sides(claim.link)
    variables = list_function_variables(greater, domain.context.vocabulary)
    if not variables or not lesser.names.isdisjoint(each.label for each in variables):
        return None
    hessian = build_hessian(greater, variables)
    stated = [find_stated_value(entry, claim.setting, facts, domain.point) for entry in hessian]
    if not all(stated):
        return None
    cited = [fact for fact in stated if fact]
    if len(variables) == 2:
        determinant = hessian[0] * hessian[2] - hessian[1] ** 2
        positive = _find_positive_statement(determinant, claim.setting, facts, domain)
        if positive is None:
            return None
        cited.append(positive)
    return Step(tuple(dict.fromkeys(cited)), rule=SECOND_DERIVATIVE_TEST)


def list_function_variables(function: Expression, vocabulary: Vocabulary) -> list[Expression]:
    """Return the one or two free numbers that function depends on; none if there are more."""
    variables = {node for node in function.iter_nodes() if _is_free_number(node, vocabulary)}
    return sorted(variables, key=lambda node: node.label) if len(variables) <= 2 else []


def build_hessian(function: Expression, variables: Sequence[Expression]) -> list[Expression]:
    """Return the distinct second derivatives, row by row."""
    return [
        apply_operator(
            Operator.DERIVATIVE, first, apply_operator(Operator.DERIVATIVE, second, function)
        )
        for position, first in enumerate(variables)
        for second in variables[position:]
    ]


def find_stated_value(
    derivative: Expression, setting: Setting, facts: Sequence[Fact], point: Point
) -> Fact | None:
    """Return the fact that works out a second derivative, by itself or in the Hessian."""
    expected = point.evaluate_node(derivative, setting).value
    for fact in facts:
        link = fact.claim.link
        has_hessian = link.difference.has_derivative or HESSIAN.label in link.difference.names
        if link.is_equation and has_hessian:
            for side in link.sides:
                if not side.has_derivative and side != HESSIAN:
                    entries = point.evaluate_node(side, fact.claim.setting).value
                    if np.isclose(entries, expected).any():
                        return fact
    return None


def _find_positive_statement(
    determinant: Expression, setting: Setting, facts: Sequence[Fact], domain: Domain
) -> Fact | None:
    """Return a fact that equates a multiple of determinant to something plainly positive."""
    vocabulary = domain.context.vocabulary
    for fact in facts:
        link = fact.claim.link
        signs = {is_plainly_nonnegative(side, vocabulary) for side in link.sides}
        if link.is_equation and signs == {True, False} and fact.is_working:
            if domain.ratio_test.find_factor(determinant, link.left, fact.claim.setting):
                return fact
        elif is_ordering(link):
            greater, lesser = order_sides(link)
            is_trivial = is_plainly_nonnegative(greater, vocabulary) and lesser == ZERO
            is_multiple = domain.ratio_test.find_factor(determinant, link.difference, setting)
            if is_multiple and not is_trivial:
                return fact
    return None
