"""Typst, LaTeX and Markdown output: any letters, any width and any length."""

import re
import shutil
import subprocess

import pytest
from pypdf import PdfReader

import olsedu as ols
from olsedu import maths
from olsedu.core import content
from olsedu.document.blocks import Grid
from olsedu.document.glyphs import MissingGlyphWarning
from olsedu.document.renderable import Document
from olsedu.document.renderers import pdf, typst_compiler
from olsedu.document.renderers.layout import split_typst

pytestmark = pytest.mark.filterwarnings("error")

UNDRAWABLE = "\U00050001\U00050002"  # unassigned, and so in no font
GREEK = "αβγδεζηθικλμνξοπρςστυφχψω ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ άέήίόύώϊΐΆ"
CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ їґўђљѓ"
NAMES = ["θ", "рост", GREEK, CYRILLIC, "Łódź tuổi chiều ơ ǎ ß", "m²′₁² ≥ 5 °C µ € ⅓ ✓ x\u0304"]
LONG_NAME = "average_weekly_hours_of_independent_study_" * 3
WIDE_DATA = {
    "y": [0.21, -1.3, 0.57, 2.9, -0.4, 1.1],
    "a": [1234567.1, -7654321.3, 2222223.7, 9876543.9, -1357913.1, 4242421.7],
    "b": [1.3e-8, -2.9e-8, 7.1e-9, 4.3e-8, -1.7e-8, 3.7e-9],
    LONG_NAME: [3.1e9, 1.7e9, -4.3e9, 2.9e9, 5.3e9, -1.1e9],
}
FRAGMENT_PREAMBLE = r"\documentclass{article}\usepackage{amsmath,amssymb,booktabs,longtable}"
each_engine = pytest.mark.parametrize("engine", ["pdflatex", "xelatex", "lualatex"])


def fit_line_on(name):
    return ols.fit_line(name, "y", {name: [1, 2, 3, 4], "y": [2, 3, 5, 4]})


def extract_pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def compile_latex(engine, path):
    """Compile `path` with `engine`, and return the log."""
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", path.name]
    process = subprocess.run(command, cwd=path.parent, capture_output=True)
    log = path.with_suffix(".log").read_text("utf-8", errors="replace")
    assert process.returncode == 0, log[-2000:]
    return log


def build_wide_document():
    columns = {f"measurement_{k}": [f"r{i}c{k}" for i in range(60)] for k in range(15)}
    columns["remark"] = ["a long remark " * 20 + "W" * 80] + [""] * 59
    fit = ols.lm("y ~ .", WIDE_DATA)
    line = ols.fit_line(LONG_NAME, "y", WIDE_DATA)
    return Document("Wide", [ols.Table(columns), fit.steps(), fit.summary(), line.steps()])


def test_any_ascii_in_a_template_compiles_inside_a_fraction_and_a_matrix(tmp_path):
    formulas = [maths.format_math(f"a {c} b{c}c") for c in "!\"#$%&'*+,-./:;<=>?@\\^_`|~"]
    blocks = [
        maths.format_matrix([[maths.format_fraction(f, f), maths.format_sqrt(f)]]) for f in formulas
    ]
    text = "".join(extract_pages(Document("", blocks).save(tmp_path / "a.pdf")))
    assert [text.count(character) for character in "#$&;@"] == [6] * 5


def test_a_long_formula_breaks_outside_names_and_brackets():
    term = maths.format_math("({} + 1)", maths.format_name('a = "b" + (c'))
    lines = split_typst(maths.format_math("y = {}", maths.join_math(" + ", [term] * 9)))
    assert len(lines) > 3
    assert sum(line.count(term.typst) for line in lines) == 9


def test_every_derivation_compiles(tmp_path):
    derivations = [ols.derive(name) for name in content.list_bundled_files("derivation")]
    text = "".join(extract_pages(Document("", derivations).save(tmp_path / "a.pdf")))
    assert "∑" in text
    assert not re.search(r"frac\(|upright|macron|\\", text)


