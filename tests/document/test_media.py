"""Every result in every output format, with users' text escaped."""

import csv
import io
import re

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from pypdf import PdfReader
from rich.console import Console

import olsedu as ols

NAME = r"=<b>a&b$c$_d#e|f\g{h}[i](j)*k*"
LEVEL = '<script>"x"</script>\x1b[31m'
DATA = {"y": [2, 3, 5, 4, 7, 9], NAME: [1, 2, 3, 4, 5, 7], "g": ["!", LEVEL] * 3}
FIT = ols.lm(f"y ~ `{NAME}` + g", DATA)
LINE = ols.fit_line(NAME, "y", DATA)
RESULTS = {
    "fit": FIT,
    "matrix": FIT.steps(),
    "line": LINE.steps(),
    "correlation": ols.correlation(NAME, "y", DATA).steps(),
    "interval": LINE.steps("interval"),
    "summary": FIT.summary(),
    "equation": FIT.equation(),
    "words": FIT.interpret(),
    "tidy": FIT.tidy(),
    "compare": ols.compare(FIT, LINE),
    "guesses": LINE.guesses((1, 1)),
}
each_result = pytest.mark.parametrize("result", RESULTS.values(), ids=RESULTS)


@each_result
def test_terminal_output_escapes_control_characters(result):
    assert NAME in repr(result)
    assert "\x1b" not in repr(result)
    console = Console(file=io.StringIO(), force_terminal=True, soft_wrap=True)
    console.print(result)
    assert re.sub(r"\x1b\[[\d;]*m", "", console.file.getvalue()).rstrip() == repr(result)


@each_result
def test_html_escapes_markup(result, tmp_path):
    page = BeautifulSoup(result.save(tmp_path / "a.html").read_text("utf-8"), "html.parser")
    assert NAME in page.get_text()
    assert not page.find_all(["b", "script"])


@each_result
def test_markdown_escapes_markup(result):
    assert not hasattr(result, "_repr_html_")
    prose = re.sub(r"(?<!\\)\$\$?(\\.|[^$\\])+\$\$?", "MATH", result._repr_markdown_())
    page = BeautifulSoup(MarkdownIt().enable("table").render(prose), "html.parser")
    assert not page.find_all(["b", "script", "a", "em", "code"])
    assert NAME in page.get_text() or r"{<}\text{b}{>}\text{a}\&" in result._repr_markdown_()


@each_result
def test_latex_escapes_reserved_characters(result, tmp_path):
    source = result.save(tmp_path / "a.tex").read_text("utf-8")
    assert source.isascii()
    assert not re.search(r"(?<!\\)[$#]|<b>|\\g\b", source)
    assert r"b\$c\$\_d\#e" in source or r"\text{b}\$\text{c}\$\_\text{d}\#" in source


@each_result
def test_pdf_keeps_names_verbatim(result, tmp_path):
    pages = PdfReader(result.save(tmp_path / "a.pdf")).pages
    assert NAME in re.sub(r"\s", "", "".join(page.extract_text() for page in pages))


def test_a_long_wide_table_keeps_every_row_in_a_pdf(tmp_path):
    table = ols.Table(
        {f"a rather long name {k}": [f"r{i}c{k}" for i in range(150)] for k in range(9)}
    )
    pages = PdfReader(table.save(tmp_path / "a.pdf")).pages
    assert len(pages) > 1
    assert "r149c8" in pages[-1].extract_text()


def test_a_table_too_wide_to_shrink_is_split(tmp_path):
    table = ols.Table({f"column_{k}": [f"c{k}x"] for k in range(40)})
    text = "".join(p.extract_text() for p in PdfReader(table.save(tmp_path / "a.pdf")).pages)
    assert [text.count(f"c{k}x") for k in range(1, 40)] == [1] * 39
    assert text.count("c0x") > 2


def test_a_long_equation_wraps():
    equation = ols.lm("mpg ~ . - model", ols.dataset("mtcars")).equation()
    assert max(map(len, repr(equation).splitlines())) <= 88
    assert r"\\ &+" in equation.to_latex()


def test_csv_has_every_row_full_precision_and_no_formula():
    rows = list(csv.reader(io.StringIO(LINE.tidy().to_csv())))
    assert (rows[2][0], float(rows[2][1])) == ("'" + NAME, LINE.slope)
    penguins = ols.dataset("penguins")
    assert (
        len(penguins.to_csv().splitlines()) == len(penguins.to_markdown().splitlines()) - 3 == 345
    )
    assert len(repr(penguins).splitlines()) < 20


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    file = tmp_path / "a.md"
    file.write_text("old")

    def write_and_interrupt(path, content):
        path.write_text("half")
        raise KeyboardInterrupt

    monkeypatch.setattr(type(file), "write_bytes", write_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        FIT.summary().save(file)
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(file, "old")]
