"""Matrix agrees with sympy exactly and with numpy to rounding, and refuses what it cannot do."""

import copy
import gc
import itertools
import pickle
import re
import weakref
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import olsedu as ols
from olsedu import Matrix, OlseduError
from olsedu.core import limits

# Many zeros and ones, so that swaps and singular matrices are common.
ENTRIES = st.sampled_from([0, 0, 0, 1, -1, 2, 3, -7, Fraction(1, 3), Fraction(-5, 2)])
SIZES = st.integers(1, 5)
A = Matrix([[0, 1], [2, "1/3"]])


@st.composite
def draw_rows(draw, row_count=None, column_count=None):
    row_count, column_count = row_count or draw(SIZES), column_count or draw(SIZES)
    return [[draw(ENTRIES) for _ in range(column_count)] for _ in range(row_count)]


square_rows = SIZES.flatmap(lambda size: draw_rows(size, size))
systems = SIZES.flatmap(lambda size: st.tuples(draw_rows(size), draw_rows(size, 1)))


@given(draw_rows())
def test_rref_rank_and_nullspace_are_sympys(rows):
    matrix, expected = Matrix(rows), sympy.Matrix(rows)
    assert matrix.rref().to_sympy() == expected.rref()[0]
    assert matrix.rank() == expected.rank() == np.linalg.matrix_rank(np.asarray(matrix))
    basis = matrix.nullspace()
    assert [basis[:, j].to_sympy() for j in range(basis.shape[1])] == expected.nullspace()
    assert basis.shape[0] == matrix.shape[1]


@given(square_rows)
def test_det_and_inv_are_sympys_and_numpys(rows):
    matrix, expected = Matrix(rows), sympy.Matrix(rows)
    assert (matrix.det(), matrix.trace()) == (expected.det(), expected.trace())
    assert float(matrix.det()) == pytest.approx(np.linalg.det(matrix), abs=1e-9)
    if expected.det() == 0:
        with pytest.raises(OlseduError, match=f"singular.*The rank is {expected.rank()}"):
            matrix.inv()
        return
    assert matrix.inv().to_sympy() == expected.inv()
    assert np.allclose(matrix.inv(), np.linalg.inv(matrix))
    assert matrix**-2 @ matrix**2 == matrix**0
    if len(rows) == 2:
        assert matrix.inv("formula") == matrix.inv()


@given(st.tuples(SIZES, SIZES, SIZES), st.data())
def test_arithmetic_is_sympys(sizes, data):
    m, n, p = sizes
    a, b, c = (data.draw(draw_rows(*shape)) for shape in [(m, n), (m, n), (n, p)])
    result = (2 * Matrix(a) - Matrix(b) / 3 + -Matrix(a)) @ Matrix(c)
    assert result.T.to_sympy() == ((sympy.Matrix(a) - sympy.Matrix(b) / 3) * sympy.Matrix(c)).T


def test_a_product_with_unrelated_long_denominators_is_exact():
    row = [Fraction(1, 10**400 + k) for k in (1, 2, 3)]
    assert (Matrix([row]) @ [1, 2, 3])[0, 0] == row[0] + 2 * row[1] + 3 * row[2]


@given(systems)
def test_solve_finds_one_solution_or_says_why_not(system):
    matrix, b = map(Matrix, system)
    rank, augmented_rank = (M.to_sympy().rank() for M in (matrix, matrix.augment(b)))
    if augmented_rank > rank:
        with pytest.raises(OlseduError, match=r"no solution.* \| .*It says 0 = "):
            matrix.solve(b)
    elif rank < matrix.shape[1]:
        with pytest.raises(OlseduError, match="infinitely many") as caught:
            matrix.solve(b)
        general = caught.value.steps()[-1].value
        assert matrix @ (general["particular"] + general["nullspace"][:, -1:]) == b
    else:
        assert matrix @ matrix.solve(b) == b


@given(systems)
def test_project_gives_numpys_fitted_values(system):
    matrix, b = map(Matrix, system)
    projection = matrix.project(b)
    assert not any(matrix.T @ (b - projection))
    assert np.allclose(projection, np.asarray(matrix) @ np.linalg.lstsq(matrix, b)[0])


@given(draw_rows())
def test_factors_have_their_form_and_multiply_back(rows):
    matrix = Matrix(rows)
    P, L, U = matrix.lu()
    assert P @ matrix == L @ U and Matrix.identity(len(rows)) == P @ P.T
    assert L.to_sympy().is_lower and set(L.to_sympy().diagonal()) == {1}
    assert U.to_sympy().is_echelon
    Q, R = matrix.gram_schmidt()
    assert matrix == Q @ R and (Q.T @ Q).to_sympy().is_diagonal()
    assert R.to_sympy().is_upper and set(R.to_sympy().diagonal()) == {1}


