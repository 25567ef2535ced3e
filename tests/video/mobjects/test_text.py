"""The text of ticks, numbers and names."""

from fractions import Fraction

import pytest

from olsedu.video.parts import Formula, Label, axis, equals


@pytest.mark.parametrize(
    ("values", "unit", "ticks"),
    [
        ((0, 100), "", ["0", "20", "40", "60", "80", "100"]),
        ((-0.0011, 0.0032), "", ["−0.001", "0.000", "0.001", "0.002", "0.003"]),
        ((1e6, 5e6), " (millions)", ["1", "2", "3", "4", "5"]),
        ((1.7e9, 1.7e9 + 200), " (above 1,700,000,000)", ["0", "50", "100", "150", "200"]),
    ],
)
def test_ticks_are_round_and_short(values, unit, ticks):
    scale = axis("x", values)
    assert (scale.unit, list(scale.ticks.values())) == (unit, ticks)


def test_a_rounded_figure_gets_an_approximation_sign():
    values = Fraction(4, 5), Fraction(1, 3), 35904, 123_456_789, 3e9, -2e-7
    assert list(map(equals, values)) == [
        "= 0.8",
        "≈ 0.3333",
        "= 35,904",
        "≈ 1.235 × 10⁸",
        "= 3 × 10⁹",
        "= −2 × 10⁻⁷",
    ]


@pytest.mark.parametrize("text", ['#panic("no")', "$x$*a*", '"];#panic()', "\\u{41}", "<b>@a//c"])
def test_names_are_not_parsed_as_markup(text):
    assert len(Label(text).layout.glyphs) == len(text)
    assert len(Formula("{}", values=[text]).layout.glyphs) == len(text)
