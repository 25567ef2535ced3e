"""The steps of a Matrix are data that lead to its result, and can be redone as printed."""

import json
import re
from fractions import Fraction

import numpy as np
import pytest
from explain.recomputation import assert_recomputable, assert_rounds_to, evaluate_printed_text
from hypothesis import given, settings
from hypothesis import strategies as st

import olsedu as ols
from olsedu import Matrix, OlseduError
from olsedu.explain.traces.kinds import StepKind

CARS = ols.dataset("mtcars")
X = Matrix(np.column_stack([np.ones(32), CARS["hp"], CARS["wt"]]))
Y = Matrix(CARS["mpg"])
ROW_OPERATION_KINDS = ("swap_rows", "scale_row", "subtract_row")
OPERATIONS = {
    "inv": Matrix.inv,
    "rref": Matrix.rref,
    "det": Matrix.det,
    "trace": Matrix.trace,
    "rank": Matrix.rank,
    "nullspace": Matrix.nullspace,
    "lu": Matrix.lu,
    "gram_schmidt": Matrix.gram_schmidt,
    "solve": lambda A: A.solve(range(len(A))),
    "project": lambda A: A[:, :2].project(range(len(A))),
    "product": lambda A: A.T @ A,
    "sum": lambda A: A + A,
    "multiple": lambda A: A / 7,
    "chain": lambda A: (A.scale_row(0, "2/3").add_row_multiple(1, 0, -2) - A.T).rank(),
}


@st.composite
def draw_square_matrix(draw):
    size = draw(st.integers(2, 6))
    entries = st.sampled_from([0, 0, 0, 1, -1, 2, 3, -7, "1/3", 12.345])
    return Matrix([[draw(entries) for _ in range(size)] for _ in range(size)])


def get_result_or_error(operation, A):
    try:
        return operation(A)
    except OlseduError as error:
        return error


def list_row_operations(steps):
    operations = []
    for step in steps:
        if step.kind == "eliminate_column":
            operations += step.substeps
        elif step.kind in ROW_OPERATION_KINDS:
            operations.append(step)
    return operations


def test_the_lessons_line_has_four_stages():
    beta = (X.T @ X).inv() @ (X.T @ Y)
    fit, steps = ols.lm("mpg ~ hp + wt", CARS), beta.steps()
    assert [step.title for step in steps] == [
        "Multiply X′ by X.",
        "Invert X′X by row operations.",
        "Multiply X′ by y.",
        "Multiply (X′X)⁻¹ by X′y.",
    ]
    for step, expected in zip(steps, [fit.xtx, fit.inverse, fit.xty], strict=False):
        assert Matrix(step.value) == expected
    assert list(map(float, beta)) == list(fit.coef.values())
    entry = steps[0].steps()[5]
    assert entry.value == sum(term.value for term in entry.steps()) == fit.xtx[1, 2]


def test_a_fit_and_a_matrix_take_the_same_row_operations():
    expected = list_row_operations(ols.lm("mpg ~ hp + wt", CARS).steps())
    actual = list_row_operations((X.T @ X).inv().steps()[1].steps())
    assert len(actual) == 9 and list(map(repr, actual)) == list(map(repr, expected))


@pytest.mark.parametrize("digits", [None, 3])
@pytest.mark.parametrize("is_fit", [True, False])
def test_the_last_product_can_be_redone_from_its_printed_matrices(is_fit, digits):
    result = ols.lm("mpg ~ hp + wt", CARS) if is_fit else (X.T @ X).inv() @ (X.T @ Y)
    step = result.steps(digits=digits)[-1]
    text = next(block.text for block in step.work if "\n" in str(block))
    rows = [re.findall(r"−?[\d.]+", line)[:4] for line in text.split("\n")]
    numbers = np.array([list(map(evaluate_printed_text, row)) for row in rows])
    for value, substep in zip(numbers[:, :3] @ numbers[:, 3], step.steps(), strict=True):
        assert_rounds_to(value, substep.work[0].text.split()[-1], text, digits or 6)


def test_pivots_are_those_of_a_hand_calculation():
    assert [step.title for step in Matrix("0 1; 2 3").inv().steps()[1:-1]] == [
        "Swap rows 1 and 2, since a pivot cannot be 0.",
        "Divide row 1 by 2, to make its pivot 1.",
        "Subtract 1.5 × row 2 from row 1, to clear column 2.",
    ]
    assert "Divide row 2 by 3/2" in Matrix("3 1; 0 1.5").rref().steps()[1].title  # as printed
    assert Matrix("2 1; 9 1").lu()[0] == Matrix.identity(2)  # no swap that is not needed
    assert Matrix("0 1; 7 1; 1 1").rref().steps()[0].title.startswith("Swap rows 1 and 3")


