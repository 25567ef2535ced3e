"""The storyboard of a trace: one step a beat, below as much of the earlier work as fits."""

from collections.abc import Hashable, Iterable, Sequence

from olsedu.document.blocks import Block, Grid
from olsedu.document.steps import Step, Steps
from olsedu.maths import Math
from olsedu.video.board import Board
from olsedu.video.mobjects.blocks import (
    CONTENT,
    create_row,
    iter_leaf_blocks,
    measure_stack,
    stack_rows,
)
from olsedu.video.mobjects.morphing import Reveal
from olsedu.video.mobjects.shapes import Shape
from olsedu.video.mobjects.text import TextShape
from olsedu.video.row_operations import find_row_change, play_row_change
from olsedu.video.stage import Stage

DEFAULT_TITLE = "Step by step"
MAX_STACK_HEIGHT = CONTENT.height / 0.85  # a stack this high is shrunk to fit
GLYPHS_PER_SECOND = 22
MIN_REVEAL_SECONDS, MAX_REVEAL_SECONDS = 0.6, 5


def play_trace(stage: Stage, trace: Steps) -> None:
    """Show the opening, each step with its title as the caption, and the conclusion."""
    stage.claim(trace.title or DEFAULT_TITLE, room=CONTENT.width)
    player = TracePlayer(stage)
    player.show_blocks("This is what is given.", trace.opening)
    previous_step = None
    for step in trace:
        player.show_step(step, previous_step)
        previous_step = step
    player.show_blocks("This is the result.", trace.conclusion)


class TracePlayer:
    """`history` holds the formulas and tables so far. The key of each on the board is its id."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.board = stage, Board(stage)
        self.history: list[Math | Grid] = []

    def show_step(self, step: Step, previous_step: Step | None) -> None:
        if change := find_row_change(step, previous_step):
            play_row_change(self.board, step.title, change)
            self.history = [change.after]
        elif not self.show_blocks(step.title, [step.reason, *step.work]):
            self.show_blocks(step.title, [step.title])

    def show_blocks(self, caption: str, blocks: Iterable[Block]) -> bool:
        """Show `blocks` in as many beats as they need, and return whether there were any."""
        pages = _paginate(list(iter_leaf_blocks(blocks)))
        for page in pages:
            self._show_page(caption, page)
        return bool(pages)

    def _show_page(self, caption: str, blocks: Sequence[str | Math | Grid]) -> None:
        rows = [create_row(block) for block in blocks]
        earlier_rows: dict[Hashable, TextShape] = {}
        for earlier_block in reversed(self.history):
            row = create_row(earlier_block, "faint")
            if measure_stack([row, *earlier_rows.values(), *rows]) > CONTENT.height:
                break
            earlier_rows[id(earlier_block)] = row
        stack_rows([*reversed(earlier_rows.values()), *rows])
        content: dict[Hashable, Sequence[Shape]] = {key: [row] for key, row in earlier_rows.items()}
        self.board.start_beat(caption, content)
        for block, row in zip(blocks, rows, strict=True):
            seconds = len(row.layout.glyphs) / GLYPHS_PER_SECOND
            self.stage.play(Reveal(row, min(max(seconds, MIN_REVEAL_SECONDS), MAX_REVEAL_SECONDS)))
            self.board.add_shapes(id(block), row)
        self.history += [block for block in blocks if not isinstance(block, str)]


def _paginate(blocks: Sequence[str | Math | Grid]) -> list[list[str | Math | Grid]]:
    pages: list[list[str | Math | Grid]] = []
    for block in blocks:
        if pages and measure_stack(list(map(create_row, [*pages[-1], block]))) <= MAX_STACK_HEIGHT:
            pages[-1].append(block)
        else:
            pages.append([block])
    return pages
