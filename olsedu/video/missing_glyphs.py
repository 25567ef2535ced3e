"""One warning for all the characters that a video cannot draw."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from olsedu.document.glyphs import warn_missing_glyphs

_collected: ContextVar[set[str] | None] = ContextVar("missing_glyphs", default=None)


@contextmanager
def collect_missing_glyphs() -> Iterator[set[str]]:
    """Yield a set that receives the characters reported in the block, in place of warnings."""
    characters: set[str] = set()
    with _collected.set(characters):
        yield characters


def report_missing_glyphs(characters: Iterable[str]) -> None:
    """Add `characters` to the innermost collection, or warn about them if there is none."""
    collected = _collected.get()
    if collected is None:
        warn_missing_glyphs(characters, "the video shows boxes instead")
    else:
        collected.update(characters)
