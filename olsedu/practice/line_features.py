"""How alike two lines are on the page, measured by the values of their subexpressions.

Lines that plain algebra turns into each other have the same gradient, but not the same parts.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.justification.dual import collapse_axes, compute_key, is_negligible
from olsedu.algebra.justification.point import Claim, Point, create_equation
from olsedu.algebra.prover.shapes import expand_abbreviations
from olsedu.algebra.syntax.tree import Expression, Operator, Setting, add_terms, list_operands

MAX_PADDING_TERMS = 3  # in one group that adds up to zero
MAX_SEARCHED_TERMS = 12  # the last ones of a side

type Features = Counter[Hashable]


def compute_features(claim: Claim, point: Point) -> Features:
    """Count the subexpressions of claim by their value at point, up to sign."""
    features: Features = Counter()
    for side in claim.link.sides:
        for node in _iter_parts(side):
            with suppress(UndecidedError):  # such as the name of a function's variable
                features[compute_value_key(node, claim.setting, point)] += 1
    return features


def compute_value_key(node: Expression, setting: Setting, point: Point) -> Hashable:
    """Return a key that is equal for expressions of equal or opposite value.

    Many unrelated expressions are zero, so those are told apart by their names.
    """
    value = point.evaluate_node(node, setting).value
    if is_negligible(value):
        return _collect_names(node, setting, point)
    return abs(compute_key(collapse_axes(value)))


def measure_distance(first: Features, second: Features) -> int:
    """Return the number of subexpressions that only one of two lines has."""
    return (first - second).total() + (second - first).total()


def remove_padding(claim: Claim, references: Sequence[Claim], point: Point) -> Claim:
    """Return claim without terms that add up to zero, unless references have similar ones."""
    expected_names = {
        _collect_names(add_terms(group), reference.setting, point)
        for reference in references
        for side in reference.link.sides
        for group in _iter_zero_groups(list_operands(side, Operator.ADD), reference.setting, point)
    }
    sides = []
    for side in claim.link.sides:
        terms = remaining = list_operands(side, Operator.ADD)
        for group in _iter_zero_groups(terms, claim.setting, point):
            is_expected = _collect_names(add_terms(group), claim.setting, point) in expected_names
            if not is_expected and len(group) < len(remaining) and set(group) <= set(remaining):
                remaining = list((Counter(remaining) - Counter(group)).elements())
        sides.append(side if remaining == terms else add_terms(remaining))
    return create_equation(sides[0], sides[1], claim.setting)


def _iter_zero_groups(
    terms: Sequence[Expression], setting: Setting, point: Point
) -> Iterator[tuple[Expression, ...]]:
    """Yield the groups of terms that add up to zero, from the smallest, but not all of terms."""
    values = [(term, point.evaluate_node(term, setting).value) for term in terms]
    for size in range(1, min(MAX_PADDING_TERMS + 1, len(terms))):
        for group in combinations(values[-MAX_SEARCHED_TERMS:], size):
            if is_negligible(sum((value for _, value in group[1:]), group[0][1])):
                yield tuple(term for term, _ in group)


def _collect_names(node: Expression, setting: Setting, point: Point) -> frozenset[str]:
    return expand_abbreviations(node, point.vocabulary, setting).names - {"n"}


def _iter_parts(node: Expression) -> Iterator[Expression]:
    if node.operator not in (Operator.NUMBER, Operator.NEGATE):
        yield node
    if node.operator not in (Operator.DERIVATIVE, Operator.MEAN, Operator.CENTERED_SUM):
        for arg in node.args:
            yield from _iter_parts(arg)
