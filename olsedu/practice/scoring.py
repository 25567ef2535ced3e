"""The score of a derivation: credit for each goal, less a deduction for each error."""

from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum, auto
from fractions import Fraction

from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.justification.claims import split_chain
from olsedu.algebra.justification.facts import Fact, Standing
from olsedu.algebra.justification.goals import Goal
from olsedu.algebra.justification.ledger import Ledger
from olsedu.algebra.justification.point import Claim, Point
from olsedu.algebra.justification.spelling import get_spelling

ERROR_DEDUCTION = Fraction(1, 10)  # of the credit
MAX_DEDUCTION = Fraction(1, 2)
MAX_SLIP_LENGTH = 3  # the letters that a slip may add to a result


class GoalResult(StrEnum):
    MET = auto()
    CARRIED = auto()  # it is reached by sound working from a slip
    STARTED = auto()  # some justified working leads toward it
    MISSING = auto()

    @property
    def heading(self) -> str:
        return HEADINGS[self]


HEADINGS = {
    GoalResult.MET: "Shown",
    GoalResult.CARRIED: "Reached with a slip carried forward",
    GoalResult.STARTED: "Started",
    GoalResult.MISSING: "Not shown",
}
CREDITS = {
    GoalResult.MET: Fraction(1),
    GoalResult.CARRIED: Fraction(1, 2),
    GoalResult.STARTED: Fraction(1, 4),
    GoalResult.MISSING: Fraction(0),
}


def compute_score(results: Sequence[GoalResult], error_count: int) -> float:
    credit = sum(CREDITS[result] for result in results) / Fraction(len(results))
    deduction = min(ERROR_DEDUCTION * error_count, MAX_DEDUCTION)
    return float(credit * (1 - deduction))


def assess_goal(goal: Goal, ledger: Ledger) -> GoalResult:
    if ledger.goals.is_met(goal):
        return GoalResult.MET
    point = ledger.theory.domains.conditional.point
    unspent = [fact for fact in ledger.list_established() if not fact.is_spent]
    if not any(_leads_to_goal(fact, goal, point) for fact in unspent):
        return GoalResult.MISSING
    if any(_is_carried_result(fact, goal, ledger) for fact in ledger.facts):
        return GoalResult.CARRIED
    return GoalResult.STARTED


def _is_carried_result(fact: Fact, goal: Goal, ledger: Ledger) -> bool:
    """Whether fact is carried forward from a slip, and has the form of the goal."""
    if fact.standing is not Standing.CARRIED:
        return False
    point = ledger.theory.domains.conditional.point
    return any(
        ledger.theory.is_goal_statement(fact.claim, goal, expected)
        or (not goal.is_solution and _has_same_subject(fact.claim, expected, point))
        for expected in goal.claims
    )


def _leads_to_goal(fact: Fact, goal: Goal, point: Point) -> bool:
    """Whether fact is working that takes apart something that the model solution does."""
    if not fact.is_working or not fact.step:
        return False
    if fact.step.rule:
        return not goal.claims[0].link.is_equation
    chains = [line.chain for line in (*goal.working, goal.line)]
    with suppress(UndecidedError):
        claims = (claim for chain in chains for claim in split_chain(chain))
        modelled = {term for claim in claims for term in point.get_gradient(claim)}
        shared_terms = modelled.intersection(point.get_gradient(fact.claim))
        return any(term.move and not term.is_free for term in shared_terms)
    return False


def _has_same_subject(claim: Claim, expected: Claim, point: Point) -> bool:
    """Whether claim has the left side of expected, and a right side that is about as simple."""
    with suppress(UndecidedError):
        left, right = (get_spelling(side, claim.setting, point) for side in claim.link.sides)
        subject, result = (
            get_spelling(side, expected.setting, point) for side in expected.link.sides
        )
        return left.is_respelling_of(subject) and right.length <= result.length + MAX_SLIP_LENGTH
    return False
