"""A trace is data: each step's value follows from its kind and its operands."""

import json
import math

import numpy as np
import pytest

import olsedu as ols
from olsedu.explain.traces.kinds import StepKind
from olsedu.explain.traces.registry import FIGURES, ROW_FIGURES

DATA = {"x": [1, 2, 3, 4], "y": [2, 3, 5, 4], "z": [2, 4, 6, 8]}
RULES = {
    "slope": lambda sxy, sxx: sxy / sxx,
    "intercept": lambda mean_y, slope, mean_x: mean_y - slope * mean_x,
    "means": lambda sum_x, sum_y, n: [sum_x / n, sum_y / n],
    "correlation": lambda z_products, n: z_products / (n - 1),
    "inverse": lambda matrix: np.linalg.inv(matrix),
    "sigma": lambda ssr, df: math.sqrt(ssr / df),
    "r_squared": lambda ssr, tss: 1 - ssr / tss,
    "t_statistic": lambda estimate, std_error: estimate / std_error,
    "prediction": lambda coefficients, row: np.dot(coefficients, row),
}


def iter_nodes(nodes):
    for node in nodes:
        yield node
        yield from iter_nodes(node["substeps"])


def list_traces():
    yield ols.correlation("x", "y", DATA).steps()
    yield ols.lm("y ~ x + z", DATA).steps()
    for fit in (ols.lm("y ~ x", DATA), ols.lm("y ~ x", DATA, se="HC1")):
        for figure in FIGURES:
            yield fit.steps(figure, {"x": 5} if figure in ROW_FIGURES else None)


def test_every_step_has_a_kind_and_operands_that_give_its_value():
    checked_kinds = set()
    for steps in list_traces():
        text = json.dumps(steps.to_dict(), allow_nan=False, ensure_ascii=False)
        assert "⎡" not in text
        for node in iter_nodes(json.loads(text)["steps"]):
            assert node["kind"] in StepKind and node["operands"]
            if rule := RULES.get(node["kind"]):
                assert np.allclose(node["value"], rule(**node["operands"]))
                checked_kinds.add(node["kind"])
    assert checked_kinds == set(RULES)


def test_row_operations_can_be_replayed_from_their_operands():
    steps = ols.lm("mpg ~ hp + wt", ols.dataset("mtcars")).steps("matrix")
    M = next(step.value for step in steps if step.kind == "augment").copy()
    for step in steps:
        operands = step.operands
        if step.kind == "scale_row":
            M[operands["row"]] /= operands["divisor"]
        elif step.kind == "subtract_row":
            M[operands["row"]] -= operands["factor"] * M[operands["pivot_row"]]
    assert M[:, :3].tolist() == np.identity(3).tolist()
    assert M[:, 3:] == pytest.approx(steps[-3].value)
