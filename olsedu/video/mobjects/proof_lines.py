"""The numbered lines of a derivation in the frame: results at the top, and the work below."""

from collections.abc import Sequence

from manim import LEFT, VGroup

from olsedu.maths import Math
from olsedu.video.layout import BODY, TICK_FONT_SIZE, Region
from olsedu.video.mobjects.blocks import CONTENT, WrappedFormula, stack_rows
from olsedu.video.mobjects.morphing import measure_bounds
from olsedu.video.mobjects.shapes import Lines, outlines
from olsedu.video.mobjects.text import Label, TextShape

LINE_FONT_SIZE, SOURCE_FONT_SIZE, RESULT_FONT_SIZE = 0.62, 0.52, 0.36
NUMBER_WIDTH = 1.0  # the space that a line's number takes to its left
MAX_LINE_WIDTH = CONTENT.width - NUMBER_WIDTH
BOX_PADDING = 0.12
RESULT_GAP_X, RESULT_GAP_Y = 0.45, 0.3
MAX_RESULTS_HEIGHT = 1.9


class ProofLine:
    """The `formula` of one line, with its number and, if it is a goal, a box."""

    def __init__(self, number: int, math: Math, is_goal: bool, size: float) -> None:
        self.number, self.is_goal = number, is_goal
        self.formula = WrappedFormula(math.typst, "ink", size, MAX_LINE_WIDTH)

    def create_parts(self) -> list[TextShape | Lines]:
        """Return the formula, with a number and a box that suit its current position."""
        bounds = measure_bounds(self.formula.points, BOX_PADDING)
        label = Label(f"({self.number})", colour="faint", size=TICK_FONT_SIZE)
        label.next_to((*bounds.locate_point(0, 0.5), 0), LEFT, buff=0.15)
        parts: list[TextShape | Lines] = [self.formula, label]
        if self.is_goal:
            parts.append(Lines(outlines(bounds), "fit"))
        return parts


def arrange_results(
    lines: Sequence[ProofLine], work_height: float
) -> tuple[list[ProofLine], Region]:
    """Lay out as many of `lines` as fit at the top, preferring the first ones.

    Return those lines, and the region below them, which is at least `work_height` high.
    """
    max_height = min(MAX_RESULTS_HEIGHT, CONTENT.height - work_height - 2 * RESULT_GAP_Y)
    selected: list[ProofLine] = []
    for line in lines:
        if _flow_lines([*selected, line]) <= max_height:
            selected.append(line)
    if not selected:
        return [], CONTENT
    return selected, CONTENT.inset(top=_flow_lines(selected) + 2 * RESULT_GAP_Y)


def _flow_lines(lines: Sequence[ProofLine]) -> float:
    """Position `lines` in numerical order, like the words of a paragraph; return their height."""
    rows: list[list[TextShape]] = [[]]
    left = CONTENT.left
    for line in sorted(lines, key=lambda line: line.number):
        if rows[-1] and left + NUMBER_WIDTH + line.formula.width > CONTENT.right:
            rows.append([])
            left = CONTENT.left
        line.formula.set_x(left + NUMBER_WIDTH - BOX_PADDING, LEFT)
        left += NUMBER_WIDTH + line.formula.width + RESULT_GAP_X
        rows[-1].append(line.formula)
    top = BODY.top
    for row in rows:
        row_height = max(formula.height for formula in row)
        for formula in row:
            formula.set_y(top - row_height / 2)
        top -= row_height + RESULT_GAP_Y
    return BODY.top - top - RESULT_GAP_Y


def arrange_work(rows: Sequence[TextShape], region: Region) -> None:
    """Stack `rows` in `region` with their left ends aligned, so that shared terms line up."""
    stack_rows(rows, region)
    for row in rows:
        row.set_x(0, LEFT)
    VGroup(*rows).set_x(NUMBER_WIDTH / 2)


def create_divider(work_region: Region) -> Lines:
    """Return the rule between the results and `work_region`."""
    y = work_region.top + RESULT_GAP_Y
    return Lines([(CONTENT.left, y), (CONTENT.right, y)], "faint", 0.5, thickness=1.5)
