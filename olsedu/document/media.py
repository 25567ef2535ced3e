"""Selecting the renderer for an output format, and rendering to a string or a file."""

from collections.abc import Callable
from enum import StrEnum, auto
from pathlib import Path
from typing import Protocol, runtime_checkable

from olsedu.core import files
from olsedu.core.types import PathLike
from olsedu.document.blocks import BlockSource
from olsedu.document.renderers.base import Renderer
lazy from olsedu.document.renderers.html import HtmlRenderer
lazy from olsedu.document.renderers.latex import LatexRenderer
lazy from olsedu.document.renderers.markdown import MarkdownRenderer
lazy from olsedu.document.renderers.pdf import TypstRenderer
lazy from olsedu.document.renderers.terminal import AnsiRenderer, PlainTextRenderer
lazy from olsedu.document.renderers.typst_compiler import compile_pdf

DEFAULT_PAGE_TITLE = "olsedu"


class OutputFormat(StrEnum):
    TEXT = auto()
    ANSI = auto()
    MARKDOWN = auto()
    LATEX = auto()
    HTML = auto()
    PDF = auto()


# Each lambda defers a lazy import, so that only the selected renderer's libraries are loaded.
RENDERER_LOADERS: dict[OutputFormat, Callable[[], type[Renderer]]] = {
    OutputFormat.TEXT: lambda: PlainTextRenderer,
    OutputFormat.ANSI: lambda: AnsiRenderer,
    OutputFormat.MARKDOWN: lambda: MarkdownRenderer,
    OutputFormat.LATEX: lambda: LatexRenderer,
    OutputFormat.HTML: lambda: HtmlRenderer,
    OutputFormat.PDF: lambda: TypstRenderer,
}
FORMAT_BY_SUFFIX = {
    ".md": OutputFormat.MARKDOWN,
    ".tex": OutputFormat.LATEX,
    ".html": OutputFormat.HTML,
    ".pdf": OutputFormat.PDF,
    ".txt": OutputFormat.TEXT,
}


class PageSource(BlockSource, Protocol):
    """A block source that can be saved as a standalone file."""

    def _get_page_title(self) -> str: ...


@runtime_checkable
class CsvSource(Protocol):
    """A result that can also be saved as CSV."""

    def to_csv(self) -> str: ...


def create_renderer(output_format: OutputFormat, on_screen: bool = False) -> Renderer:
    """Import and instantiate the renderer for `output_format`."""
    renderer_class = RENDERER_LOADERS[output_format]()
    return renderer_class(on_screen)


def render_fragment(
    source: BlockSource, output_format: OutputFormat, on_screen: bool = False
) -> str:
    """Return `source` as text to embed in another document. `on_screen` truncates long tables."""
    renderer = create_renderer(output_format, on_screen)
    return renderer.format_fragment(renderer.format_block(source))


def get_suffixes(source: BlockSource) -> list[str]:
    """Return the file suffixes with which `source` can be saved."""
    if isinstance(source, CsvSource):
        return [*FORMAT_BY_SUFFIX, ".csv"]
    return list(FORMAT_BY_SUFFIX)


def render_file(source: PageSource, suffix: str) -> bytes:
    """Return the content of a standalone file in the format of `suffix`."""
    if suffix == ".csv" and isinstance(source, CsvSource):
        return source.to_csv().encode()
    renderer = create_renderer(FORMAT_BY_SUFFIX[suffix])
    title = source._get_page_title() or DEFAULT_PAGE_TITLE
    page = renderer.format_page(renderer.format_block(source), title)
    if suffix == ".pdf":
        return compile_pdf(page)
    return page.encode()


def save_file(source: PageSource, path: PathLike) -> Path:
    """Write `source` to `path` atomically, in the format of its suffix."""
    output_path = files.validate_output_path(path, get_suffixes(source))
    return files.write_file(output_path, render_file(source, output_path.suffix.lower()))
