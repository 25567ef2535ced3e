"""Sources, encodings, and files that are no table."""

import csv
import io
import sys
from fractions import Fraction

import numpy as np
import pytest

import olsedu as ols
from olsedu import OlseduError
from olsedu.core import limits

TEXT = "x,région\n1.5,Québec\n2,Zürich €\n"
TABLE = {"x": [1.5, 2], "région": ["Québec", "Zürich €"]}
FORMULA = "score ~ `study hours` + region"
EXPECTED_COEFFICIENTS = [Fraction(175473, 3976), Fraction(6095, 994), Fraction(19731, 3976)]


def test_one_table_saved_many_ways(shared):
    directory = shared / "files"
    paths = [directory / "clean.csv", directory / "totals-row.csv", *directory.glob("same-*")]
    assert len(paths) > 10
    for path in paths:
        fit = ols.lm(FORMULA, ols.read(path))
        assert (list(fit.exact.values()), fit.glance()["nobs"]) == (EXPECTED_COEFFICIENTS, 6), path


@pytest.mark.parametrize(
    ("name", "words"),
    [("typo", "'score' has '64.5o' in line 4"), ("ragged", "line 5"), ("duplicate-name", "score")],
)
def test_faulty_files_are_refused(shared, name, words):
    with pytest.raises(OlseduError, match=words):
        ols.lm(FORMULA, ols.read(shared / "files" / f"refuse-{name}.csv"))


def test_reference_data_is_read_whole(shared, to_lists):
    def parse_cell(cell):
        try:
            return None if cell == "NA" else float(cell)
        except ValueError:
            return cell

    paths = list((shared / "reference").glob("*/*.csv"))
    assert len(paths) > 20
    for path in paths:
        names, *rows = csv.reader(path.read_text("utf-8").splitlines())
        table = ols.read(path)
        assert (table.columns, table.notes) == (names, []), path
        assert list(table.doubts) == ["family"] * (path.stem == "galton_families")
        for (name, actual), cells in zip(
            to_lists(table).items(), zip(*rows, strict=True), strict=True
        ):
            assert actual == list(cells if name in table.doubts else map(parse_cell, cells)), (
                path,
                name,
            )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings_that_need_no_naming(read, to_lists, encoding):
    assert to_lists(read(TEXT.encode(encoding))) == TABLE


def test_other_encodings_can_be_named(read, to_lists):
    assert to_lists(read("x,市\n1,東京\n".encode("shift_jis"), encoding="shift_jis"))["市"] == [
        "東京"
    ]
    assert to_lists(read(TEXT.encode("utf-16-le"), encoding="utf-16-le")) == TABLE
    assert to_lists(read(TEXT.encode("utf-8-sig"), encoding="utf-8")) == TABLE


def test_paths_open_files_and_standard_input(tmp_path, monkeypatch, to_lists):
    path = tmp_path / "my data (2).CSV"
    path.write_text(TEXT, "utf-8")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("utf-16"))))
    with path.open(encoding="utf-8") as file:
        for source in path, str(path), file, io.StringIO(TEXT), "-":
            assert to_lists(ols.read(source)) == TABLE


def test_a_separator_can_be_named(read, to_lists):
    assert to_lists(read("x:y\n1:2\n", sep=":")) == {"x": [1], "y": [2]}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Surveys.csv", "Did you mean .*survey.csv"),
        ("zzz", "no such file"),
        ("none/survey.csv", "no directory"),
        ("", "directory"),
        ("text.xlsx", "not really a .xlsx"),
        ("x" * 5000, "too long"),
        ("a\0b", "null"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_paths(tmp_path, name, words):
    for existing_name in "survey.csv", "text.xlsx":
        (tmp_path / existing_name).write_text(TEXT, "utf-8")
    with pytest.raises(OlseduError, match=words):
        ols.read(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (np.random.default_rng(0).bytes(5000), {}, "not text"),
        (TEXT.encode("utf-16-le"), {}, "encoding="),
        (TEXT.encode("utf-16")[:-1], {}, "not text"),
        (b"\n<!DOCTYPE html>", {}, "web page"),
        (b'[{"x": 1}]', {}, "JSON"),
        (b"PK\x03\x04 cut", {}, "damaged"),
        (b"<stata_dta> cut", {}, "damaged"),
        (b"$FL2 cut", {}, "damaged"),
        (b"x,y\n1,a\0\n", {}, "NUL character in line 2"),
        (TEXT, {"encoding": "klingon"}, "no encoding named"),
        (TEXT, {"encoding": "ascii"}, "not in ascii"),
        (TEXT, {"decimal": ";"}, "decimal mark"),
        (TEXT, {"sep": "::"}, "one character"),
        (TEXT, {"sheet": "Data"}, "no sheet"),
    ],
    ids=lambda value: value[:15] if isinstance(value, str) else "",
)
def test_errors(read, content, options, words):
    with pytest.raises(OlseduError, match=words):
        read(content, **options)


def test_a_table_is_not_a_path():
    with pytest.raises(OlseduError, match="not dict"):
        ols.read({"x": [1]})


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("x,y\n" + "1,2\n" * (limits.MAX_ROWS + 1), "rows"),
        ("x," * limits.MAX_COLUMNS + "x\n1\n", "columns"),
    ],
    ids=["rows", "columns"],
)
def test_limits(read, text, what):
    with pytest.raises(OlseduError, match=f"Too many {what}"):
        read(text)


def test_the_limit_on_cells(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 5)
    with pytest.raises(OlseduError, match="Too many cells"):
        read(TEXT)
