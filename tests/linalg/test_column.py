"""Arrays convert to the numbers that they stand for, and arithmetic on them is exact."""

import operator
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from olsedu import OlseduError
from olsedu.linalg.column import Column
from olsedu.linalg.combination import combine_columns
from olsedu.linalg.precision import CHUNK_SIZE, DOUBLE, SINGLE

ELEMENTS = [
    st.booleans(),
    st.integers(-100, 100),
    st.integers(-(2**62), 2**62),
    st.fractions(-10, 10, max_denominator=30),
    st.floats(-1e6, 1e6),
]
COLUMNS = st.one_of(st.lists(elements, min_size=4, max_size=4) for elements in ELEMENTS).map(
    lambda values: Column.from_array(np.array(values))
)


@pytest.mark.parametrize(
    ("values", "expected", "noise"),
    [
        (np.array([0.1, 0.25]), ["1/10", "1/4"], 0),
        (np.array([1e-30, 2.5e-30]), ["1e-30", "2.5e-30"], 0),
        (np.array([1e25, 3e25]), ["1e25", "3e25"], 0),
        (np.array([0.1234567890123]), ["0.1234567890123"], DOUBLE.noise),
        (np.array([0.1, 1 / 3]), [0.1, 1 / 3], DOUBLE.noise),
        (np.array([51.3], np.float32), ["51.3"], SINGLE.noise),
        (np.array([51], np.float32), [51], 0),
        (np.array([-(2**63), 1]), [-(2**63), 1], 0),
        (np.array(["1970-01-02T12"], "M8[h]"), ["3/2"], 0),
        (np.array([Fraction(1, 3), 0.1, 2], object), ["1/3", "1/10", 2], 0),
    ],
)
def test_conversion_from_an_array(values, expected, noise):
    column = Column.from_array(values)
    assert column.to_fractions() == [Fraction(value) for value in expected]
    assert column.max_magnitude == max(abs(Fraction(value)) for value in expected)
    assert column.noise == noise


def test_a_longer_decimal_in_a_later_chunk_sets_the_scale():
    values = np.full(CHUNK_SIZE + 2, 2.0)
    values[-1] = 0.125
    column = Column.from_array(values)
    assert (column.scale, column.get_value(0)) == (Fraction(1, 1000), 2)
    assert column.to_floats().tolist() == values.tolist()


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul])
@given(COLUMNS, COLUMNS, COLUMNS)
def test_arithmetic_matches_fractions(operation, a, b, c):
    x, y, z = (np.array(column.to_fractions(), object) for column in (a, b, c))
    expected = operation(x * y, z)
    result = operation(a * b, c)
    assert result.to_fractions() == expected.tolist()
    assert (-result).get_signs().tolist() == np.sign(-expected).tolist()


@given(COLUMNS, COLUMNS, st.integers(0, 4))
def test_powers_and_concatenation_match_fractions(a, b, power):
    expected = [value**power for value in a.to_fractions()] + b.to_fractions()
    assert (a**power).append_rows(b).to_fractions() == expected


def test_cancellation_increases_the_noise():
    x = Column.from_array(1000 + np.array([1 / 3, 2 / 3]))
    assert (x - Fraction(1000)).noise == pytest.approx(1501 * DOUBLE.noise, rel=1e-6, abs=0)


def test_too_many_digits_are_rejected():
    with pytest.raises(OlseduError, match="Use lower powers"):
        Column.from_array(np.array([10**90 + 1], object)) ** 50


@pytest.mark.parametrize("row_count", [5, 1000])
def test_a_combination_is_accurate_despite_cancellation(row_count):
    offsets = np.arange(row_count)
    columns = [Column.from_array(10**17 + offsets), Column.from_constant(Fraction(1), row_count)]
    coefficients = [[Fraction(1), Fraction(-(10**17))], [Fraction(1), Fraction(0)]]
    differences, originals = combine_columns(columns, coefficients)
    assert differences.tolist() == offsets.tolist()
    assert originals == pytest.approx(1e17 + offsets, rel=1e-15)
