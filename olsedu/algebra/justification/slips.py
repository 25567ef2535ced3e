"""Data on which a false line holds, so that the lines that follow from it hold there too."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from olsedu.algebra.budget import limit_operations
from olsedu.algebra.errors import UndecidedError, UndefinedValueError, UnreadableError
from olsedu.algebra.justification.claims import split_chain
from olsedu.algebra.justification.domains import Domain
from olsedu.algebra.justification.dual import Dual
from olsedu.algebra.justification.moves import ErrorTerm
from olsedu.algebra.justification.point import Claim, create_equation
from olsedu.algebra.justification.theory import Theory
from olsedu.algebra.numeric.generation import satisfy_assumptions
from olsedu.algebra.syntax.tree import ZERO, Expression, Operator


class Variant(NamedTuple):
    """One way to make a slip true."""

    equations: Sequence[Claim]  # that determine the unknowns
    redefinitions: Sequence[Claim]  # each gives its left side the value of its right


def list_slip_domains(slip: Claim, earlier_slips: Sequence[Claim], theory: Theory) -> list[Domain]:
    """Return the ways to make slip true: redefine one of its sides, or solve it for an unknown."""
    if not slip.link.is_equation:
        return []
    domains = (_create_domain(each, theory) for each in _iter_variants(slip, earlier_slips, theory))
    return [domain for domain in domains if domain and domain.point.satisfies_claim(slip)]


def is_multiple_of(claim: Claim, false_claim: Claim, theory: Theory) -> bool:
    """Whether claim is out by what false_claim is out by, up to a plain factor."""
    if not (claim.link.is_equation and false_claim.link.is_equation):
        return False
    error, difference = false_claim.link.difference, claim.link.difference
    numbers = {node for node in difference.iter_nodes() if node.operator is Operator.NAME}
    multiples = [error, *(error * number for number in numbers if not number.index)]
    test = theory.domains.conditional.ratio_test
    return any(
        test.find_factor(difference, each, claim.setting)
        for multiple in multiples
        for each in (multiple, -multiple)
    )


def _iter_variants(
    slip: Claim, earlier_slips: Sequence[Claim], theory: Theory
) -> Iterator[Variant]:
    conditions = [claim for chain in theory.conditions for claim in split_chain(chain)]
    (left, _, right), setting = slip
    for side, other in [(left, right), (right, left)]:
        if side.names:
            yield Variant(conditions, [create_equation(side, other, setting)])
    if theory.is_objective(left, setting):  # the student goes on to minimise its false form
        derivatives = [each.link.left for each in conditions if each.link.left.has_derivative]
        false_forms = [replace(each, args=(each.args[0], right)) for each in derivatives]
        pairs = zip(derivatives, false_forms, strict=True)
        yield Variant(
            [create_equation(each, ZERO, setting) for each in false_forms],
            [slip, *(create_equation(*pair, setting) for pair in pairs)],
        )
    elif conditions and slip.link.difference.names & theory.unknowns:
        equation, redefinitions = slip, []
        if left.has_derivative:  # the student goes on to set its false value to zero
            equation, redefinitions = create_equation(right, ZERO, setting), [slip]
        for others in combinations([*conditions, *earlier_slips], len(conditions) - 1):
            yield Variant([equation, *others], redefinitions)


def _create_domain(variant: Variant, theory: Theory) -> Domain | None:
    base, context = theory.domains.conditional, theory.context
    assumptions = [claim for chain in context.assumptions for claim in split_chain(chain)]
    with (
        limit_operations(),
        suppress(UndecidedError, UndefinedValueError, UnreadableError, KeyError),
    ):
        links = [
            link.map_sides(context.create_expander(setting))
            for link, setting in (*variant.equations, *assumptions)
        ]
        keys = theory.conditional_context.unknown_keys
        sample = satisfy_assumptions(base.point.variables.sample, links, keys)
        if sample is None:
            return None
        point = base.with_point(sample).point
        overrides: dict[Expression, Dual] = {}
        for (side, _, other), setting in variant.redefinitions:
            value = point.evaluate_node(other, setting)
            overrides[side] = value.add_error(ErrorTerm(None, side), value.value.shape)
        return base.with_point(sample, overrides)
    return None
