"""The rule that a goal needs working: one step may not do all that a goal takes.

Without it, a goal that is only two or three moves from the premises could simply be stated,
whether as it is, rearranged or padded.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from olsedu.algebra.justification.bounds import iter_plain_bounds, list_sufficient_quantities
from olsedu.algebra.justification.domains import Domain
from olsedu.algebra.justification.facts import Fact, Standing, Step
from olsedu.algebra.justification.goal_comparison import GoalComparison
from olsedu.algebra.justification.goals import Goal
from olsedu.algebra.justification.moves import (
    LINEARITY,
    Move,
    MoveKind,
    get_move_group,
)
from olsedu.algebra.justification.point import Claim, Gradient, Point, create_equation
from olsedu.algebra.justification.search import CombinationSearch, is_in_span
from olsedu.algebra.justification.theory import Theory
from olsedu.algebra.syntax.tree import Expression

MAX_SOLVING_SIZE = 3  # of a step that leaves no unknown inside a sum
MAX_CITATIONS = 2  # of premises, in a step that gives a goal
ENCLOSING_MOVES = {*LINEARITY, Move.MULTIPLY_OUT, Move.DIFFERENTIATE}


@dataclass(frozen=True)
class LeapCheck:
    """Judges steps toward open_goals. facts are those that hold on domain."""

    theory: Theory
    open_goals: Sequence[Goal]
    facts: Sequence[Fact]
    domain: Domain

    @property
    def point(self) -> Point:
        return self.domain.point

    @property
    def _comparison(self) -> GoalComparison:
        return GoalComparison(self.facts, self.domain)

    def is_equation_leap(self, claim: Claim, step: Step) -> bool:
        """Whether step reaches a goal, or what is as good as one, without working."""
        if len(step.facts) == 1 and step.facts[0].line_number and step.size == 1:
            return False  # it rearranges a line that has passed this check
        return any(
            self._is_solution_leap(goal, claim, step)
            if goal.is_solution
            else self._is_identity_leap(goal, claim, step)
            for goal in self.open_goals
        )

    def is_inequality_leap(self, claim: Claim, equation: Claim, step: Step) -> bool:
        """Whether step, which rests on equation, gives a goal's inequality without working."""
        if step.rule or not step.size or any(fact.is_working for fact in _list_inequalities(step)):
            return False
        if _list_inequalities(step) and any(map(self._has_one_bound, self.open_goals)):
            return False
        vocabulary = self.theory.vocabulary
        is_goal = any(
            self.domain.ratio_test.find_factor(required, quantity, claim.setting)
            for goal in self.open_goals
            for required in self._iter_required_quantities(goal)
            for quantity in list_sufficient_quantities(claim.link, vocabulary)
        )
        return is_goal and not self._rests_on_working(equation, step)

    def _is_solution_leap(self, goal: Goal, claim: Claim, step: Step) -> bool:
        gradient = self.point.get_gradient(claim)
        is_enclosed = any(term.has_unknown and term.move in ENCLOSING_MOVES for term in gradient)
        if is_enclosed or not _has_unknown(gradient):
            return False
        size = step.size
        if {Move.SPLIT_SUM, Move.EXPAND_DEVIATIONS} <= set(step.moves):
            size += 1  # it takes one sum apart and puts others together
        if self.theory.is_goal_statement(claim, goal, goal.claims[0]):
            equations = [f for f in step.facts if _has_unknown(self.point.get_gradient(f.claim))]
            must_eliminate = goal.claims[0].link.right.names.isdisjoint(self.theory.unknowns)
            if (must_eliminate and len(equations) > 1) or Move.DIFFERENTIATE in step.moves:
                size += 1  # solving is a move too, unless one equation is merely rearranged
        return size > MAX_SOLVING_SIZE or not self._rests_on_working(claim, step)

    def _is_identity_leap(self, goal: Goal, claim: Claim, step: Step) -> bool:
        for expected in goal.claims:
            if not self.point.satisfies_claim(expected):
                continue
            if expected.link.is_equation:
                is_leap = self._comparison.gives_equation(claim, step, expected) and not (
                    self._comparison.is_single_move(claim, step, expected)
                    or self._comparison.is_intermediate_form(claim, step, goal)
                )
            elif self._has_one_bound(goal):
                is_leap = False  # the working for one bound shows how the other goes
            else:
                equations = self._iter_key_equations(claim, goal)
                is_leap = any(
                    self._comparison.gives_equation(claim, step, each) for each in equations
                )
                is_leap = is_leap and not self._comparison.has_like_terms(claim)
            if is_leap:
                return _is_too_large_for_goal(step) or not self._rests_on_working(claim, step)
        return False

    def _iter_key_equations(self, claim: Claim, goal: Goal) -> Iterator[Claim]:
        """Yield the equations that would make goal's inequality a square that claim shows."""
        for bound in iter_plain_bounds(claim, self.theory.vocabulary):
            for required in self._iter_required_quantities(goal):
                factor = self.domain.ratio_test.find_factor(required, bound.quantity, claim.setting)
                if factor:
                    yield create_equation(required, factor * bound.quantity, claim.setting)

    def _iter_required_quantities(self, goal: Goal) -> Iterator[Expression]:
        for expected in goal.claims:
            if not expected.link.is_equation:
                yield from list_sufficient_quantities(expected.link, self.theory.vocabulary)

    def _has_one_bound(self, goal: Goal) -> bool:
        comparisons = [fact for fact in self.facts if not fact.claim.link.is_equation]
        return len(goal.claims) > 1 and any(
            self.theory.is_goal_statement(fact.claim, goal, expected)
            for fact in comparisons
            for expected in goal.claims
        )

    def _rests_on_working(self, claim: Claim, step: Step) -> bool:
        """Whether step uses working that as many premises, definitions or goals cannot replace."""
        procedures = step.list_moves(MoveKind.PROCEDURE)
        if not procedures and self._rests_on_substitutions(claim, step):
            return True
        if not any(fact.is_working and self._is_available(fact) for fact in step.facts):
            return False
        citations = [
            self.point.get_gradient(other)
            for other in (
                *(fact.claim for fact in self.facts if not fact.is_working),
                *self._list_other_goals(claim, step),
            )
            if other.link.is_equation
        ]
        search = CombinationSearch(
            self.point.get_gradient(claim),
            citations,
            [move for move in self.theory.moves if move.kind is not MoveKind.PROCEDURE],
            lambda term: term.is_free or (term.move in procedures and term in step.terms),
        )
        count = len(step.facts) + len(step.list_moves(MoveKind.DEFINITION, MoveKind.ASSUMPTION))
        return not any(next(search.iter_combinations(size), None) for size in range(count + 1))

    def _is_available(self, fact: Fact) -> bool:
        """Whether fact is not another goal's working. Equations in two unknowns serve both."""
        return not fact.is_spent or _has_unknown(self.point.get_gradient(fact.claim))

    def _list_other_goals(self, claim: Claim, step: Step) -> list[Claim]:
        """Return the open goals that claim does not give, since working on them is not its own."""
        return [
            expected
            for goal in self.open_goals
            for expected in goal.claims
            if expected.link.is_equation
            and not goal.is_solution
            and self.point.satisfies_claim(expected)
            and not self._comparison.gives_equation(claim, step, expected)
        ]

    def _rests_on_substitutions(self, claim: Claim, step: Step) -> bool:
        """Whether the definitions that claim needs have each been put in, on lines of their own."""
        lines = [fact for fact in step.facts if fact.is_substitution and not fact.is_spent]
        if len(lines) > 1 and not step.list_moves(MoveKind.DEFINITION):
            return True
        if not any(fact.is_substitution and not fact.is_spent for fact in self.facts):
            return False
        gradient = self.point.get_gradient(claim)
        substitutions = [
            self.point.get_gradient(f.claim)
            for f in self.facts
            if f.is_substitution and not f.claim.link.difference.free_indices
        ]
        return any(term.move is Move.GIVEN_COLUMN for term in gradient) and is_in_span(
            gradient, substitutions, lambda term: term.move is not Move.GIVEN_COLUMN
        )


def _is_too_large_for_goal(step: Step) -> bool:
    """Whether step itself does two kinds of work, or cites more than a short step can."""
    groups = set(map(get_move_group, step.list_moves(MoveKind.PROCEDURE)))
    kind_count = len(groups) + bool(step.list_moves(MoveKind.DEFINITION))
    citation_count = sum(fact.standing is Standing.GIVEN for fact in step.facts)
    if Move.EXPAND_DEVIATIONS in step.moves:  # it stands for the short cuts for Sxx and Sxy
        citation_count += 2
    return kind_count > 1 or citation_count > MAX_CITATIONS


def _has_unknown(gradient: Gradient) -> bool:
    return any(term.move is None for term in gradient)


def _list_inequalities(step: Step) -> list[Fact]:
    return [fact for fact in step.facts if not fact.claim.link.is_equation]
