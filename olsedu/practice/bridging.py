"""Whether a true line bridges the gap that a missing line leaves in a derivation.

An answer that is equivalent to some lines of the derivation is taken for the one that it most
resembles. Any other answer must lie between the lines on either side of the gap.
"""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from olsedu.algebra.checking.rules import DerivationLine, DerivationRule
from olsedu.algebra.justification.claims import get_overall_claim, iter_chain_claims, split_chain
from olsedu.algebra.justification.facts import Fact, Standing
from olsedu.algebra.justification.goals import Goal, is_same_equation, is_statement
from olsedu.algebra.justification.point import Claim, create_equation
from olsedu.algebra.justification.theory import Theory
from olsedu.algebra.prover.shapes import Shape, compute_shape
from olsedu.algebra.syntax.tree import Chain, Expression
from olsedu.practice.line_dependencies import create_facts, find_continued_line, find_step
from olsedu.practice.line_features import (
    Features,
    compute_features,
    compute_value_key,
    measure_distance,
    remove_padding,
)
from olsedu.practice.proof_grader import list_written_forms

EMPTY_FAULT = "its two sides are the same, so it makes no step"
UNSIMPLIFIED_FAULT = "it is not yet in the form of the result"


def has_unique_shape(line: DerivationLine, lines: Sequence[DerivationLine]) -> bool:
    """Whether line says something, and cannot be copied from another of lines."""
    chains = (
        each for other in lines if other is not line for each in list_written_forms(other.chain)
    )
    return _compute_shape(line.chain.sides) not in {
        (),
        *(_compute_shape(chain.sides) for chain in chains),
    }


def _compute_shape(sides: Sequence[Expression]) -> Shape:
    """Return the shape of the first side minus the last, up to a constant factor."""
    return compute_shape(sides[0] - sides[-1], ignore_scale=True)


def _list_equations(chain: Chain) -> list[Claim]:
    """Return what chain says of its first side and each later one, and then its own links."""
    links, overall_claims = zip(*iter_chain_claims(chain), strict=True)
    claims = (claim for claim in (*overall_claims[::-1], *links) if claim)
    return [claim for claim in dict.fromkeys(claims) if claim.link.is_equation]


class LineEquation(NamedTuple):
    line: DerivationLine
    claim: Claim
    shape: Shape
    features: Features


