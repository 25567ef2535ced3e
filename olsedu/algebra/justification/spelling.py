"""Whether one expression is another respelled: equal by plain algebra, and no longer."""

from collections.abc import Hashable
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from olsedu.algebra.justification.point import Point
from olsedu.algebra.prover.shapes import expand_abbreviations
from olsedu.algebra.syntax.tree import VARIABLES, Expression, Operator, Setting
from olsedu.algebra.syntax.vocabulary import Vocabulary


class Spelling(NamedTuple):
    key: Hashable  # equal for expressions that plain algebra turns into each other
    length: int

    def is_respelling_of(self, other: Spelling) -> bool:
        return self.key == other.key and self.length <= other.length


def get_spelling(side: Expression, setting: Setting, point: Point) -> Spelling:
    return Spelling(
        point.get_side_key(side, setting), measure_length(side, point.vocabulary, setting)
    )


@lru_cache(maxsize=4096)
def measure_length(node: Expression, vocabulary: Vocabulary, setting: Setting) -> int:
    """Return the number of letters in node once its abbreviations and powers are written out."""
    return _count_letters(expand_abbreviations(node, vocabulary, setting))


def _count_letters(node: Expression) -> int:
    if node.operator in VARIABLES:
        return 0 if node.label == "I" else 1
    count = sum(map(_count_letters, node.args))
    if node.operator is Operator.POWER:
        return count * ceil(abs(Fraction(node.label)))
    return count
