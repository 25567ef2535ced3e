"""The scope of Σ and ∂/∂β: which factors of a term they apply to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from olsedu.algebra.budget import require_at_most
from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.syntax.tree import POPULATION_OPERATORS, Expression, Operator, multiply_factors
from olsedu.core import limits


class TermFactor(NamedTuple):
    """One factor of a term, as parsed."""

    separator: str  # the "*", "/" or "" before it
    node: Expression
    is_prefix: bool = False  # a Σ or a ∂/∂β that still lacks its operand


def build_term(factors: list[TermFactor]) -> Expression:
    """Give each prefix operator its operand, from right to left, and multiply the factors."""
    while any(factor.is_prefix for factor in factors):
        factors = _apply_last_prefix(factors)
    return _build_product(factors)


def _build_product(factors: Sequence[TermFactor]) -> Expression:
    """Multiply and divide from left to right, so that 1/n Σx is (1/n) Σx."""
    operands: list[Expression] = []
    for separator, node, _ in factors:
        if separator == "/":
            operands = [multiply_factors(operands) / node]
        else:
            operands.append(node)
        require_at_most(operands[-1].depth, limits.MAX_NESTING_DEPTH, "levels of nesting")
    return multiply_factors(operands)


def apply_derivatives(variables: Sequence[Expression], operand: Expression) -> Expression:
    for variable in variables:
        operand = Expression(Operator.DERIVATIVE, (variable, operand))
    return operand


def bind_index(node: Expression) -> Expression:
    """Give a sum with no explicit index the alphabetically last free index of its arguments."""
    arguments = Expression(Operator.ADD, node.args)
    if node.index or arguments.free_indices:
        return replace(node, index=node.index or max(arguments.free_indices))
    # E(yⱼ) binds j until the setting is known; under the model, j is free.
    indices = [n.index for n in arguments.iter_nodes() if n.operator in POPULATION_OPERATORS]
    return replace(node, index=max(indices, default="") or "i")


def _apply_last_prefix(factors: list[TermFactor]) -> list[TermFactor]:
    start = max(position for position, factor in enumerate(factors) if factor.is_prefix)
    separator, prefix, _ = factors[start]
    following = factors[start + 1 :]
    if following[0].separator:
        raise UnreadableError(
            f"Found {following[0].separator!r} where the thing to sum or differentiate goes."
        )
    if prefix.operator is Operator.SUM:
        count = _count_summand_factors(prefix.index, following)
        node = bind_index(replace(prefix, args=(_build_product(following[:count]),)))
    else:
        count = len(following)
        node = apply_derivatives(prefix.args, _build_product(following))
    return [*factors[:start], TermFactor(separator, node), *following[count:]]


def _count_summand_factors(index: str, factors: list[TermFactor]) -> int:
    """A summand extends to the last factor with the sum's index, and over constants after it."""
    free_indices = [factor.node.free_indices for factor in factors]
    indices = frozenset(index) or next(filter(None, free_indices), frozenset())
    count = max((k + 1 for k, free in enumerate(free_indices) if free & indices), default=1)
    while (
        count < len(factors)
        and factors[count - 1].separator != "/"
        and _is_constant_multiplier(factors[count])
    ):
        count += 1
    return count


def _is_constant_multiplier(factor: TermFactor) -> bool:
    return (
        factor.separator != "/"
        and not factor.node.free_indices
        and Operator.SUM not in factor.node.operators
    )
