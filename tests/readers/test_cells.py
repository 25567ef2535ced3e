"""Typing one column of text."""

from datetime import date, datetime

import numpy as np
import pytest

from olsedu.data.cells import parse_column


@pytest.fixture(params=["in memory", "in a file"])
def parse_cells(request, read):
    """Return the values and the error message, which are the same wherever the text comes from."""

    def parse_cells(cells):
        if request.param == "in memory":
            return parse_column("v", cells.split("|"))
        table = read("v\tw\n" + "".join(f"{cell}\tw\n" for cell in cells.split("|")))
        return table["v"], table.doubts.get("v")

    return parse_cells


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        ("1|+2|-3|007|4.0|1e3", "i", [1, 2, -3, 7, 4, 1000]),
        ("0.1|.5|5.|−2|1E-3|１２", "f", [0.1, 0.5, 5, -2, 0.001, 12]),
        ("1||NA|n/a|.|-|NaN|null|#N/A|?|.a|None", "f", [1] + [None] * 11),
        ("1,5|2|1.234,5|1\xa0234,5|1 000", "f", [1.5, 2, 1234.5, 1234.5, 1000]),
        ("1,234.5|1,234|1'000|1,23,456", "f", [1234.5, 1234, 1000, 123456]),
        ("1,234,567|1,234", "i", [1234567, 1234]),
        ("950|1,200", "i", [950, 1200]),
        ("0,125|1,234", "f", [0.125, 1.234]),
        ("1.234|2.345", "f", [1.234, 2.345]),
        ("$1,200.50|-$3|($4)|5", "f", [1200.5, -3, -4, 5]),
        ("$ 1,200.50| $(50.00)| $-   |$   7", "f", [1200.5, -50, 0, 7]),
        ("R$ 1.200,50|R$ 3,00", "f", [1200.5, 3]),
        ("2,50 €|-   €", "f", [2.5, 0]),
        ("1mg|2mg|3mg|1mg|2mg|3mg", "O", ["1mg", "2mg", "3mg"] * 2),
        ("12%|7.5 %", "f", [0.12, 0.075]),
        ("1.1%|57%|-0.7e0%|0", "f", [0.011, 0.57, -0.007, 0]),
        ("1,1%|(5%)|1.250,5 %", "f", [0.011, -0.05, 12.505]),
        ("1|*|:|: c|:@C|2", "f", [1, None, None, None, None, 2]),
        ("1.5|:|2.5 p|3 be", "f", [1.5, None, 2.5, 3]),
        ("*|**|***", "O", ["*", "**", "***"]),
        ("1A|1B|2B|2A|1A|1B", "O", ["1A", "1B", "2B", "2A", "1A", "1B"]),
        ("<25k|25k-50k|50k+", "O", ["<25k", "25k-50k", "50k+"]),
        ("9:00-10:00|10:00-11:00", "O", ["9:00-10:00", "10:00-11:00"]),
        ("9007199254740993|1", "i", [2**53 + 1, 1]),
        ("9007199254740993|NA", "O", [2**53 + 1, None]),
        ("9223372036854775808|-1", "O", [2**63, -1]),
        ("1e300|1e-300|0e999", "f", [1e300, 1e-300, 0]),
        ("TRUE|false", "b", [True, False]),
        ("True|NA", "O", [True, None]),
        ("None|Low|High|NA", "O", ["None", "Low", "High", None]),
        ("Na|K|Nan|-|+", "O", ["Na", "K", "Nan", "-", "+"]),
        ("1|2|3+", "O", ["1", "2", "3+"]),
        ("0|1|2-3|4 or more", "O", ["0", "1", "2-3", "4 or more"]),
        ("1980s|1990s|1980s|1990s", "O", ["1980s", "1990s"] * 2),
        ("control|30 min|control", "O", ["control", "30 min", "control"]),
        ("5 mg|10 mg", "O", ["5 mg", "10 mg"]),
        ("Fiat|Saab|Volvo|911", "O", ["Fiat", "Saab", "Volvo", "911"]),
        (" é|e\u0301 |A|a", "O", ["é", "é", "A", "a"]),
        ("2024-01-31|", "M", [date(2024, 1, 31), None]),
        ("31/01/2024|1/2/2024", "M", [date(2024, 1, 31), date(2024, 2, 1)]),
        ("1/31/2024|1/2/2024", "M", [date(2024, 1, 31), date(2024, 1, 2)]),
        ("31 Jan 2024|1 May 2024", "M", [date(2024, 1, 31), date(2024, 5, 1)]),
        ("1 May 2024|31 January 2024", "M", [date(2024, 5, 1), date(2024, 1, 31)]),
        ("2024-01-31T12:00+05:30", "M", [datetime(2024, 1, 31, 6, 30)]),
    ],
)
def test_values(parse_cells, cells, kind, expected):
    values, error_message = parse_cells(cells)
    assert error_message is None
    assert values.dtype.kind == kind
    assert [v if v == v else None for v in values.tolist()] == expected


