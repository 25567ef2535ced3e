"""What importing and inspecting the generic results exposes."""

import inspect
import subprocess
import sys

import pytest

import olsedu as ols
from olsedu.table import Record


@pytest.mark.parametrize(
    "result",
    [ols.Table({}), Record({}), ols.Step(""), ols.Steps([]), ols.Document("", [])],
    ids=lambda result: type(result).__name__,
)
def test_every_public_member_is_documented(result):
    result_class = type(result)
    class_words = result_class.__doc__.replace(",", " ").split()
    for name in dir(result):
        if name.startswith("_"):
            continue
        if name in vars(result):
            assert name in class_words
        else:
            assert inspect.getdoc(getattr(result_class, name)), name


def test_a_renderer_is_imported_only_when_it_is_used():
    script = "import olsedu, sys; repr(olsedu.Table({'x': [1]})); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "olsedu.document.renderers.terminal" in modules
    unused_modules = {"olsedu.document.renderers.latex", "latex2mathml", "typst", "rich", "wcwidth"}
    assert unused_modules.isdisjoint(modules)
