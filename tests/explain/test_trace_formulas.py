"""The formulas that the traces print are fed back to the checker, in each notation."""

import re

import pytest

import olsedu as ols
from olsedu.explain.traces.kinds import StepKind
from olsedu.explain.traces.registry import FIGURES, ROW_FIGURES
from olsedu.maths import Math
from olsedu.notation.loading import BUNDLED_NAMES

X, Y = [1, 2, 3, 4], [2, 3, 5, 4]

# The checker knows no distribution, no likelihood and no row outside the sample.
EXEMPT_KINDS = {
    StepKind.P_VALUE,
    StepKind.CRITICAL_VALUE,
    StepKind.INTERVAL,
    StepKind.LOG_LIKELIHOOD,
    StepKind.INFORMATION_CRITERION,
    StepKind.ANOVA_TERM,
}
# These define symbols of their own, such as q₁ and x̃, which the checker need not be able to read.
LOCAL_SYMBOL_KINDS = {
    StepKind.ORTHOGONAL_COLUMN,
    StepKind.PROJECTIONS,
    StepKind.BACK_SUBSTITUTION,
    StepKind.STANDARDISE,
    StepKind.GRADIENT,
    StepKind.PARTIAL_SLOPE,
    StepKind.VIF,
}


def iter_traces(notation):
    fit = ols.fit_line(X, Y, notation=notation)
    yield from (fit.steps(figure) for figure in FIGURES if figure not in ROW_FIGURES)
    yield from (fit.steps(figure, "(Intercept)") for figure in ("std_error", "t"))
    yield ols.correlation(X, Y, notation=notation).steps()


def remove_substituted_numbers(line):
    """Return 'a = b / c' for 'a = b / c = 4 / 5 = 0.8'."""
    sides = re.split(" [=≈] ", line)
    return " = ".join(side for side in sides if any(map(str.isalpha, side)))


def iter_inference_traces(notation):
    data = {"x": [*X, 6], "y": [*Y, 8], "z": [1, 0, 4, 2, 2]}
    fit = ols.lm("y ~ x + z", data, notation=notation)
    routes = ["gram_schmidt", "gradient_descent", "partial", "vif", "cooks_distance", "anova"]
    yield from map(fit.steps, routes)
    yield ols.lm("y ~ 0 + x", data, notation=notation).steps("raw_sums")
    yield fit.test_hypothesis("x = 1").steps()
    yield fit.test_hypothesis("x = 1, z = x / 3").steps()
    yield fit.refit("y ~ x").anova(fit).steps()
    yield from map(ols.correlation(X, Y, notation=notation).steps, ["t", "interval"])
    yield ols.describe(X, notation=notation).steps()
    moments = {"n": 20, "mean_x": 5, "mean_y": 70, "sd_x": 2, "sd_y": 8, "r": 0.6}
    yield from map(ols.fit_line_from_summary(**moments, notation=notation).steps, ["line", "ssr"])


def list_formulas(traces, exempt_kinds):
    steps = (step for trace in traces for step in trace)
    blocks = (block for step in steps if step.kind not in exempt_kinds for block in step.work)
    lines = (block.text for block in blocks if isinstance(block, Math) and "\n" not in block.text)
    return [line for line in dict.fromkeys(map(remove_substituted_numbers, lines)) if "=" in line]


@pytest.mark.parametrize("notation", BUNDLED_NAMES)
def test_the_checker_proves_each_formula_of_the_traces(notation):
    formulas = list_formulas(iter_traces(notation), EXEMPT_KINDS | LOCAL_SYMBOL_KINDS)
    assert len(formulas) >= 20
    statuses = {formula: ols.check(formula, notation=notation).status for formula in formulas}
    assert {formula: status for formula, status in statuses.items() if status != "correct"} == {}


@pytest.mark.parametrize("notation", ["default", "kutner"])
def test_no_formula_of_a_test_or_another_route_is_called_wrong(notation):
    formulas = list_formulas(iter_inference_traces(notation), EXEMPT_KINDS)
    assert len(formulas) >= 40
    assert [f for f in formulas if ols.check(f, notation=notation).status == "wrong"] == []


def test_the_weighted_total_is_not_written_as_a_false_line():
    fit = ols.lm("y ~ x", {"x": X, "y": Y, "w": [1, 2, 1, 3]}, weights="w")
    formula = remove_substituted_numbers(fit.steps("r_squared")[0].work[0].text)
    assert formula == "TSS = Σwᵢ(yᵢ − ȳ_w)²" and ols.check(formula).status != "wrong"
