"""Parsing a numeric answer and comparing it with the expected value."""

from fractions import Fraction

import pytest

from olsedu.practice.answers import parse_number


@pytest.mark.parametrize(
    ("answer", "expected", "is_accepted"),
    [
        *[
            (text, "4/5", True)
            for text in ["0.8", ".8", "4/5", "8/10", "0,8", "80%", "8e-1", "+0.80"]
        ],
        *[
            (text, "-3/2", True)
            for text in ["−1.5", "-3/2", "3/-2", "-1 1/2", r"$-\frac{3}{2}$", "(-1.5)"]
        ],
        *[(text, "2/3", True) for text in ["0.67", "0.667", "0.666", "0.6666666666666666"]],
        *[(text, "2/3", False) for text in ["0.7", "1", "0.66", "0.668", "67/100", "-0.67"]],
        ("0.8", "0.8004", True),
        ("0.8", "0.85", False),
        ("0.851", "0.85", False),
        ("0.30000000000000004", "0.3", True),
        ("12.3", "12.34", True),
        ("12", "12.34", False),
        ("0", "0.004", False),
    ],
)
def test_an_answer_matches_its_value_up_to_rounding(answer, expected, is_accepted):
    assert parse_number(answer).matches_value(Fraction(expected)) == is_accepted
