"""Checking ≈, which claims that a written number is the other side, rounded."""

from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from olsedu.algebra.budget import limit_operations
from olsedu.algebra.errors import UndecidedError, UndefinedValueError
from olsedu.algebra.numeric.sample import Sample
from olsedu.algebra.numeric.values import to_fraction
from olsedu.algebra.syntax.expansion import Expander
from olsedu.algebra.syntax.tokenizer import tokenize_line
from olsedu.algebra.syntax.tree import Expression, Link, Operator, Relation
from olsedu.algebra.syntax.vocabulary import Vocabulary
from olsedu.algebra.verdict import Verdict
from olsedu.core.numerals import format_rounded

APPROXIMATELY = "≈"
EXTRA_DIGITS = 2  # printed in a message, beyond those that the student wrote
NOT_A_ROUNDING = "≈ is checked only between a calculation with numbers and its rounded value."


def find_approximate_links(formula: str, vocabulary: Vocabulary) -> frozenset[int]:
    """Return the positions, among the relations of formula, of each ≈."""
    if APPROXIMATELY not in formula:
        return frozenset()
    signs = (*Relation, APPROXIMATELY)
    relations = [token.text for token in tokenize_line(formula, vocabulary) if token.text in signs]
    return frozenset(k for k, relation in enumerate(relations) if relation == APPROXIMATELY)


def grade_rounding(link: Link, expand: Expander) -> Verdict:
    """Grade link with ≈ for its relation. The less precise numeral is the rounded one."""
    left, right = (_evaluate_constant(side, expand) for side in link.sides)
    numerals = [numeral for side in link.sides if (numeral := _parse_numeral(side)) is not None]
    if left is None or right is None or not numerals:
        return Verdict("undecided", NOT_A_ROUNDING)
    rounded = max(numerals, key=_compute_last_digit_value)
    error = abs(left - right) / _compute_last_digit_value(rounded)
    if error <= Fraction(1, 2):
        return Verdict("correct", "Correctly rounded.")
    exact = right if abs(left) == rounded and abs(right) != rounded else left
    digit_count = len(rounded.as_tuple().digits) + EXTRA_DIGITS
    message = f"The value is about {format_rounded(exact, digit_count)}"
    if error < 1:
        return Verdict("undecided", f"{message}, so the last digit is not rounded to the nearest.")
    return Verdict("wrong", f"{message}, which does not round to the number given.")


def _parse_numeral(side: Expression) -> Decimal | None:
    """Return the magnitude of side with the digits that were written, if it is one number."""
    number = side.args[0] if side.operator is Operator.NEGATE else side
    return Decimal(number.label) if number.operator is Operator.NUMBER else None


def _compute_last_digit_value(numeral: Decimal) -> Fraction:
    """Return 0.01 for 2.50. The final zeros of a whole number are not digits: 100 for 1200."""
    exponent = int(numeral.as_tuple().exponent)
    if exponent == 0 and numeral:
        digits = str(numeral)
        exponent = len(digits) - len(digits.rstrip("0"))
    return Fraction(10) ** exponent


def _evaluate_constant(side: Expression, expand: Expander) -> Fraction | None:
    with limit_operations(), suppress(UndecidedError, UndefinedValueError):
        expanded = expand(side)
        if not expanded.names and not expanded.operators & {
            Operator.SUM,
            Operator.DATA_VECTOR,
            Operator.ERROR_EXPECTATION,
        }:
            value = Sample(0, {}).evaluate_node(expanded)
            return to_fraction(value.item()) if value.size == 1 else None
    return None