def test_a_long_table_is_compiled_in_parts_with_every_cell_and_page_number(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "LONG_TABLE_PART_SIZE", 5_000)
    monkeypatch.setattr(typst_compiler, "MAX_UNSPLIT_LENGTH", 1)
    monkeypatch.setattr(typst_compiler, "MIN_PART_LENGTH", 1)
    table = ols.Table({f"name{k}": [f"r{i}c{k}" for i in range(700)] for k in range(3)}, "Long")
    path = table.save(tmp_path / "a.pdf")
    pages = extract_pages(path)
    assert [page.split()[-1] for page in pages] == [str(k + 1) for k in range(len(pages))]
    assert PdfReader(path).metadata.title == "Long"
    rows = []
    for page in pages:
        columns = [re.findall(rf"r(\d+)c{k}", page) for k in range(3)]
        assert columns[0] == columns[1] == columns[2] and "name2" in page
        rows += map(int, columns[0])
    assert rows == list(range(700))


def test_too_many_cells_are_rejected_before_any_is_formatted(tmp_path, monkeypatch):
    table = ols.Table({"a": range(500_001), "b": range(500_001)})
    monkeypatch.setattr(ols.Table, "to_grid", None)
    for result in (table, Document("Inside", [table])):
        with pytest.raises(ols.OlseduError, match=r"cells for a PDF: 1,000,002, .* is 1,000,000"):
            result.save(tmp_path / "a.pdf")
    assert not list(tmp_path.iterdir())


def test_the_cell_limit_counts_every_table(tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "MAX_CELLS", 5)
    with pytest.raises(ols.OlseduError, match="cells for a PDF: 6"):
        Document("", [Grid((), [["a", "b"]])] * 3).save(tmp_path / "a.pdf")


@pytest.mark.parametrize("suffix", [".pdf", ".tex"])
def test_missing_glyphs_get_one_warning(tmp_path, suffix):
    with pytest.warns(MissingGlyphWarning, match=r"\(U\+50001\) or . \(U\+50002\), so") as caught:
        fit_line_on("θрост" + UNDRAWABLE).steps().save(tmp_path / f"a{suffix}")
    assert [warning.filename for warning in caught] == [__file__]
    fit_line_on("θ рост é\u200d").steps().save(tmp_path / f"b{suffix}")


@each_engine
def test_latex_prints_greek_cyrillic_accents_and_symbols(tmp_path, engine):
    path = Document("рост θ", [fit_line_on(name).steps() for name in NAMES]).save(
        tmp_path / "a.tex"
    )
    assert not re.search("Missing character|No font has|Overfull", compile_latex(engine, path))
    assert "θ" in "".join(extract_pages(path.with_suffix(".pdf")))


@each_engine
def test_latex_shows_a_code_point_for_a_missing_glyph(tmp_path, engine):
    with pytest.warns(MissingGlyphWarning):
        path = fit_line_on(f"身高 👍 %\u0304 {UNDRAWABLE}").steps().save(tmp_path / "a.tex")
    assert "Missing character" not in compile_latex(engine, path)
    assert "[U+50001]" in "".join(extract_pages(path.with_suffix(".pdf")))


def test_wide_latex_stays_within_the_margins_and_keeps_every_cell(tmp_path):
    path = build_wide_document().save(tmp_path / "a.tex")
    source = path.read_text("utf-8")
    assert [source.count(f"r59c{k} ") for k in range(1, 15)] == [1] * 14
    assert "Overfull" not in compile_latex("pdflatex", path)


def test_a_wide_fragment_fits_the_page_with_the_documented_packages(tmp_path):
    fragments = [build_wide_document().to_latex(), fit_line_on(GREEK).steps().to_latex()] * 2
    body = "\n\n".join(fragments)
    path = tmp_path / "a.tex"
    path.write_text(f"{FRAGMENT_PREAMBLE}\\begin{{document}}\n{body}\n\\end{{document}}", "utf-8")
    excesses = re.findall(r"Overfull \\hbox \(([\d.]+)pt", compile_latex("pdflatex", path))
    assert max(map(float, excesses), default=0) < 134  # the right margin, in points


def test_a_fragment_warns_of_letters_that_its_document_must_supply():
    with pytest.warns(MissingGlyphWarning, match="unless your document loads one"):
        assert "рост" in fit_line_on("рост").tidy().to_latex()


def test_markdown_rows_end_their_lines():
    mtcars = ols.dataset("mtcars")
    for result in (
        ols.lm("mpg ~ wt + hp", mtcars).steps(),
        ols.lm("mpg ~ . - model", mtcars).equation(),
    ):
        markdown = result.to_markdown()
        assert markdown.count("\\\\") == markdown.count("\\\\\n") > 0
        blocks = [block for block in markdown.split("\n\n") if "\\\\" in block]
        assert all(block.startswith("$$\n") and block.endswith("\n$$") for block in blocks)
