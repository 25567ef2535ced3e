"""The symbol of each computation in a history, such as X′X or (X′X)⁻¹."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import chain, count
from typing import NamedTuple

from olsedu.core.types import Array
from olsedu.explain.traces.matrices.history import NUMBER_OPERATIONS, Computation, Operation
from olsedu.maths import Math, format_math, format_name, format_value, join_math, subscript

MAX_SYMBOL_LENGTH = 24  # a longer expression is given a letter of its own
MATRIX_LETTERS, VECTOR_LETTERS = "ABCDEFG", "bcuvw"
FUNCTION_NAMES = {
    Operation.RREF: "rref",
    Operation.RANK: "rank",
    Operation.DETERMINANT: "det",
    Operation.TRACE: "trace",
}
RESULT_LETTERS = {Operation.SOLVE: "x", Operation.NULLSPACE: "N", Operation.PROJECTION: "p"}


class Precedence(IntEnum):
    SUM = 0
    MULTIPLE = 1
    PRODUCT = 2
    POSTFIX = 3
    ATOM = 4


class Expression(NamedTuple):
    math: Math
    precedence: Precedence = Precedence.ATOM

    def __str__(self) -> str:
        return self.math.text

    def to_operand(self, min_precedence: Precedence) -> Math:
        if self.precedence < min_precedence:
            return format_math("({})", self.math)
        return self.math


class Stage(NamedTuple):
    """A computation with its symbols: what a tracer needs."""

    computation: Computation
    symbol: Math
    definition: Math  # the symbol, or 'M = A + B' if an expression was given a letter
    operand_expressions: list[Expression]

    @property
    def operand_symbols(self) -> list[Math]:
        """The operands' symbols, in parentheses where a neighbouring symbol would need them."""
        return [operand.to_operand(Precedence.ATOM) for operand in self.operand_expressions]

    @property
    def arrays(self) -> list[Array]:
        return [operand.value for operand in self.computation.operands]


def format_matrix_name(name: str) -> Math:
    """Return a user's `name`: one letter is a symbol, and anything else stays text."""
    is_letter = len(name) == 1 and name.isascii() and name.isalpha()
    return format_math(name) if is_letter else format_name(name)


def assign_symbols(history: Sequence[Computation]) -> list[Stage]:
    """Return a stage for each computation of a sorted `history`."""
    letters = _LetterAllocator(history)
    expressions: dict[Computation, Expression] = {}
    stages = []
    for computation in history:
        operands = [expressions[operand] for operand in computation.operands]
        formula = _format_formula(computation, operands)
        is_too_long = formula is not None and len(formula.math.text) > MAX_SYMBOL_LENGTH
        if computation.operation in NUMBER_OPERATIONS:  # which no later symbol contains
            is_too_long = False
        if computation.name:
            expression = Expression(computation.name)
        elif formula is None or is_too_long:
            expression = Expression(letters.allocate_letter(computation))
        else:
            expression = formula
        definition = expression.math
        if formula is not None and formula is not expression:
            definition = join_math(" = ", [expression.math, formula.math])
        expressions[computation] = expression
        stages.append(Stage(computation, expression.math, definition, operands))
    return stages


def _format_formula(computation: Computation, operands: list[Expression]) -> Expression | None:
    """Return the usual notation for `computation`, if it has one."""
    if not operands:
        return None
    first, last, operation = operands[0], operands[-1], computation.operation
    match operation:
        case Operation.TRANSPOSE | Operation.INVERSE | Operation.INVERSE_BY_FORMULA:
            template = "{}′" if operation is Operation.TRANSPOSE else "{}⁻¹"
            math = format_math(template, first.to_operand(Precedence.ATOM))
            return Expression(math, Precedence.POSTFIX)
        case Operation.PRODUCT:
            factors = [operand.to_operand(Precedence.PRODUCT) for operand in operands]
            separator = " · " if any(factor.names for factor in factors) else ""
            return Expression(join_math(separator, factors), Precedence.PRODUCT)
        case Operation.SUM | Operation.DIFFERENCE:
            template = "{} + {}" if operation is Operation.SUM else "{} − {}"
            right = last.to_operand(Precedence.MULTIPLE)
            return Expression(format_math(template, first.math, right), Precedence.SUM)
        case Operation.MULTIPLE:
            return _format_multiple(computation, first.to_operand(Precedence.PRODUCT))
        case Operation.AUGMENT:
            return Expression(format_math("[{} | {}]", first.math, last.math))
        case _ if operation in FUNCTION_NAMES:
            math = format_math(FUNCTION_NAMES[operation] + "({})", first.math)
            return Expression(math, Precedence.MULTIPLE)
    return None


def _format_multiple(computation: Computation, matrix: Math) -> Expression:
    factor = computation.factor
    precedence = Precedence.SUM if factor < 0 else Precedence.MULTIPLE
    if factor == -1:
        return Expression(format_math("−{}", matrix), precedence)
    template = "{}{}" if factor.denominator == 1 and not matrix.names else "{} × {}"
    return Expression(format_math(template, format_value(factor), matrix), precedence)


class _LetterAllocator:
    """Gives each unnamed matrix the letter that a textbook would: X and y, or A and b."""

    def __init__(self, history: Sequence[Computation]) -> None:
        self._used = {computation.name.text for computation in history if computation.name}
        self._design_row_counts = {
            len(computation.value) for computation in history if _is_design_matrix(computation)
        }
        self._numbered = (f"M{subscript(number)}" for number in count(1))

    def allocate_letter(self, computation: Computation) -> Math:
        letter = next(
            letter for letter in self._iter_candidates(computation) if letter not in self._used
        )
        self._used.add(letter)
        return format_math(letter)

    def _iter_candidates(self, computation: Computation) -> Iterator[str]:
        row_count, column_count = computation.value.shape
        if computation.operands:
            preferred = RESULT_LETTERS.get(computation.operation, "")
        elif _is_design_matrix(computation):
            preferred = "XZ" + MATRIX_LETTERS
        elif column_count > 1:
            preferred = MATRIX_LETTERS
        elif row_count in self._design_row_counts:
            preferred = "y" + VECTOR_LETTERS
        else:
            preferred = VECTOR_LETTERS
        return chain(preferred, self._numbered)


def _is_design_matrix(computation: Computation) -> bool:
    """Whether this is a given matrix with more rows than columns, as X has."""
    row_count, column_count = computation.value.shape
    return not computation.operands and bool(row_count > column_count > 1)
