"""Which goals the justified lines of an argument have met."""

from collections.abc import Hashable, Sequence
from contextlib import suppress

from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.justification.bounds import is_ordering, order_sides
from olsedu.algebra.justification.facts import Fact, Step
from olsedu.algebra.justification.goals import Goal
from olsedu.algebra.justification.point import Claim
from olsedu.algebra.justification.spelling import Spelling, get_spelling
from olsedu.algebra.justification.theory import Theory
from olsedu.algebra.syntax.tree import Expression, Setting

MODEL_STEP = "makes the next step of the model solution"


class GoalTracker:
    """A goal is met by a line that states it, or by lines whose sides chain together to give it."""

    def __init__(self, theory: Theory) -> None:
        self._theory = theory
        self._shown: set[Claim] = set()
        self._parents: dict[Hashable, Hashable] = {}  # a union-find forest of the sides shown equal
        self._sides: set[Spelling] = set()
        self._orderings: list[tuple[Hashable, Hashable]] = []  # the greater side, then the lesser

    def is_met(self, goal: Goal) -> bool:
        return self._shown.issuperset(goal.claims)

    def list_unmet(self) -> list[Goal]:
        return [goal for goal in self._theory.goals if not self.is_met(goal)]

    def list_open(self) -> list[Goal]:
        return list(filter(self._theory.needs_working, self.list_unmet()))

    def record_facts(self, facts: Sequence[Fact]) -> None:
        """Record facts that have been justified, and mark those that state a goal."""
        for fact in facts:
            with suppress(UndecidedError):
                self._record_sides(fact.claim)
            for goal in self._theory.goals:
                for expected in goal.claims:
                    if self._theory.is_goal_statement(fact.claim, goal, expected):
                        fact.is_goal = fact.claim.link.is_equation
                        self._shown.add(expected)
        for goal in self.list_unmet():
            with suppress(UndecidedError):
                if not goal.is_solution:
                    self._shown.update(filter(self._is_chained, goal.claims))

    def find_model_step(self, claim: Claim, facts: Sequence[Fact]) -> Step | None:
        """Accept a line of the model solution after those before it, however large its step is."""
        if not self._theory.trusts_model:
            return None
        for goal in self.list_unmet():
            cited: list[Fact] = []
            for line in (*goal.working, goal.line):
                may_start = (
                    line is not goal.line or bool(cited) or not self._theory.needs_working(goal)
                )
                if may_start and self._theory.is_model_line(claim, line):
                    return Step(tuple(cited[-1:]), rule=MODEL_STEP)
                written = [fact for fact in facts if self._theory.is_model_line(fact.claim, line)]
                if not written:
                    break
                cited.append(written[-1])
        return None

    def _record_sides(self, claim: Claim) -> None:
        first, second = (
            self._get_spelling(side, claim.setting) for side in order_sides(claim.link)
        )
        self._sides |= {first, second}
        if is_ordering(claim.link):
            self._orderings.append((first.key, second.key))
        elif claim.link.is_equation and self._find_root(first.key) != self._find_root(second.key):
            self._parents[self._find_root(first.key)] = self._find_root(second.key)

    def _is_chained(self, expected: Claim) -> bool:
        """Whether both sides of expected have been written, and are related as it says."""
        sides = [self._get_spelling(side, expected.setting) for side in order_sides(expected.link)]
        if not all(any(each.is_respelling_of(side) for each in self._sides) for side in sides):
            return False
        first, second = (self._find_root(side.key) for side in sides)
        if expected.link.is_equation:
            return first == second and sides[0].key != sides[1].key
        roots = [(self._find_root(a), self._find_root(b)) for a, b in self._orderings]
        return is_ordering(expected.link) and (first, second) in roots

    def _get_spelling(self, side: Expression, setting: Setting) -> Spelling:
        return get_spelling(side, setting, self._theory.domains.conditional.point)

    def _find_root(self, key: Hashable) -> Hashable:
        while key in self._parents:
            key = self._parents[key]
        return key
