"""Widths in terminal cells."""

import pytest

from olsedu.core.text import measure_width, pad_text


@pytest.mark.parametrize(
    ("text", "expected_width"),
    [
        ("slope", 5),
        ("x\u0304 − β\u0302", 5),
        ("身高", 4),
        ("a\N{ZERO WIDTH SPACE}b", 2),
        ("\N{WOMAN}\N{ZERO WIDTH JOINER}\N{MICROSCOPE}", 2),
    ],
)
def test_width_is_measured_in_terminal_cells(text, expected_width):
    assert measure_width(text) == expected_width
    assert pad_text(text, expected_width + 2, "r") == "  " + text
