"""The beat of a row operation: the matrix before and after it, with the rows that it changes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from manim import DOWN, RIGHT, VGroup

from olsedu.core.types import Array
from olsedu.document.steps import Step
from olsedu.maths import Math
from olsedu.video.board import Board
from olsedu.video.layout import MIN_FONT_SIZE
from olsedu.video.mobjects.blocks import CONTENT, stack_rows
from olsedu.video.mobjects.matrix_source import MAX_ITEM_COUNT, split_source
from olsedu.video.mobjects.morphing import GlyphFlight, create_highlight, measure_bounds
from olsedu.video.mobjects.shapes import Arrow, Boxes
from olsedu.video.mobjects.tagged_matrix import TaggedMatrix
from olsedu.video.mobjects.text import GlyphShape
from olsedu.video.mobjects.transitions import Fade
from olsedu.video.rewriting import AFTER_COLOUR, BEFORE_COLOUR

ROW_OPERATION_KINDS = ("swap_rows", "scale_row", "subtract_row", "eliminate_column")
PIVOT_COLOUR = "mean"
ARROW_GAP = 0.8  # between the two matrices
MIN_RELATIVE_SCALE = 0.8
FLIGHT_SECONDS = 1.7


class RowChange(NamedTuple):
    """`origins` maps each row that changes to the rows of `before` that it is computed from."""

    before: Math
    after: Math
    origins: dict[int, list[int]]


def find_row_change(step: Step, previous_step: Step | None) -> RowChange | None:
    """Return the change if `step` is a row operation, and both steps print every row."""
    if previous_step is None or step.kind not in ROW_OPERATION_KINDS:
        return None
    shape = np.shape(step.value)
    before, after = _find_matrix(previous_step, shape), _find_matrix(step, shape)
    if before is None or after is None:
        return None
    row, pivot_row = step.operands.get("row"), step.operands.get("pivot_row")
    if not isinstance(row, int):  # all the operations of a column
        is_changed = np.any(np.asarray(previous_step.value) != step.value, axis=1)
        origins = {i: [i] for i in np.flatnonzero(is_changed).tolist()}
    elif not isinstance(pivot_row, int):
        origins = {row: [row]}
    elif step.kind == "swap_rows":
        origins = {row: [pivot_row], pivot_row: [row]}
    else:
        origins = {row: [row, pivot_row]}
    return RowChange(before, after, origins)


def _find_matrix(step: Step, shape: tuple[int, ...]) -> Math | None:
    """Return the formula that ends the work of `step`, if it shows a whole matrix of `shape`."""
    math = step.work[-1] if step.work else None
    if not isinstance(math, Math) or np.shape(step.value) != shape or len(shape) != 2:
        return None
    matrix = split_source(math.typst)[-1]
    if isinstance(matrix, str) or np.shape(matrix.cells) != shape or shape[0] > MAX_ITEM_COUNT:
        return None
    return None if "⋮" in math.text or "⋯" in math.text else math


def play_row_change(board: Board, caption: str, change: RowChange) -> None:
    """Highlight the rows that `change` uses, and move a copy of each into the new matrix."""
    before, after = TaggedMatrix(change.before), TaggedMatrix(change.after)
    arrow = _arrange_matrices(before, after)
    if min(before.measure_font_size(), after.measure_font_size()) < MIN_FONT_SIZE:
        _show_result_only(board, caption, change)
        return
    board.start_beat(caption, {id(change.before): [before]})
    used_rows = {i for origins in change.origins.values() for i in origins}
    old_highlights = [
        _highlight_rows(before, list(change.origins), BEFORE_COLOUR),
        _highlight_rows(before, list(used_rows - set(change.origins)), PIVOT_COLOUR),
    ]
    new_highlight = _highlight_rows(after, list(change.origins), AFTER_COLOUR)
    unchanged, changed = map(GlyphShape, after.partition_points(change.origins))
    board.stage.show(*old_highlights, new_highlight, arrow, unchanged, seconds=0.6)
    flight = GlyphFlight(_pair_entries(before, after, change), BEFORE_COLOUR, (0, 0.7))
    board.stage.play(
        flight,
        Fade(flight.shape, out=True, interval=(0.65, 0.85)),
        Fade(changed, interval=(0.8, 1)),
        run_time=FLIGHT_SECONDS,
    )
    board.stage.remove(unchanged, changed).add(after)
    board.add_shapes(id(change.after), after)
    board.add_shapes("highlights", *old_highlights, new_highlight, arrow)


def _show_result_only(board: Board, caption: str, change: RowChange) -> None:
    after = TaggedMatrix(change.after)
    stack_rows([after])
    highlight = _highlight_rows(after, list(change.origins), AFTER_COLOUR)
    board.start_beat(caption, {id(change.after): [after]})
    board.stage.show(highlight, seconds=FLIGHT_SECONDS)
    board.add_shapes("highlights", highlight)


def _arrange_matrices(before: TaggedMatrix, after: TaggedMatrix) -> Arrow:
    """Put `after` below `before`, or beside it if that is much larger; return the arrow."""
    pair = VGroup(before, after)

    def compute_scale(direction: Array) -> float:
        pair.arrange(direction, buff=0)
        width, height = np.subtract(CONTENT.size, ARROW_GAP * np.abs(direction[:2]))
        return float(min(1, width / pair.width, height / pair.height))

    direction = DOWN if compute_scale(DOWN) > MIN_RELATIVE_SCALE * compute_scale(RIGHT) else RIGHT
    pair.scale(compute_scale(direction)).arrange(direction, buff=ARROW_GAP)
    pair.move_to((*CONTENT.centre, 0))
    start, end = before.get_edge_center(direction), after.get_edge_center(-direction)
    return Arrow(np.array([start + 0.15 * direction, end - 0.15 * direction])[:, :2], "faint")


def _highlight_rows(matrix: TaggedMatrix, rows: Sequence[int], colour: str) -> Boxes:
    return create_highlight([np.reshape(matrix.measure_row(i), (2, 2)) for i in rows], colour)


def _pair_entries(
    before: TaggedMatrix, after: TaggedMatrix, change: RowChange
) -> list[tuple[Array, Array]]:
    """Return the points of each entry that is used, and of a copy on the entry that it gives."""
    old_rows, new_rows = before.list_cell_points(), after.list_cell_points()
    pairs = []
    for i, origins in change.origins.items():
        for origin in origins:
            for old, new in zip(old_rows[origin], new_rows[i], strict=True):
                offset = np.subtract(measure_bounds(new).centre, measure_bounds(old).centre)
                pairs.append((old, old + offset))
    return pairs
