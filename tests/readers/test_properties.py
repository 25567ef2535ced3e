"""A table reads back the same in any style, and any bytes give a table or an OlseduError."""

import contextlib
import csv
import io
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from olsedu import OlseduError
from olsedu.readers.text import sheet

WORDS = ["Québec", "Zürich", "None", "a, b", "c; d", 'say "hi"', "=1+1", "<b>", "two\nlines", "#x"]
NAMES = ["x", "study hours", "größe", "mass, kg", "a;b", "y (%)"]

amounts = st.builds(
    lambda n, k: Decimal(n).scaleb(-k), st.integers(-(10**9), 10**9), st.integers(0, 4)
)


@st.composite
def generate_tables(draw):
    """The first column is never missing, so that no row is blank."""
    n = draw(st.integers(2, 8))
    first, *names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    table = {first: [Decimal(i) + Decimal("0.25") for i in range(n, 0, -1)]}
    for name in names:
        values = draw(st.sampled_from([amounts, st.sampled_from(WORDS)]))
        table[name] = [draw(values)] + [draw(st.none() | values) for _ in range(n - 1)]
    return table


def convert_to_floats(table):
    return {k: [float(v) if isinstance(v, Decimal) else v for v in vs] for k, vs in table.items()}


@settings(max_examples=400)
@given(generate_tables(), st.data())
def test_any_style_of_text_reads_back_the_same(read, to_lists, table, data):
    def draw_choice(*choices):
        return data.draw(st.sampled_from(choices))

    sep, missing = (
        draw_choice(",", ";", "\t", "|"),
        draw_choice("", "NA", ".", "n/a", "NaN", "#N/A"),
    )
    grouping_mark, mark = draw_choice(
        ("", "."), ("", ","), (",", "."), (".", ","), ("\xa0", ","), ("'", ".")
    )
    encoding = draw_choice("utf-8", "utf-8-sig", "utf-16", "cp1252")
    signs = str.maketrans(
        {",": grouping_mark, ".": mark, "-": "-" if encoding == "cp1252" else draw_choice("-", "−")}
    )
    space, margin, has_row_names = (
        draw_choice("", " "),
        draw_choice([], [""]),
        draw_choice(False, True),
    )

    def format_cell(value):
        if isinstance(value, Decimal):
            return f"{value:,f}".translate(signs)
        return missing if value is None else value

    rows = []
    for i, row in enumerate([table, *zip(*table.values(), strict=True)]):
        cells = [space + format_cell(value) + space for value in row]
        if has_row_names:
            cells.insert(0, str(i or ""))
        rows.append([*margin, *cells, *margin])
    rows.insert(data.draw(st.integers(0, len(rows))), draw_choice([], [""] * len(rows[0])))
    above = draw_choice([], [["Survey, spring"], []], [["# by hand"]], [["Marks", "", ""]])
    below = draw_choice([], [["Source: made up"]], [[], ["Rounded"]])
    text = io.StringIO()
    text.write(draw_choice("", f"sep={sep}\n"))
    quoting = draw_choice(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)
    csv.writer(text, delimiter=sep, quoting=quoting, lineterminator="\n").writerows(
        above + rows + below
    )
    actual = read(text.getvalue().replace("\n", draw_choice("\n", "\r\n", "\r")).encode(encoding))
    assert to_lists(actual) == convert_to_floats(table)
    assert not actual.doubts


@settings(max_examples=25)
@given(generate_tables(), st.integers(1, 4), st.integers(1, 4), st.booleans())
def test_any_workbook_reads_back_the_same(read, to_lists, table, top, left, as_text):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for j, (name, values) in enumerate(table.items()):
        for i, value in enumerate([name, *values]):
            if value is not None:
                cell = book.active.cell(top + i, left + j, str(value) if as_text else value)
                cell.data_type = "s" if isinstance(cell.value, str) else "n"
    book.save(file)
    assert to_lists(read(file.getvalue())) == convert_to_floats(table)


@pytest.mark.parametrize("style", ["{!r}", "{:.18e}", "{:.17g}", "{:.15g}", "{:.6f}", "{:+.19f}"])
def test_floats_are_rounded_as_python_rounds_them(read, style):
    random = np.random.default_rng(0)
    powers = 2.0 ** np.arange(-60, 50)
    values = [
        *random.normal(size=10_000) * 10.0 ** random.integers(-9, 15, 10_000),
        *np.nextafter(powers, 0),
        *np.nextafter(powers, np.inf),
        *powers,
    ]
    cells = [style.format(float(value)) for value in values]
    assert read("x\n" + "\n".join(cells))["x"].tolist() == list(map(float, cells))


def test_numerals_next_to_halfway_between_two_floats(read):
    lows = np.random.default_rng(0).uniform(0.001, 1000, 5000)
    halves = [(Decimal(x) + Decimal(np.nextafter(x, np.inf))) / 2 for x in lows]
    cells = [f"{half:.19g}" for half in halves]
    assert read("x\n" + "\n".join(cells))["x"].tolist() == list(map(float, cells))


@given(generate_tables(), st.integers(1, 20), st.integers(1, 3))
def test_the_size_of_a_block_changes_nothing(read, to_lists, table, chunk, block):
    text = io.StringIO()
    csv.writer(text).writerows([table, *zip(*table.values(), strict=True)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sheet, "CHUNK_SIZE", chunk)
        patch.setattr(sheet, "BLOCK_SIZE", block)
        assert to_lists(read(text.getvalue())) == convert_to_floats(table)


FRAGMENTS = [
    *',,,;\t|\n\n\n\r"" #.-e%$()',
    "1",
    "2.5",
    "1,234",
    "1e308",
    "x",
    "y",
    "NA",
    "Total",
    "Max",
]
FRAGMENTS += [
    "sep=",
    "2024-01-31",
    "1/2/2024",
    "TRUE",
    "Source:",
    "\xa0",
    "é",
    "9" * 20,
    "x,y\n1,2\n",
]


@settings(max_examples=500)
@given(st.binary() | st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_any_content_gives_a_table_or_an_error(read, content):
    with contextlib.suppress(OlseduError):
        table = read(content)
        assert len(table) and table.columns and set(table.doubts) <= set(table.columns)


@pytest.mark.parametrize("kind", ["xlsx", "dta", "sav"])
@pytest.mark.usefixtures("disable_subprocess")
def test_a_truncated_file_is_refused_or_complete(read, to_lists, tmp_path, kind):
    table, path = {"x": [1.5, 2, 3, 4], "g": ["a", "b", "c", "d"]}, tmp_path / f"a.{kind}"
    write = pd.DataFrame.to_excel if kind == "xlsx" else getattr(pyreadstat, f"write_{kind}")
    write(pd.DataFrame(table), path)
    data = path.read_bytes()
    assert to_lists(read(data)) == table
    for size in range(20, len(data), 7):
        with contextlib.suppress(OlseduError):
            assert to_lists(read(data[:size])) == table
