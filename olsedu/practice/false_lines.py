"""A line of a derivation with a mistake injected into its last side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from olsedu.algebra.checking import rewrites
from olsedu.algebra.checking.rules import DerivationLine
from olsedu.algebra.derivation_data import get_numbered_line
from olsedu.algebra.lines.statements import parse_statement
from olsedu.algebra.syntax.printer import to_text
from olsedu.algebra.syntax.tree import Chain, Expression
from olsedu.algebra.verdict import Verdict
from olsedu.core.errors import OlseduError
from olsedu.core.mistakes import MistakeId
from olsedu.core.types import JsonObject
from olsedu.practice.proof_grader import LineGrader
from olsedu.practice.seeded_proof import shuffle_items

# A progress file of version 1 has only a seed, and the question for a seed depends on this order.
INJECTED_REWRITES: dict[MistakeId, rewrites.Rewrite] = {
    MistakeId.LOST_SIGN: rewrites.drop_sign,
    MistakeId.LOST_FACTOR: rewrites.drop_factor,
    MistakeId.NOT_SQUARED: rewrites.drop_exponent,
    MistakeId.N_VERSUS_N_MINUS_1: rewrites.replace_n_minus_1,
    MistakeId.SQUARE_OF_SUM: rewrites.swap_square_and_sum,
    MistakeId.PRODUCT_OF_SUMS: rewrites.swap_product_and_sum,
    MistakeId.REVERSED_PRODUCT: rewrites.swap_matrix_order,
}


@dataclass(frozen=True)
class FalseLine:
    original: DerivationLine
    chain: Chain
    refutation: Verdict


def find_false_line(
    line: DerivationLine, mistakes: Sequence[rewrites.Rewrite], grader: LineGrader, random: Random
) -> FalseLine | None:
    """Return line with the first of mistakes that makes it false, at a random node."""
    for mistake in mistakes:
        sides = rewrites.rewrite_each_node(mistake, line.chain.sides[-1])
        for side in shuffle_items(sides, random):
            candidate = replace_last_side(line, side, grader)
            if candidate.refutation.status == "wrong":
                return candidate
    return None


def replace_last_side(line: DerivationLine, side: Expression, grader: LineGrader) -> FalseLine:
    chain = replace(line.chain, sides=(*line.chain.sides[:-1], side))
    return FalseLine(line, chain, grader.grade_chain(chain))


def serialize_false_line(false_line: FalseLine) -> JsonObject:
    chain = false_line.chain
    formula = to_text(Chain(chain.sides, chain.relations, chain.setting))  # with no hats added
    return {"number": false_line.original.number, "false_formula": formula}


def deserialize_false_line(fields: object, grader: LineGrader) -> FalseLine:
    match fields:
        case {"number": number, "false_formula": str(formula)}:
            line = get_numbered_line(grader.derivation, number)
            chain = parse_statement(formula, grader.derivation.context, line.chain.setting)
            false_line = replace_last_side(line, chain.sides[-1], grader)
            if false_line.refutation.status in ("wrong", "undecided"):
                return false_line
    raise OlseduError("A false line must have a number, and a false_formula that is not true.")
