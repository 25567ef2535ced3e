"""Reading a sequence of labels, such as "C, A → B" or "3 1 2"."""

import re
import unicodedata
from collections.abc import Sequence

from olsedu.algebra.budget import MAX_LINE_LENGTH
from olsedu.algebra.errors import UnreadableError

FILLER_WORDS = re.compile(
    r"(?i)\\?\b(?:and|then|to|next|first|last|finally|lines?|steps?|order|rightarrow|implies)\b"
)


def parse_labels(answer: object, labels: Sequence[str]) -> list[str]:
    """Return the labels in answer, which is text or a list. Raise UnreadableError if it has none.

    labels are at most nine single letters in alphabetical order, so the digit 1 is the first of
    them, and separators are optional.
    """
    text = unicodedata.normalize("NFKC", str(answer)[: MAX_LINE_LENGTH + 1])
    symbols = [each.upper() for each in FILLER_WORDS.sub(" ", text) if each.isalnum()]
    by_symbol = {str(number): label for number, label in enumerate(labels, start=1)}
    by_symbol |= {label: label for label in labels}
    is_mixed = len({symbol.isdigit() for symbol in symbols}) > 1  # as in "1. C, 2. A"
    is_known = all(symbol in by_symbol for symbol in symbols)
    if not symbols or not is_known or is_mixed or len(text) > MAX_LINE_LENGTH:
        raise UnreadableError(
            f"Give only labels from {labels[0]} to {labels[-1]}, separated by spaces or commas."
        )
    sequence = [by_symbol[symbol] for symbol in symbols]
    for label in labels:
        if sequence.count(label) > 1:
            raise UnreadableError(f"It has {label} more than once. Give each label once.")
    return sequence
