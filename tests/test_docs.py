"""The manual's examples run, its links resolve, and the tutorial executes."""

import doctest
import re
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pytest
from nbclient import NotebookClient

import olsedu as ols

REPOSITORY_ROOT = Path(__file__).parents[1]
PAGES = [REPOSITORY_ROOT / "README.md", *sorted((REPOSITORY_ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def extract_examples(page):
    return re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text("utf-8"))


@pytest.mark.parametrize("page", list(filter(extract_examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    if page.name == "from-r.md":  # the lessons' own data, which may not be shipped
        for file in (request.getfixturevalue("shared") / "reference/data").iterdir():
            (tmp_path / file.name).symlink_to(file)
    namespace = {}
    for example in extract_examples(page):
        if ">>>" in example:
            example = re.sub(r"(?m)^\n(?!>>>)", "<BLANKLINE>\n", example)
            test = doctest.DocTestParser().get_doctest(example, namespace, page.name, None, 0)
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert not doctest.DocTestRunner(optionflags=flags).run(test, clear_globs=False).failed
            namespace = test.globs
        else:
            exec(example, namespace)
        plt.close("all")


@each_page
def test_relative_links_resolve(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_has_every_public_name():
    reference = (REPOSITORY_ROOT / "docs/reference.md").read_text("utf-8")
    assert [name for name in ols.__all__ if not re.search(rf"\b{name}\b", reference)] == []


def test_the_tutorial_executes(tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    notebook = nbformat.read(REPOSITORY_ROOT / "docs/tutorial.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    media_types = {media_type for output in outputs for media_type in output.get("data", ())}
    assert {"text/markdown", "image/png"} <= media_types
