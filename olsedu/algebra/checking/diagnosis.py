"""Identifying the mistake in a false equation.

If a mistake's rewrite, applied at one node or at all, makes the equation true, then that mistake
is exactly what separates the two sides.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from olsedu.algebra.budget import consume_budget, limit_operations
from olsedu.algebra.checking import rewrites
from olsedu.algebra.checking.context import ProofContext
from olsedu.algebra.checking.rewrites import Rewrite, rewrite_all_nodes, rewrite_each_node
from olsedu.algebra.errors import UndecidedError, UndefinedValueError, UnreadableError
from olsedu.algebra.numeric.sample import Sample
from olsedu.algebra.syntax.expansion import Expander
from olsedu.algebra.syntax.tree import ZERO, Link, Operator, Relation, Setting
from olsedu.core.mistakes import MistakeId

SAMPLE_COUNT = 4
MIN_DEFINED_SAMPLES = 2


class MistakeDetector(NamedTuple):
    mistake: MistakeId
    rewrite: Rewrite
    feedback: str
    is_whole_side: bool = False  # whether rewrite applies only to a whole side


# In order of precedence.
DETECTORS = [
    MistakeDetector(
        MistakeId.CHAIN_RULE_SIGN,
        rewrites.negate_derivative,
        "A sign is lost. The chain rule multiplies by the derivative of the bracket, in which the "
        "variable is subtracted.",
    ),
    MistakeDetector(
        MistakeId.CHAIN_RULE_FACTOR,
        rewrites.drop_inner_derivative,
        "A factor is lost in the chain rule. Look at what multiplies β inside the bracket.",
    ),
    MistakeDetector(
        MistakeId.N_VERSUS_N_MINUS_1,
        rewrites.swap_n_and_n_minus_1,
        "This mixes up n and n − 1. A mean divides by n; variances, standard deviations and r "
        "divide by n − 1.",
    ),
    MistakeDetector(
        MistakeId.SQUARE_OF_SUM,
        rewrites.swap_square_and_sum,
        "This takes the sum of the squares for the square of the sum, or the reverse. "
        "1² + 2² is not (1 + 2)².",
    ),
    MistakeDetector(
        MistakeId.PRODUCT_OF_SUMS,
        rewrites.swap_product_and_sum,
        "This takes the sum of products for the product of sums, or the reverse. "
        "Σxy multiplies within each row first, then adds.",
    ),
    MistakeDetector(
        MistakeId.SUM_OF_CONSTANT,
        rewrites.count_constant_once,
        "A constant inside a sum is counted once for every row, and here it is counted only once.",
    ),
    MistakeDetector(
        MistakeId.TAKEN_OUT_OF_SUM,
        rewrites.move_factor_into_sum,
        "Something with an index has been taken outside its sum. Only what is the same in every "
        "row can come out.",
    ),
    MistakeDetector(
        MistakeId.CANCELLED_ACROSS_SUMS,
        rewrites.cancel_across_sums,
        "A factor has been cancelled between two sums. It differs from row to row, so it is a "
        "factor of neither sum.",
    ),
    MistakeDetector(
        MistakeId.RESIDUAL_SIGN,
        rewrites.negate_residual,
        "This has predicted minus actual. A residual is the other way round.",
    ),
    MistakeDetector(
        MistakeId.X_ON_Y,
        rewrites.swap_x_and_y,
        "This is the line that predicts x from y. Check which variable is being predicted.",
        is_whole_side=True,
    ),
    MistakeDetector(
        MistakeId.SWAPPED_SLOPE_INTERCEPT,
        rewrites.swap_coefficients,
        "The slope and the intercept have changed places.",
    ),
    MistakeDetector(
        MistakeId.NO_COLUMN_OF_ONES,
        rewrites.drop_column_of_ones,
        "This leaves out the intercept, whose column in X is all ones. It fits a line through the "
        "origin.",
        is_whole_side=True,
    ),
    MistakeDetector(
        MistakeId.INVERSE_OF_X,
        rewrites.replace_inverse_of_x,
        "X has more rows than columns, so it has no inverse, and (X′X)⁻¹ cannot be taken apart.",
    ),
    MistakeDetector(
        MistakeId.REVERSED_PRODUCT,
        rewrites.swap_matrix_order,
        "Matrices are multiplied in the wrong order. Order matters, and a transpose or an inverse "
        "reverses it.",
    ),
]


def diagnose_link(link: Link, setting: Setting, context: ProofContext) -> MistakeDetector | None:
    """Return the first detector whose mistake explains why link is false, if any."""
    if not link.is_equation:
        return None
    if ZERO in link.sides and any(side.operator is Operator.SUM for side in link.sides):
        return None  # too many mistakes make a sum zero to identify one
    samples = list(context.select_samples(SAMPLE_COUNT))
    expand = context.create_expander(setting)
    with limit_operations(), suppress(UndecidedError):
        for detector in DETECTORS:
            for candidate in dict.fromkeys(_iter_candidates(detector, link)):
                consume_budget(candidate.difference.size)
                if candidate != link and _is_true_on_samples(candidate, expand, samples):
                    return detector
    return None


def _iter_candidates(detector: MistakeDetector, link: Link) -> Iterator[Link]:
    """Yield link with the detector's rewrite applied in each possible way."""
    rewrite = detector.rewrite
    rewrite_side = rewrite if detector.is_whole_side else partial(rewrite_each_node, rewrite)
    # Replacing one α by β counts as a swap only in a formula for a coefficient.
    is_formula = any(side.operator is Operator.NAME for side in link.sides)
    if detector.mistake is not MistakeId.SWAPPED_SLOPE_INTERCEPT or is_formula:
        yield from (link._replace(left=side) for side in rewrite_side(link.left))
        yield from (link._replace(right=side) for side in rewrite_side(link.right))
    if not detector.is_whole_side:
        rewritten = link.map_sides(partial(rewrite_all_nodes, rewrite))
        yield link._replace(left=rewritten.left)
        yield link._replace(right=rewritten.right)
        yield rewritten
    if detector.mistake is MistakeId.SUM_OF_CONSTANT:  # the constant may be on the other side
        for difference in rewrite(link.difference):
            yield Link(difference, Relation.EQUAL, ZERO)


def _is_true_on_samples(link: Link, expand: Expander, samples: list[Sample]) -> bool:
    """Whether link is true wherever it is defined, and is defined on MIN_DEFINED_SAMPLES."""
    defined_count = 0
    for sample in samples:
        with suppress(UndefinedValueError, UndecidedError, UnreadableError):
            if sample.find_violations(link.map_sides(expand)):
                return False
            defined_count += 1
    return defined_count >= MIN_DEFINED_SAMPLES
