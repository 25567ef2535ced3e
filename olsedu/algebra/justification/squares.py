"""The parts of an expression that are plainly not negative, because they are squares."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from olsedu.algebra.syntax.definitions import expand_once
from olsedu.algebra.syntax.tree import ONE, SIGMA, Expression, N, Operator, add_terms, list_operands
from olsedu.algebra.syntax.vocabulary import Vocabulary

MAX_TERMS = 4  # of one side, whose every subset is tried
NONNEGATIVE_OPERATORS = {Operator.NUMBER, Operator.SQRT, Operator.ABS, Operator.NORM}
SIGN_PRESERVING_OPERATORS = {
    Operator.ADD,
    Operator.DIVIDE,
    Operator.SUM,
    Operator.MEAN,
    Operator.EXPECTATION,
}


def is_plainly_nonnegative(node: Expression, vocabulary: Vocabulary) -> bool:
    if node.operator in NONNEGATIVE_OPERATORS or node in (N, N - ONE, SIGMA):
        return True
    if node.operator in (Operator.CALL, Operator.IMPLICIT_CALL) and node.label in ("SSR", "MSE"):
        return True
    if node.operator is Operator.POWER and Fraction(node.label) % 2 == 0:
        return not node.args[0].has_array or node.args[0].operator is Operator.NORM
    if node.operator is Operator.MULTIPLY:
        unpaired = _remove_mirrored_factors(list_operands(node, Operator.MULTIPLY))
        return all(is_plainly_nonnegative(factor, vocabulary) for factor in unpaired)
    if node.operator in SIGN_PRESERVING_OPERATORS or node.operator is Operator.POWER:
        return all(is_plainly_nonnegative(arg, vocabulary) for arg in node.args)
    definition = expand_once(node, vocabulary)
    return definition is not None and is_plainly_nonnegative(definition, vocabulary)


def list_terms(node: Expression) -> list[Expression]:
    """Return the terms of node. A product with one bracket of scalars is multiplied out."""
    if node.operator is Operator.ADD:
        return [term for arg in node.args for term in list_terms(arg)]
    if node.operator is Operator.MULTIPLY and not node.has_array:
        brackets = [arg for arg in node.args if arg.operator is Operator.ADD and arg != N - ONE]
        if len(brackets) == 1:
            return [node.substitute_nodes({brackets[0]: term}) for term in list_terms(brackets[0])]
    return [node]


def iter_nonnegative_parts(side: Expression, vocabulary: Vocabulary) -> Iterator[Expression]:
    """Yield each sum of those terms of side that are plainly not negative."""
    terms = [term for term in list_terms(side) if is_plainly_nonnegative(term, vocabulary)]
    for count in range(1, MAX_TERMS + 1):
        yield from map(add_terms, combinations(terms[-MAX_TERMS:], count))


def list_squared_bases(term: Expression) -> list[Expression]:
    """Return each u that term has as u², or as u′Au, outside every sum over the rows."""
    if term.operator is Operator.POWER and term.label == "2":
        return [term.args[0]]
    if term.operator is Operator.DIVIDE:
        return list_squared_bases(term.args[0])
    if term.operator is not Operator.MULTIPLY:
        return []
    if term.args[0] == term.args[-1].to_transpose():
        return [term.args[-1]]
    return [base for factor in term.args for base in list_squared_bases(factor)]


def _remove_mirrored_factors(factors: list[Expression]) -> list[Expression]:
    """Return factors without those that pair up, as in uu or u′X′Xu."""
    remaining = list(factors)
    for factor in factors:
        partner = factor.to_transpose() if factor.has_array else factor
        others = list(remaining)
        if factor in others:
            others.remove(factor)
            if partner in others:
                others.remove(partner)
                remaining = others
    return remaining
