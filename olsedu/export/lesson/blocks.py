"""The blocks that only the lesson page has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from olsedu.document.blocks import Block
from olsedu.document.renderable import Document, Renderable
lazy from olsedu.api.fit import Fit


@dataclass(frozen=True, repr=False)
class PlotBlock(Renderable):
    """A plot. `caption` is also its alternative text, and `shape` is its grid of subplots.

    `draw` receives what matplotlib's `subplots` returns: one Axes, or an array of them.
    """

    caption: str
    draw: Callable[[Any], object]
    shape: tuple[int, int] = (1, 1)


@dataclass(frozen=True, repr=False)
class VideoBlock(Renderable):
    """The bundled `scene`, rendered for `fit`."""

    scene: str
    caption: str
    fit: Fit


@dataclass(frozen=True, repr=False)
class CollapsibleSection(Renderable):
    """A collapsed section: only `label` is visible until the reader expands it."""

    label: str
    body: Sequence[Block]


@dataclass(frozen=True, repr=False)
class TableOfContents(Renderable):
    """A list of links to `sections`."""

    sections: Sequence[Document]