@pytest.mark.parametrize(
    ("cells", "invalid_cell", "advice"),
    [
        ("1|2|3o|4", "3o", "not a number"),
        ("1|l", "l", "not a number"),
        ("5|5|5|5 5", "5 5", "not a number"),
        ("1|2|3+|4", "3+", "not a number"),
        ("1|2|3|4-5", "4-5", "not a number"),
        ("6|8|12|<5", "<5", "not a number"),
        ("1|2|1_0", "1_0", "not a number"),
        ("1|2|10²", "10²", "not a number"),
        ("1.5|2.5|3..5", "3..5", "not a number"),
        ("1|2|Refused", "Refused", "factor()"),
        ("1.5|2,5|3.5", "2,5", "same mark"),
        ("1.234|2.345|3,5", "3,5", "same mark"),
        ("1,234|2,345|3.5", "3.5", "same mark"),
        ("1,234|2,345", "1,234", "decimal="),
        ("1|#DIV/0!", "#DIV/0!", "error"),
        ("a|b|#REF!", "#REF!", "error"),
        ("1|2|inf", "inf", "infinity"),
        ("1|1e309", "1e309", "exponent"),
        ("1|1e-999999999999", "1e-999999999999", "exponent"),
        ("1|" + "7" * 5000, "777", "100 digits"),
        ("12%|0.13", "12%", "one unit"),
        ("$5|€6", "€6", "one unit"),
        ("|".join(f"{n} cm" for n in range(160, 170)), "160 cm", "numbers alone"),
        ("160cm|165cm|170cm|170cm|160cm", "160cm", "numbers alone"),
        ("12k|12k|33k|33k|12k|33k", "12k", "in full"),
        ("950|950|12k|1.2M|12k|1.2M", "12k", "in full"),
        ("$1.2bn|$300M|$300M|$1.2bn", "$1.2bn", "in full"),
        ("3 million|3 million|2 million|2 million", "3 million", "in full"),
        ("500 g|1.2 kg|700 g|2 kg", "500 g", "numbers alone"),
        ("25:30|31:10|25:30", "25:30", "(mm:ss)"),
        ("3:45|4:12", "3:45", "(mm:ss)"),
        ("21:30|1:02:10", "21:30", "(mm:ss)"),
        ("9:58:00|9:75:00", "9:75:00", "not a valid time"),
        ("9:58|10:04|late", "late", "not a valid time"),
        ("13:30 PM|1:30 PM", "13:30 PM", "not a valid time"),
        ("01/02/2024|02/03/2024", "01/02/2024", "day or the month"),
        ("1/2/24|3/4/24", "1/2/24", "year-month-day"),
        ("2024-01-31|2024-02-30", "2024-02-30", "year-month-day"),
        ("2024-01-31|2024-02-01|soon", "soon", "not a date"),
    ],
    ids=lambda value: value[:30],
)
def test_doubts_name_the_column_the_value_and_the_remedy(parse_cells, cells, invalid_cell, advice):
    values, error_message = parse_cells(cells)
    assert values.tolist() == cells.split("|")
    assert error_message.startswith(f"Column 'v' has '{invalid_cell}") and advice in error_message


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        ("9:58|10:04|9:58|", [35880, 36240, 35880, None]),
        ("09:58:30|9:58|24:00", [35910, 35880, 86400]),
        ("26:15:00|-0:30:00|0:00:01.25|-", [94500, -1800, 1.25, None]),
        ("1:30 PM|12:05 am|12:00:01 p.m.|9am", [48600, 300, 43201, 32400]),
        ("1 day, 2:00:00|2:00:00|-1 day, 23:00:00", [93600, 7200, -3600]),
        ("0 days 02:00:00|-1 days +23:00:00|2 days|NaT", [7200, -3600, 172800, None]),
        ("9.30am|10.15 pm|9am", [34200, 80100, 32400]),
        ("9h30|10 h 15|11h", [34200, 36900, 39600]),
        ("30 min|45 min.|30 min|1.5 hours", [1800, 2700, 1800, 5400]),
        ("1 h|2 h|1 h", [3600, 7200, 3600]),
        ("2 days|1 week", [172800, 604800]),
        ("1:58.3|2:01", [118.3, 121]),
        ("1h 30m|45m|2h|PT1M5S", [5400, 2700, 7200, 65]),
    ],
)
def test_times_and_durations(parse_cells, cells, seconds):
    values, error_message = parse_cells(cells)
    assert (error_message, values.dtype.kind) == (None, "m")
    assert [v if v is None else v.total_seconds() for v in values.tolist()] == seconds


