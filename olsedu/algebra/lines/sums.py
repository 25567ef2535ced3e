"""Rewriting a sum written with dots, or one over i ≠ j, as sums over all the rows."""

import re

from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.syntax.spelling import normalize_spelling

_DOTS = re.compile(r"\+\s*\.\.\.\s*\+")
_LAST_INDEX = re.compile(r"_\s*(?:\{\s*[nN]\s*\}|[nN])|(?<=(?<![A-Za-z])[xyzeXY])n(?![a-z]{2})")
_PENULTIMATE_INDEX = re.compile(r"_\s*[{(]\s*n\s*-\s*1\s*[})]")
_RESTRICTED_SUM = re.compile(
    r"(?P<outer>Σ\s*(?:_\s*(?:[ij]|\{[ij](?:=1)?\}))?(?:\^\{?[nN]\}?)?\s*)?"
    r"Σ_\s*\{\s*(?P<index>[ij])\s*≠\s*[ij]\s*\}(?:\^\{?[nN]\}?)?"
)
_TERM_END = "+-=<>≤≥≠≈,;"
MAX_WRITTEN_TERMS = 5  # before the dots
INVALID_DOTS = (
    "A sum with dots must run from the first row to the last, as in x_1 + x_2 + ... + x_n."
)


def replace_dotted_sums(formula: str) -> str:
    """Return formula with each dotted sum as a call of sum. Every written term must fit."""
    if not re.search(r"\+\s*…", formula):
        return formula
    text = normalize_spelling(formula)
    while dots := _DOTS.search(text):
        end = _find_term_end(text, dots.end())
        last_term = text[dots.end() : end]
        if _PENULTIMATE_INDEX.search(last_term) and text[end : end + 1] == "+":
            penultimate_term, term_start = last_term, end + 1
            end = _find_term_end(text, term_start)
            last_term = text[term_start:end]
            if _remove_layout(_PENULTIMATE_INDEX.sub("_n", penultimate_term)) != _remove_layout(
                last_term
            ):
                raise UnreadableError(INVALID_DOTS)
        start = _find_first_term(text[: dots.start()], last_term)
        text = f"{text[:start]} sum({_LAST_INDEX.sub('_i ', last_term)}) {text[end:]}"
    if "..." in text:
        raise UnreadableError(INVALID_DOTS)
    return text


def replace_restricted_sums(formula: str) -> str:
    """Return formula with each sum over i ≠ j as the whole sum, minus its terms with i = j."""
    if not re.search(r"≠|!=|\\neq?", formula):
        return formula
    text = normalize_spelling(formula)
    for match in reversed(list(_RESTRICTED_SUM.finditer(text))):
        end = _find_term_end(text, match.end())
        term = text[match.end() : end]
        if "Σ" in term:  # the parser rejects the restriction
            break
        diagonal = re.sub(r"(_\s*\{?\s*)j", r"\1i", term)
        if match["outer"] or match["index"] == "i":
            total = f"Σ_i (Σ_j ({term})) - Σ_i ({diagonal})"
        else:
            total = f"Σ_j ({term}) - ({diagonal})"
        text = f"{text[: match.start()]} ({total}) {text[end:]}"
    return text


def _remove_layout(text: str) -> str:
    return re.sub(r"[\s_{}]", "", text)


def _find_term_end(text: str, start: int) -> int:
    depth = 0
    for position in range(start, len(text)):
        depth += (text[position] in "([{") - (text[position] in ")]}")
        if depth < 0 or (depth == 0 and text[position] in _TERM_END):
            return position
    return len(text)


def _find_first_term(text: str, last_term: str) -> int:
    """Return where the terms for rows 1, 2, … start, which must be how text ends."""
    for term_count in range(MAX_WRITTEN_TERMS, 0, -1):
        terms = [_LAST_INDEX.sub(str(row + 1), last_term) for row in range(term_count)]
        characters = _remove_layout("+".join(terms))
        pattern = r"[\s_{}]*".join(map(re.escape, characters))
        if match := re.search(rf"(?:^|(?<=[+=<>≤≥≠≈(\[{{,]))\s*{pattern}[\s}}]*$", text):
            return match.start()
    raise UnreadableError(INVALID_DOTS)
