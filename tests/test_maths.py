"""Formulas from Unicode notation."""

import pytest

from olsedu import maths


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("F = b′V⁻¹b / k", r"F = b' V^(−1) b \/ k"),
        ("Σ(xᵢ − x̄)²", "sum ( x_(i) − macron( x) )^(2)"),
        ("SSR = 12.5·Sxy", "upright(S S R) = 12.5 dot.op S_(x y)"),
        ("β̂₁₂, t*", r"hat( β)_(12) \, t^(*)"),
    ],
)
def test_notation_is_printed_as_typst(template, expected):
    assert maths.format_math(template).typst.strip() == expected


def test_a_fraction_drops_only_parentheses_that_enclose_it():
    fraction = maths.format_fraction(
        maths.format_math("({})", maths.format_name(")")), maths.format_math("(a)(b)")
    )
    assert fraction.typst == ' frac( ")", ( a ) ( b ))'


def test_a_prime_after_a_subscript_attaches_to_the_symbol_in_typst():
    assert maths.to_typst("b_s′V") == " b'_(s) V"
