"""Plain text for messages and terminals."""

import re
import textwrap
from collections.abc import Iterable

lazy import wcwidth

MAX_LISTED_ITEMS = 12
# The C0 and C1 control characters, and those that override the direction of text.
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def format_list(items: Iterable[object], conjunction: str = "and") -> str:
    """Return 'a', 'a and b' or 'a, b and c'. A long list ends in a count of the omitted items."""
    texts = [str(item) for item in items]
    if len(texts) > MAX_LISTED_ITEMS:
        listed_count = MAX_LISTED_ITEMS - 1
        texts = [*texts[:listed_count], f"{len(texts) - listed_count:,} more"]
    if len(texts) < 2:
        return "".join(texts)
    return f"{', '.join(texts[:-1])} {conjunction} {texts[-1]}"


def format_count(count: int, noun: str) -> str:
    """Return `count` with the singular or plural of `noun`: '1 row' or '1,090 rows'."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def escape_controls(text: str) -> str:
    """Replace each control character with its Python escape, so that no terminal interprets it."""
    return CONTROL_CHARACTER.sub(lambda match: repr(match[0])[1:-1], text)


def measure_width(text: str) -> int:
    """Return the width of one line in terminal cells: 0 for an accent, 2 for a wide character."""
    if text.isascii():
        return len(text)
    return wcwidth.width(text, control_codes="ignore")


def pad_text(text: str, width: int, alignment: str) -> str:
    """Pad `text` with spaces to `width` terminal cells. `alignment` is "l" or "r"."""
    padding = " " * (width - measure_width(text))
    return text + padding if alignment == "l" else padding + text


def wrap_words(text: str, width: int, indent: str = "") -> list[str]:
    """Return `text` as lines of about `width` characters, broken only at spaces."""
    if len(text) <= width:
        return [text]
    lines = textwrap.wrap(
        text, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return lines or [""]
