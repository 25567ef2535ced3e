"""Splitting a line into tokens."""

import re
from typing import NamedTuple

from olsedu.algebra.budget import MAX_LINE_LENGTH, require_at_most
from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.syntax.spelling import normalize_spelling
from olsedu.algebra.syntax.tree import Expression, Operator, create_number
from olsedu.algebra.syntax.vocabulary import Vocabulary
from olsedu.core import limits

LEADING_CONNECTIVE = re.compile(r"(?i)^(?:⇒|(?:so|then|hence|thus|therefore)\b,?)")
SUM_LIMIT = r"\s*(?:\{[^{}]*\}|\([^()]*\)|[ijk]\s*=\s*\w|\w)"
TOKEN = re.compile(
    rf"(?P<sigma>Σ(?:\s*[_^]{SUM_LIMIT})*)|(?P<sum>sum(?=\())"
    r"|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
    r"|(?P<word>[A-Za-z](?:\s*_\s*\{[\w,\s]*\}(?=_)|_(?!\s*\{)|[A-Za-z0-9])*(?:_\s*\{[\w,\s]*\})?)"
    r"|(?P<sign>\S)",
    re.ASCII,
)

# Symbols that are written in several pieces, each with a spelling that the grammar reads.
COMPOUND_SYMBOLS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in [
        (r"_\s+(?=[A-Za-z])", "_"),  # sigma_ epsilon
        (r"_\{([\w\s]+)_\{(\w)\}\s*\}", r"_{\1_\2}"),  # s_{b_{1}}
        (r"∇\s*(_\s*(?:\{[^{}]*\}|\w+))?\s*\^\s*(?:2|\{\s*2\s*\})", r"∇\1 ∇\1 "),
        (r"∇_\s*(\{[^{}]*\}|\w+)", r" d/d \1 "),
        (r"∇", " d/d beta "),
        (r"(?:wide)?hat\s*\{\s*(?:[Vv]ar|[Cc]ov)\s*\}|\b[Vv]a ?r_hat\b", " Varhat "),
        (r"(?:wide)?hat\s*\{\s*(?:SE|se)\s*\}|\bs\.e\.", " SE "),
        (r"\bR_(?:bar|a|adj|\{\s*(?:a|adj)\s*\})\s*\^\s*(?:2|\{\s*2\s*\})", " R2_adj "),
        (r"\|\s*([xX])_?\{?1\}?\s*,[^,|]*,\s*[xX]_?(?:[nk]|\{[nk]\})", r"|\1"),  # | x_1, …, x_n
        (r"\b([a-z])\1(?=')", r"\1 \1"),  # uu'
        (r"(?<![A-Za-z])\[\s*X_?\{?1\}?\s*[,|:⋮]?\s*X_?\{?2\}?\s*\]", "[X_1, X_2]"),
        (r"\bI_\{\s*k\s*\+\s*1\s*\}", "I_p"),
        (r"\bmu_\{([^{}]*[-+][^{}]*)\}", r" E(\1) "),  # mu_{X + Y}
        (r"\bsigma_\{([^{}]*[-+][^{}]*)\}", r" SD(\1) "),
        (r"\bmu_\{\s*([yY])\s*\|\s*([xX])\s*\}", r" E(\1|\2) "),
    ]
]


class LineToken(NamedTuple):
    text: str
    node: Expression | None = None  # None for punctuation


def tokenize_line(text: str, vocabulary: Vocabulary) -> list[LineToken]:
    """Return the tokens of text, without a leading 'so' or trailing punctuation."""
    require_at_most(len(text), MAX_LINE_LENGTH, "characters in the line")
    text = LEADING_CONNECTIVE.sub("", normalize_spelling(text)).rstrip(".,; ")
    for pattern, spelling in COMPOUND_SYMBOLS:
        text = pattern.sub(spelling, text)
    tokens: list[LineToken] = []
    for match in TOKEN.finditer(text):
        if match["sigma"]:
            tokens.append(
                LineToken("Σ", Expression(Operator.SUM, index=_parse_sum_index(match[0])))
            )
        elif match["number"]:
            tokens.append(LineToken(match[0], _parse_number(match[0].lower())))
        elif match["word"]:
            word = re.sub(r"[\s{},]", "", match[0])
            subscript = re.search(r"\{([^{}]*)\}$", match[0])
            length = len(re.sub(r"[\s,]", "", subscript[1])) if subscript else 0
            tokens += [LineToken(word, node) for node in vocabulary.split_word(word, length)]
        else:
            tokens.append(LineToken(match[0]))
    return tokens


def _parse_number(text: str) -> Expression:
    digits, _, exponent = text.partition("e")
    require_at_most(len(digits), limits.MAX_DIGITS, "digits in a number")
    require_at_most(abs(int(exponent or 0)), limits.MAX_EXPONENT, "powers of ten in a number")
    return create_number(text.rstrip("."))


def _parse_sum_index(sigma: str) -> str:
    """Return the index under a Σ, or "" if none is written. Its limits must be 1 and n."""
    scripts = re.sub(r"[\s{}()]", "", sigma[1:])
    if match := re.fullmatch(r"(?:\^[nN])?(?:_(?:([ijk])(?:=1)?|1))?(?:\^[nN])?", scripts):
        return match[1] or ""
    raise UnreadableError("A sum must run over all the rows, from i = 1 to n (or j, or k).")
