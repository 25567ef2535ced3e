"""Every name that the manual of release 0.1.0 shows is still there, with the same parameters."""

import inspect
from importlib import import_module

import pytest

import olsedu as ols

# Parameters in the order in which they may be passed by position.
SIGNATURES = {
    "olsedu:read": "path sheet encoding decimal sep",
    "olsedu:dataset": "name",
    "olsedu:declare_missing": "data codes columns",
    "olsedu:mutate": "data",
    "olsedu:subset": "data condition",
    "olsedu:describe": "column data",
    "olsedu:group_means": "y by data",
    "olsedu:correlation": "x y data",
    "olsedu:correlations": "data columns counts",
    "olsedu:fit_line": "x y data",
    "olsedu:least_squares": "X y weights se",
    "olsedu:lm": "formula data weights reference se",
    "olsedu:compare": "fits names stars digits",
    "olsedu:check": "",
    "olsedu:derive": "name data",
    "olsedu:exercise": "name seed form",
    "olsedu:worksheet": "names path versions seed form title",
    "olsedu:animate": "scene fit path quality theme beats progress",
    "olsedu:make_lesson": "fit",
    "olsedu:Document": "title body",
    "olsedu:Step": "title work value reason",
    "olsedu:Steps": "steps",
    "olsedu:Derivation": "title",
    "olsedu:Fit.steps": "self figure of level",
    "olsedu:Fit.predict": "self new interval level",
    "olsedu:Fit.refit": "self formula reference",
    "olsedu:Fit.tidy": "self level",
    "olsedu:Derivation.rewrite": "self reason line",
    "olsedu:Derivation.rearrange": "self reason line start",
    "olsedu:Derivation.solve": "self reason line start",
    "olsedu:plots.scatter": "fit y data ax line band level residuals squares jitter alpha smooth",
    "olsedu:plots.quadrants": "result ax",
    "olsedu:plots.gallery": "rs axes",
    "olsedu:plots.observed": "fit ax",
    "olsedu:plots.diagnostics": "fit axes",
    "olsedu:plots.coefficients": "fits ax names terms",
    "olsedu:plots.predictions": "fit new ax interval level",
    "olsedu:plots.interaction": "fit x by ax",
    "olsedu.maths:subscript": "index",
    "olsedu.video.render:unsuitable": "scene fit",
    "olsedu.practice.recipe:Recipe": "title prompt draw rules parts mistakes solution",
    "olsedu.practice.recipe:Part": "name asks nudge formula",
    "olsedu.practice.recipe:Dice.column": "self",
    "olsedu.practice.recipe:Mistake": "",
    "olsedu.practice.recipe:Recipe.fair_data": "self",
    "olsedu.practice.calculation:Calculation": "name seed recipe",
}
RENDERING = "save to_markdown to_latex to_html"
FIT = ols.fit_line([1, 2, 3, 4], [2, 3, 5, 4])
MEMBERS = {
    "fit": (
        lambda: FIT,
        "coef exact std_error t_value p_value slope intercept r_squared sigma nobs notes ssr tss "
        "xtx xty inverse X y fitted resid hat data levels summary equation interpret plot tidy "
        "glance augment anova predict guesses ssr_of refit steps ess has_intercept response terms "
        "weights row_operations",
    ),
    "guesses": (lambda: FIT.guesses((1, 1)), "residuals lines"),
    "row operation": (lambda: next(FIT.row_operations()), "kind row pivot_row factor after"),
    "correlation": (
        lambda: ols.correlation([1, 2, 3], [1, 3, 2]),
        "r n mean_x mean_y sd_x sd_y zx zy steps interpret plot notes",
    ),
    "table": (
        lambda: ols.dataset("mtcars"),
        f"columns rows to_pandas to_polars to_csv title notes doubts {RENDERING}",
    ),
    "step": (lambda: FIT.steps()[0], f"title reason work value steps {RENDERING}"),
    "steps": (FIT.steps, RENDERING),
    "verdict": (lambda: ols.check("n = n"), "status message reading mistake"),
    "derivation": (
        lambda: ols.derive("mean"),
        "verify rewrite recall differentiate rearrange solve suppose let assume declare "
        + RENDERING,
    ),
    "calculation": (
        lambda: ols.exercise("predict"),
        "prompt data parts submit hint done solution question remaining answers wrong_values",
    ),
    "proof exercise": (lambda: ols.exercise("mean"), "prompt submit hint done solution question"),
    "package": (lambda: ols, "Correlation Fit OlseduError Table Verdict"),
    "table module": (lambda: import_module("olsedu.table"), "Array"),
    "catalogue": (lambda: import_module("olsedu.practice.catalogue"), "CALCULATIONS"),
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_released_call_keeps_its_parameters(name):
    module_name, _, path = name.partition(":")
    target = import_module(module_name)
    for attribute in path.split("."):
        target = getattr(target, attribute)
    expected = SIGNATURES[name].split()
    assert list(inspect.signature(target).parameters)[: len(expected)] == expected


@pytest.mark.parametrize("kind", MEMBERS)
def test_a_released_object_keeps_its_members(kind):
    create_object, names = MEMBERS[kind]
    instance = create_object()
    assert [name for name in names.split() if not hasattr(instance, name)] == []
