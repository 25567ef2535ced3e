"""Finding the table among titles, units and footnotes."""

import pytest

from olsedu import OlseduError

XY = "x,y\n1,2\n2,3\n3,5\n4,4\n"
NAMED = "name,x,y\nAna,1,2\nBo,2,3\nCy,3,5\nDi,4,4\n"
NUMBERS = {"x": [1, 2, 3, 4], "y": [2, 3, 5, 4]}


@pytest.mark.parametrize("table", [XY, NAMED])
@pytest.mark.parametrize("sep", ",;\t|")
@pytest.mark.parametrize(
    "above",
    [
        "Survey\n",
        "Survey~~\n~~\n",
        "Survey, spring 2024\n",
        "Survey of hours, marks, and more\n\n",
        "2024\nSurvey\n",
        '"Survey, spring"\n',
        'The 12" ruler\n',
        "# made by hand\n# x, y, z\n",
        "#comment\n",
        "Year:~2024\nRows:~4\n",
        "Exported~2024-01-31\n\n",
        "Details~\n",
    ],
)
def test_lines_above_the_header_are_left_out_and_named(read, to_lists, table, sep, above):
    actual = read(above.replace("~", sep) + table.replace(",", sep))
    assert to_lists(actual) == to_lists(read(table))
    assert len(actual.notes) == 1 and "line 1 " in actual.notes[0]


@pytest.mark.parametrize("table", [XY, NAMED])
@pytest.mark.parametrize("sep", ",;\t")
@pytest.mark.parametrize(
    "below",
    [
        "Source: registry\n",
        "Source: registry, 2024\n",
        "\nMade up\n",
        "Data were collected in spring, by the class\n",
        "* provisional~\n",
        "Notes\nAll marks are out of ten.\nThanks\n",
        "# end of data\n",
        "n = 4\n",
        "(4 rows)\n",
    ],
)
def test_footnotes_are_left_out_and_named(read, to_lists, table, sep, below):
    actual = read(table.replace(",", sep) + below.replace("~", sep * table.count(",", 0, 8)))
    assert to_lists(actual) == to_lists(read(table))
    assert len(actual.notes) == 1 and "Left out" in actual.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nx;y\n1;2\n2;3\n3;5\n4;4",
        "\n\n,,\n,x,y\n,1,2\n,2,3\n,3,5\n,4,4\n",
        "x,,y\n1,,2\n2,,3\n3,,5\n4,,4\n",
        "x,y\n1,2,\n2,3,\n3,5,\n4,4,\n",
        "x;y\n1;2;\n2;3;\n3;5;\n4;4;\n",
        "x,y,\n1,2\n2,3\n3,5\n4,4\n",
        'x,y\n1,2\n"",""\n  \n , \n2,3\n3,5\n4,4\n\x1a',
        "x,y\r\r\n1,2\r\r\n2,3\r\r\n3,5\r\r\n4,4\r\r\n",
        '"x" , "y"\n "1" , 2\n2," 3 "\n3,5\n4,4\n',
        ",x,y\n0,1,2\n1,2,3\n5,3,5\n7,4,4\n",
        "  x   y\n  1   2 \n  2   3\n  3   5\n  4   4\n",
        "# x y\n1.0e+00 2.0e+00\n2.0e+00 3.0e+00\n3.0e+00 5.0e+00\n4.0e+00 4.0e+00\n",
        "# x,y\n1,2\n2,3\n3,5\n4,4\n",
    ],
)
def test_styles_that_need_no_note(read, to_lists, text):
    table = read(text)
    assert (to_lists(table), table.notes) == (NUMBERS, [])


@pytest.mark.parametrize(
    "text",
    [
        '"x" "y"\n"1" 1 2\n"2" 2 3\n"3" 3 5\n"4" 4 4\n',
        '"x","y"\n"1",1,2\n"2",2,3\n"3",3,5\n"4",4,4\n',
        "x\ty\n1\t1\t2\n2\t2\t3\n3\t3\t5\n4\t4\t4\n",
        "x,y\nkg,cm\n1,2\n2,3\n3,5\n4,4\n",
        "x,y\n(m2),\n1,2\n2,3\n3,5\n4,4\n",
        "x,y\n1,2\n# checked, twice\n2,3\n3,5\n4,4\n",
        "```csv\nx,y\n1,2\n2,3\n3,5\n4,4\n```\n",
        "| x | y |\n|---|---|\n| 1 | 2 |\n| 2 | 3 |\n| 3 | 5 |\n| 4 | 4 |\n",
        "x,y\n1,2\n2,3,\n3,5\n4,4\n",
    ],
)
def test_styles_that_get_a_note(read, to_lists, text):
    table = read(text)
    assert to_lists(table) == NUMBERS and len(table.notes) == 1


