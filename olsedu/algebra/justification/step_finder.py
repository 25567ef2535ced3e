"""The search for the step that reaches one claim."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.justification import bounds, named_results
from olsedu.algebra.justification.bounds import Bound
from olsedu.algebra.justification.domains import Domain
from olsedu.algebra.justification.facts import Fact, Standing, Step
from olsedu.algebra.justification.goals import Goal
from olsedu.algebra.justification.leaps import LeapCheck
from olsedu.algebra.justification.moves import LINEARITY, ErrorTerm, Move, MoveKind
from olsedu.algebra.justification.named_results import Citation
from olsedu.algebra.justification.point import Claim, create_equation
from olsedu.algebra.justification.search import Combination, CombinationSearch, is_in_span
from olsedu.algebra.justification.theory import Theory

MAX_STEP_SIZE = 4  # if it cites a line of the student's; otherwise one less
MAX_DEFINITIONS = 2  # in one step
DATA_LABELS = frozenset({"x", "y", "z", "X"})
MAX_BRIDGES = 2  # the latest equations that share a side with the claim


class StepFinder:
    """Finds steps on domain. facts are in order of preference, and open_goals need working."""

    def __init__(
        self, theory: Theory, domain: Domain, facts: Sequence[Fact], open_goals: Sequence[Goal]
    ) -> None:
        self._theory = theory
        self._domain = domain
        self._point = domain.point
        self._facts = [fact for fact in facts if self._is_usable(fact)]
        self._searches: dict[Claim, tuple[CombinationSearch, list[Fact]]] = {}
        self._leap_check = LeapCheck(theory, open_goals, self._facts, domain)

    def find_step(self, claim: Claim, citation: Citation = Citation.IMPLIED) -> Step | None:
        """Return the smallest step to claim, or None. Raise UndecidedError if the budget ends."""
        if claim.link.is_equation:
            return self._find_equation_step(claim)
        return self._find_inequality_step(claim, citation)

    def list_missing_moves(self, claim: Claim) -> list[Move]:
        """Return moves that, with all the facts, reach the equation claim, and none to spare."""
        target = self._point.get_gradient(claim)
        equations = [self._point.get_gradient(fact.claim) for fact in self._equations]
        present = {term.move for gradient in (target, *equations) for term in gradient}
        moves = [move for move in self._theory.moves if move in present]
        for move in moves[::-1]:
            others = [other for other in moves if other is not move]
            if is_in_span(target, equations, partial(_is_made_by, others)):
                moves = others
        return moves

    def _is_usable(self, fact: Fact) -> bool:
        with suppress(UndecidedError):
            if self._point.satisfies_claim(fact.claim):
                self._point.get_gradient(fact.claim)
                return True
        return False

    @cached_property
    def _equations(self) -> list[Fact]:
        """The equations that say something, without the less preferred of any that are the same."""
        distinct: dict[object, Fact] = {}
        for fact in self._facts:
            if fact.claim.link.is_equation and (key := self._point.get_direction_key(fact.claim)):
                distinct.setdefault((key, fact.is_working), fact)
        return list(distinct.values())

    def _find_equation_step(self, claim: Claim) -> Step | None:
        candidates = [(None, claim), *self._list_bridges(claim)]
        for size in range(MAX_STEP_SIZE + 1):
            for bridge, link in candidates:
                for step in self._iter_steps(link, size, bridge):
                    if not self._leap_check.is_equation_leap(link, step):
                        return replace(step, link=link)
        return None

    def _list_bridges(self, claim: Claim) -> list[tuple[Fact | None, Claim]]:
        """For the claim a = c, return each earlier equation a = b, with the link b = c."""
        bridges: dict[Claim, Fact] = {}
        # The right side of claim may also be that of a goal, whose working is not claim's own.
        goal_line = max((fact.line_number for fact in self._facts if fact.is_goal), default=0)
        recent = [fact for fact in self._facts if fact.line_number > goal_line]
        left, right = claim.link.sides
        for side, other, facts in [(left, right, self._facts), (right, left, recent)]:
            key = self._point.get_side_key(side, claim.setting)
            for fact in facts:
                link, setting = fact.claim
                if not link.is_equation or not side.names or setting is not claim.setting:
                    continue
                for shared, start in (link.sides, link.sides[::-1]):
                    if self._point.get_side_key(shared, setting) == key and start != side:
                        bridges.setdefault(create_equation(start, other, setting), fact)
                        break
        ranked = sorted(bridges.items(), key=lambda item: self._facts.index(item[1]))
        return [(fact, link) for link, fact in ranked[:MAX_BRIDGES]]

    def _get_search(self, claim: Claim) -> tuple[CombinationSearch, list[Fact]]:
        """Return the search for steps to claim, and the equations that it may cite."""
        if claim not in self._searches:
            equations = [fact for fact in self._equations if self._may_cite(fact, claim)]
            search = CombinationSearch(
                self._point.get_gradient(claim),
                [self._point.get_gradient(fact.claim) for fact in equations],
                self._theory.moves,
                lambda term: term.is_free,
                is_preferred=[bool(fact.line_number) and not fact.is_goal for fact in equations],
            )
            self._searches[claim] = search, equations
        return self._searches[claim]

    def _may_cite(self, fact: Fact, claim: Claim) -> bool:
        """An earlier derivation's result is cited only where a line shows what it is about."""
        if fact.standing is not Standing.RESULT:
            return True
        subjects = fact.claim.link.difference.names - DATA_LABELS
        terms = self._point.get_gradient(fact.claim)
        sums = {term for term in terms if term.move is Move.SPLIT_SUM}
        latest = [other.claim for other in self._equations[:MAX_BRIDGES] if other.line_number]
        return not subjects.isdisjoint(claim.link.difference.names) or any(
            not sums.isdisjoint(self._point.get_gradient(each)) for each in (claim, *latest)
        )

    def _iter_steps(self, claim: Claim, size: int, bridge: Fact | None = None) -> Iterator[Step]:
        search, equations = self._get_search(claim)
        combinations: Iterable[Combination] = search.iter_combinations(size)
        if size == 1:  # a line that restates a known result is not working, however it is proved
            combinations = sorted(combinations, key=lambda each: not each.equations)
        for combination in combinations:
            facts = tuple(equations[index] for index in combination.equations)
            step = self._add_hidden_moves(claim, Step(facts, combination.terms, bridge=bridge))
            if _is_textbook_sized(step, self._theory.unknowns):
                yield step

    def _add_hidden_moves(self, claim: Claim, step: Step) -> Step:
        """Add the formulas of the estimates that gradients miss, because Σeᵢ² is level there."""
        claims = [fact.claim for fact in step.facts]
        hidden = {
            ErrorTerm(move, "second order")
            for move, point in self._domain.displaced_points.items()
            if move not in step.moves
            and not point.satisfies_claim(claim)
            and all(map(point.satisfies_claim, claims))
        }
        return replace(step, terms=step.terms | hidden)

    def _find_inequality_step(self, claim: Claim, citation: Citation) -> Step | None:
        """Find a known bound, and an equation that makes claim a positive multiple of it."""
        candidates = list(self._iter_candidates(claim, citation))
        for size in range(MAX_STEP_SIZE + 1):
            for bound, equation in candidates:
                for equation_step in self._iter_steps(equation, size):
                    step = replace(
                        equation_step,
                        facts=(*bound.facts, *equation_step.facts),
                        rule=bound.rule,
                        is_comparison=True,
                    )
                    if not self._leap_check.is_inequality_leap(claim, equation, step):
                        return step
        if not bounds.is_ordering(claim.link):
            return None
        return named_results.find_second_derivative_step(claim, self._facts, self._domain)

    def _iter_candidates(self, claim: Claim, citation: Citation) -> Iterator[tuple[Bound, Claim]]:
        quantities = bounds.list_sufficient_quantities(claim.link, self._theory.vocabulary)
        seen = set()
        for bound in self._iter_bounds(claim, citation):
            for quantity in quantities:
                factor = self._domain.ratio_test.find_factor(
                    quantity, bound.quantity, claim.setting
                )
                if factor is not None:
                    equation = create_equation(quantity, factor * bound.quantity, claim.setting)
                    key = self._point.get_direction_key(equation), bound.facts, bound.rule
                    if key not in seen:
                        seen.add(key)
                        yield bound, equation

    def _iter_bounds(self, claim: Claim, citation: Citation) -> Iterator[Bound]:
        vocabulary = self._theory.vocabulary
        yield from bounds.iter_plain_bounds(claim, vocabulary)
        yield from bounds.iter_binomial_bounds(claim)
        for fact in self._facts:
            if fact.standing is not Standing.RESULT:
                yield from bounds.iter_fact_bounds(fact, vocabulary)
        yield from bounds.iter_paired_bounds(self._facts)
        lines = [fact for fact in self._facts if fact.line_number]
        for fact in lines:
            yield from named_results.iter_discriminant_bounds(fact, vocabulary)
        sides = [] if citation is Citation.DOUBTED else list(claim.link.sides)
        if citation is Citation.NAMED:
            sides += [side for fact in lines for side in fact.claim.link.sides]
        yield from named_results.iter_cauchy_schwarz_bounds(sides, claim.setting, self._point)


def _is_made_by(moves: Sequence[Move], term: ErrorTerm) -> bool:
    return term.move in moves


def _is_textbook_sized(step: Step, unknowns: set[str]) -> bool:
    cites_condition = any(fact.standing is Standing.CONDITION for fact in step.facts)
    is_derivative_only = LINEARITY.isdisjoint(step.moves) and all(
        fact.claim.link.difference.names & unknowns for fact in step.facts
    )
    if cites_condition and Move.DIFFERENTIATE in step.moves and not is_derivative_only:
        return False  # the derivative that is set to zero must be seen before it is worked on
    has_line = any(fact.line_number for fact in step.sources)
    max_size = MAX_STEP_SIZE if has_line else MAX_STEP_SIZE - 1
    if step.bridge and not step.bridge.line_number:  # a premise counts, unlike the line above
        max_size -= 1
    return step.size <= max_size and len(step.list_moves(MoveKind.DEFINITION)) <= MAX_DEFINITIONS
