"""Trees of steps as JSON-ready data."""

import json
import math
import re
from datetime import date
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from itertools import count

import numpy as np
import pytest

import olsedu as ols
from olsedu import maths
from olsedu.document import serialization
from olsedu.document.blocks import BulletList, Gap, Grid
from olsedu.document.steps import LazySteps

DATA = {"x": [1, 2, 3, 4], "z": [1, 0, 0, 2], "y": [2, 3, 5, 4]}
Operation = StrEnum("Operation", ["mean"])


def create_infinite_tree(substep_count):
    def create_step(index):
        return ols.Step(
            "Term",
            value=index,
            create_substeps=lambda: LazySteps(create_step, range(substep_count)),
        )

    return create_step(0)


def count_steps(tree):
    return 1 + sum(map(count_steps, tree["substeps"]))


def test_a_step_exports_every_field():
    term = ols.Step("Add.", value=10)
    step = ols.Step(
        "Divide.", ["Text"], Fraction(5, 2), "Why", lambda: [term], Operation.mean, {"n": 4}
    )
    tree = step.to_dict()
    assert tree == {
        "kind": "mean",
        "title": "Divide.",
        "reason": "Why",
        "operands": {"n": 4},
        "value": 2.5,
        "work": [{"type": "paragraph", "text": "Text"}],
        "substep_count": 1,
        "substeps": [term.to_dict()],
    }
    assert type(tree["kind"]) is str


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Fraction(6, 3), 2),
        (Fraction(1, 3), 1 / 3),
        (Fraction(10**400 + 1, 10**400), 1.0),
        pytest.param(Fraction(10**5000, 3), None, id="huge fraction"),
        pytest.param(-(10**5000), None, id="huge integer"),
        (2**70 + 1, 2**70 + 1),
        (Decimal("0.25"), 0.25),
        ([Decimal("sNaN"), Decimal("-Infinity"), Decimal("1e999")], [None] * 3),
        ((math.nan, math.inf, None, True), [None, None, None, True]),
        ((np.int64(3), np.float32(0.5), np.longdouble(2), np.True_), [3, 0.5, 2.0, True]),
        ((np.str_("a"), Operation.mean), ["a", "mean"]),
        (np.array([[Fraction(1, 2), 1], [np.nan, 2.0]], object), [[0.5, 1], [None, 2.0]]),
        (np.array(1.5), 1.5),
        ({1: {"b", "a"}, "rows": range(2)}, {"1": ["a", "b"], "rows": [0, 1]}),
        ((date(2020, 1, 2), np.datetime64("NaT", "D")), ["2020-01-02", None]),
    ],
)
def test_values_become_builtin_json_types(value, expected):
    tree = ols.Step("", value=value, operands={"input": value}).to_dict()
    assert repr(tree["value"]) == repr(tree["operands"]["input"]) == repr(expected)


def test_work_is_exported_as_typed_blocks():
    formula = maths.format_math("{}²", maths.format_name("a_b"))
    work = [
        Grid(["i"], [[formula]]),
        Gap(),
        "",
        BulletList([]),
        ols.Document("T", [BulletList(["a"])]),
    ]
    cell = {"type": "math", "latex": r"{\text{a}\_\text{b}}^{2}"}
    assert ols.Step("", work).to_dict()["work"] == [
        {"type": "table", "header": ["i"], "rows": [[cell]], "footer": []},
        {"type": "section", "title": "T", "body": [{"type": "list", "items": ["a"]}]},
    ]


def test_a_matrix_is_nested_lists_and_never_a_terminal_layout():
    tree = ols.lm("y ~ x + z", DATA).steps().to_dict()
    assert tree["steps"][1]["value"] == [[4, 10, 3], [10, 30, 9], [3, 9, 5]]
    assert not re.search("[⎡⎢⎣│]", json.dumps(tree, ensure_ascii=False, allow_nan=False))


def test_to_json_uses_the_same_tree():
    steps = ols.fit_line("x", "y", DATA).steps()
    text = serialization.to_json({"r": math.nan, "steps": list(steps)})
    assert json.loads(text) == {"r": None, "steps": steps.to_dict()["steps"]}


def test_a_derivation_exports_its_opening_and_every_line():
    derivation = ols.derive("mean")
    tree = derivation.to_dict()
    assert tree["opening"]
    assert [step["title"] for step in tree["steps"]] == [step.title for step in derivation]


def test_substeps_are_created_once_and_only_on_access():
    calls = []
    step = ols.Step("Sum", create_substeps=lambda: calls.append("call") or [ols.Step("Term")])
    assert "Sum" in repr(step) and not calls
    assert step.substeps[0] is step.steps()[0]
    assert calls == ["call"]


def test_the_tree_is_truncated_breadth_first_and_states_the_full_counts():
    tree = create_infinite_tree(1_000_000).to_dict(timeout=None)
    assert count_steps(tree) == 5_000
    assert tree["substep_count"] == tree["substeps"][-1]["substep_count"] == 1_000_000
    assert [len(substep["substeps"]) for substep in tree["substeps"]] == [50] * 50


def test_the_limits_are_parameters():
    root = create_infinite_tree(1_000_000)
    assert root.to_dict(0)["substeps"] == []
    assert count_steps(root.to_dict(2, max_steps=7)) == 7
    tree = root.steps().to_dict(max_steps=3)
    assert (tree["step_count"], len(tree["steps"])) == (1_000_000, 3)


def test_the_timeout_stops_substeps_but_keeps_the_top_level(monkeypatch):
    monkeypatch.setattr(serialization.time, "monotonic", count().__next__)
    tree = ols.Steps([create_infinite_tree(10)] * 8).to_dict(timeout=4)
    assert [len(step["substeps"]) for step in tree["steps"]] == [3] + [0] * 7


@pytest.mark.parametrize(
    ("name", "value"),
    [("max_substeps", -1), ("max_steps", 2.5), ("timeout", "5"), ("timeout", math.nan)],
)
def test_an_invalid_limit_is_rejected(name, value):
    with pytest.raises(ols.OlseduError, match=f"{name} must be .*; got {value!r}"):
        ols.Step("").to_dict(**{name: value})
