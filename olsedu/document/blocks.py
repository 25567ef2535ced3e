"""The blocks that renderers draw, and the protocols through which results supply them.

Renderers depend on this module alone, never on Document, Step or Table.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from olsedu.maths import Math

Cell = str | Math

MAX_UNABRIDGED_STEPS = 150


@dataclass(frozen=True)
class Grid:
    """A table of formatted cells. `align` has an l or r for each column; the default is r."""

    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    footer: Sequence[Sequence[Cell]] = ()
    align: str = ""


@dataclass(frozen=True)
class BulletList:
    """An unordered list of plain-text items."""

    items: Sequence[str]


@dataclass(frozen=True)
class Gap:
    """Vertical space of `lines` blank lines, or a page break if `lines` is None."""

    lines: int | None = None


@dataclass(frozen=True)
class SectionBlock:
    """A heading followed by `body`. An empty `title` adds no heading and no nesting level."""

    title: str
    body: Sequence[Block]


@dataclass(frozen=True)
class StepList:
    """Steps numbered from `first_number`, or unnumbered if it is None. `steps` may be lazy."""

    steps: Sequence[StepNode]
    first_number: int | None = 1
    max_count: int = MAX_UNABRIDGED_STEPS  # a longer list shows its leading and trailing steps


@runtime_checkable
class StepNode(Protocol):
    """A node of a tree of steps. `Step` implements it, and documents the attributes."""

    @property
    def kind(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def reason(self) -> str: ...
    @property
    def operands(self) -> Mapping[str, object]: ...
    @property
    def value(self) -> object: ...
    @property
    def work(self) -> Sequence[Block]: ...
    @property
    def substeps(self) -> Sequence[StepNode]: ...


@runtime_checkable
class BlockSource(Protocol):
    """An object that is rendered by converting it to blocks."""

    def to_blocks(self) -> Sequence[Block]: ...


@runtime_checkable
class TableSource(BlockSource, Protocol):
    """A block source that may be too large to convert whole."""

    def count_cells(self) -> int: ...
    def create_preview(self) -> BlockSource: ...


# A str is a paragraph of plain text: nothing in it is markup.
type Block = str | Math | Grid | BulletList | Gap | SectionBlock | StepList | BlockSource