@pytest.mark.parametrize(
    "row",
    [
        "Ed,,",
        "Ed,NA,NA",
        "#7,,5",
        "Note 1: C major,5,6",
        "*Ed,5,6",
        ",,6",
        "Mary Ann de la Cruz,5,6",
        "Ed,5o,6",
        "Max,4,5",
        "Max,1,1",
        "SD,1,1",
        "N,4,3",
        "Total Recall,2,2",
        "Summer,10,1",
        "Average,1,1",
    ],
)
@pytest.mark.parametrize("index", [1, 3, 5])
def test_an_odd_observation_is_never_lost(read, row, index):
    lines = NAMED.splitlines()
    table = read("\n".join([*lines[:index], row, *lines[index:]]))
    assert (table.columns, len(table)) == (["name", "x", "y"], 5)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("country,2019,2020\nChad,1.5,2.5\nPeru,3,4\n", ["country", "2019", "2020"]),
        ("Bundesland,2019\nBayern,1.5\nBerlin,3\n", ["Bundesland", "2019"]),
        ("country,2019,2020\nChad,2000,1900\nPeru,1800,2100\n", ["country", "2019", "2020"]),
        ("GDP\n\ncountry;2019;2020\nChad;1,5;2,5\nPeru;3;4\n", ["country", "2019", "2020"]),
        ("Who,,Marks,\nname,age,x,y\nAna,20,1,2\nBo,21,2,3\n", ["name", "age", "x", "y"]),
        ("id,Jan 2024,Feb 2024\na,1,2\nb,3,4\n", ["id", "Jan 2024", "Feb 2024"]),
        ("My survey data\nx y\n1 2\n3 5\n", ["x", "y"]),
        ("#,x,y\n1,5,6\n2,7,9\n", ["#", "x", "y"]),
        ("# of pets,y\n1,5\n2,7\n", ["# of pets", "y"]),
        ('"study\nhours",y\n1,5\n2,7\n', ["study hours", "y"]),
        ("a,,c\n1,2,3\n4,5,6\n", ["a", "column2", "c"]),
        ('"","x"\n"Fiat",1\n"Saab",2\n', ["rownames", "x"]),
        ("x\n1,5\n2,5\n", ["x"]),
        ("full name\nAna Li\nBo Wu\n", ["full name"]),
        ("a,b\n\nyes,no\nno,no\n", ["a", "b"]),
        ("x,picks,y\n1,2;3;4,5\n2,1;2;4,6\n", ["x", "picks", "y"]),
        ("name;x\nLi, Ana;1\nWu, Bo;2\n", ["name", "x"]),
        ("mass, kg\theight, m\n61,5\t1,7\n70,5\t1,8\n", ["mass, kg", "height, m"]),
    ],
)
def test_headers(read, text, columns):
    table = read(text)
    assert (table.columns, len(table)) == (columns, 2)


def test_quotes(read):
    table = read('name,x\n"Li, ""Ana""",1\n5\'10",2\n"Bo,3\n"Big" Al,4\n"two\nlines",5\n')
    assert table["name"].tolist() == ['Li, "Ana"', "5'10\"", '"Bo', '"Big" Al', "two\nlines"]


def test_ditto_marks_do_not_swallow_rows_silently(read):
    assert "line 3 join 2 lines" in read('x,g,y\n1,a,2\n2,",3\n3,",5\n4,b,4\n').notes[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("x,y\n", "no rows of data"),
        ("x,y, x\n1,2,3\n", "Columns 1 and 3 are both named 'x'"),
        (XY + "5\n", "line 6 has 1 value"),
        (XY + "5,6,7\n", "line 6 has 3 values"),
        ("x,y,\n1,2,\n2,3,5,\n3,5,\n", "line 3 has 4 values"),
        ('g,y\n"a\nb",1\nc,2\nd\ne,3\n', "line 5 has 1 value"),
        ("id,score\n1,52,5\n2,61,5\n3,70,5\n", "line 2 has 3 values"),
        ("pupil,score\nAna,52,3\nBo,61,8\n", "start the header with a separator"),
        ("wer,note\nAna,52,5\nBo,61,25\n", "line 2 has 3 values"),
        (XY + "5,6,7\n8\n", "footer_rows=2"),
    ],
)
def test_errors(read, text, words):
    with pytest.raises(OlseduError, match=words):
        read(text)


