"""Typst source to PDF, in bounded memory.

Typst holds a whole layout in memory, up to a thousand times the size of its source. A long
document is therefore compiled in parts, whose pages are then joined.
"""

import io
from collections.abc import Iterator

lazy import pypdf
lazy import typst

from olsedu.document.glyphs import warn_missing_glyphs
from olsedu.document.renderers.typst_fonts import find_missing_glyphs, load_fonts

PAGE_BREAK = "#pagebreak(weak: true)"
MAX_UNSPLIT_LENGTH = 600_000  # characters of source
MIN_PART_LENGTH = 60_000  # past this length, a part ends at the next page break
MAX_PART_LENGTH = 150_000  # past this length, it ends at the next block


def compile_pdf(source: str) -> bytes:
    """Compile `source`: a preamble and then blocks, with blank lines only between them."""
    warn_missing_glyphs(find_missing_glyphs(source), "the PDF shows boxes instead")
    if len(source) <= MAX_UNSPLIT_LENGTH:
        return _compile_source(source, has_tags=True)
    preamble, *blocks = source.split("\n\n")
    merged = pypdf.PdfWriter()
    for body in _group_blocks(blocks):
        numbering = f"#counter(page).update({len(merged.pages) + 1})"
        part = _compile_source(f"{preamble}\n{numbering}\n{body}", has_tags=False)
        reader = pypdf.PdfReader(io.BytesIO(part))
        merged.append(reader)
        merged.add_metadata(reader.metadata or {})
    output = io.BytesIO()
    merged.write(output)
    return output.getvalue()


def _compile_source(source: str, has_tags: bool) -> bytes:
    """Return a PDF. `has_tags` adds accessibility tags, which merging would invalidate."""
    return bytes(typst.compile(source.encode(), font_paths=load_fonts(), pdf_tags=has_tags))


def _group_blocks(blocks: list[str]) -> Iterator[str]:
    """Yield the source of each part, ending parts at page breaks where possible."""
    part: list[str] = []
    length = 0
    for block in blocks:
        threshold = MIN_PART_LENGTH if block == PAGE_BREAK else MAX_PART_LENGTH
        if length >= threshold:
            yield "\n\n".join(part)
            part, length = [], 0
        if part or block != PAGE_BREAK:  # a part starts on a new page anyway
            part.append(block)
            length += len(block)
    if part:
        yield "\n\n".join(part)
