"""The rows of a reduced system, read back as equations in the unknowns x₁, x₂, …"""

from collections.abc import Sequence
from fractions import Fraction

from olsedu.core.numerals import to_numerals
from olsedu.core.text import MAX_LISTED_ITEMS, format_list
from olsedu.linalg.systems import ReducedSystem
from olsedu.maths import Math, format_math, format_numeral, join_math, subscript


def get_unknown(index: int) -> str:
    return f"x{subscript(index + 1)}"


def list_unknowns(indexes: Sequence[int]) -> str:
    return format_list(map(get_unknown, indexes))


def format_solved_rows(system: ReducedSystem, constants: Sequence[Fraction]) -> list[Math]:
    """Return each pivot's unknown in terms of the free ones: x₁ = 3 − 2 x₂."""
    free_columns, equations = system.free_columns, []
    for i, column in enumerate(system.pivot_columns):
        terms = [(-system.left[i, j], get_unknown(j)) for j in free_columns if system.left[i, j]]
        if constants[i] or not terms:
            terms.insert(0, (constants[i], ""))
        equations.append(_format_linear_equation(get_unknown(column), terms))
    return equations


def _format_linear_equation(left_side: str, terms: Sequence[tuple[Fraction, str]]) -> Math:
    printed_terms = terms[:MAX_LISTED_ITEMS]
    magnitudes = to_numerals(abs(coefficient) for coefficient, _ in printed_terms)
    is_exact = all(magnitude.is_exact for magnitude in magnitudes)
    parts = [format_math(f"{left_side} {'=' if is_exact else '≈'} ")]
    for (coefficient, unknown), magnitude in zip(printed_terms, magnitudes, strict=True):
        if len(parts) > 1:
            parts.append(format_math(" − " if coefficient < 0 else " + "))
        elif coefficient < 0:
            parts.append(format_math("−"))
        if not unknown:
            parts.append(format_numeral(magnitude))
        elif abs(coefficient) == 1:
            parts.append(format_math(unknown))
        else:
            sign = " × " if "/" in magnitude.text or "×" in magnitude.text else " "
            parts.append(join_math(sign, [format_numeral(magnitude), format_math(unknown)]))
    if len(terms) > len(printed_terms):
        parts.append(format_math(" + ⋯"))
    return join_math("", parts)
