"""The goals of a derivation, and whether a claim states one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from olsedu.algebra.checking.rules import DerivationLine, DerivationRule
from olsedu.algebra.justification.bounds import iter_fact_bounds, list_sufficient_quantities
from olsedu.algebra.justification.domains import Domain
from olsedu.algebra.justification.facts import Fact, Standing
from olsedu.algebra.justification.point import Claim, Point, create_equation
from olsedu.algebra.justification.search import is_in_span
from olsedu.algebra.justification.spelling import measure_length
from olsedu.algebra.prover.shapes import compute_shape, expand_abbreviations
from olsedu.algebra.syntax.tree import Chain, Relation
from olsedu.algebra.syntax.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Goal:
    """A line that the student must reach."""

    line: DerivationLine
    stage: Sequence[DerivationLine]  # the model solution after the previous goal, through line

    @property
    def is_solution(self) -> bool:
        """Whether the goal is to solve for an unknown."""
        return self.line.rule is DerivationRule.SOLVE

    @cached_property
    def statement(self) -> Chain:
        """The goal without the intermediate sides of its chain."""
        chain = self.line.chain
        if not chain.is_equation or self.is_solution:
            return chain
        return replace(chain, sides=(chain.sides[0], chain.sides[-1]), relations=(Relation.EQUAL,))

    @cached_property
    def claims(self) -> list[Claim]:
        """What must be shown: one claim, or two for a pair of bounds."""
        links = self.statement.links[:1] if self.is_solution else self.statement.links
        return [Claim(link, self.statement.setting) for link in links]

    @cached_property
    def working(self) -> list[DerivationLine]:
        """The lines of the model solution that lead to it."""
        return [line for line in self.stage[:-1] if not line.is_premise]


def list_goals(lines: Sequence[DerivationLine]) -> list[Goal]:
    """Return the goals among lines. If none is marked, the last line is one."""
    goal_numbers = [line.number for line in lines if line.goal] or [len(lines)]
    stages = [lines[start:end] for start, end in pairwise([0, *goal_numbers])]
    return [Goal(stage[-1], stage) for stage in stages]


def is_solution(claim: Claim, expected: Claim, unknowns: set[str], vocabulary: Vocabulary) -> bool:
    """Whether claim isolates expected's unknown, using no unknowns that expected does not."""
    unknown, formula = expected.link.sides
    forbidden_names = (unknowns - formula.names) | {unknown.label}
    expanded = (expand_abbreviations(side, vocabulary, claim.setting) for side in claim.link.sides)
    has_formula = any(
        not side.names & forbidden_names and not side.has_derivative for side in expanded
    )
    return claim.link.is_equation and unknown in claim.link.sides and has_formula


def is_same_equation(
    claim: Claim, expected: Claim, point: Point, ignores_free_moves: bool = False
) -> bool:
    """Whether plain algebra turns each equation into the other."""
    if not claim.link.is_equation or not point.satisfies_claim(claim):
        return False
    actual_gradient, expected_gradient = (
        {
            term: block
            for term, block in point.get_gradient(each).items()
            if not (ignores_free_moves and term.is_free)
        }
        for each in (claim, expected)
    )
    if actual_gradient.keys() != expected_gradient.keys():
        return False
    if not expected_gradient:  # it is plain algebra itself, so only its shape identifies it
        return has_same_shape(claim, expected)
    return is_in_span(expected_gradient, [actual_gradient])


def has_same_shape(claim: Claim, expected: Claim) -> bool:
    shapes = {compute_shape(each.link.difference, ignore_scale=True) for each in (claim, expected)}
    return len(shapes) == 1


def is_statement(claim: Claim, expected: Claim, domain: Domain) -> bool:
    """Whether claim is expected in some spelling, with nothing left to simplify."""
    vocabulary, point = domain.context.vocabulary, domain.point
    if expected.link.is_equation:
        lengths = [
            measure_length(each.link.difference, vocabulary, each.setting)
            for each in (claim, expected)
        ]
        return is_same_equation(claim, expected, point) and lengths[0] <= lengths[1]
    if claim.link.is_equation:
        return False
    for bound in iter_fact_bounds(Fact(claim, Standing.GIVEN), vocabulary):
        for quantity in list_sufficient_quantities(expected.link, vocabulary):
            factor = domain.ratio_test.find_factor(quantity, bound.quantity, expected.setting)
            if factor and not point.get_gradient(
                create_equation(quantity, factor * bound.quantity, expected.setting)
            ):
                return True
    return False
