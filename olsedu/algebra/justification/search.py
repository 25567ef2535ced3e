"""The fewest equations and moves whose gradients combine to give the gradient of a target."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from olsedu.algebra.budget import consume_budget
from olsedu.algebra.justification.dual import Floats, draw_weights
from olsedu.algebra.justification.moves import ErrorTerm, Move, get_move_group
from olsedu.algebra.justification.point import Gradient

type Mask = NDArray[np.bool_]
type TermPredicate = Callable[[ErrorTerm], bool]

PIVOT_TOLERANCE = 1e-7  # every row starts with 1 as its largest entry
NODE_COST = 10  # in the operations of algebra.budget


class Combination(NamedTuple):
    """What the target follows from."""

    equations: tuple[int, ...]  # indices
    terms: frozenset[ErrorTerm]  # those that must be zero


def reduce_rows(rows: Floats, is_eligible: Mask) -> tuple[Floats, list[int]]:
    """Row-reduce, with pivots in the eligible columns. Return the pivots' rows and columns."""
    rows = rows.copy()
    pivot_rows, pivot_columns = [], []
    for index, row in enumerate(rows):
        sizes = np.abs(row) * is_eligible
        column = int(sizes.argmax())
        if sizes[column] > PIVOT_TOLERANCE:
            unit_row = row / row[column]
            rows -= np.outer(rows[:, column], unit_row)
            rows[index] = unit_row
            pivot_rows.append(index)
            pivot_columns.append(column)
    return rows[pivot_rows], pivot_columns


class LinearSystem:
    """The gradients of a target and of some equations, as rows over the same columns."""

    def __init__(self, target: Gradient, equations: Sequence[Gradient]) -> None:
        widths = {
            term: block.shape[1] for each in (target, *equations) for term, block in each.items()
        }
        self._terms = list(widths)
        self._term_of_column = np.repeat(np.arange(len(widths)), list(widths.values()))
        self._slices = {
            term: slice(end - width, end)
            for (term, width), end in zip(widths.items(), accumulate(widths.values()), strict=True)
        }
        # If a random combination of its entries follows, then every entry does.
        entries = self._build_rows(target)
        self.target = draw_weights(len(entries)) @ entries
        self.blocks = [self._build_rows(equation) for equation in equations]

    def select_columns(self, is_selected: TermPredicate) -> Mask:
        return np.array([is_selected(term) for term in self._terms], bool)[self._term_of_column]

    def reduce_target(
        self, equations: Sequence[int], is_open: Mask
    ) -> tuple[Floats, Floats, list[int]]:
        """Cancel open columns with equations. Return the residual, the pivot rows and pivots."""
        if not equations or not is_open.any():
            return self.target, np.zeros((0, len(is_open))), []
        rows, pivots = reduce_rows(np.vstack([self.blocks[k] for k in equations]), is_open)
        return self.target - self.target[pivots] @ rows, rows, pivots

    def list_terms(self, residual: Floats) -> frozenset[ErrorTerm]:
        return frozenset(self._terms[k] for k in self._term_of_column[_is_nonzero(residual)])

    def _build_rows(self, gradient: Gradient) -> Floats:
        entry_count = max(map(len, gradient.values()), default=1)
        rows = np.zeros((entry_count, len(self._term_of_column)))
        for term, block in gradient.items():
            rows[:, self._slices[term]] = block
        return rows / np.abs(rows).max() if gradient else rows


