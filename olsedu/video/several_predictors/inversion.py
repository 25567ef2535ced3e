"""The beats that invert a Gram matrix by row operations."""

from itertools import groupby

from manim import VGroup

from olsedu.core.types import Array
from olsedu.linalg.elimination import OperationKind, RowOperation
from olsedu.video.mobjects.text import Formula
from olsedu.video.mobjects.transitions import Fade
from olsedu.video.several_predictors.tableau import (
    OPERATION_ROW,
    Tableau,
    create_operation_formula,
    iter_operations,
)
from olsedu.video.stage import Stage

MAX_OPERATION_SECONDS, MAX_TOTAL_SECONDS = 4, 28


def play_inversion(stage: Stage, A: Array, name: str) -> None:
    """Turn [A | I] into [I | A⁻¹]. `name` is what to call `A`, such as "X′X"."""
    tableau, steps = Tableau(A), list(iter_operations(A))
    stage.beat(f"To invert {name}, set I beside it.")
    stage.wipe()
    symbol = " ".join(name)  # Typst needs spaces between letters
    highlight = VGroup(Formula(f"[{symbol} thick | thick I]", OPERATION_ROW.centre, size=0.5))
    stage.show(tableau.frame, *tableau.rows, highlight)

    seconds = min(MAX_OPERATION_SECONDS, MAX_TOTAL_SECONDS / max(1, len(steps)))
    for column, column_steps in groupby(steps, key=lambda step: step[1].column):
        stage.beat(f"Make column {column + 1} match I, by operations on whole rows.")
        previous, highlight = highlight, VGroup(tableau.highlight_columns(column, 1, "contrast"))
        stage.swap([previous], [highlight], tableau.focus(column, len(A) + 1, 0.4), seconds=0.4)
        for before, operation in column_steps:
            _play_operation(stage, tableau, before, operation, seconds)

    stage.beat(f"What turned {name} into I has turned I into the inverse.")
    stage.hide(highlight, tableau.focus(len(A), len(A), 0.4))
    inverse = tableau.highlight_columns(len(A), len(A), "fit")
    position = inverse.get_x(), OPERATION_ROW.top
    title = Formula(f"({symbol})^(-1)", position, colour="fit", size=0.5)
    stage.show(inverse, title)


def _play_operation(
    stage: Stage, tableau: Tableau, before: Array, operation: RowOperation, seconds: float
) -> None:
    i = operation.row
    marks = VGroup(tableau.highlight_row(i, "fit"), create_operation_formula(operation))
    old_row, new_row = tableau.rows[i], tableau.create_row(operation.after[i], i)
    tableau.rows[i] = new_row
    if operation.kind is OperationKind.SCALE:
        stage.show(marks, seconds=0.15 * seconds)
        stage.wait(0.25 * seconds)
        stage.swap([old_row], [new_row], seconds=0.25 * seconds)
        stage.wait(0.15 * seconds)
    else:
        # The multiple of the pivot row is written below the matrix, and then added into row i.
        marks.add(tableau.highlight_row(operation.pivot_row, "mean"))
        change, y = tableau.create_working(operation.after[i] - before[i])
        stage.show(marks, change, seconds=0.15 * seconds)
        stage.wait(0.3 * seconds)
        duration = 0.4 * seconds
        stage.play(
            y.to(tableau.get_row_y(i), duration),
            Fade(change, old_row, out=True, seconds=duration, interval=(0.45, 0.75)),
            Fade(new_row, seconds=duration, interval=(0.75, 1)),
        )
    stage.hide(marks, seconds=0.1 * seconds)
