"""The storyboard of a derivation: each line is built from the lines that it uses."""

from collections.abc import Hashable, Sequence

from olsedu.algebra.checking.rules import DerivationLine
from olsedu.algebra.derivation import Derivation
from olsedu.algebra.derivation_steps import describe_unproved
from olsedu.maths import Math
from olsedu.video.board import Board
from olsedu.video.layout import CAPTION_FONT_SIZE, MIN_FONT_SIZE
from olsedu.video.line_sources import find_sources, list_definitions
from olsedu.video.mobjects.blocks import (
    CONTENT,
    WrappedFormula,
    create_row,
    iter_leaf_blocks,
    measure_stack,
    stack_rows,
)
from olsedu.video.mobjects.proof_lines import (
    LINE_FONT_SIZE,
    MAX_LINE_WIDTH,
    RESULT_FONT_SIZE,
    SOURCE_FONT_SIZE,
    ProofLine,
    arrange_results,
    arrange_work,
    create_divider,
)
from olsedu.video.mobjects.shapes import Shape
from olsedu.video.mobjects.text import Label, TextShape
from olsedu.video.rewriting import play_rewrite
from olsedu.video.stage import Stage

ASSUMPTIONS_SECONDS = 2.5  # for all of them to appear
MIN_WORK_SCALE = MIN_FONT_SIZE / CAPTION_FONT_SIZE


def play_derivation(stage: Stage, derivation: Derivation) -> None:
    """Show the assumptions, then one beat for each line, then the goals."""
    stage.claim(derivation.title, room=CONTENT.width)
    player = DerivationPlayer(stage, derivation)
    player.show_assumptions()
    for line in derivation.lines:
        player.show_line(line)
    player.show_goals()


class DerivationPlayer:
    def __init__(self, stage: Stage, derivation: Derivation) -> None:
        self.stage, self.board = stage, Board(stage)
        self.derivation, self.lines = derivation, derivation.lines
        self.sources = {line: find_sources(line, self.lines) for line in self.lines}

    def show_assumptions(self) -> None:
        rows = [create_row(block) for block in iter_leaf_blocks(self.derivation.opening)]
        if not rows:
            return
        stack_rows(rows)
        first_row, *other_rows = rows
        self.board.start_beat("The proof starts from these assumptions.", {"opening": [first_row]})
        for row in other_rows:
            self.stage.show(row, seconds=ASSUMPTIONS_SECONDS / len(other_rows))
        self.board.add_shapes("opening", *other_rows)
        self.stage.wait(1)

    def show_line(self, line: DerivationLine) -> None:
        """Bring the sources of `line` into view, and build it from them."""
        sources = [self._create_line(other, SOURCE_FONT_SIZE) for other in self.sources[line]]
        current, notes = self._create_line(line, LINE_FONT_SIZE), self._create_notes(line)
        ordered_lines = sorted([*sources, current], key=lambda item: item.number)
        rows = [*(item.formula for item in ordered_lines), *notes]
        candidates = [
            self._create_line(other, RESULT_FONT_SIZE) for other in self._list_results(line)
        ]
        results, work_region = arrange_results(candidates, MIN_WORK_SCALE * measure_stack(rows))
        arrange_work(rows, work_region)

        content: dict[Hashable, Sequence[Shape]] = {
            item.number: item.create_parts() for item in [*results, *sources]
        }
        if results:
            content["divider"] = [create_divider(work_region)]
        self.board.start_beat(line.reason, content)
        parts = current.create_parts()
        highlights = play_rewrite(
            self.stage, [source.formula for source in sources], current.formula, parts[1:]
        )
        if notes:
            self.stage.show(*notes, seconds=0.5)
        self.board.add_shapes(line.number, *parts)
        self.board.add_shapes(("notes", line.number), *highlights, *notes)

    def show_goals(self) -> None:
        """End on the goals, with their descriptions and their numbers if those fit."""
        goals = [line for line in self.lines if line.goal] or self.lines[-1:]
        items = [self._create_line(line, LINE_FONT_SIZE, is_goal=True) for line in goals]
        descriptions = [self._create_description(line) for line in goals]
        formulas: list[list[TextShape]] = [[item.formula] for item in items]
        values = [self._create_values(line) for line in goals]
        for groups in [descriptions, formulas, values], [descriptions, formulas], [formulas]:
            rows = [row for goal in zip(*groups, strict=True) for group in goal for row in group]
            if measure_stack(rows) * MIN_WORK_SCALE <= CONTENT.height:
                break
        stack_rows(rows)
        content: dict[Hashable, Sequence[Shape]] = {
            item.number: item.create_parts() for item in items
        }
        content["notes"] = [row for row in rows if [row] not in formulas]
        self.board.start_beat(" ".join(map(str, self.derivation.conclusion)), content)

    def _list_results(self, current: DerivationLine) -> list[DerivationLine]:
        """Return the earlier lines to keep in view: the goals, then those that are used soonest."""
        earlier_lines = self.lines[: current.number - 1]
        results = [line for line in reversed(earlier_lines) if line.goal]
        for later_line in self.lines[current.number - 1 :]:
            results += [*list_definitions(later_line, self.lines), *self.sources[later_line]]
        results += [line for line in reversed(earlier_lines) if self._is_final(line)]
        return [
            line
            for line in dict.fromkeys(results)
            if line in earlier_lines and line not in self.sources[current]
        ]

    def _is_final(self, line: DerivationLine) -> bool:
        """Return whether `line` ends a chain of steps: no later line transforms it."""
        is_transformed = any(line in sources[:1] for sources in self.sources.values())
        return not is_transformed and not line.is_premise

    def _create_line(self, line: DerivationLine, size: float, is_goal: bool = False) -> ProofLine:
        math = self.derivation[line.number - 1].work[0]
        assert isinstance(math, Math)
        return ProofLine(line.number, math, is_goal or bool(line.goal), size)

    def _create_notes(self, line: DerivationLine) -> list[TextShape]:
        notes = self._create_values(line)
        if basis := describe_unproved(line):
            notes.append(_create_note(basis))
        return notes

    def _create_values(self, line: DerivationLine) -> list[TextShape]:
        """Return `line` in numbers, or why it has none. Without data, return nothing."""
        return [
            WrappedFormula(block.typst, "mean", CAPTION_FONT_SIZE, MAX_LINE_WIDTH)
            if isinstance(block, Math)
            else _create_note(str(block))
            for block in self.derivation[line.number - 1].work[1:]
        ]

    def _create_description(self, line: DerivationLine) -> list[TextShape]:
        return [_create_note(f"Goal: {line.goal}")] if line.goal else []


def _create_note(text: str) -> Label:
    return Label(text, colour="faint", size=CAPTION_FONT_SIZE, room=MAX_LINE_WIDTH)
