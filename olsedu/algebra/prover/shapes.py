"""Structural comparison of expressions.

All sides of a true equation have the same value, so an exercise tells them apart by shape. A shape
ignores the order of terms and elementary arithmetic, and treats a sum as opaque.
"""

from collections.abc import Hashable
from fractions import Fraction
from functools import reduce
from operator import mul

from olsedu.algebra.budget import limit_operations
from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.prover.matrices import create_word
from olsedu.algebra.prover.polynomial import (
    Atom,
    AtomKind,
    MatrixFactor,
    Polynomial,
    add_polynomials,
    create_constant,
    create_power,
    create_term,
    invert_monomial,
)
from olsedu.algebra.syntax.definitions import expand_once
from olsedu.algebra.syntax.tree import Expression, Operator, Setting
from olsedu.algebra.syntax.vocabulary import Vocabulary

# Results are stated in these names, so they do not count as abbreviations.
RESULT_NAMES = frozenset({"alpha_hat", "beta_hat", "r", "R2", "rho"})
NAMED_OPERATORS = (
    Operator.NAME,
    Operator.ARRAY,
    Operator.CENTERED_SUM,
    Operator.CALL,
    Operator.IMPLICIT_CALL,
)

type Shape = Hashable


def expand_abbreviations(
    node: Expression, vocabulary: Vocabulary, setting: Setting = Setting.SAMPLE
) -> Expression:
    """Replace each abbreviation in node, such as Sxx, eᵢ or SSR, by its definition."""
    is_named = node.operator in NAMED_OPERATORS and node.label not in RESULT_NAMES
    is_compound_mean = node.operator is Operator.MEAN and node.args[0].args
    if node.label == "SSR" and len(node.args) == 3:
        setting = Setting.TWO_PREDICTOR_SAMPLE
    if (is_named or is_compound_mean) and (definition := expand_once(node, vocabulary, setting)):
        return expand_abbreviations(definition, vocabulary, setting)
    if node.operator is Operator.DERIVATIVE:
        return node
    return node.map_args(lambda arg: expand_abbreviations(arg, vocabulary, setting))


def compute_shape(node: Expression, distribute: bool = False, ignore_scale: bool = False) -> Shape:
    """Return a key that is equal for expressions of the same shape; the shape of zero is ().

    distribute multiplies out products of sums. ignore_scale makes constant multiples equal.
    """
    try:
        with limit_operations():
            terms = _to_polynomial(node, distribute).to_tuple()
    except UndecidedError:
        return node
    if not ignore_scale or not terms:
        return terms
    _, scale = terms[0]
    return tuple((term, coefficient / scale) for term, coefficient in terms)


def _to_polynomial(node: Expression, distribute: bool) -> Polynomial:
    def to_factor(polynomial: Polynomial) -> Polynomial:
        return polynomial if distribute else _wrap_sum(polynomial)

    args = [_to_polynomial(arg, distribute) for arg in node.args]
    match node.operator:
        case Operator.NUMBER:
            return create_constant(Fraction(node.label))
        case Operator.ADD:
            return add_polynomials(args)
        case Operator.NEGATE:
            return -args[0]
        case Operator.MULTIPLY:
            return reduce(mul, map(to_factor, args))
        case Operator.POWER if node.label.isdigit() and int(node.label) > 0:
            return to_factor(args[0]) ** int(node.label)
        case Operator.DIVIDE if args[1] and not args[1].has_matrix:
            (((monomial, _), coefficient),) = _wrap_sum(args[1]).terms.items()
            return (
                to_factor(args[0])
                * create_constant(1 / coefficient)
                * create_term(invert_monomial(monomial))
            )
    is_matrix = node.operator in (Operator.ARRAY, Operator.MATRIX) or any(
        arg.has_matrix for arg in args
    )
    return _create_opaque_symbol(f"{node.operator} {node.label} {node.index}", args, is_matrix)


def _wrap_sum(polynomial: Polynomial) -> Polynomial:
    """Turn a sum of several terms into one symbol, so that products do not distribute over it."""
    if len(polynomial.terms) < 2:
        return polynomial
    return _create_opaque_symbol("()", [polynomial], polynomial.has_matrix)


def _create_opaque_symbol(label: str, args: list[Polynomial], is_matrix: bool) -> Polynomial:
    label += str(hash(tuple(arg.to_tuple() for arg in args)))  # compared only within one process
    return (
        create_word(MatrixFactor(label))
        if is_matrix
        else create_power(Atom(AtomKind.NUMBER, label))
    )
