"""An exact result reads as a decimal, and is still a Fraction."""

import copy
import operator
import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy

import olsedu as ols
from olsedu.core.exact_number import ExactNumber

FIT = ols.lm("mpg ~ hp + wt", ols.dataset("mtcars"))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Fraction(9, 5), "1.8"),
        (Fraction(-2, 3), "-0.6666666667"),
        (Fraction(0), "0"),
        (Fraction(1200), "1200"),
        (Fraction(10**13, 3), "3333333333333"),
        (Fraction(1, 3 * 10**9), "3.333333333e-10"),
        (Fraction(10**400), "1e+400"),
    ],
)
def test_the_repr_is_a_decimal(value, expected):
    assert repr(ExactNumber(value)) == expected


def test_a_fit_displays_its_exact_values_as_numbers():
    assert (repr(FIT.ssr), repr(1 - FIT.ssr / FIT.tss)) == ("195.0477547", "0.8267854519")
    assert "0.3800480" in repr(FIT.inverse) and "-3.877830742" in repr(FIT.inverse @ FIT.xty)


def test_a_statistic_prints_as_a_decimal_unless_it_is_a_short_fraction():
    assert str(FIT.ssr) == f"{FIT.ssr}" == "195.0477547" and str(FIT.ssr / 29) == "6.725784646"
    assert str(FIT.inverse[0, 0]) == "0.3800480875"
    assert str(ols.fit_line([1, 2, 3, 4], [2, 3, 5, 4]).ssr) == "9/5"


def test_an_exact_coefficient_and_a_matrix_entry_print_as_fractions():
    for value in (FIT.exact["wt"], ols.Matrix(FIT.xtx).inv()[0, 0], ols.Matrix(FIT.inverse).det()):
        assert Fraction(str(value)) == value


def test_an_exact_coefficient_displays_as_a_fraction_only_if_that_is_short():
    assert repr(FIT.exact["wt"]) == "-3.877830742" and "−3.87783074" in repr(FIT.exact)
    short = ols.fit_line([1, 2, 3, 4], [2, 3, 5, 4]).exact
    assert repr(short["x"]) == "Fraction(4, 5)" and "4/5" in repr(short)


def test_it_behaves_as_the_fraction_that_it_is():
    ssr, plain = FIT.ssr, Fraction(FIT.ssr)
    assert isinstance(ssr, Fraction) and ssr == plain and {plain: 1}[ssr] == 1
    assert f"{ssr:.3f}" == "195.048" and sympy.sympify(ssr) == sympy.Rational(ssr) == plain
    for duplicate in (pickle.loads(pickle.dumps(ssr)), copy.deepcopy(ssr)):
        assert duplicate == ssr and repr(duplicate) == repr(ssr)
    assert (round(ssr), round(ssr, 1), -ssr, abs(-ssr)) == (195, 195, -plain, plain)
    assert (FIT.inverse @ FIT.xtx == np.identity(3)).all()
    assert FIT.inverse.astype(float) == pytest.approx(np.linalg.inv(FIT.X.T @ FIT.X))


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lt"])
@pytest.mark.parametrize("other", [2, 0.5, Fraction(3), np.int64(2), np.float64(2)])
def test_arithmetic_gives_what_a_fraction_gives(name, other):
    apply, plain = getattr(operator, name), Fraction(7, 3)
    assert apply(ExactNumber(plain), other) == apply(plain, other)
    assert apply(other, ExactNumber(plain)) == apply(other, plain)
