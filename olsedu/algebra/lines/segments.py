"""Cutting a line into formulas and the words or punctuation between them.

A word is prose only if no operator needs it as an operand, so a mistyped name stays in its formula.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby

from olsedu.algebra.lines import lexicon
from olsedu.algebra.lines.markup import GAP, RELATION

type NamePredicate = Callable[[str], bool]

_LETTERS = "[A-Za-zà-öø-úü-ÿ]+"
_PIECE = re.compile(
    rf"(?s)(?P<formula>\\begin\{{.*?\\end\{{\w+\}}|\\[A-Za-z]+|\\[^{{}}]|:=|!=|\d+(?:[.,]\d+)+)"
    rf"|(?P<word>(?<![\w^'])(?>{_LETTERS}(?:[-–]{_LETTERS})*(?:(?<=\w\w)['’](?:s|t|ll|re|ve))?)"
    r"(?![\w^'′(\[{\u0300-\u036f]))"
    r"|(?P<punctuation>[,;:⇒⇔]|[.?](?=\s|$)|(?<=[a-z]{3})!|(?<=\s)!+$|(?<=\s)(?:--+|—|//|<-+|←)(?=\s+[A-Za-z(]{2}))"
    r"|(?P<space>\s+)|(?P<opening>[(\[{])|\w+|."
)
_OPERATOR_AT_END = re.compile(rf"(?:[-+−*/^_·×√Σ∑]|{RELATION}|\\cdot|\\times|\\sum|\bsum|sqrt)$")
_OPERATOR_AT_START = re.compile(rf"[+*/^_·×]|{RELATION}|:=|!=|\\cdot|\\times")
MIN_LONE_WORD_LENGTH = 5  # of an unknown word that is prose with no English word beside it
MAX_COMMENT_DEPTH = 2


class PieceKind(Enum):
    FORMULA = auto()
    WORD = auto()  # not yet classified
    PROSE = auto()
    PUNCTUATION = auto()


@dataclass
class Piece:
    kind: PieceKind
    text: str
    space: str = ""  # the whitespace before it


@dataclass(frozen=True)
class Segment:
    """A formula, with the words and punctuation since the previous formula."""

    opening: str
    formula: str  # "" in the last segment, which has the trailing words


def split_segments(text: str, is_name: NamePredicate) -> list[Segment]:
    """Return the formulas of text, then one segment for whatever follows the last."""
    segments, opening = [], ""
    pieces = _classify_pieces(text, is_name)
    for is_formula, run in groupby(pieces, key=lambda piece: piece.kind is PieceKind.FORMULA):
        if is_formula:
            for formula in _split_at_gaps(list(run)):
                segments.append(Segment(opening, formula))
                opening = ","
            opening = ""
        else:
            opening = " ".join(piece.text for piece in run)
    return [*segments, Segment(opening, "")]


def has_relation(formula: str) -> bool:
    """Whether formula has a relation other than in the limits of a sum."""
    return bool(re.search(RELATION, re.sub(r"_\s*[{(][^{}()]*[})]|\b[ijk]=1", "", formula)))


def _iter_pieces(text: str) -> Iterator[Piece]:
    """Yield the pieces of text. A bracket and its contents are one piece."""
    position, space = 0, ""
    while match := _PIECE.match(text, position):
        end = _find_bracket_end(text, position) if match["opening"] else match.end()
        if match["space"]:
            space = match[0]
        else:
            kind = PieceKind.WORD if match["word"] else PieceKind.FORMULA
            yield Piece(
                PieceKind.PUNCTUATION if match["punctuation"] else kind, text[position:end], space
            )
            space = ""
        position = end


def _find_bracket_end(text: str, start: int) -> int:
    depth = 0
    for position in range(start, len(text)):
        depth += (text[position] in "([{") - (text[position] in ")]}")
        if depth == 0:
            return position + 1
    return len(text)


def _classify_pieces(text: str, is_name: NamePredicate, depth: int = 0) -> list[Piece]:
    """Return the pieces of text, with each word classified and each bracketed comment opened."""
    pieces = list(_iter_pieces(text))
    boundary = Piece(PieceKind.PUNCTUATION, "")
    neighbours = list(zip([boundary, *pieces], pieces, [*pieces[1:], boundary], strict=False))
    for before, piece, after in neighbours:
        if _is_modified_operand(before, piece, after):
            before.kind = PieceKind.FORMULA  # unreadable, where dropping it would misread the line
    for before, piece, after in neighbours:
        if piece.kind is PieceKind.WORD and _is_certain_prose(before, piece, after, is_name):
            piece.kind = PieceKind.PROSE
    for before, piece, after in [*neighbours, *reversed(neighbours)]:  # prose spreads both ways
        if piece.kind is PieceKind.WORD and _is_likely_prose(before, piece, after, is_name):
            piece.kind = PieceKind.PROSE
    result = []
    for before, piece, after in neighbours:
        if piece.kind is PieceKind.WORD:
            piece.kind = PieceKind.FORMULA
        if piece.text in ("-", "–") and piece.space and after.kind is PieceKind.PROSE:
            piece.kind = PieceKind.PUNCTUATION
        comment = _open_comment(before, piece, after, is_name, depth)
        result += comment or [piece]
    return result


def _is_operand(before: Piece, piece: Piece, after: Piece) -> bool:
    """Whether an operator beside piece needs it. A minus sign may be unary, or a dash."""
    if before.kind is not PieceKind.PUNCTUATION and _OPERATOR_AT_END.search(before.text):
        is_dash = before.text == "-" and before.space and piece.space and len(piece.text) > 2
        if not (is_dash and lexicon.is_english_word(piece.text)) and before.text != "sum":
            return True
    return bool(_OPERATOR_AT_START.match(after.text))


def _is_modified_operand(before: Piece, piece: Piece, after: Piece) -> bool:
    """Whether piece is a letter in a formula, and the word before it changes its meaning."""
    is_letter = re.fullmatch(r"[A-Za-z](?:_\w|ᵢ)?", piece.text) is not None
    is_modified = is_letter and before.text.lower() in lexicon.MODIFIERS
    return is_modified and _is_operand(before, piece, after)


def _is_certain_prose(before: Piece, piece: Piece, after: Piece, is_name: NamePredicate) -> bool:
    if not lexicon.is_english_word(piece.text):
        return False
    is_sum = piece.text.lower() == "sum"
    if not (is_sum or is_name(piece.text)):
        is_connective = piece.text.lower() in lexicon.CONNECTIVES or piece.text == "which"
        return is_connective or not _is_operand(before, piece, after)
    if _is_operand(before, piece, after) or after.text == "-":
        return False
    return after.text == "of" or (before.text.lower() in lexicon.DETERMINERS and not is_sum)


def _is_likely_prose(before: Piece, piece: Piece, after: Piece, is_name: NamePredicate) -> bool:
    """Whether an unknown word is prose: it is among words, or is set apart from every formula."""
    if is_name(piece.text) or _is_operand(before, piece, after):
        return False
    is_apart_before = before.kind is not PieceKind.FORMULA or GAP in piece.space
    is_apart_after = after.kind is not PieceKind.FORMULA or GAP in after.space
    if not lexicon.is_possible_word(piece.text):
        return False
    if before.kind is PieceKind.PROSE:
        return is_apart_after or before.text.lower() not in lexicon.CONNECTIVES
    if not is_apart_before:
        return False
    if before.kind is PieceKind.WORD:  # a name, which piece may multiply
        return GAP in piece.space or (len(before.text) == 1 and after.kind is PieceKind.PROSE)
    if piece.text.istitle() and after.text.isdigit():  # a heading, such as "Homework 3"
        return True
    if after.kind is PieceKind.WORD:
        return lexicon.is_possible_word(after.text) and not is_name(after.text)
    return is_apart_after and (
        after.kind is PieceKind.PROSE
        or after.text == ":"
        or len(piece.text) >= MIN_LONE_WORD_LENGTH
    )


def _open_comment(
    before: Piece, piece: Piece, after: Piece, is_name: NamePredicate, depth: int
) -> list[Piece]:
    """Return the pieces inside piece if it is a bracket that holds words or a statement."""
    is_bracket = piece.text[:1] + piece.text[-1:] in ("()", "[]")
    is_apart = piece.space or before.kind is not PieceKind.FORMULA
    if not (is_bracket and is_apart) or depth >= MAX_COMMENT_DEPTH:
        return []
    if _is_operand(before, piece, after) or before.text == "sum":
        return []
    inner = _classify_pieces(piece.text[1:-1], is_name, depth + 1)
    if not any(part.kind is PieceKind.PROSE or re.fullmatch(RELATION, part.text) for part in inner):
        return []
    return [Piece(PieceKind.PUNCTUATION, "("), *inner, Piece(PieceKind.PUNCTUATION, ")")]


def _split_at_gaps(pieces: list[Piece]) -> list[str]:
    """Join pieces into formulas. A gap separates two only if each is a whole statement."""
    parts = [""]
    for piece in pieces:
        if GAP in piece.space:
            parts.append("")
        parts[-1] += piece.space + piece.text
    formulas = [""]
    for position, part in enumerate(part.strip() for part in parts):
        is_complete = has_relation(formulas[-1]) and not _OPERATOR_AT_END.search(formulas[-1])
        starts_statement = (
            not _OPERATOR_AT_START.match(part)
            and not part.startswith(("-", "−"))
            and has_relation("".join(parts[position : position + 2]))
        )
        if is_complete and starts_statement:
            formulas.append(part)
        else:
            formulas[-1] = f"{formulas[-1]}{GAP}{part}".strip()
    return formulas