def test_errors_show_the_contradiction_the_general_solution_and_the_dependent_column():
    with pytest.raises(OlseduError, match=re.escape("row 2 is [0 0 | 1]. It says 0 = 1")):
        Matrix("1 2; 2 4").solve([1, 3])
    with pytest.raises(OlseduError, match="x₁ = −2 − 2 x₂ and x₃ = 1, where x₂ is free"):
        Matrix("1 2 3; 2 4 7").solve("1 3")
    with pytest.raises(OlseduError, match="Column 3 is the sum of 1 × column 1 and 2 × column 2"):
        Matrix("1 0 1; 0 1 2; 1 1 3").inv()


@pytest.mark.parametrize(
    "data",
    [
        "0.1 1; -2 1/4",
        "[0.1, 1; −2, 1 / 4]",
        "[[.1, 1], [-2, 25e-2]]",
        "\n 0.1\t1\r\n-2\t0.25;\n",
        "0.1 | 1; -2 | 0.25",
        ((Decimal("0.1"), True), ("-2", Fraction(1, 4))),
        (row for row in [[0.1, 1], [-2, 0.25]]),
        np.array([[0.1, 1], [-2, 0.25]], np.float32),
        list(np.array([[0.1, 1], [-2, 0.25]])),
        sympy.Matrix([[0.1, 1], [-2, sympy.Rational(1, 4)]]),
        pd.DataFrame({"a": [0.1, -2], "b": [1, 0.25]}),
        pl.DataFrame({"a": [0.1, -2], "b": [1.0, 0.25]}),
        ols.Table({"a": [0.1, -2], "b": [1, 0.25]}),
        Matrix("0.1 1; -2 0.25"),
    ],
    ids=lambda data: type(data).__name__,
)
def test_each_form_of_input_gives_the_same_entries(data):
    assert Matrix(data).tolist() == [[Fraction(1, 10), 1], [-2, Fraction(1, 4)]]


@pytest.mark.parametrize("data", [[1, 2], range(1, 3), np.int8([1, 2]), pd.Series([1, 2]), "1; 2"])
def test_a_flat_sequence_is_a_column(data):
    column = Matrix(data)
    assert (column.shape, list(column), column[1]) == ((2, 1), [1, 2], 2)


def test_numbers_are_taken_as_they_were_typed():
    assert Matrix([[1 / 3, 1], [1, 3]]).rank() == 1
    large = Matrix(np.array([[2**62]]))
    assert (large @ large)[0, 0] == 2**124


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=4))
def test_floats_survive_a_round_trip(values):
    assert np.asarray(Matrix(values)).ravel().tolist() == values


def test_indexing_and_conversion():
    assert (A[1, 1], A[-1, 0], A.shape) == (Fraction(1, 3), 2, (2, 2))
    assert A[1][0] == 2 and list(A) == A.tolist() and A[1:] == [[2, "1/3"]]
    assert A[:, 0] == [0, 2] and A[[1, 0], :] == A.swap_rows(0, 1)
    assert A.to_numpy(object)[1, 1] == Fraction(1, 3) and np.asarray(A).dtype == float
    assert sympy.sympify(A) == sympy.Matrix(A) == sympy.Matrix([[0, 1], [2, "1/3"]])
    assert np.identity(2) @ A == np.int64(1) * A == sum([A]) == A
    assert float(A[:, 0].T @ A[:, 0]) == 4 and len({A, A.T.T}) == 1


def test_a_frames_names_follow_its_columns():
    X = Matrix({"one": [1, 1, 1], "x": [1, 2, 4]})
    beta = (X.T @ X).inv() @ X.T @ [3, 5, 9]
    assert (beta["one"], beta["x"], (X.T @ X)["x", "x"]) == (1, 2, 21)
    assert "Rows: one and x." in repr(beta)


def test_nothing_changes_a_matrix():
    source = np.array([[Fraction(1), Fraction(2)]])
    matrix = Matrix(source)
    source[0, 0] = matrix.tolist()[0][0] = matrix.to_numpy(object)[0, 0] = 9
    with pytest.raises(ValueError, match="read-only"):
        matrix.steps()[0].value[0, 0] = 9
    assert matrix == [[1, 2]]


@pytest.mark.parametrize("result", [A.inv(), A.det(), A.rank(), A.lu()], ids=type)
def test_a_result_can_be_copied_and_pickled_with_its_steps(result):
    for duplicate in (copy.copy(result), copy.deepcopy(result), pickle.loads(pickle.dumps(result))):
        assert duplicate == result and repr(duplicate.steps()) == repr(result.steps())


def test_display():
    assert repr(A) == "⎡ 0    1 ⎤\n⎣ 2  1/3 ⎦"
    assert r"\frac{1}{3}" in A._repr_markdown_() and not hasattr(A, "_repr_html_")
    assert repr(Matrix([["23/1234"]])) == "[ 23/1234 ]"
    assert repr(Matrix([[np.pi]], "B")) == "B ≈ [ 3.14159 ]"
    large = Matrix(np.arange(2500).reshape(50, 50))
    assert "50 × 50" in repr(large) and "2499" not in repr(large) and "2499" in large.to_latex()