def test_a_long_preamble(read, to_lists):
    assert to_lists(read("# station; height\n#\n" * 300 + XY)) == NUMBERS


def test_results_worked_out_beside_the_data(read):
    table = read("x,y,,,\n1,2,,slope,0.8\n2,3,,intercept,1.5\n3,5,,,\n4,4,,,\n")
    assert (table["x"].tolist(), table["y"].tolist()) == ([1, 2, 3, 4], [2, 3, 5, 4])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n2,3\n3,5\n", [[1, 2, 3], [2, 3, 5]]),
        ("1;2,5;\n2;3,5;\n", [[1, 2], [2.5, 3.5]]),
        ("  1.5   2\n 12.5  13\n", [[1.5, 12.5], [2, 13]]),
        ("1\n2\n4\n", [[1, 2, 4]]),
        ("Title\nAna,1\nBo,2\n", [["Ana", "Bo"], [1, 2]]),
        ("# made up\n1\t2\n2\t3\n", [[1, 2], [2, 3]]),
        ("Ana,,2\nBo,2,3\nCy,3,5\n", [["Ana", "Bo", "Cy"], [None, 2, 3], [2, 3, 5]]),
        ("1,,\n2,3,4\n3,5,7\n", [[1, 2, 3], [None, 3, 5], [None, 4, 7]]),
        ("*\t2\n2\t3\n", [[None, 2], [2, 3]]),
        ("1950,2010\n1961,2004\n1938,2020\n", [[1950, 1961, 1938], [2010, 2004, 2020]]),
        ("2001,3.5\n2002,4.5\n", [[2001, 2002], [3.5, 4.5]]),
    ],
)
def test_a_file_with_no_header_keeps_every_row(read, to_lists, text, expected):
    table = read(text)
    assert to_lists(table) == {f"V{j}": column for j, column in enumerate(expected, 1)}
    assert "no header" in table.notes[0] and "header=True" in table.notes[0]


@pytest.mark.parametrize(
    "header",
    [
        "country,2020,2050,2100",
        "country,2100,2075,2050",
        "country,1700,1820,1870",
        ",2020,2050,2100",
        "2020,2050,2100,2150",
        "country,code,unit,2100",
        "site,8:00,9:00,10:00",
    ],
)
def test_periods_as_names(read, header):
    table = read(f"{header}\n7,50.1,55.2,60\n12,60.3,66,69\n")
    assert (table.columns[1:], len(table)) == (header.split(",")[1:], 2)


@pytest.mark.parametrize(
    "rows",
    [
        "Response ID,How many hours?,What mark?",
        "Name,Q1. Hours in 2024,Q2. Mark out of 100",
        ",1000 USD,per 100000",
        "text,1-5,0-100",
        'Name,"0 = no, 1 = yes",kg/m2',
        'Response ID,1,Mark\n"{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}",{}',
        "Name,Hours,Mark\ntext,numeric,numeric\n,(h),(%)",
    ],
)
def test_description_rows_are_left_out_and_named(read, to_lists, rows):
    table = read(NAMED.replace("\n", f"\n{rows}\n", 1))
    assert to_lists(table) == to_lists(read(NAMED))
    assert len(table.notes) == 1 and "line 2 " in table.notes[0]


def test_descriptions_above_one_numeric_column(read):
    table = read("sex,y\nWhat is your sex?,Your mark in 2024\nMale,2\nFemale,3\n")
    assert table["y"].tolist() == [2, 3]


@pytest.mark.parametrize("row", ["Ed,5o,6o", "Ed,<5,<5", "Ed,12k,3k", "Ed,absent,absent"])
def test_a_first_row_of_faulty_values_is_no_description(read, row):
    assert len(read(NAMED.replace("\n", f"\n{row}\n", 1) + "Flo,absent,absent\n")) == 6


def test_questions_above_columns_of_text(read):
    assert len(read("Q1,Q2\nWhat is your sex?,Do you agree?\nMale,Yes\nFemale,No\n")) == 2