@pytest.mark.parametrize(
    ("name", "cell", "seconds"),
    [
        ("time (mm:ss)", "9:58", 598),
        ("pace_min", "25:30", 1530),
        ("worked (h:mm)", "26:15", 94500),
        ("sleepHours", "5:30", 19800),
        ("sunrise", "5:30", 19800),
        ("mile time", "9:58", None),
    ],
)
def test_the_name_of_a_column_may_settle_hours_or_minutes(read, name, cell, seconds):
    table = read(f"{name},y\n{cell},1\n{cell},2\n")
    if seconds is None:
        assert "hours and minutes, or minutes and seconds" in table.doubts[name]
    else:
        assert table[name].tolist()[0].total_seconds() == seconds
        assert "times such as 9:58 were read as" in table.notes[0]


def test_a_doubt_names_its_row_or_line(read):
    assert "in row 3," in parse_column("v", ["1", None, "x", "2"])[1]
    assert "in line 5," in read("Title\nv,w\n1,1\n\nx,2\n2,3\n").doubts["v"]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("v;w\n1.234;1,5\n2.345;2,5\n", {}, [1234, 2345]),
        ("v;w\n1,234;1,5\n2,345;2,5\n", {}, [1.234, 2.345]),
        ("v;w\n1.234;1.5\n2.345;2.5\n", {}, [1.234, 2.345]),
        ('v,w\n"1,234",1\n"2,345",2\n', {}, [1234, 2345]),
        ("v;w\n1.234;1\n2.345;2\n", {}, None),
        ("v;w\n1,234;1\n2,345;2\n", {}, None),
        ("v\tw\n1.234\t1,5\n2.345\t2\n", {}, None),
        ('v,w\n1.234,"1,2"\n2.345,"1,3"\n', {}, None),
        ("v;w\n1.234;1\n2.345;2\n", {"decimal": ","}, [1234, 2345]),
        ("v;w\n1,234;1\n2,345;2\n", {"decimal": ","}, [1.234, 2.345]),
        ("v;w\n1.234;1\n2.345;2\n", {"decimal": "."}, [1.234, 2.345]),
        ("v;w\n1,5;1\n2,5;2\n", {"decimal": "."}, None),
    ],
)
def test_the_rest_of_the_file_may_settle_the_decimal_mark(read, text, options, expected):
    table = read(text, **options)
    assert (None if "v" in table.doubts else table["v"].tolist()) == expected


def test_decisions_are_noted_once_for_all_their_columns(read):
    table = read('a,b,c,d\n"1,234","2,345",5%,None\n7,8,6%,1\n')
    assert table.notes == [
        "In 'a' and 'b', ',' was read as separating thousands.",
        "In 'c', percentages were read as fractions, so that 12% is 0.12.",
        "In 'd', 'None' was read as missing.",
    ]


def test_a_level_typed_in_two_ways_is_questioned(read):
    error_message = read("sex,y\nMale,1\nmale,2\nMale,3\n").doubts["sex"]
    assert "'male' in line 3, and 'Male' elsewhere" in error_message
    assert not read("gene,y\nAA,1\nAa,2\naa,3\n").doubts


def test_a_late_typo_and_late_text_in_a_long_file(read):
    n = 20_000
    rows = "".join(f"P{i},{i / 8},{i},\n" for i in range(n))
    table = read(f"id,x,y,remark\n{rows}Q,1.5,2o,late\n")
    assert np.array_equal(table["x"], [*np.arange(n) / 8, 1.5])
    assert list(table.doubts) == ["y"] and f"'2o' in line {n + 2}," in table.doubts["y"]
    assert table["id"][-2:].tolist() == [f"P{n - 1}", "Q"]
    assert table["remark"][-2:].tolist() == [None, "late"]
