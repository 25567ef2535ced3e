"""How a matrix was computed: a graph of operations, from which its trace is built on demand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from fractions import Fraction
from typing import Any

from olsedu.core import limits
from olsedu.core.types import Array
from olsedu.maths import Math

MAX_RETAINED_ENTRIES = 5 * limits.MAX_MATRIX_ENTRIES  # along one chain of operations


class Operation(StrEnum):
    GIVEN = auto()
    TRUNCATED = auto()  # a result whose history was dropped
    TRANSPOSE = auto()
    AUGMENT = auto()
    PRODUCT = auto()
    SUM = auto()
    DIFFERENCE = auto()
    MULTIPLE = auto()
    TRACE = auto()
    SWAP_ROWS = auto()
    SCALE_ROW = auto()
    ADD_ROW_MULTIPLE = auto()
    RREF = auto()
    RANK = auto()
    INVERSE = auto()
    INVERSE_BY_FORMULA = auto()
    SOLVE = auto()
    NULLSPACE = auto()
    PROJECTION = auto()
    DETERMINANT = auto()
    LU = auto()
    GRAM_SCHMIDT = auto()
    FACTOR = auto()  # one matrix of a factorisation


NUMBER_OPERATIONS = (Operation.RANK, Operation.DETERMINANT, Operation.TRACE)


@dataclass(frozen=True, eq=False, repr=False)
class Computation:
    """`operation` applied to `operands`. A number is held as a 1 × 1 `value`."""

    operation: Operation
    value: Array
    operands: tuple[Computation, ...] = ()
    name: Math | None = None  # as the user or a factorisation calls it
    rows: tuple[int, ...] = ()  # of a row operation: the target, then any source
    factor: Fraction = Fraction(1)  # of a row operation or a multiple
    factors: Mapping[str, Array] = field(default_factory=dict)  # of a factorisation, by letter
    bar: int | None = None  # the first column after the rule of an augmented matrix
    depth: int = 0  # the operations in the longest chain that ends here
    retained_entries: int = 0  # the entries that such a chain keeps in memory

    def __post_init__(self) -> None:
        # Steps share these arrays, so a user's change to a step's value must not reach a matrix.
        for values in (self.value, *self.factors.values()):
            values.flags.writeable = False

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the history as a flat list, since it can be deeper than the recursion limit."""
        indexes = {computation: index for index, computation in enumerate(sort_history(self))}
        records = [(vars(c) | {"operands": ()}, [indexes[o] for o in c.operands]) for c in indexes]
        return _restore_history, (records,)


def _restore_history(records: Sequence[tuple[dict[str, Any], list[int]]]) -> Computation:
    history: list[Computation] = []
    for fields, indexes in records:
        fields["operands"] = tuple(history[index] for index in indexes)
        history.append(Computation(**fields))
    return history[-1]


def link_operands(computation: Computation, operands: Sequence[Computation]) -> Computation:
    """Return `computation` with its operands, whose histories are dropped once they are too long.

    Without that, a loop such as `x = A @ x` would keep every intermediate result in memory.
    """
    kept = tuple(map(_truncate_history, operands))
    return replace(
        computation,
        operands=kept,
        depth=1 + max(operand.depth for operand in kept),
        retained_entries=sum(map(_count_entries, kept))
        + max(operand.retained_entries for operand in kept),
    )


def _count_entries(computation: Computation) -> int:
    return computation.value.size + sum(factor.size for factor in computation.factors.values())


def _truncate_history(computation: Computation) -> Computation:
    is_deep = computation.depth >= limits.MAX_MATRIX_HISTORY
    if is_deep or computation.retained_entries > MAX_RETAINED_ENTRIES:
        return Computation(Operation.TRUNCATED, computation.value, bar=computation.bar)
    return computation


def sort_history(root: Computation) -> list[Computation]:
    """Return each computation once, after its operands, from left to right."""
    ordered: dict[Computation, None] = {}
    stack = [root]  # since a history can be deeper than Python's recursion limit
    while stack:
        pending = [operand for operand in stack[-1].operands if operand not in ordered]
        if pending:
            stack.append(pending[0])
        else:
            ordered[stack.pop()] = None
    return list(ordered)
