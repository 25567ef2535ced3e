"""The data sets at which the lines of one derivation are judged."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property

from olsedu.algebra.checking.context import ProofContext
from olsedu.algebra.justification.dual import Dual, create_dual
from olsedu.algebra.justification.moves import Move
from olsedu.algebra.justification.point import Claim, Point, create_equation
from olsedu.algebra.justification.ratios import ROW_COUNTS, RatioTest
from olsedu.algebra.justification.variables import Variables, draw_sample
from olsedu.algebra.numeric.sample import Sample
from olsedu.algebra.syntax.tree import ALPHA_HAT, BETA_HAT, Expression

ROW_COUNT = 5  # enough that no fit is perfect
DISPLACED_VALUE = 0.8317


class Domain:
    """The data on which the assumptions of context hold: one point, and a test of ratios."""

    def __init__(
        self, context: ProofContext, constrained_keys: Sequence[str], is_random: bool
    ) -> None:
        self.context = context
        self._constrained_keys = constrained_keys
        self._is_random = is_random

    @cached_property
    def point(self) -> Point:
        return self._create_point(draw_sample(self.context, ROW_COUNT, seed=0))

    @cached_property
    def ratio_test(self) -> RatioTest:
        samples = (draw_sample(self.context, count, seed) for seed, count in enumerate(ROW_COUNTS))
        variables = (
            Variables(each, (), self._is_random, has_derivatives=False) for each in samples
        )
        return RatioTest([Point(each, self.context.vocabulary) for each in variables])

    @cached_property
    def displaced_points(self) -> dict[Move, Point]:
        """For the formula of each estimate, a point at which that estimate has some other value."""
        variables = replace(self.point.variables, has_derivatives=False)
        return {
            move: Point(
                variables, self.context.vocabulary, {estimate: create_dual(DISPLACED_VALUE)}
            )
            for move, estimate in [(Move.INTERCEPT, ALPHA_HAT), (Move.SLOPE, BETA_HAT)]
        }

    def with_point(
        self, sample: Sample, overrides: Mapping[Expression, Dual] | None = None
    ) -> Domain:
        """Return a copy whose point is at sample. See `Point` for overrides."""
        domain = copy(self)
        domain.displaced_points = {}
        domain.point = self._create_point(sample, overrides)
        return domain

    def _create_point(
        self, sample: Sample, overrides: Mapping[Expression, Dual] | None = None
    ) -> Point:
        variables = Variables(sample, self._constrained_keys, self._is_random)
        return Point(variables, self.context.vocabulary, overrides)


class Domains:
    """An identity is judged where its letters are free, since at a minimum gradients vanish."""

    def __init__(
        self, context: ProofContext, conditional_context: ProofContext, is_random: bool
    ) -> None:
        indicators = conditional_context.reset_normalizer().indicator_columns
        keys = [*conditional_context.unknown_keys, *(f"{column}_i" for column in indicators)]
        self.general = self.conditional = Domain(context, keys, is_random)
        if conditional_context is not context:
            self.conditional = Domain(conditional_context, keys, is_random)

    def find_domain(self, claim: Claim) -> Domain | None:
        """Return the domain on which to judge claim; None if it holds on neither."""
        domains = [self.general, self.conditional]
        if not claim.link.is_equation:  # it may hold by chance where the conditions do not
            equality = create_equation(*claim.link.sides, claim.setting)
            if not self.conditional.point.satisfies_claim(equality):
                domains.reverse()
        for domain in domains:
            if domain.point.satisfies_claim(claim):
                return domain
        return None