class BridgeChecker:
    """Judges true answers for the line `missing`."""

    def __init__(self, missing: DerivationLine, theory: Theory) -> None:
        self._missing = missing
        self._theory = theory
        self._point = theory.domains.general.point
        self._goal = next((goal for goal in theory.goals if goal.line is missing), None)
        self._above = theory.lines[: missing.number - 1]
        self._before = find_continued_line(missing, self._above)
        continuations = (
            line
            for line in theory.lines[missing.number :]
            if find_continued_line(line, theory.lines[: line.number - 1]) is missing
        )
        self._after = next(continuations, None)

    def find_fault(self, chains: Sequence[Chain]) -> str:
        """Return why the proved chains of an answer cannot stand in for the line; "" if they can.

        Raise UndecidedError if the check of steps cannot tell.
        """
        if not chains:
            return "it holds only under what it supposes"
        if any(chain.links == self._missing.chain.links for chain in chains):
            return ""
        chains = list(map(self._theory.normalize_chain, chains))
        if not self._missing.chain.is_equation:
            return self._find_inequality_fault(chains)
        fault = ""
        for claim in dict.fromkeys(each for chain in chains for each in self._iter_claims(chain)):
            claim_fault = self._find_equation_fault(claim)
            if not claim_fault:
                return ""
            fault = fault or claim_fault
        return fault or "the missing line is an equation"

    def _iter_claims(self, chain: Chain) -> Iterator[Claim]:
        """Yield the equations that chain states, and those that it implies for the subject."""
        for claim in _list_equations(chain):
            yield claim
            for side, other in (claim.link.sides, claim.link.sides[::-1]):
                if compute_shape(side) in self._neighbour_shapes:
                    yield create_equation(self._expected.link.left, other, chain.setting)

    @cached_property
    def _expected(self) -> Claim:
        return self._get_claim(self._missing)

    @cached_property
    def _neighbours(self) -> list[Claim]:
        return [self._get_claim(line) for line in (self._before, self._after) if line]

    @cached_property
    def _neighbour_shapes(self) -> set[Shape]:
        """The shapes, other than zero, that the adjacent lines equate to the subject."""
        return {
            compute_shape(claim.link.right)
            for claim in self._neighbours
            if claim.link.is_equation and claim.link.left == self._expected.link.left
        } - {()}

    @cached_property
    def _equations(self) -> list[LineEquation]:
        """The missing equation, and then every equation that is printed."""
        pairs = [(self._missing, self._expected)]
        for line in self._theory.lines:
            if line is not self._missing:
                chain = self._theory.normalize_chain(line.chain)
                pairs += [(line, claim) for claim in _list_equations(chain)]
        return [
            LineEquation(
                line, claim, _compute_shape(claim.link.sides), self._compute_features(claim)
            )
            for line, claim in pairs
        ]

    def _get_claim(self, line: DerivationLine) -> Claim:
        return get_overall_claim(self._theory.normalize_chain(line.chain))

    def _find_equation_fault(self, claim: Claim) -> str:
        shape = _compute_shape(claim.link.sides)
        if not shape:
            return EMPTY_FAULT
        for each in self._equations:
            if shape == each.shape:
                return "" if each.line is self._missing else self._describe_repetition(each.line)
        unpadded = remove_padding(claim, [self._expected, *self._neighbours], self._point)
        if unpadded != claim:
            fault = self._find_equation_fault(unpadded)
            if fault:
                return f"without its terms that add up to zero, {fault}"
            return UNSIMPLIFIED_FAULT if self._goal else ""
        if self._is_other_derivative_value(claim):
            return ""
        nearest = self._find_nearest_equation(claim)
        if nearest and nearest.line is not self._missing:
            if self._may_be_half_step(claim, nearest) and not self._find_detour_fault(claim):
                return ""
            return self._describe_repetition(nearest.line)
        if self._goal:
            if self._states_goal(claim, self._goal):
                return ""
            return UNSIMPLIFIED_FAULT if nearest else self._describe_gap()
        if nearest is None:
            return self._find_detour_fault(claim)
        return EMPTY_FAULT if self._is_padded_identity(claim) else ""

    def _states_goal(self, claim: Claim, goal: Goal) -> bool:
        return all(self._theory.is_goal_statement(claim, goal, each) for each in goal.claims)

    def _may_be_half_step(self, claim: Claim, nearest: LineEquation) -> bool:
        """Whether claim, though equivalent to an adjacent line, is much like the missing one."""
        if self._goal or nearest.line not in (self._before, self._after):
            return False
        features = self._compute_features(claim)
        if nearest.line is self._before and self._is_equivalent(claim, self._expected):
            return not nearest.features <= features  # it must take some part of that line apart
        distance = measure_distance(features, self._compute_features(self._expected))
        return distance < measure_distance(features, nearest.features)

    def _is_other_derivative_value(self, claim: Claim) -> bool:
        """Whether claim gives the missing derivative, which has no one form."""
        if self._missing.rule is not DerivationRule.DIFFERENTIATE:
            return False
        return self._point.satisfies_claim(claim) and any(
            side == self._expected.link.left and not other.has_derivative
            for side, other in (claim.link.sides, claim.link.sides[::-1])
        )

    def _find_nearest_equation(self, claim: Claim) -> LineEquation | None:
        """Return the equation that claim most resembles, of those that it is equivalent to."""
        features = self._compute_features(claim)

        def rank_equation(each: LineEquation) -> tuple[int, bool]:
            return measure_distance(features, each.features), each.line is self._missing

        ranked = sorted(self._equations, key=rank_equation)
        return next((each for each in ranked if self._is_equivalent(claim, each.claim)), None)

    def _is_equivalent(self, claim: Claim, other: Claim) -> bool:
        """Whether claim is other, up to plain algebra and the moves that are free."""
        domain = self._theory.domains.find_domain(other)
        if domain is None or not domain.point.satisfies_claim(claim):
            return False
        if is_same_equation(claim, other, domain.point):
            return True
        direction = domain.point.get_direction_key(other)
        if direction != domain.point.get_direction_key(claim):
            return False
        return bool(direction) or self._compute_values(claim) == self._compute_values(other)

    def _is_padded_identity(self, claim: Claim) -> bool:
        """Whether claim is plain algebra, and is more like subject = subject than the line."""
        if not self._point.satisfies_claim(claim) or self._point.get_direction_key(claim):
            return False
        features = self._compute_features(claim)
        distance = measure_distance(features, self._compute_features(self._expected))
        return measure_distance(features, self._compute_identity_features()) < distance

    def _find_detour_fault(self, claim: Claim) -> str:
        """Judge claim, which is not the missing line, as another way across the gap."""
        for goal in self._theory.goals:
            if self._states_goal(claim, goal):
                return self._describe_repetition(goal.line)
        if self._after is None or not self._has_subject(claim):
            return self._describe_gap()
        features, expected = self._compute_features(claim), self._compute_features(self._expected)
        for each in self._equations:
            is_contained = each.features <= features and not each.features <= expected
            if is_contained and self._has_subject(each.claim):
                return f"it is line {each.line.number} with extra parts that change nothing"
        before = self._compute_identity_features()
        if self._before:
            before = self._compute_features(self._get_claim(self._before))
        after = self._compute_features(self._get_claim(self._after))
        has_advanced = bool((features - before) & ((expected | after) - before))
        has_work_left = bool((features - after) & ((expected | before) - after))
        if has_advanced and has_work_left and self._has_both_steps(claim, self._after):
            return ""
        return self._describe_gap()

    def _has_subject(self, claim: Claim) -> bool:
        """Whether claim has the missing line's left side, or the unknowns that it rearranges."""
        if self._missing.start and self._theory.is_informative(self._expected):
            return self._theory.is_informative(claim) and not claim.to_chain().root.has_derivative
        subject = self._point.get_side_key(self._expected.link.left, self._expected.setting)
        return any(
            self._point.get_side_key(side, claim.setting) == subject for side in claim.link.sides
        )

    def _has_both_steps(self, claim: Claim, after: DerivationLine) -> bool:
        """Whether claim follows in one step from the lines above, and after from claim."""
        theory = self._theory
        if not find_step(claim, create_facts(self._above[::-1], theory), theory):
            return False
        answer = Fact(claim, Standing.JUSTIFIED, self._missing.number)
        step = find_step(
            self._get_claim(after), [answer, *create_facts(after.using, theory)], theory
        )
        # Otherwise a rearrangement may follow from the conditions alone.
        return step is not None and (not after.start or answer in step.sources)

    def _find_inequality_fault(self, chains: Sequence[Chain]) -> str:
        claims = [
            each for chain in chains for each in (*split_chain(chain), get_overall_claim(chain))
        ]
        inequalities = [line for line in self._theory.lines if not line.chain.is_equation]
        stated = [line for line in inequalities if self._states_line(claims, line)]
        missing_claims = split_chain(self._missing.chain)
        for line in stated[::-1]:
            is_included = self._missing in stated and self._states_line(missing_claims, line)
            if line is not self._missing and not is_included:
                return self._describe_repetition(line)
        if stated:
            return ""
        if all(chain.is_equation for chain in chains):
            return "the missing line is an inequality"
        return self._describe_gap()

    def _states_line(self, claims: Sequence[Claim], line: DerivationLine) -> bool:
        """Whether claims state every inequality in line, in some spelling."""
        links = [claim for claim in split_chain(line.chain) if not claim.link.is_equation]
        overall = get_overall_claim(line.chain)
        if len(links) == 1:
            links = [overall]
        return all(any(self._states_claim(claim, link) for claim in claims) for link in links)

    def _states_claim(self, claim: Claim, expected: Claim) -> bool:
        domain = self._theory.domains.find_domain(expected)
        return claim == expected or (domain is not None and is_statement(claim, expected, domain))

    def _compute_features(self, claim: Claim) -> Features:
        return compute_features(claim, self._point)

    def _compute_identity_features(self) -> Features:
        subject = self._expected.link.left
        return self._compute_features(create_equation(subject, subject, self._expected.setting))

    def _compute_values(self, claim: Claim) -> set[Hashable]:
        return {compute_value_key(side, claim.setting, self._point) for side in claim.link.sides}

    def _describe_repetition(self, line: DerivationLine) -> str:
        if line.goal and line.number > self._missing.number:
            return f"it is the result in line {line.number}, and the missing line comes before that"
        return f"it only says again what line {line.number} says"

    def _describe_gap(self) -> str:
        if self._before and self._after:
            return f"it does not lead from line {self._before.number} to line {self._after.number}"
        if self._before:
            return (
                f"it is not what line {self._before.number} becomes by the step that is described"
            )
        if self._after:
            return f"it is not the line that line {self._after.number} continues"
        return "it is not what the step that is described gives"
