"""The names that users' scene files rely on. Renaming any of them breaks those files."""

import inspect

import pytest
from manim import Scene

import olsedu as ols
from olsedu import maths, table
from olsedu.video import parts, render
from olsedu.video.backend.recorder import Recorder
from olsedu.video.requirements import REQUIREMENT_CHECKS
from olsedu.video.theme import THEMES

PARTS = """
LEFT_HALF MAIN RIGHT_HALF Arrow Boxes Cloud Dashes Dial Dots Fade Figure Formula Label Lines Matrix
Patch Plot Readout Scatter Space Stage View adjustable area axis categories colour_of equals figure
fitted_line outlines predictors short
"""
MEMBERS = {
    "axis": "high low share",
    "Cloud": "dots few opacity rows squares stems",
    "Dial": "__call__ to value",
    "Matrix": "cells column frame heights mark row",
    "Plot": "across at x y",
    "Scatter": "alpha beta centre cloud dots ends guess height lift line plot predict pulls put "
    "slope squares ssr stems tilt to x",
    "Space": "at z",
    "Stage": "beat claim formula hide legend note readout show swap wipe",
    "View": "__call__ tilt turn",
    "Fit": "X coef ess exact fitted has_intercept inverse levels nobs r_squared resid response "
    "row_operations sigma slope ssr ssr_of terms tss weights xtx xty y",
    "Correlation": "mean_x mean_y n r sd_x sd_y zx zy",
    "RowOperation": "after factor kind pivot_row row",
}
KEYWORD_PARAMETERS = {
    ols.animate: "path quality theme beats progress",
    parts.axis: "name pad most",
    parts.Arrow: "thickness",
    parts.Cloud.dots: "live",
    parts.Dashes: "thickness",
    parts.Dial: "value",
    parts.Dial.to: "target",
    parts.Dots: "radius",
    parts.Figure: "colour size room",
    parts.Formula: "colour size room values",
    parts.Label: "colour size room lines bold",
    parts.Lines: "thickness",
    parts.Matrix: "title heads bar colour",
    parts.Matrix.mark: "rows columns",
    parts.Plot.at: "x y",
    parts.Readout: "at colour room",
    parts.Scatter: "fit pad",
    parts.Scatter.guess: "lift tilt",
    parts.Scatter.put: "lift tilt",
    parts.Scatter.to: "lift tilt seconds",
    parts.Space: "name_room",
    parts.Stage.beat: "caption",
    parts.Stage.claim: "text",
    parts.Stage.formula: "row source colour",
    parts.Stage.hide: "seconds",
    parts.Stage.note: "row text",
    parts.Stage.readout: "row name value",
    parts.Stage.show: "seconds",
    parts.Stage.swap: "old new seconds",
    parts.View: "turn tilt",
}


@pytest.fixture(scope="module")
def instances():
    """Return an instance for each key of MEMBERS, since many are set by `__init__`."""
    x, y = [1, 2, 3, 4], [2, 3, 5, 4]
    fit, scale, view = ols.fit_line(x, y), parts.axis("x", x), parts.View((0, 0), 1, 30, 20)
    return {
        "axis": scale,
        "Cloud": parts.Cloud(fit.y),
        "Dial": parts.Dial(),
        "Matrix": parts.Matrix([[1]], (0, 0), (1, 1)),
        "Plot": parts.Plot(scale, scale),
        "Scatter": parts.Scatter(fit),
        "Space": parts.Space(scale, scale, scale, view),
        "Stage": parts.Stage(Recorder()),
        "View": view,
        "Fit": fit,
        "Correlation": ols.correlation(x, y),
        "RowOperation": next(iter(fit.row_operations())),
    }


def test_released_imports_exist():
    assert set(PARTS.split()) <= set(parts.__all__) <= set(dir(parts))
    assert callable(render.unsuitable)
    assert callable(maths.subscript)
    assert hasattr(table, "Array")
    assert issubclass(parts.Stage, Scene)


@pytest.mark.parametrize("owner", MEMBERS)
def test_released_members_exist(owner, instances):
    assert [name for name in MEMBERS[owner].split() if not hasattr(instances[owner], name)] == []


@pytest.mark.parametrize("function", KEYWORD_PARAMETERS, ids=lambda function: function.__qualname__)
def test_released_keyword_parameters_exist(function):
    parameters = inspect.signature(function).parameters.values()
    keyword_kinds = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY
    keywords = {parameter.name for parameter in parameters if parameter.kind in keyword_kinds}
    assert set(KEYWORD_PARAMETERS[function].split()) <= keywords


def test_a_dial_passes_rate_func_to_manim():
    assert parts.Dial().to(1, rate_func=abs).rate_func is abs


def test_released_colour_roles_exist():
    for theme in ("light", "dark"):
        assert {"ink", "faint", "fit", "residual", "mean", "contrast"} <= set(THEMES[theme])


def test_released_requirements_exist():
    assert set(REQUIREMENT_CHECKS) >= {
        "predictor",
        "one predictor",
        "two predictors",
        "control",
        "groups",
        "few coefficients",
        "coefficients",
        "intercept",
        "unweighted",
        "varying response",
        "resampling",
    }