class CombinationSearch:
    """A depth-first search. Its options are the equations, followed by the groups of moves."""

    def __init__(
        self,
        target: Gradient,
        equations: Sequence[Gradient],
        moves: Sequence[Move],
        is_free: TermPredicate,
        is_preferred: Sequence[bool] = (),
    ) -> None:
        """The equations that is_preferred marks are tried before the moves, and others after."""
        self._system = system = LinearSystem(target, equations)
        self._is_open = ~system.select_columns(is_free)
        present = {term.move for each in (target, *equations) for term in each}
        groups = dict.fromkeys(get_move_group(move) for move in moves if move in present)
        self._move_columns = np.array(list(map(self._select_group, groups)), bool).reshape(
            len(groups), len(system.target)
        )
        self._equation_count = len(equations)
        self._ranks = np.array([2] * len(equations) + [1] * len(groups))
        self._ranks[np.flatnonzero(is_preferred)] = 0
        self._rows = np.vstack([np.zeros((0, len(system.target))), *system.blocks])
        self._first_rows = [0, *accumulate(map(len, system.blocks))][:-1]

    def iter_combinations(self, size: int) -> Iterator[Combination]:
        """Yield the combinations of exactly size options, preferring the earlier options."""
        is_available = np.ones(self._equation_count + len(self._move_columns), bool)
        return self._iter_extensions((), self._is_open, is_available, size)

    def _select_group(self, group: frozenset[Move]) -> Mask:
        return self._system.select_columns(lambda term: term.move in group)

    def _iter_extensions(
        self, equations: tuple[int, ...], is_open: Mask, is_available: Mask, size: int
    ) -> Iterator[Combination]:
        """Yield the ways to cancel the open columns of the target with size more options."""
        residual, rows, pivots = self._system.reduce_target(equations, is_open)
        consume_budget(NODE_COST + len(pivots))
        (columns,) = (_is_nonzero(residual) & is_open).nonzero()
        if size == 0 and not len(columns):
            yield Combination(equations, self._list_needed_terms(equations, residual, rows, pivots))
        if size == 0 or not len(columns):
            return
        # Some option must act on each remaining column, so branch on the one with the fewest.
        acts_on = self._find_actions(rows, pivots, columns) & is_available[:, None]
        is_branch = acts_on.all(axis=1) if size == 1 else acts_on[:, acts_on.sum(axis=0).argmin()]
        is_available = is_available.copy()
        for option in sorted(is_branch.nonzero()[0].tolist(), key=self._ranks.item):
            is_available[option] = False
            if option < self._equation_count:
                extended, still_open = (*equations, option), is_open
            else:
                extended = equations
                still_open = is_open & ~self._move_columns[option - self._equation_count]
            yield from self._iter_extensions(extended, still_open, is_available, size - 1)

    def _list_needed_terms(
        self, equations: tuple[int, ...], residual: Floats, rows: Floats, pivots: list[int]
    ) -> frozenset[ErrorTerm]:
        """Return the terms of residual, once equations have also cancelled what they can of it."""
        if equations:
            blocks = np.vstack([self._system.blocks[index] for index in equations])
            spare = blocks - blocks[:, pivots] @ rows
            spare_rows, spare_pivots = reduce_rows(spare, _is_nonzero(residual) & self._is_open)
            residual = residual - residual[spare_pivots] @ spare_rows
        return self._system.list_terms(residual)

    def _find_actions(self, rows: Floats, pivots: list[int], columns: NDArray[np.intp]) -> Mask:
        """Return whether each option can change each of columns, once the pivots are eliminated."""
        coupling = rows[:, columns]
        by_moves = self._move_columns[:, columns] + self._move_columns[:, pivots] @ np.abs(coupling)
        if not self._equation_count:
            return _is_nonzero(by_moves)
        by_rows = np.abs(self._rows[:, columns] - self._rows[:, pivots] @ coupling)
        return _is_nonzero(np.vstack([np.maximum.reduceat(by_rows, self._first_rows), by_moves]))


def is_in_span(
    target: Gradient,
    equations: Sequence[Gradient],
    is_allowed: TermPredicate = lambda _: False,
) -> bool:
    """Whether target is a combination of equations, apart from the allowed terms."""
    required = [term for term in target if not is_allowed(term)]
    if not required:
        return True
    if not all(any(term in equation for equation in equations) for term in required):
        return False
    system = LinearSystem(target, equations)
    is_open = ~system.select_columns(is_allowed)
    residual, _, _ = system.reduce_target(range(len(equations)), is_open)
    return not (_is_nonzero(residual) & is_open).any()


def _is_nonzero(array: Floats) -> Mask:
    return np.abs(array) > PIVOT_TOLERANCE
