"""The base class of every result that can be displayed or saved, and two generic results."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

lazy from rich.text import Text

from olsedu.core.text import escape_controls
from olsedu.core.types import PathLike
from olsedu.document.blocks import Block, SectionBlock
from olsedu.maths import Math
lazy from olsedu.document.media import OutputFormat, render_fragment, save_file


class Renderable:
    """A result that displays in a REPL, a terminal and a notebook, and saves as a file.

    A subclass defines `to_blocks`.
    """

    def to_blocks(self) -> Sequence[Block]:
        """Return the content as format-independent blocks, which a `Document` accepts."""
        raise NotImplementedError

    def save(self, path: PathLike) -> Path:
        """Write a standalone file, replacing any existing one, and return its path.

        The suffix of `path` selects the format: .md, .tex, .html, .pdf, .txt or, for a table, .csv.
        """
        return save_file(self, path)

    def to_markdown(self) -> str:
        """Return Markdown, with mathematics between dollar signs."""
        return render_fragment(self, OutputFormat.MARKDOWN)

    def to_latex(self) -> str:
        """Return a LaTeX fragment with no preamble. `save` writes a complete document."""
        return render_fragment(self, OutputFormat.LATEX)

    def to_html(self) -> str:
        """Return an HTML fragment with no style sheet. `save` writes a complete page."""
        return render_fragment(self, OutputFormat.HTML)

    def __repr__(self) -> str:
        return render_fragment(self, OutputFormat.TEXT, on_screen=True)

    def __rich__(self) -> Text:
        return Text.from_ansi(render_fragment(self, OutputFormat.ANSI, on_screen=True))

    def _repr_markdown_(self) -> str:
        return render_fragment(self, OutputFormat.MARKDOWN, on_screen=True)

    def _get_page_title(self) -> str:
        """Return the title for the metadata of an HTML or PDF file; "" selects the default."""
        return ""


@dataclass(frozen=True, repr=False)
class Document(Renderable):
    """Several results under one heading, to display or save together.

    Attributes
    ----------
    title : str
        The heading, or "" for none.
    body : sequence
        Paragraphs as strings, and any results: steps, tables, summaries. A nested Document is a
        subsection.

    Examples
    --------
    >>> Document("Week 5", ["Fit a line.", Document("Hint", ["Start with the means."])]).title
    'Week 5'
    """

    title: str
    body: Sequence[Block]

    def to_blocks(self) -> Sequence[Block]:
        """Return one section that holds `title` and `body`."""
        return [SectionBlock(self.title, self.body)]

    def _get_page_title(self) -> str:
        return self.title


class Prose(Renderable, str):
    """Paragraphs and formulas that render like any result, and are also an ordinary str."""

    _blocks: Sequence[str | Math]

    @classmethod
    def from_blocks(cls, blocks: Sequence[str | Math]) -> Prose:
        """Return a Prose whose string value is `blocks` separated by blank lines."""
        prose = cls("\n\n".join(escape_controls(str(block)) for block in blocks))
        prose._blocks = blocks
        return prose

    def to_blocks(self) -> Sequence[Block]:
        """Return the paragraphs and formulas."""
        return self._blocks
