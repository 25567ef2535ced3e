"""Workbooks: .xlsx, .xls and .ods."""

import io
from datetime import date, datetime, timedelta

import numpy as np
import openpyxl
import pytest
from readers import workbook_files as files
from readers.workbook_files import Formatted, create_date, create_duration, create_percentage

from olsedu import OlseduError

ROWS = [["x", "y"], [1, 2.5], [2, 3], [3, 5]]
TABLE = {"x": [1, 2, 3], "y": [2.5, 3, 5]}


def create_workbook(cells=None, **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for reference, value in (cells or {}).items():
            sheet[reference] = value
    book.save(file)
    return file.getvalue()


def replace_in_sheet(data, old, new):
    return files.replace_in_member(data, "xl/worksheets/sheet1.xml", old, new)


@pytest.fixture(params=["xlsx", "xls", "ods"])
def write(request):
    return getattr(files, f"write_{request.param}")


def test_a_table_away_from_a1_with_a_title_and_a_total(read, to_lists):
    rows = [
        [],
        [None, "Marks"],
        [],
        *([None, None, *row] for row in ROWS),
        [None, "Total", 6, 10.5],
    ]
    table = read(create_workbook(Data=[*rows, [], ["Source: made up"]]))
    assert to_lists(table) == TABLE
    assert "row 2 ('Marks')" in table.notes[0] and "row 8 ('Total')" in table.notes[1]


def test_types_match_those_of_a_text_file(read, to_lists):
    rows = [
        ["day", "time", "ok", "n", "word"],
        [date(2024, 1, 31), datetime(2024, 1, 31, 6, 30), True, " 12 ", 'a\t"b"\r\nc'],
        ["2024-02-01", datetime(2024, 2, 1), False, 0.1, "#N/A"],
    ]
    text = 'day,time,ok,n,word\n2024-01-31,2024-01-31 06:30,TRUE,12,"a\t""b""\nc"\n'
    table, expected = (
        read(create_workbook(Data=rows)),
        read(text + "2024-02-01,2024-02-01,FALSE,0.1,\n"),
    )
    assert to_lists(table) == to_lists(expected)
    assert [table[name].dtype for name in table] == [expected[name].dtype for name in expected]


@pytest.mark.parametrize("options", [{}, {"decimal": ","}])
def test_true_numbers_beside_text_with_decimal_commas(read, to_lists, options):
    table = read(create_workbook(Data=[["x", "y"], [1.234, "2,5"], [2.345, 3.125]]), **options)
    assert to_lists(table) == {"x": [1.234, 2.345], "y": [2.5, 3.125]}


def test_true_numbers_are_never_ambiguous(read):
    rows = [["x", "y", "z"], [1.234, "2,5", "1.5"], [2.345, "3,5", 2], [3.456, "4,5", 3]]
    table = read(create_workbook(Data=rows))
    assert table["x"].tolist() == [1.234, 2.345, 3.456] and not table.doubts


def test_sheets(read, to_lists):
    data = create_workbook(
        About=[["Read me"], ["Year", 2024]], Data=ROWS, More=[["z"], [7]], Empty=[]
    )
    assert to_lists(read(data)) == TABLE
    assert "'Data'. To read 'About' or 'More' instead" in read(data).notes[0]
    assert (to_lists(read(data, sheet="more")), read(data, sheet="More").notes) == ({"z": [7]}, [])
    with pytest.raises(OlseduError, match="Did you mean 'Data'"):
        read(data, sheet="Dta")
    with pytest.raises(OlseduError, match="empty"):
        read(data, sheet="Empty")


def test_errors_and_formulas(read):
    assert "'#DIV/0!' in row 3" in read(create_workbook({"B3": "#DIV/0!"}, Data=ROWS)).doubts["y"]
    data = create_workbook({"B3": "=A3*2"}, Data=ROWS)
    assert "row 3, a formula with no result" in read(data).doubts["y"]
    calculated = replace_in_sheet(data, b"</f><v />", b"</f><v>4</v>")
    assert read(calculated)["y"].tolist() == [2.5, 4, 5]
    assert np.isnan(read(replace_in_sheet(data, b'<c r="B3">', b'<c r="B3" t="str">'))["y"][1])


@pytest.mark.parametrize("claimed", [b"A1:A1", b"A1:XFD1048576"])
def test_the_claimed_size_is_not_believed(read, to_lists, claimed):
    assert to_lists(read(replace_in_sheet(create_workbook(Data=ROWS), b"A1:B4", claimed))) == TABLE


def test_a_stray_cell_in_the_far_corner(read, to_lists):
    table = read(create_workbook({"XFD1048576": "oops"}, Data=ROWS))
    assert to_lists(table) == TABLE and "row 1048576" in table.notes[0]


def test_bombs_and_vast_sheets_are_refused(read):
    data = create_workbook(Data=ROWS)
    for content, quantity in [
        (replace_in_sheet(data, b"<sheetData>", b" " * 20_000_000 + b"<sheetData>"), "bytes"),
        (replace_in_sheet(data, b'<row r="4"', b'<row r="4000000000"'), "rows"),
        (create_workbook({f"XFD{i}": 1 for i in range(1, 3000)}, Data=ROWS), "cells"),
    ]:
        with pytest.raises(OlseduError, match=f"Too many {quantity}"):
            read(content)


def test_cells_merged_down_a_column(read, to_lists, write):
    rows = [["dose", "g", "y"], [10, "a", 1], [None, None, 4], [20, None, 2], [None, "b", 8]]
    table = read(write([*rows, [None, "b", 3]], merged=["A2:A3", "A4:A5", "B2:B4"]))
    assert to_lists(table) == {
        "dose": [10, 10, 20, 20, None],
        "g": [*"aaabb"],
        "y": [1, 4, 2, 8, 3],
    }
    assert all(reference in table.notes[-1] for reference in ("A2:A3", "A4:A5", "B2:B4"))


def test_cells_merged_across_a_row(read, to_lists, write):
    rows = [["id", "x", "y"], ["a", 1, 2], ["b", 7, None], ["c", None, 3], ["d", 4, 9]]
    table = read(write(rows, merged=["B3:C3", "A4:B4"]))
    assert to_lists(table) == {"id": [*"abcd"], "x": [1, 7, None, 4], "y": [2, 7, 3, 9]}


@pytest.mark.parametrize("title", ["Marks", "Spring term 2024"])
def test_a_merged_title_and_footnote_are_not_rows(read, to_lists, write, title):
    rows = [[title], [], *ROWS, ["Source: made up"]]
    assert to_lists(read(write(rows, merged=["A1:B2", "A7:B7"]))) == TABLE


def test_a_header_of_two_merged_rows(read, to_lists, write):
    rows = [["id", "Scores", None], [None, "pre", "post"], [1, 5, 7], [2, 6, 9], [4, 4, 1]]
    table = read(write(rows, merged=["A1:A2", "B1:C1"]))
    assert to_lists(table) == {"id": [1, 2, 4], "pre": [5, 6, 4], "post": [7, 9, 1]}


@pytest.mark.parametrize(
    ("subheadings", "expected"),
    [
        ([2019, 2020, 2021, 2022], ["2019", "2020", "2021", "2022"]),
        (["n", "sd", "n", "max"], ["Pre - n", "sd", "Post - n", "max"]),
        ([10, 20, 30, 2.5], ["Pre - 10", "Pre - 20", "Post - 30", "Post - 2.5"]),
    ],
)
def test_subheadings_below_merged_headings_are_names(read, write, subheadings, expected):
    header = [["Trial"], ["id", "Pre", None, "Post", None], [None, *subheadings]]
    rows = [*header, [1, 5, 7, 2, 9], [2, 6, 9, 3, 1], [4, 4, 1, 8, 8]]
    table = read(write(rows, merged=["A1:E1", "A2:A3", "B2:C2", "D2:E2"]))
    assert table.columns == ["id", *expected] and table["id"].tolist() == [1, 2, 4]


def test_merged_data_is_not_a_header(read, to_lists, write):
    rows = [["g", "a", "b"], ["u", "yes", None], [None, "no", "yes"], ["v", "no", "no"]]
    table = read(write(rows, merged=["A2:A3", "B2:C2"]))
    assert to_lists(table) == {"g": [*"uuv"], "a": ["yes", "no", "no"], "b": ["yes", "yes", "no"]}


def test_merging_for_size_alone_repeats_no_row_or_column(read, to_lists, write):
    rows = [row for x, y in ROWS for row in ([x, None, y], [])]
    merged = [f"{a}{i}:{b}{i + 1}" for i in (1, 3, 5, 7) for a, b in ("AB", "CD")]
    assert to_lists(read(write(rows, merged=merged))) == TABLE


@pytest.mark.parametrize("code", ["[h]:mm:ss", "h:mm", "[mm]:ss", "h:mm AM/PM", 'd "days" h:mm'])
def test_times_do_not_wrap(read, write, code):
    days = [0, 0.25, 1, 1.25, 59.5, 60.5, 400.125, -0.5, 1 / 86400]
    table = read(write([["t"], *([create_duration(day, code)] for day in days)]))
    assert table["t"].tolist() == [timedelta(day) for day in days]


def test_dates(read, write):
    days = [date(2024, 2, 29), date(1900, 3, 1), date(1969, 12, 31)]
    assert read(write([["d"], *([create_date(day)] for day in days)]))["d"].tolist() == days


@pytest.mark.parametrize(
    ("number", "code", "expected"),
    [
        (45322.25, "h:mm", datetime(2024, 1, 31, 6)),
        (45322, "[$-409]mmm\\-yy;@", date(2024, 1, 31)),
        (59, "yyyy-mm-dd", date(1900, 2, 28)),
        (12, '0 "days"', 12),
        (0.5, "mm:ss.00", timedelta(hours=12)),
        (0.5, "[ss].0", timedelta(hours=12)),
        (12, '0"%"', 12),
        (12, "0\\%", 12),
        (12, "[Red]0.0E+00", 12),
        (12, "#,##0.00 [$kr.-406]", 12),
        (12, "General\\ \\h", 12),
    ],
)
@pytest.mark.parametrize("write", [files.write_xlsx, files.write_xls])
def test_number_formats(read, write, number, code, expected):
    assert read(write([["x"], [Formatted(number, code, "")]]))["x"].tolist() == [expected]


def test_an_unquoted_unit_in_a_format_is_not_a_date(read):
    assert read(files.write_xlsx([["x"], [Formatted(12, "#,##0 km", "")]]))["x"].tolist() == [12]


def test_dates_counted_from_1904(read):
    data = files.write_xlsx([["d"], [Formatted(366, "yyyy-mm-dd", "date")]])
    data = files.replace_in_member(
        data, "xl/workbook.xml", b"<workbookPr ", b'<workbookPr date1904="1" '
    )
    assert read(data)["d"].tolist() == [date(1905, 1, 1)]


def test_percentages_match_the_csv(read, to_lists, write):
    cells = [create_percentage(0.07), "20%", create_percentage(0.01234), create_percentage(1.5)]
    table = read(write([["p", "y"], *zip([*cells, 0.29], [2, 3, 5, 4, 1], strict=True)]))
    expected = read("p,y\n7%,2\n20%,3\n1.234%,5\n150%,4\n29%,1\n")
    assert table["p"].tolist() == [0.07, 0.2, 0.01234, 1.5, 0.29]
    assert (to_lists(table), table.notes) == (to_lists(expected), expected.notes) and table.notes


def test_a_large_plain_number_among_percentages_is_a_doubt(read, write):
    rows = [["p"], [create_percentage(0.1)], [20], [create_percentage(0.3)]]
    assert "'20'" in read(write(rows)).doubts["p"]


def test_a_year_or_a_missing_code_among_percentages(read, to_lists, write):
    cells = [create_percentage(0.1), -99, 0.2, create_percentage(0.35)]
    rows = [["id", 2020], *zip("abcd", cells, strict=True)]
    table = read(write(rows), na_values=-99, header=True)
    assert to_lists(table)["2020"] == [0.1, None, 0.2, 0.35]


def test_hidden_rows_and_columns_are_read_with_a_note(read, to_lists, write):
    data = write(ROWS, hidden_rows=[3, 9], hidden_columns=[2])
    table = read(data)
    assert to_lists(table) == TABLE and read(write(ROWS)).notes == []
    assert "hidden" in table.notes[0] and ": row 3. " in table.notes[0]
    assert "hidden" in table.notes[1] and "column B." in table.notes[1]
    table = read(data, skip_rows=[3])
    assert table["x"].tolist() == [1, 3] and not any("filtered" in note for note in table.notes)


def test_a_spreadsheet_error_is_not_a_missing_value(read, write):
    assert "'#DIV/0!' in row 5" in read(write([*ROWS, [4, "#DIV/0!"], [7, 1]])).doubts["y"]


@pytest.mark.parametrize("options", [{"sep": ";"}, {"encoding": "utf-8"}])
def test_options_for_text_are_refused(read, write, options):
    with pytest.raises(OlseduError, match=f"{next(iter(options))}=.* does not apply"):
        read(write(ROWS), **options)


@pytest.mark.parametrize(
    ("member", "tag"),
    [
        ("xl/worksheets/sheet1.xml", b"<sheetPr"),
        ("xl/worksheets/sheet1.xml", b"<pageMargins"),
        ("xl/workbook.xml", b"<workbookView"),
        ("xl/styles.xml", b"<xf"),
    ],
)
def test_unknown_attributes_are_ignored(read, to_lists, member, tag):
    data = files.replace_in_member(files.write_xlsx(ROWS), member, tag, tag + b' xxid="1"')
    assert to_lists(read(data)) == TABLE


def test_strict_xlsx_with_rich_text_and_no_cell_references(read, to_lists):
    relationship = '<Relationship Id="{0}" Type="http://purl.oclc.org/{0}" Target="{1}"/>'.format
    data = files.write_zip({
        "_rels/.rels": f"<R>{relationship('officeDocument', 'xl/workbook.xml')}</R>",
        "xl/_rels/workbook.xml.rels": f"<R>{relationship('worksheet', '/xl/a.xml')}"
        f"{relationship('sharedStrings', 'Text.xml')}</R>",
        "xl/workbook.xml": '<w xmlns="strict" xmlns:r="r"><sheet name="A" r:id="worksheet"/></w>',
        "xl/text.xml": "<s><si><r><t>a_x000D_\n</t></r><r><t>b</t></r><rPh><t>c</t></rPh></si></s>",
        "xl/a.xml": '<x:w xmlns:x="strict"><x:row><x:c t="s"><x:v>0</x:v></x:c></x:row>'
        "<x:row><x:c><x:v>9007199254740993</x:v></x:c></x:row></x:w>",
    })  # fmt: skip
    assert to_lists(read(data)) == {"a b": [9007199254740993]}


def format_ods_row(cells, repeat_count=1):
    return f'<table:table-row table:number-rows-repeated="{repeat_count}">{cells}</table:table-row>'


def test_ods_repeats_comments_and_hidden_sheets(read, to_lists):
    comment = "<office:annotation><text:p>check</text:p></office:annotation><text:p>"
    header = files.format_ods_cell("x").replace("<text:p>", comment) + files.format_ods_cell("y")
    rows = format_ods_row(header)
    rows += format_ods_row(files.format_ods_cell(7, ' table:number-columns-repeated="2"'), 2)
    rows += format_ods_row('<table:table-cell table:number-columns-repeated="16384"/>', 1048573)
    data = files.wrap_ods(
        f'<table:table table:name="A" table:style-name="h">{rows.replace("7", "8")}</table:table>'
        f'<table:table table:name="B">{rows}</table:table>',
        '<style:style style:name="h"><style:table-properties table:display="false"/></style:style>',
    )
    assert to_lists(read(data)) == {"x": [7, 7], "y": [7, 7]}
    assert to_lists(read(data, sheet="A")) == {"x": [8, 8], "y": [8, 8]}


@pytest.mark.parametrize(("row_count", "column_count"), [(10**6, 10**3), (10**12, 1), (1, 10**12)])
def test_ods_repeat_bombs_are_refused(read, row_count, column_count):
    cell = files.format_ods_cell(7, f' table:number-columns-repeated="{column_count}"')
    with pytest.raises(OlseduError, match="Too many"):
        read(files.wrap_ods(f"<table:table>{format_ods_row(cell, row_count)}</table:table>"))


def test_a_truncated_workbook_is_refused(read, write):
    with pytest.raises(OlseduError, match=r"damaged or incomplete\. Download or save it again\.$"):
        read(write(ROWS)[:300])


ENCRYPTED_XLS = files.pack_record(0x809, "2H12x", 0x600, 5) + files.pack_record(0x2F, "6x")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (files.wrap_compound_file("EncryptedPackage", b""), "password"),
        (files.wrap_compound_file("Workbook", ENCRYPTED_XLS), "password"),
        (files.write_zip({"META-INF/manifest.xml": "<manifest:encryption-data/>"}), "password"),
        (files.wrap_compound_file("WordDocument", b""), "Word"),
        (files.write_zip({"[Content_Types].xml": "", "word/document.xml": ""}), "Word"),
        (files.write_zip({"META-INF/manifest.xml": "opendocument.text"}), "not a spreadsheet"),
        (files.write_zip({"Index/Document.iwa": ""}), "Numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_sound_file_is_not_called_damaged(read, content, expected):
    with pytest.raises(OlseduError, match=expected) as error:
        read(content)
    assert "damaged" not in str(error.value)


def test_a_row_of_height_0_is_hidden(read):
    data = replace_in_sheet(
        files.write_xlsx(ROWS), b'<row r="3"', b'<row ht="0" customHeight="1" r="3"'
    )
    assert "hidden" in read(data).notes[0] and ": row 3. " in read(data).notes[0]
