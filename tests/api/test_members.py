"""dir() and help() show what a user should call."""

import inspect
import re
from pathlib import Path

import pytest

import olsedu as ols

X, Y = [1, 2, 3, 4], [2, 3, 5, 4]


@pytest.mark.parametrize("create_result", [ols.fit_line, ols.correlation])
def test_every_public_member_is_documented(create_result):
    result = create_result(X, Y)
    names = [name for name in dir(result) if not name.startswith("_")]
    assert [name for name in names if not inspect.getdoc(getattr(type(result), name))] == []
    reference = (Path(__file__).parents[2] / "docs/reference.md").read_text("utf-8")
    assert [name for name in names if not re.search(rf"\.{name}\b", reference)] == []


def test_an_invalid_option_is_an_error():
    with pytest.raises(ols.OlseduError, match="no option named 'band'"):
        ols.correlation(X, Y).plot(band=True)
    with pytest.raises(ols.OlseduError, match=r"digits must be .*; got -1"):
        ols.compare(ols.fit_line(X, Y), digits=-1)
