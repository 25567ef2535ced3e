"""One textbook's symbols, and the rewriting of olsedu's own text in them."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from string.templatelib import Template

from olsedu.notation.roles import CoefficientUse, Option, Role

_SUBSCRIPT = "[₀-₉ⱼₖ]"
_NO_LETTER_BEFORE, _NO_LETTER_AFTER = r"(?<![A-Za-z_'’])", r"(?![A-Za-z_])"
_AFTER_MATRIX = r"(?:(?<=X)|(?<=′))"  # as in Xβ and x′β

# The default notation's symbols as they appear in olsedu's own text. The first match applies.
_PATTERNS = {
    Role.COEFFICIENTS_ESTIMATE: rf"{_AFTER_MATRIX}β̂|β̂(?={_SUBSCRIPT}|′| = \(X′)",
    Role.COEFFICIENTS: rf"{_AFTER_MATRIX}β|β(?={_SUBSCRIPT}|′| = \(X′)",
    Role.INTERCEPT_ESTIMATE: "α̂",
    Role.SLOPE_ESTIMATE: "β̂",
    Role.INTERCEPT: "α",
    Role.SLOPE: "β",
    Role.ERROR: "ε",
    Role.RESIDUAL: rf"(?:{_NO_LETTER_BEFORE}|(?<=\bw))e(?![A-Za-z_'’]|\.g\.)(?<!\bi\.e)",
    Role.VARIANCE_ESTIMATE: "σ̂²",
    Role.SIGMA_ESTIMATE: "σ̂",
    Role.OBJECTIVE: rf"{_NO_LETTER_BEFORE}SSR(?=\()|(?<=∂)SSR|(?<=∂²)SSR",
    Role.RESIDUAL_SQUARES: f"{_NO_LETTER_BEFORE}SSR{_NO_LETTER_AFTER}",
    Role.TOTAL_SQUARES: f"{_NO_LETTER_BEFORE}(?:TSS|SST){_NO_LETTER_AFTER}",
    Role.EXPLAINED_SQUARES: f"{_NO_LETTER_BEFORE}ESS{_NO_LETTER_AFTER}",
    Role.X_SQUARES: f"{_NO_LETTER_BEFORE}Sxx{_NO_LETTER_AFTER}",
    Role.COVARIANCE: f"{_NO_LETTER_BEFORE}s_xy{_NO_LETTER_AFTER}",
    Role.STANDARD_ERROR: rf"{_NO_LETTER_BEFORE}SE(?=\()",
    Role.LEVERAGE: "h(?=ᵢ)",
}
_SYMBOL = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _PATTERNS.items()))
_TRIAL_ROLES = {
    Role.INTERCEPT: Role.INTERCEPT_TRIAL,
    Role.SLOPE: Role.SLOPE_TRIAL,
    Role.COEFFICIENTS: Role.COEFFICIENTS_TRIAL,
}
_VECTOR_ROLES = {
    Role.SLOPE: Role.COEFFICIENTS,
    Role.SLOPE_ESTIMATE: Role.COEFFICIENTS_ESTIMATE,
}


@dataclass(frozen=True)
class Notation:
    """`name` is a bundled name or the path of a file. Each role's first symbol is printed."""

    name: str
    title: str
    symbols: Mapping[Role, tuple[str, ...]]
    options: frozenset[Option] = frozenset()  # those that are true

    def __hash__(self) -> int:
        return hash(tuple(self.symbols.items()))

    def get_symbol(self, role: Role) -> str:
        return unicodedata.normalize("NFC", self.symbols[role][0])

    def translate_text(
        self,
        text: str | Template,
        use: CoefficientUse = CoefficientUse.PARAMETER,
        is_matrix_form: bool = False,
    ) -> str:
        """Rewrite olsedu's own text from the default notation in this one.

        In a t-string only the literal parts are rewritten, so a user's names must be interpolated.
        With `is_matrix_form`, a bare β is the vector and not the slope.
        """
        if isinstance(text, Template):
            return "".join(
                self.translate_text(part, use, is_matrix_form)
                if isinstance(part, str)
                else format(part.value, part.format_spec)
                for part in text
            )

        def replace_symbol(match: re.Match[str]) -> str:
            role = Role(str(match.lastgroup))
            if is_matrix_form:
                role = _VECTOR_ROLES.get(role, role)
            if use is CoefficientUse.TRIAL:
                role = _TRIAL_ROLES.get(role, role)
            return self.get_symbol(role)

        return _SYMBOL.sub(replace_symbol, text)
