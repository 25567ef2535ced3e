"""The labels of a calculation's parts: those that a student may type, and the one displayed."""

import re
import unicodedata
from collections.abc import Sequence

from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.text import format_list
from olsedu.notation.convention import Notation
from olsedu.notation.loading import load_notation
from olsedu.notation.roles import Role
from olsedu.practice.recipe import Part

ACCENT_NAMES = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}
ACCENT_PATTERN = re.compile("(?:wide)?(hat|tilde|bar)")


class PartLabels:
    """Maps labels to `parts`. `notation` is None for a recipe that does not follow one."""

    def __init__(self, parts: Sequence[Part], notation: Notation | None) -> None:
        self._parts = {part.name: part for part in parts}
        self._notation = notation

    def format_label(self, name: str) -> str:
        """Return `name`, or the notation's symbol if `name` spells a different one.

        The part `ssr` is displayed as SSE where SSR would mean the explained sum of squares.
        """
        for symbol in self._parts[name].symbols:
            if self._notation and symbol.casefold() == name:
                translated = self._notation.translate_text(symbol)
                return name if translated == symbol else translated
        return name

    def find_part(self, label: str) -> str | None:
        """Return the part's name for `label`. The notation's symbols take priority over aliases."""
        if label in self._parts:
            return label
        key = normalize_symbol(label)
        for part in self._parts.values():
            if key in map(normalize_symbol, self._list_symbols(part)):
                return part.name
        if self._is_explained_squares(label):
            return None
        for normalize in (str.casefold, normalize_symbol):
            for part in self._parts.values():
                if normalize(label) in map(normalize, (part.name, *part.aliases)):
                    return part.name
        return None

    def resolve_part(self, label: object) -> str:
        """Return the part's name for `label`, or raise OlseduError."""
        if name := self.find_part(str(label)):
            return name
        labels = [self.format_label(name) for name in self._parts]
        if self._is_explained_squares(str(label)):
            raise OlseduError(
                f"In this notation {label} is the explained sum of squares, which this exercise "
                f"does not ask for. Its parts are {format_list(labels)}."
            )
        raise create_unknown_name_error("part", label, labels)

    def _list_symbols(self, part: Part) -> list[str]:
        """List the notation's symbols for `part`, including those that are only read."""
        if self._notation is None:
            return []
        default = load_notation()
        symbols = []
        for symbol in part.symbols:
            role = next((role for role in Role if default.get_symbol(role) == symbol), None)
            if role is None:  # a subscripted coefficient, such as β̂₂
                symbols.append(self._notation.translate_text(symbol))
            else:
                symbols += self._notation.symbols[role]
        return symbols

    def _is_explained_squares(self, label: str) -> bool:
        """Return whether `label` is the explained sum, as SSR or SSE is in some notations."""
        if self._notation is None:
            return False
        symbols = self._notation.symbols[Role.EXPLAINED_SQUARES]
        return normalize_symbol(label) in map(normalize_symbol, symbols)


def normalize_symbol(symbol: str) -> str:
    r"""Return one key for all spellings of a symbol: β̂₁, beta_hat_1, beta1hat and \hat{\beta}_1."""
    text = "".join(map(_spell_character, unicodedata.normalize("NFKD", symbol)))
    accents = "".join(ACCENT_PATTERN.findall(text))
    base = re.sub(r"[\\{}_^ ]", "", ACCENT_PATTERN.sub("", text))
    is_single_letter = sum(map(str.isalpha, base)) == 1  # b and B may differ, but not sse and SSE
    return (base if is_single_letter else base.casefold()) + accents


def _spell_character(character: str) -> str:
    if "α" <= character <= "ω":
        return unicodedata.name(character).split()[-1].lower().replace("lamda", "lambda")
    return ACCENT_NAMES.get(character, character)