def test_a_name_stays_text():
    steps = Matrix("1 2; 3 4", name="<b>$x_{}").inv().steps()
    assert "<b>" not in steps.to_html() and "$x_{}" not in steps.to_latex()


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: Matrix([[1, 2], [3]]), "row 1 has 2 numbers and row 2 has 1"),
        (lambda: Matrix("1; 2 3"), "row 1 has 1 number and row 2 has 2"),
        (lambda: Matrix([[1, 2], 3]), "row 2 has 1"),
        (lambda: Matrix([]), "no entries"),
        (lambda: Matrix(" ; "), "no entries"),
        (lambda: Matrix(5), "made of rows"),
        (lambda: Matrix({1, 2}), "made of rows"),
        (lambda: Matrix(np.zeros((2, 2, 2))), "shape (2, 2, 2)"),
        (lambda: Matrix([[[1]]]), "row 1, column 1"),
        (lambda: Matrix("1 x"), "row 1, column 2 is 'x'"),
        (lambda: Matrix("1,5 2,5"), "both commas and spaces"),
        (lambda: Matrix("1,,2"), "column 2 is missing"),
        (lambda: Matrix("1/0"), "divides by zero"),
        (lambda: Matrix([1, None]), "row 2, column 1 is missing"),
        (lambda: Matrix([np.nan]), "is missing"),
        (lambda: Matrix(np.ma.array([[1, 2]], mask=[[0, 1]])), "is missing"),
        (lambda: Matrix([np.inf]), "not a finite"),
        (lambda: Matrix([1j]), "not a finite"),
        (lambda: Matrix(sympy.Matrix([sympy.sqrt(2)])), "'sqrt(2)'"),
        (lambda: Matrix(ols.dataset("mtcars")), "Mazda"),
        (lambda: Matrix("1e999999"), "between −308 and 308"),
        (lambda: Matrix([Decimal("1e-999999")]), "between −308 and 308"),
        (lambda: Matrix("9" * 5000), "limit is 4,000"),
        (lambda: Matrix([10**5000]), "limit is 4,000"),
        (lambda: Matrix([[0] * 2000] * 2000), "2,000 × 2,000 matrix"),
        (lambda: Matrix(np.broadcast_to(0, (10**6, 10**6))), "limit is 1,000,000"),
        (lambda: Matrix(itertools.count()), "limit is 1,000,000"),
        (lambda: Matrix.identity(10**6), "limit is 1,000,000"),
        (lambda: Matrix(range(2000)) @ Matrix(range(2000)).T, "limit is 1,000,000"),
        (lambda: Matrix.identity(101).det(), "limit is 100"),
        (lambda: Matrix([[10**300 + i * j] * 90 for i, j in enumerate(range(90))]).inv(), "long"),
        (lambda: Matrix([10**300]) ** 20, "limit is 4,000"),
        (lambda: A @ [1, 2, 3], "2 × 2 matrix by a 3 × 1 matrix"),
        (lambda: A + Matrix([1, 2]), "2 × 2 and 2 × 1"),
        (lambda: A.solve([1, 2, 3]), "2 × 2 and 3 × 1"),
        (lambda: A.project([1, 2, 3]), "2 × 2 and 3 × 1"),
        (lambda: A[0, :].inv(), "square matrix has an inverse, and this one is 1 × 2"),
        (lambda: A[0, :].det(), "1 × 2"),
        (lambda: Matrix.identity(3).inv("formula"), "got 3 × 3"),
        (lambda: A * A, "use A @ B"),
        (lambda: A + 1, "got the number 1"),
        (lambda: A / 0, "divided by 0"),
        (lambda: A**0.5, "must be an integer"),
        (lambda: A[2, 0], "has 2 rows, and indexes start at 0"),
        (lambda: A.swap_rows(0, 1.0), "must be an integer"),
        (lambda: A.scale_row(0, 0), "cannot be 0"),
        (lambda: A.add_row_multiple(0, 0, -1), "different rows"),
        (lambda: A.steps(digits=0), "digits must be"),
    ],
)
def test_bad_input_is_a_clear_error(action, message):
    with pytest.raises(OlseduError, match=re.escape(message)):
        action()


def test_a_long_chain_frees_its_oldest_results():
    x = A @ [1, 0]
    first = weakref.ref(x._computation)
    for _ in range(limits.MAX_MATRIX_HISTORY + 4):
        x = x.swap_rows(0, 1)
    gc.collect()
    assert first() is None and x == [0, 2]
    assert len(x.steps()) == 5 and "earlier operations were not kept" in repr(x.steps())


def test_a_result_that_is_used_twice_is_traced_once():
    power = Matrix("0 1; 1 0")
    for _ in range(900):
        power = power @ power
    steps = power.steps()
    assert len(copy.deepcopy(power).steps()) == len(steps) == 900 and len(repr(steps[-1])) < 400


def test_the_manual_has_every_public_member():
    manual = (Path(__file__).parents[2] / "docs/matrices.md").read_text("utf-8")
    inherited = {*dir(ols.Document), "count_cells", "create_preview"}
    names = [name for name in dir(A) if not name.startswith("_") and name not in inherited]
    assert [name for name in names if not re.search(rf"\.{name}\b", manual)] == []
