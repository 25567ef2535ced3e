"""How near an equation is to a goal: the goal in disguise, or a form on the way to it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations

from olsedu.algebra.justification.domains import Domain
from olsedu.algebra.justification.dual import is_negligible
from olsedu.algebra.justification.facts import Fact, Standing, Step
from olsedu.algebra.justification.goals import Goal, has_same_shape
from olsedu.algebra.justification.moves import (
    LINEARITY,
    MATRIX_ALGEBRA,
    ErrorTerm,
    Move,
    MoveKind,
)
from olsedu.algebra.justification.point import Claim, Point
from olsedu.algebra.justification.search import is_in_span
from olsedu.algebra.justification.spelling import Spelling, get_spelling
from olsedu.algebra.justification.squares import list_terms
from olsedu.algebra.syntax.tree import Operator

MAX_UNSIMPLIFIED_SIZE = 3  # of a step that reaches a goal's value, in a form that shows how
TOTAL_OPERATORS = (Operator.SUM, Operator.EXPECTATION, Operator.VARIANCE)


@dataclass(frozen=True)
class GoalComparison:
    """facts are those that hold on domain. In each method, step is how claim is reached."""

    facts: Sequence[Fact]
    domain: Domain

    @property
    def point(self) -> Point:
        return self.domain.point

    def gives_equation(self, claim: Claim, step: Step, expected: Claim) -> bool:
        """Whether expected follows from claim with nothing that step has not already cited."""
        gradient = self.point.get_gradient(expected)
        if not gradient:
            return has_same_shape(claim, expected)
        facts = [*step.facts, *self._list_restatements(claim)]
        # Σxe = Σx Σe hides the goal behind a factor that an earlier goal makes zero.
        is_product = all(len(list_terms(side)) == 1 for side in claim.link.sides)
        if is_product and (step.facts or step.list_moves(MoveKind.DEFINITION)):
            facts += [fact for fact in self.facts if fact.is_goal]
        claims = [claim, *(fact.claim for fact in facts if fact.claim.link.is_equation)]
        # A claim that keeps the goal's left side makes progress by any procedure. Another may only
        # wrap the goal in one, as H(I − H) = 0 wraps HH = H.
        is_progress = self._keeps_left_side(claim, expected)
        if not is_progress and self._is_same_total(claim, expected):
            return True
        procedures = step.list_moves(MoveKind.PROCEDURE) if is_progress else []

        def is_allowed(term: ErrorTerm) -> bool:
            return term in step.terms and term.move not in procedures

        return is_in_span(gradient, list(map(self.point.get_gradient, claims)), is_allowed)

    def is_single_move(self, claim: Claim, step: Step, expected: Claim) -> bool:
        """Whether step is one move on a form that the student has reached, as in A⁻¹A = I."""
        if step.size > 1 or step.facts or {Move.SPLIT_SUM, Move.SPLIT_EXPECTATION} & {*step.moves}:
            return False
        if not MATRIX_ALGEBRA.isdisjoint(step.moves):
            is_written_out = expected.link.left not in claim.link.difference.iter_nodes()
            return is_written_out and self._keeps_left_side(claim, expected)
        return not self._keeps_left_side(claim, expected) and bool(self._list_restatements(claim))

    def is_intermediate_form(self, claim: Claim, step: Step, goal: Goal) -> bool:
        """Whether claim gives the goal's value in a form that is yet to be simplified."""
        (expected,) = goal.claims
        values = {
            self.point.get_value_key(link.left, setting) for link, setting in (claim, expected)
        }
        if step.size > MAX_UNSIMPLIFIED_SIZE or len(values) > 1:
            return False
        restatements = self._list_restatements(claim)
        given = [fact for fact in restatements if not fact.line_number or fact.is_goal]
        modelled = [
            get_spelling(side, line.chain.setting, self.point)
            for line in goal.working
            for side in line.chain.sides
        ]
        results = self._collect_spellings(expected, given)
        # A form that the student has only respelled is no nearer, if a procedure is still to come.
        known = results
        if step.list_moves(MoveKind.PROCEDURE):
            known = self._collect_spellings(expected, restatements)
        return any(
            (side in modelled or any(side.key == each.key for each in results))
            and not any(map(side.is_respelling_of, known))
            for side in self._list_spellings(claim)
        )

    def has_like_terms(self, claim: Claim) -> bool:
        """Whether a side of claim shows terms that are yet to be collected."""
        values = self.domain.ratio_test.get_values
        for side in claim.link.sides:
            terms = [values(term, claim.setting) for term in list_terms(side) if term.names]
            if any(is_negligible(u * v[0] - v * u[0]) for u, v in combinations(terms, 2)):
                return True
        return False

    def _is_same_total(self, claim: Claim, expected: Claim) -> bool:
        """Whether claim only moves terms in or out of a total, as in E[β̂ − β] = 0 for E[β̂] = β."""
        return (
            expected.link.left.operator in TOTAL_OPERATORS
            and is_in_span(
                self.point.get_gradient(expected),
                [self.point.get_gradient(claim)],
                lambda term: term.move in LINEARITY,
            )
            and any(
                term.move not in LINEARITY and not term.is_free
                for term in self.point.get_gradient(expected)
            )
        )

    def _keeps_left_side(self, claim: Claim, expected: Claim) -> bool:
        left, _ = self._list_spellings(expected)
        return left.key in self._collect_keys(claim)

    def _list_restatements(self, claim: Claim) -> list[Fact]:
        """Return the equations that share a side with claim, and are not working."""
        keys = self._collect_keys(claim)
        return [
            fact
            for fact in self.facts
            if fact.claim.link.is_equation
            and fact.standing is not Standing.CONDITION
            and not keys.isdisjoint(self._collect_keys(fact.claim))
            and not fact.is_working
        ]

    def _collect_keys(self, claim: Claim) -> set[Hashable]:
        """Return the keys of the sides of claim that are not numbers."""
        return {spelling.key for spelling in self._list_spellings(claim) if spelling.length}

    def _collect_spellings(self, expected: Claim, facts: Sequence[Fact]) -> list[Spelling]:
        claims = [expected, *(fact.claim for fact in facts)]
        return [spelling for claim in claims for spelling in self._list_spellings(claim)]

    def _list_spellings(self, claim: Claim) -> list[Spelling]:
        return [get_spelling(side, claim.setting, self.point) for side in claim.link.sides]
