"""header, skip_rows, footer_rows and na_values."""

import io

import numpy as np
import openpyxl
import pytest

from olsedu import OlseduError
from olsedu.readers.text.separators import split_delimited_text

XY = "x,y\n1,2\n2,3\n3,5\n4,4\n"
NUMBERS = {"x": [1, 2, 3, 4], "y": [2, 3, 5, 4]}


def test_header_says_whether_the_first_row_holds_names(read, to_lists):
    assert to_lists(read("10,20\n1,2\n", header=True)) == {"10": [1], "20": [2]}
    assert to_lists(read("a,b\nc,d\n", header=False)) == {"V1": ["a", "c"], "V2": ["b", "d"]}
    assert to_lists(read("2019,2020\n1,2\n", header=False)) == {"V1": [2019, 1], "V2": [2020, 2]}
    assert read("Title,,\n\n10,20\n1,2\n", header=True, skip_rows=1).columns == ["10", "20"]
    assert read(XY, header=False, skip_rows=1)["V2"].tolist() == NUMBERS["y"]


@pytest.mark.parametrize(
    ("text", "skip_rows", "line"),
    [
        ("a,b\n7,8\n\n" + XY, 3, "line 1 ('a, b') and line 2"),
        ("sep=,\n7,8\n" + XY, 2, "line 2"),
        ('"a\nb",1\n' + XY.replace("2,3", "9,9\n2,3"), [1, 5], "line 5"),
        (XY.replace("1,2", "1,2\n7,8,9"), np.array([3]), "line 3"),
        (XY + "9,9\n8,8\n", range(6, 8), "line 7"),
    ],
)
def test_skip_rows_counts_lines_as_messages_do(read, to_lists, text, skip_rows, line):
    table = read(text, skip_rows=skip_rows)
    assert to_lists(table) == NUMBERS
    assert len(table.notes) == 1 and line in table.notes[0]


@pytest.mark.parametrize("skip_rows", [9, tuple(range(1, 10))])
def test_skipped_lines_do_not_decide_the_separator(skip_rows):
    assert split_delimited_text(b"a;1;2\n" * 9 + XY.encode(), None, skip_rows).sep == ","


def test_a_skipped_line_is_not_a_blank_line(read):
    with pytest.raises(OlseduError, match="footer_rows=1"):
        read(XY + "7,7\n10,14\n", skip_rows=[6])


def test_skip_rows_counts_the_rows_of_a_workbook(read, to_lists):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [], ["two\nlines", 1], ["x", "y"], [9, 9], [1, 2], [2, 3]:
        book.active.append(row)
    book.save(file)
    assert to_lists(read(file.getvalue(), skip_rows=[2, 4])) == {"x": [1, 2], "y": [2, 3]}


def test_footer_rows_counts_rows_that_are_not_blank(read, to_lists):
    table = read(XY + "\n9,9\n,\nSource, a, b, c\n\n", footer_rows=2)
    assert to_lists(table) == NUMBERS
    assert table.notes == [
        "Left out by footer_rows: line 7 ('9, 9') and line 9 ('Source, a, b, c')."
    ]


def test_footer_rows_0_keeps_a_total_but_not_a_footnote(read):
    table = read("firm,y\nBP,5\nEni,9\nTotal,14\nSource: me\n", footer_rows=0)
    assert table["y"].tolist() == [5, 9, 14]


def test_a_summary_that_footer_rows_leaves_in_gets_a_note(read):
    table = read(XY + "10,14\nSource: me\n", footer_rows=1)
    assert len(table) == 5 and "summarise other rows: line 6" in table.notes[-1]


@pytest.mark.parametrize(
    ("cells", "na_values", "expected"),
    [
        ("1|-99|-99.0|2", -99, [1, None, None, 2]),
        ("1|-99|2", "-99.0", [1, None, 2]),
        ("1,5|-99,0|2,5", -99.0, [1.5, None, 2.5]),
        ("1,5|9,9|2,5", "9,9", [1.5, None, 2.5]),
        ("$1|−99|$2", [-99], [1, None, 2]),
        ("refused|1|999|2", ["refused", 999], [None, 1, None, 2]),
        ("a|-99.0|unknown|b", {"unknown", -99}, ["a", None, None, "b"]),
        ("5%|-99|7%", np.array([-99]), [0.05, None, 0.07]),
    ],
)
def test_na_values(read, to_lists, cells, na_values, expected):
    rows = "".join(f"{cell}\t{cell}\tg\n" for cell in cells.split("|"))
    table = read(f"v\tw\tg\n{rows}", na_values=na_values)
    assert (to_lists(table)["v"], table.doubts) == (expected, {})
    assert any("In 'v' and 'w'" in note and "as missing" in note for note in table.notes)


def test_na_values_that_match_nothing_are_reported(read):
    assert read(XY, na_values=["NA", -99]).notes == ["No cell matches '-99' in na_values."]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"header": 0}, "skip_rows"),
        ({"header": "yes"}, "True, False or None; got 'yes'"),
        ({"skip_rows": -1}, "got -1"),
        ({"skip_rows": [0]}, "start from 1"),
        ({"skip_rows": "2"}, "got '2'"),
        ({"skip_rows": [6]}, "lists line 6"),
        ({"skip_rows": 10**30}, "No rows are left"),
        ({"footer_rows": True}, "got True"),
        ({"footer_rows": 1.5}, "got 1.5"),
        ({"footer_rows": 4}, "no rows of data.*footer_rows"),
        ({"footer_rows": 5}, "No rows are left"),
        ({"na_values": {"x": 9}}, "declare_missing"),
    ],
)
def test_bad_options(read, options, words):
    with pytest.raises(OlseduError, match=words):
        read(XY, **options)
