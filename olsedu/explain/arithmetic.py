"""Formulas with numbers substituted, which a student can recompute from the printed digits."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from olsedu.core.numerals import (
    MINUS,
    SUPERSCRIPTS,
    Number,
    Numeral,
    count_printed_digits,
    get_digits,
    is_reproduced,
    to_decimal_numeral,
    to_fraction,
    to_numerals,
)
from olsedu.core.reals import compute_log, compute_sqrt
from olsedu.maths import Math, format_fraction, format_math, format_numeral, format_sqrt, join_math

MAX_DIGITS = 40


class ArithmeticSign(StrEnum):
    ADD = "+"
    SUBTRACT = "−"
    MULTIPLY = "×"
    JUXTAPOSE = "juxtapose"
    DIVIDE = "/"
    POWER = "^"
    SQRT = "√"
    LOG = "ln"
    NEGATE = "negate"
    ABS = "abs"
    GROUP = "group"
    GROUP_IN_TEXT = "group_in_text"


class ArithmeticPrecedence(IntEnum):
    SUM = 0
    PRODUCT = 1
    JUXTAPOSITION = 2  # needs no parentheses as a numerator
    POWER = 3
    ATOM = 4


class FormattedArithmetic(NamedTuple):
    math: Math
    value: Fraction  # what a calculator gives from the printed numbers
    is_exact: bool  # whether no printed number was rounded
    precedence: ArithmeticPrecedence


@dataclass(frozen=True)
class Arithmetic:
    """A number, or `sign` applied to `operands`: a tree that prints with any number of digits."""

    value: Number = 0
    sign: ArithmeticSign | None = None
    operands: tuple[Arithmetic, ...] = ()

    def _apply_sign(self, sign: ArithmeticSign, *others: Arithmetic | Number) -> Arithmetic:
        operands = (
            other if isinstance(other, Arithmetic) else Arithmetic(other) for other in others
        )
        return Arithmetic(sign=sign, operands=(self, *operands))

    def __add__(self, other: Arithmetic | Number) -> Arithmetic:
        return self._apply_sign(ArithmeticSign.ADD, other)

    def __sub__(self, other: Arithmetic | Number) -> Arithmetic:
        return self._apply_sign(ArithmeticSign.SUBTRACT, other)

    def __mul__(self, other: Arithmetic | Number) -> Arithmetic:
        return self._apply_sign(ArithmeticSign.MULTIPLY, other)

    def __truediv__(self, other: Arithmetic | Number) -> Arithmetic:
        return self._apply_sign(ArithmeticSign.DIVIDE, other)

    def __pow__(self, exponent: int) -> Arithmetic:
        return self._apply_sign(ArithmeticSign.POWER, exponent)

    def __neg__(self) -> Arithmetic:
        return self._apply_sign(ArithmeticSign.NEGATE)

    def __abs__(self) -> Arithmetic:
        return self._apply_sign(ArithmeticSign.ABS)

    def to_square(self) -> Arithmetic:
        return self**2

    def to_sqrt(self) -> Arithmetic:
        return self._apply_sign(ArithmeticSign.SQRT)

    def to_log(self) -> Arithmetic:
        return self._apply_sign(ArithmeticSign.LOG)

    def to_group(self, text_only: bool = False) -> Arithmetic:
        """Force parentheses. text_only omits them from LaTeX and Typst, which stack fractions."""
        return self._apply_sign(ArithmeticSign.GROUP_IN_TEXT if text_only else ArithmeticSign.GROUP)

    def multiply_implicitly(self, other: Arithmetic) -> Arithmetic:
        """Return the product, printed without × where that is unambiguous, as in 2(5 − 1)."""
        return self._apply_sign(ArithmeticSign.JUXTAPOSE, other)

    def list_numbers(self) -> list[Number]:
        """Return the numbers of the tree, from left to right."""
        if self.sign is None:
            return [self.value]
        return [number for operand in self.operands for number in operand.list_numbers()]

    def format_numbers(self, digits: int, fractions: bool = False) -> FormattedArithmetic:
        """Print the tree in one form, as `to_numerals` does, and evaluate what is printed."""
        return self._format_numerals(iter(to_numerals(self.list_numbers(), digits, fractions)))

    def _format_numerals(self, numerals: Iterator[Numeral]) -> FormattedArithmetic:
        if self.sign is None:
            numeral = next(numerals)
            is_compound = numeral.is_fraction or "×" in numeral.text  # 1/3, or 2 × 10⁻⁹
            precedence = ArithmeticPrecedence.PRODUCT if is_compound else ArithmeticPrecedence.ATOM
            return FormattedArithmetic(
                format_numeral(numeral), numeral.value or Fraction(0), numeral.is_exact, precedence
            )
        operands = [operand._format_numerals(numerals) for operand in self.operands]
        return FormattedArithmetic(
            _format_operation(self.sign, operands[0], operands[-1]),
            _evaluate_operation(self.sign, operands[0].value, operands[-1].value),
            all(operand.is_exact for operand in operands),
            PRECEDENCES[self.sign],
        )


PRECEDENCES = {
    ArithmeticSign.ADD: ArithmeticPrecedence.SUM,
    ArithmeticSign.SUBTRACT: ArithmeticPrecedence.SUM,
    ArithmeticSign.MULTIPLY: ArithmeticPrecedence.PRODUCT,
    ArithmeticSign.JUXTAPOSE: ArithmeticPrecedence.JUXTAPOSITION,
    ArithmeticSign.DIVIDE: ArithmeticPrecedence.PRODUCT,
    ArithmeticSign.NEGATE: ArithmeticPrecedence.PRODUCT,
    ArithmeticSign.POWER: ArithmeticPrecedence.POWER,
    ArithmeticSign.SQRT: ArithmeticPrecedence.POWER,
    ArithmeticSign.LOG: ArithmeticPrecedence.POWER,
    ArithmeticSign.ABS: ArithmeticPrecedence.ATOM,
    ArithmeticSign.GROUP: ArithmeticPrecedence.ATOM,
    ArithmeticSign.GROUP_IN_TEXT: ArithmeticPrecedence.POWER,
}


def _evaluate_operation(sign: ArithmeticSign, a: Fraction, b: Fraction) -> Fraction:
    """Apply sign to a, and to b if it is binary. Division by a rounded zero is skipped."""
    match sign:
        case ArithmeticSign.ADD:
            return a + b
        case ArithmeticSign.SUBTRACT:
            return a - b
        case ArithmeticSign.MULTIPLY | ArithmeticSign.JUXTAPOSE:
            return a * b
        case ArithmeticSign.DIVIDE:
            return a / b if b else a
        case ArithmeticSign.POWER:
            return a ** int(b) if a or b >= 0 else a
        case ArithmeticSign.SQRT:
            return compute_sqrt(max(a, Fraction(0)))
        case ArithmeticSign.LOG:
            return Fraction(compute_log(a)) if a > 0 else a
        case ArithmeticSign.NEGATE:
            return -a
        case ArithmeticSign.ABS:
            return abs(a)
        case ArithmeticSign.GROUP | ArithmeticSign.GROUP_IN_TEXT:
            return a


def _format_operation(sign: ArithmeticSign, a: FormattedArithmetic, b: FormattedArithmetic) -> Math:
    """Print sign applied to a, and to b if it is binary."""
    match sign:
        case ArithmeticSign.GROUP:
            return _format_group(a.math)
        case ArithmeticSign.GROUP_IN_TEXT:
            return replace(a.math, text=f"({a.math})")
        case ArithmeticSign.SQRT:
            return format_sqrt(a.math)
        case ArithmeticSign.LOG:
            return format_math("ln{}", _format_group(a.math))
        case ArithmeticSign.ABS:
            return replace(format_math("|{}|", a.math), typst=f" abs({a.math.typst})")
        case ArithmeticSign.NEGATE:
            return format_math("−{}", _format_operand(a, ArithmeticPrecedence.PRODUCT))
        case ArithmeticSign.POWER:
            exponent = str(b.value).translate(SUPERSCRIPTS)
            return format_math("{}" + exponent, _format_operand(a, ArithmeticPrecedence.ATOM))
        case ArithmeticSign.DIVIDE:
            return format_fraction(
                _format_operand(a, ArithmeticPrecedence.JUXTAPOSITION, is_leading=True),
                _format_operand(b, ArithmeticPrecedence.POWER),
            )
    left = _format_operand(a, PRECEDENCES[sign], is_leading=True)
    right = _format_operand(b, ArithmeticPrecedence.PRODUCT)
    if sign is not ArithmeticSign.JUXTAPOSE:
        return join_math(f" {sign} ", [left, right])
    # 2 3 would read as one number, and 2 ½ as a mixed number.
    needs_sign = right.text[0].isdigit() or right.latex.startswith(r"\frac")
    return join_math(" × " if needs_sign else "", [left, right])


def _format_group(math: Math) -> Math:
    """Parenthesise math, with LaTeX parentheses as tall as any fraction in it."""
    group = format_math("({})", math)
    if r"\frac" in math.latex:
        return replace(group, latex=rf"\left({math.latex}\right)")
    return group


def _format_operand(
    operand: FormattedArithmetic, min_precedence: ArithmeticPrecedence, is_leading: bool = False
) -> Math:
    """Parenthesise operand if it binds too loosely, or has a minus sign and is not leading."""
    has_inner_minus = operand.math.text.startswith(MINUS) and not is_leading
    if operand.precedence < min_precedence or has_inner_minus:
        return format_math("({})", operand.math)
    return operand.math


def sum_terms(terms: Iterable[Arithmetic]) -> Arithmetic:
    return reduce(Arithmetic.__add__, terms)


def format_calculation(
    formula: Math | str,
    calc: Arithmetic,
    value: Number,
    digits: int | None = None,
    fractions: bool = False,
) -> Math:
    """Return 'formula = calc = value', with ≈ in place of = wherever a number is rounded.

    The numbers are decimals. With `fractions` they are fractions if all of them are short, and
    the exact result then precedes its decimal.
    """
    digits = digits or get_digits()
    numerals = to_numerals([*calc.list_numbers(), value], digits) if fractions else []
    if any(numeral.is_fraction for numeral in numerals):
        substituted, results = calc._format_numerals(iter(numerals)), numerals[-1:]
    else:
        (substituted, digits), results = format_reproducibly(calc, value, digits), []
    results.append(to_decimal_numeral(value, digits))

    line = substituted.math
    if formula:
        left = format_math(formula) if isinstance(formula, str) else formula
        line = join_math(" = " if substituted.is_exact else " ≈ ", [left, line])
    previous_text = substituted.math.text.replace(" / ", "/")
    for result in results:
        if result.text != previous_text:
            relation = " = " if substituted.value == result.value else " ≈ "
            line = join_math(relation, [line, format_numeral(result)])
        previous_text = result.text
    return line


def format_reproducibly(
    calc: Arithmetic, value: Number, digits: int
) -> tuple[FormattedArithmetic, int]:
    """Print calc with the fewest digits from which a calculator reproduces the printed value.

    Also return the digits of that value. It gets one more if it is a tie, such as 2.125 to three
    digits, which rounded operands may always miss.
    """
    for result_digits in (digits, count_printed_digits(to_fraction(value), digits) + 1):
        for operand_digits in range(digits, MAX_DIGITS):
            formatted = calc.format_numbers(operand_digits)
            if is_reproduced(formatted.value, value, result_digits):
                return formatted, result_digits
    return calc.format_numbers(digits), digits