def test_a_two_by_two_inverse_has_its_formula():
    A = Matrix("4 7; 2 6")
    assert "ad − bc = 4 × 6 − 7 × 2 = 10" in repr(A.inv("formula").steps())
    assert [step.kind for step in A.inv().steps()[-1].steps()] == [
        "determinant",
        "adjugate",
        "inverse",
    ]


def test_row_operations_by_hand_keep_their_history():
    A = Matrix("0 1; 2 3").augment(Matrix.identity(2))
    result = A.swap_rows(0, 1).scale_row(0, "1/2").add_row_multiple(0, 1, "-3/2")
    assert result[:, 2:] == Matrix("0 1; 2 3").inv()
    assert [step.title for step in result.steps()[1:]] == [
        "Swap rows 1 and 2.",
        "Multiply row 1 by 0.5.",
        "Subtract 1.5 × row 2 from row 1.",
    ]
    assert "│" in repr(result)


@settings(max_examples=15)
@given(draw_square_matrix(), st.sampled_from([Matrix.rref, Matrix.rank, Matrix.inv]))
def test_row_operations_can_be_replayed_from_their_operands(A, operation):
    steps = get_result_or_error(operation, A).steps()
    M = steps[0].value.copy() if operation is Matrix.inv else A.to_numpy(object)
    for step in list_row_operations(steps):
        i, k = step.operands["row"], step.operands.get("pivot_row")
        if step.kind == "swap_rows":
            M[[i, k]] = M[[k, i]]
        elif step.kind == "scale_row":
            M[i] /= step.operands["divisor"]
        else:
            M[i] -= step.operands["factor"] * M[k]
        assert (step.value == M).all()
    assert Matrix(M[:, : len(A)]).rref() == A.rref()
    assert Matrix(M).to_sympy().is_echelon or operation is Matrix.inv


@pytest.mark.parametrize("name", OPERATIONS)
@settings(max_examples=4)
@given(A=draw_square_matrix(), digits=st.sampled_from([None, 3]))
def test_each_trace_ends_in_its_result_and_can_be_redone(name, A, digits):
    result = get_result_or_error(OPERATIONS[name], A)
    steps = result.steps(digits=digits)
    if isinstance(result, Matrix):
        assert steps[-1].value.tolist() == result.tolist()
    elif isinstance(result, tuple):
        assert [value.tolist() for value in steps[-1].value] == [M.tolist() for M in result]
    elif isinstance(result, OlseduError):
        assert steps[-1].kind in ("singular", "contradiction", "general_solution")
    else:
        assert steps[-1].value == result
    assert_recomputable(steps, digits, depth=1)
    for node in json.loads(json.dumps(steps.to_dict(1, max_steps=40), allow_nan=False))["steps"]:
        assert node["kind"] in StepKind and node["operands"]


def test_digits_and_max_rows_reach_the_substeps():
    beta = (X.T @ X).inv() @ (X.T @ Y)
    assert "3.57" in repr(beta.steps()) and "3.57" not in repr(beta.steps(max_rows=3))
    assert "0.0595249" in repr(beta.steps()[1].steps())
    assert "0.0595 " in repr(beta.steps(digits=3)[1].steps())


def test_a_large_trace_is_abridged_unless_max_rows_is_none():
    A = Matrix([[Fraction(1, i + j + 1) for j in range(10)] for i in range(10)])
    steps = A.inv().steps()
    assert len(steps) == 12 and len(steps[3].steps()) == 10
    assert "⋯" in repr(steps) and "⋯" not in repr(A.inv().steps(max_rows=None)[3])


@pytest.mark.parametrize("suffix", [".md", ".tex", ".html", ".pdf"])
def test_every_trace_can_be_saved(suffix, tmp_path):
    matrices = [Matrix("0 1 2; 1 1/3 3; 4 5 7"), Matrix("1 2 3; 2 4 6; 0 0 0", name="my #A")]
    traces = [get_result_or_error(f, A).steps() for f in OPERATIONS.values() for A in matrices]
    traces.append(Matrix(np.random.default_rng(1).integers(-9, 9, (8, 8))).inv().steps())
    assert ols.Document("Matrices", traces).save(tmp_path / f"a{suffix}").stat().st_size > 10_000
