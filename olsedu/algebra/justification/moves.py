"""The moves that a step can make. Plain algebra, and writing out an abbreviation, are not moves."""

from collections.abc import Hashable
from enum import Enum, auto
from typing import NamedTuple


class MoveKind(Enum):
    PROCEDURE = auto()  # work that is done on the page
    DEFINITION = auto()
    ASSUMPTION = auto()
    FREE = auto()  # too small to count toward a step's size, but more than a change of spelling


class Move(Enum):
    """Each value has the move's kind, and its wording as a description and as an instruction."""

    DIFFERENTIATE = MoveKind.PROCEDURE, "differentiates", "differentiate"
    SPLIT_SUM = MoveKind.PROCEDURE, "splits the sum", "split the sum"
    SPLIT_EXPECTATION = (
        MoveKind.PROCEDURE,
        "takes the expectation term by term",
        "take the expectation term by term",
    )
    EXPAND_DEVIATIONS = (
        MoveKind.PROCEDURE,
        "multiplies out a sum of products of deviations",
        "multiply out the sum of products of deviations",
    )
    MULTIPLY_OUT = MoveKind.PROCEDURE, "multiplies out a bracket", "multiply out the bracket"
    TRANSPOSE = MoveKind.PROCEDURE, "transposes a product", "transpose the product"
    INVERT = MoveKind.PROCEDURE, "works with the inverse", "work with the inverse"
    TRACE = MoveKind.PROCEDURE, "works out a trace", "work out the trace"
    WRITE_ENTRIES = MoveKind.PROCEDURE, "works out the entries", "work out the entries"
    SLOPE = MoveKind.DEFINITION, "puts in the formula for β̂", "put in the formula for β̂"
    INTERCEPT = MoveKind.DEFINITION, "puts in the formula for α̂", "put in the formula for α̂"
    CORRELATION = MoveKind.DEFINITION, "writes out the correlation", "write out the correlation"
    R_SQUARED = MoveKind.DEFINITION, "writes out R²", "write out R²"
    SAMPLE_MOMENT = (
        MoveKind.DEFINITION,
        "writes out a variance or a covariance",
        "write out each variance, covariance and standard deviation",
    )
    Z_SCORE = MoveKind.DEFINITION, "writes out the Z-scores", "write out the Z-scores"
    STANDARD_ERROR = MoveKind.DEFINITION, "writes out a standard error", "write it out"
    ERRORS = (
        MoveKind.ASSUMPTION,
        "applies the assumptions on the errors",
        "apply the assumptions on the errors",
    )
    MEAN = MoveKind.FREE, "writes a total as n times a mean", "write each total as n times a mean"
    GIVEN_COLUMN = MoveKind.FREE, "writes out a definition", "write out the definition"

    def __init__(self, kind: MoveKind, description: str, instruction: str) -> None:
        self.kind = kind
        self.description = description
        self.instruction = instruction


# A step that makes one move of a group may make the others at no further cost.
LINEARITY = frozenset({Move.SPLIT_SUM, Move.SPLIT_EXPECTATION, Move.EXPAND_DEVIATIONS})
MATRIX_ALGEBRA = frozenset({Move.MULTIPLY_OUT, Move.TRANSPOSE, Move.INVERT})


def get_move_group(move: Move) -> frozenset[Move]:
    return next(
        (group for group in (LINEARITY, MATRIX_ALGEBRA) if move in group), frozenset({move})
    )


class ErrorTerm(NamedTuple):
    """A quantity that gradients are taken with respect to.

    It is added to one expression's value, and is zero if move is allowed. With no move, it is a
    variable that conditions constrain, such as α.
    """

    move: Move | None
    key: Hashable  # identifies the expression or the variable
    has_unknown: bool = False  # whether the expression depends on a constrained variable

    @property
    def is_free(self) -> bool:
        return self.move is not None and self.move.kind is MoveKind.FREE
