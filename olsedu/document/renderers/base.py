"""The traversal of blocks and steps, which every renderer shares."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from olsedu.core.text import escape_controls
from olsedu.document.blocks import (
    Block,
    BlockSource,
    BulletList,
    Cell,
    Gap,
    Grid,
    SectionBlock,
    StepList,
    StepNode,
    TableSource,
)
from olsedu.maths import Math

LEADING_STEP_COUNT = 12
TRAILING_STEP_COUNT = 4


class Renderer(ABC):
    """Converts blocks to the source text of one output format.

    This class orders the output, and a subclass supplies the markup. The `text` and `items` that
    a markup method receives are already escaped.
    """

    def __init__(self, on_screen: bool = False) -> None:
        self.on_screen = on_screen  # whether long tables are truncated to a preview
        self.section_depth = 0  # the number of enclosing sections

    def format_blocks(self, blocks: Iterable[Block]) -> str:
        return join_paragraphs(map(self.format_block, blocks))

    def format_block(self, block: Block) -> str:
        """Return the markup for `block`, or "" if it is empty."""
        match block:
            case str() if not isinstance(block, BlockSource):  # Prose is both
                return self.format_paragraph(self.format_text(block)) if block else ""
            case Math():
                return self.format_display_math(block)
            case Grid():
                return self.format_grid(block) if block.header or block.rows else ""
            case BulletList():
                items = [self.format_text(item) for item in block.items]
                return self.format_items(items) if items else ""
            case Gap():
                return self.format_gap(block.lines)
            case SectionBlock():
                return self.format_section(block.title, block.body)
            case StepList():
                return self.format_steps(block)
            case TableSource() if self.on_screen:
                return self.format_block(block.create_preview())
        return self.format_blocks(block.to_blocks())

    def format_section(self, title: str, body: Sequence[Block]) -> str:
        if not title:
            return self.format_blocks(body)
        self.section_depth += 1
        parts = [self.format_heading(self.format_text(title)), self.format_blocks(body)]
        self.section_depth -= 1
        return join_paragraphs(parts)

    def format_steps(self, step_list: StepList) -> str:
        """Return the steps, abridged if there are more than `step_list.max_count`."""
        step_count = len(step_list.steps)
        if step_count <= step_list.max_count:
            return self._format_step_range(step_list, 0, step_count)
        omitted_count = step_count - LEADING_STEP_COUNT - TRAILING_STEP_COUNT
        parts = [
            self._format_step_range(step_list, 0, LEADING_STEP_COUNT),
            self.format_block(f"… {omitted_count:,} more steps …"),
            self._format_step_range(step_list, step_count - TRAILING_STEP_COUNT, step_count),
        ]
        return join_paragraphs(parts)

    def _format_step_range(self, step_list: StepList, start: int, stop: int) -> str:
        parts = []
        for index in range(start, stop):
            number = None if step_list.first_number is None else step_list.first_number + index
            parts.append(self.format_step(number, step_list.steps[index]))
        return join_paragraphs(parts)

    def format_step(self, number: int | None, step: StepNode) -> str:
        title = self.format_strong(self.format_text(format_step_title(number, step)))
        return join_paragraphs([title, self.format_blocks([step.reason, *step.work])])

    def format_text(self, text: str) -> str:
        """Escape plain `text` for this format. All user-supplied text passes through here."""
        return self.escape_text(escape_controls(text))

    def format_cells(self, row: Sequence[Cell]) -> list[str]:
        return [
            self.format_inline_math(cell) if isinstance(cell, Math) else self.format_text(cell)
            for cell in row
        ]

    def format_paragraph(self, text: str) -> str:
        return text

    def format_items(self, items: list[str]) -> str:
        return "\n".join(f"- {item}" for item in items)

    def format_gap(self, lines: int | None) -> str:
        return ""

    @abstractmethod
    def escape_text(self, text: str) -> str: ...
    @abstractmethod
    def format_heading(self, text: str) -> str: ...
    @abstractmethod
    def format_strong(self, text: str) -> str: ...
    @abstractmethod
    def format_inline_math(self, math: Math) -> str: ...
    @abstractmethod
    def format_display_math(self, math: Math) -> str: ...
    @abstractmethod
    def format_grid(self, grid: Grid) -> str: ...

    def format_fragment(self, body: str) -> str:
        """Return `body` with any definitions that it needs inside another document."""
        return body

    def format_page(self, body: str, title: str) -> str:
        """Return a standalone document that contains `body`."""
        return body + "\n"


def format_step_title(number: int | None, step: StepNode) -> str:
    return step.title if number is None else f"{number}. {step.title}"


def join_paragraphs(paragraphs: Iterable[str]) -> str:
    """Join the non-empty `paragraphs` with blank lines."""
    return "\n\n".join(paragraph for paragraph in paragraphs if paragraph)
