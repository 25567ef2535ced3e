"""Quantities that are known not to be negative, from which an inequality may follow."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from olsedu.algebra.justification.facts import Fact
from olsedu.algebra.justification.point import Claim
from olsedu.algebra.justification.squares import is_plainly_nonnegative, iter_nonnegative_parts
from olsedu.algebra.syntax.tree import ONE, Expression, Link, Operator, Relation, create_sum
from olsedu.algebra.syntax.vocabulary import Vocabulary

MAX_PAIRED_FACTS = 5  # the latest inequalities, which are tried two at a time


class Bound(NamedTuple):
    """The statement that quantity is not negative, and what it rests on."""

    quantity: Expression
    facts: tuple[Fact, ...] = ()
    rule: str = ""


def is_ordering(link: Link) -> bool:
    return link.relation not in (Relation.EQUAL, Relation.NOT_EQUAL)


def order_sides(link: Link) -> tuple[Expression, Expression]:
    """Return the greater side, then the lesser."""
    return (link.right, link.left) if link.relation.is_ascending else link.sides


def list_sufficient_quantities(link: Link, vocabulary: Vocabulary) -> list[Expression]:
    """Return quantities that prove link if they are not negative, as 1 − r² proves r ≤ 1."""
    greater, lesser = order_sides(link)
    quantities = [link.difference]
    if link.relation is Relation.NOT_EQUAL:
        return [*quantities, -link.difference]
    if is_plainly_nonnegative(greater, vocabulary):
        quantities.append(greater**2 - lesser**2)
    if lesser.operator is Operator.NEGATE and is_plainly_nonnegative(lesser.args[0], vocabulary):
        quantities.append(lesser**2 - greater**2)
    return quantities


def iter_plain_bounds(claim: Claim, vocabulary: Vocabulary) -> Iterator[Bound]:
    """Yield the squares that claim itself shows."""
    yield Bound(ONE)
    for side in claim.link.sides:
        yield from map(Bound, iter_nonnegative_parts(side, vocabulary))


def iter_binomial_bounds(claim: Claim) -> Iterator[Bound]:
    """Yield (u ± v)² for each u² and v² in an inequality about one row, such as 2uv ≤ u² + v²."""
    if claim.link.difference.free_indices:
        nodes = dict.fromkeys(claim.link.difference.iter_nodes())
        bases = [node.args[0] for node in nodes if node.operator is Operator.POWER]
        for u, v in combinations(bases[:MAX_PAIRED_FACTS], 2):
            yield from (Bound((u - v) ** 2), Bound((u + v) ** 2))


def iter_fact_bounds(fact: Fact, vocabulary: Vocabulary) -> Iterator[Bound]:
    """Yield what an inequality states, or the squares that an equation shows."""
    link = fact.claim.link
    if link.is_equation:
        yield from iter_plain_bounds(fact.claim, vocabulary)
    elif is_ordering(link):
        greater, lesser = order_sides(link)
        yield Bound(link.difference, (fact,))
        if link.difference.free_indices == {"i"}:
            yield Bound(create_sum(link.difference), (fact,))
        if is_plainly_nonnegative(lesser, vocabulary):
            yield Bound(greater**2 - lesser**2, (fact,))
        for factor in greater.args if greater.operator is Operator.MULTIPLY else ():
            if is_plainly_nonnegative(factor, vocabulary):
                yield Bound(link.difference / factor, (fact,))
        for part in iter_nonnegative_parts(lesser, vocabulary):
            yield Bound(link.difference + part, (fact,))


def iter_paired_bounds(facts: Sequence[Fact]) -> Iterator[Bound]:
    """Yield the sum and the product of each two inequalities."""
    inequalities = [fact for fact in facts if is_ordering(fact.claim.link)]
    for pair in combinations(inequalities[:MAX_PAIRED_FACTS], 2):
        first, second = (fact.claim.link.difference for fact in pair)
        yield Bound(first + second, pair)
        yield Bound(first * second, pair)