def test_a_eurostat_download(read, to_lists):
    table = read(
        "Data extracted on 12/01/2024\nDataset:,GDP\n\nTIME,2019,2020\nBelgium,1.5,:\n"
        "Spain,2.5,3 p\nItaly,: c,4\n\nSpecial value\n:,not available\n"
    )
    assert table.columns == ["TIME", "2019", "2020"]
    assert (to_lists(table)["2019"], to_lists(table)["2020"]) == ([1.5, 2.5, None], [None, 3, 4])


def test_survey_monkey_items_are_named_after_their_question(read, to_lists):
    table = read(
        "Respondent ID,Age,Sex,Rate,,\n"
        ",Open-Ended Response,Response,Price,Taste,1\n"
        "101,20,Male,1,2,3\n102,31,Female,4,5,1\n"
    )
    assert table.columns[:4] == ["Respondent ID", "Age", "Sex", "Rate - Price"]
    assert to_lists(table)["Rate - Taste"] == [2, 5]


@pytest.mark.parametrize(
    "text",
    [
        "x y\n1\t2\n2\t3\n3\t5\n4\t4\n",
        "x\ty\n1 2\n2\t3\n3 \t5\n4  4\n",
        "x\t\ty\n1\t2\n2\t\t3\n3\t5\n\t4\t4\n",
        "My survey\nx\ty z\n1\t2 0\n2\t3 1\n3\t5 1\n4\t4 0\n",
        "g x y\na\t1 2\nb\t2 3\nc 3\t5\nd\t4\t4\nSource: made up\n",
        "x y\n1,0 2,0\n2,0 3,0\n3,0 5,0\n4,0 4,0\n",
        "name\tx\ty\nAna Li\t1\t2\nBo Wu\t2\t3\nCy Yu\t3\t5\nDi Xi\t4\t4\n",
        "x\tz\ty\tw\n1\t\t2\t7\n2\t7\t3\t\n3\t\t5\t1\n4\t1\t4\t\n",
        "x,y\n1,1,2\n2,2,3\n3,3,5\n4,4,4\n",
        "x,y\na,1.0,2\nb,2.0,3\nc,3.0,5\nd,4.0,4\n",
        "x,y\na,1,2\nb,2,3\nc,3,5\nd,4,4\n",
        'x,y\n"1",1,2\n"3",2,3\n"7",3,5\n"9",4,4\n',
        "Spring,2024 marks\nwho,x,y\na,1,2\nb,2,3\nc,3,5\nd,4,4\n",
        "x y\na 1 2\nb 2 3\nc 3 5\nd 4 4\n",
    ],
)
def test_mixed_separators_and_unquoted_row_names(read, text):
    table = read(text)
    assert {name: table[name].tolist() for name in "xy"} == NUMBERS


@pytest.mark.parametrize(
    ("index", "is_kept"),
    [
        ([1, 2, 3, 4], False),
        ([2, 0, 3, 1], False),
        ([1, 2, 4, 7], False),
        ([2001, 2002, 2003, 2004], True),
        ([1990, 1995, 2004, 2010], True),
        ([0, 5, 10, 20], True),
        ([0, 2, 4, 6], True),
        ([3, 4, 5, 6], True),
        ([-1, 0, 1, 2], True),
    ],
)
def test_an_unnamed_first_column_is_dropped_only_if_it_numbers_the_rows(read, index, is_kept):
    table = read(",y\n" + "".join(f"{i},{y}\n" for i, y in zip(index, "2354", strict=True)))
    if is_kept:
        assert table["rownames"].tolist() == index and "no name" in table.notes[0]
    else:
        assert table.columns == ["y"]


def test_a_pandas_default_header(read, to_lists):
    expected = {"0": [1.5, 2.5, 3.1], "1": [2.5, 3.9, 4.4]}
    assert to_lists(read(",0,1\n0,1.5,2.5\n1,2.5,3.9\n2,3.1,4.4\n")) == expected
    without_index = "0,1\n1.5,2.5\n2.5,3.9\n3.1,4.4\n"
    with pytest.raises(OlseduError, match=r"line 1 .*header=True.*header=False"):
        read(without_index)
    assert to_lists(read(without_index, header=True)) == expected
    assert len(read("0,1\n1,2.7\n2,7.4\n")) == 3
