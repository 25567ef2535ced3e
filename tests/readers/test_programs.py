"""Files saved by SPSS, Stata and SAS."""

import contextlib
import io
import subprocess
import sys
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from olsedu import OlseduError
from olsedu.readers import isolation

SPSS_2024 = (date(2024, 1, 1) - date(1582, 10, 14)).days * 86400
DAYS_2024 = (date(2024, 1, 1) - date(1960, 1, 1)).days
NEW_YEAR, MORNING = date(2024, 1, 1), datetime(2024, 1, 1, 6, 0, 0, 500_000)


@pytest.fixture
def write(tmp_path):
    def write_file(kind, columns, **options):
        path = tmp_path / "survey"
        getattr(pyreadstat, f"write_{kind}")(pd.DataFrame(columns), path, **options)
        return path.read_bytes()

    return write_file


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("dta", {}),
        ("sav", {}),
        ("sav", {"compress": True}),
        ("por", {}),
        ("xport", {}),
        ("sas7bdat", {}),
    ],
)
def test_types(read, to_lists, write, kind, options):
    city = "Zurich" if kind == "por" else "Zürich"
    columns = {"X": [0.5, None], "N": [1, 2], "S": [city, None], "D": [date(2024, 1, 31), None]}
    table = read(write(kind, columns, **options))
    assert to_lists(table) == columns
    assert [table[name].dtype for name in table] == ["f8", "i8", "O", "M8[D]"]


TIME_CASES = {
    "sav": [
        *((name, SPSS_2024, NEW_YEAR) for name in ("MOYR8", "QYR8", "WKYR10", "JDATE7", "ADATE10")),
        *((name, SPSS_2024 + 21600.5, MORNING) for name in ("DATETIME23.2", "YMDHMS22.2")),
        *((name, 90000.1, timedelta(1, 3600.1)) for name in ("TIME11.2", "DTIME14", "MTIME8")),
        ("TIME8", -60, timedelta(minutes=-1)),
        ("WKDAY9", 3, 3),
        ("MONTH9", 11, 11),
    ],
    "dta": [
        *((name, DAYS_2024, NEW_YEAR) for name in ("%td", "%tdDD/NN/CCYY", "%-td", "%dM_d,_CY")),
        ("%tcDDmonCCYY_HH:MM", DAYS_2024 * 86_400_000 + 21_600_500, MORNING),
        ("%tcHH:MM", DAYS_2024 * 86_400_000 + 21_600_500, MORNING),
        ("%tC", DAYS_2024 * 86_400_000 + 21_600_500 + 27_000, MORNING),
        ("%tC", 394_416_001_000, date(1972, 7, 1)),
        ("%tcHH:MM:SS", 90_000_000, timedelta(hours=25)),
        ("%tw", 64 * 52 + 51, date(2024, 12, 23)),
        ("%tmCCYY!mNN", -1, date(1959, 12, 1)),
        ("%tq", 64 * 4 + 3, date(2024, 10, 1)),
        ("%th", 64 * 2 + 1, date(2024, 7, 1)),
        ("%ty", 2024, 2024),
        ("%tg", 5, 5),
        ("%9.0g", 5, 5),
    ],
    "sas7bdat": [
        *((name, DAYS_2024, NEW_YEAR) for name in ("MONYY7.", "YYQ6.", "WORDDATE18.", "YEAR4.")),
        ("E8601DA10.", DAYS_2024, NEW_YEAR),
        ("DTDATE9.", DAYS_2024 * 86400, NEW_YEAR),
        ("DATEAMPM22.2", DAYS_2024 * 86400 + 21600.5, MORNING),
        *((name, 90000, timedelta(hours=25)) for name in ("TIME8.", "HHMM5.", "MMSS8.", "TOD8.")),
        ("DOLLAR8.2", 5, 5),
    ],
}


@pytest.mark.parametrize("kind", TIME_CASES)
def test_date_and_time_formats(read, to_lists, write, kind):
    cases = {f"v{i}": case for i, case in enumerate(TIME_CASES[kind])}
    columns = {name: [float(count), None] for name, (_, count, _) in cases.items()}
    formats = {name: case[0] for name, case in cases.items()}
    table = read(write(kind, columns, variable_format=formats))
    assert to_lists(table) == {name: [expected, None] for name, (*_, expected) in cases.items()}


def test_an_impossible_date_is_a_doubt(read, write):
    columns = {"d": [0, 1e30], "m": [-1e30, 0]}
    table = read(write("dta", columns, variable_format={"d": "%td", "m": "%tm"}))
    assert "row 2 is outside" in table.doubts["d"] and "row 1 is outside" in table.doubts["m"]


def test_missing_values_declared_in_spss(read, to_lists, write):
    ranges = {"x": [{"lo": 98, "hi": 99}, -1], "s": ["x"]}
    table = read(write("sav", {"x": [1, 98, 99, -1], "s": [*"abxa"]}, missing_ranges=ranges))
    assert to_lists(table) == {"x": [1, None, None, None], "s": ["a", "b", None, "a"]}
    labels = {"g": {1: "Yes", 2: "No", 9: "Refused"}}
    data = write(
        "sav", {"g": [1, 2, 9, 1]}, missing_ranges={"g": [9]}, variable_value_labels=labels
    )
    assert to_lists(read(data)) == {"g": ["Yes", "No", None, "Yes"]}


def test_missing_values_declared_in_stata(read, to_lists, write):
    labels = {"x": {"a": "Refused"}}
    options = {"missing_user_values": {"x": ["a"]}, "variable_value_labels": labels}
    table = read(write("dta", {"x": [1.5, "a"]}, **options))
    assert to_lists(table) == {"x": [1.5, None]} and not table.metadata["x"].value_labels


def test_a_measurement_level_is_set_only_if_declared(read, write):
    table = read(write("sav", {"a": [1, 2], "b": [1, 2]}, variable_measure={"a": "ordinal"}))
    assert [table.metadata[name].measurement_level for name in table] == ["ordinal", None]
    assert read(write("dta", {"a": [1, 2]})).metadata["a"].measurement_level is None


@pytest.mark.parametrize("version", [114, 117, 118])
def test_a_stata_float_means_its_short_decimal(read, version):
    values, file = [0.1, 123456.7, 16777216, 1e-20, 3e20], io.BytesIO()
    pd.DataFrame({"x": np.float32(values)}).to_stata(file, write_index=False, version=version)
    table = read(file.getvalue())
    assert table["x"].tolist() == values and table.metadata["x"].is_single_precision


@pytest.mark.parametrize("version", [8, 10, 12, 13, 14, 15])
def test_a_truncated_stata_file_never_loses_its_labels_silently(
    read, write, disable_subprocess, version
):
    labels = {"a": {1: "Low", 2: "High"}, "b": {1: "Yes", 2: "No"}}
    columns = {"a": [1, 2, 1], "b": [2, 2, 1]}
    data = write("dta", columns, variable_value_labels=labels, version=version)
    assert not any("does not hold" in note for note in read(data).notes)
    accepted = []
    for size in range(20, len(data)):
        with contextlib.suppress(OlseduError):
            accepted.append(read(data[:size]))
    # Before version 13, a file may validly end where either set of labels would start.
    assert len(accepted) == (2 if version < 13 else 0)
    assert all("does not hold them" in table.notes[0] for table in accepted)


@pytest.mark.parametrize("kind", ["sav", "por", "sas7bdat"])
def test_other_truncated_files_are_refused_or_whole(
    read, to_lists, write, disable_subprocess, kind
):
    columns = {"X": [1.5, 2, 3, 4] * 20, "G": [*"abcd"] * 20}
    data = write(kind, columns)
    for size in range(480, len(data), 16):
        with contextlib.suppress(OlseduError):
            assert to_lists(read(data[:size])) == columns


@pytest.mark.parametrize("kind", ["dta", "sav"])
def test_a_label_that_is_not_utf8_needs_an_encoding(read, write, kind):
    data = write(kind, {"x": [1, 2, 3, 4]}, variable_value_labels={"x": {1: "tres peu"}})
    data = data.replace(b"tres peu", "très peu".encode("cp1252"))
    with pytest.raises(OlseduError, match="encoding="):
        read(data)
    for encoding in "windows-1252", "latin_1":
        assert read(data, encoding=encoding).metadata["x"].value_labels == {1: "très peu"}
    with pytest.raises(OlseduError, match="no encoding named"):
        read(data, encoding="klingon")


def test_sound_files_that_cannot_be_read(read, write):
    with pytest.raises(OlseduError, match="version that is not supported"):
        read(write("dta", {"x": [1]}, version=14).replace(b">118<", b">125<"))
    with pytest.raises(OlseduError, match="password"):
        read(b"\x1c".ljust(8, b"\0") + b"ENCRYPTEDSAV\x15".ljust(100, b"\0"))


@pytest.mark.parametrize(
    "options", [{"header": False}, {"skip_rows": 0}, {"sep": ";"}, {"decimal": ","}, {"sheet": "a"}]
)
def test_an_option_that_cannot_apply_is_refused(read, write, disable_subprocess, options):
    with pytest.raises(OlseduError, match=next(iter(options))):
        read(write("sav", {"x": [1.5, 2], "s": ["a", "b"]}), **options)


def test_decimal_applies_to_numbers_stored_as_text(read, write, disable_subprocess):
    data = write("sav", {"x": ["1,234", "2,345"]})
    assert "decimal=" in read(data).doubts["x"]
    assert read(data, decimal=",")["x"].tolist() == [1.234, 2.345]


def test_na_values_and_footer_rows(read, to_lists, write, disable_subprocess):
    columns = {"x": [1, -99, 3, 8, 5], "s": ["1", "2", "skip", "-99.0", "Total"]}
    data = write("dta", columns, variable_value_labels={"x": {8: "Unsure"}})
    table = read(data, na_values=[-99, "skip", "Unsure", "typo"], footer_rows=1)
    assert to_lists(table) == {"x": [1, None, 3, None], "s": [1, 2, None, None]}
    assert "the last 1 row" in table.notes[0] and "matches 'typo' in" in table.notes[-1]
    with pytest.raises(OlseduError, match="footer_rows=5 leaves none"):
        read(data, footer_rows=5)


@pytest.mark.parametrize(
    "source",
    [
        b"import ctypes; ctypes.string_at(0)",
        b"import re; re.fullmatch('(a*)*b', 'a' * 99)",  # loops in C, holding the interpreter lock
        b"raise IndexError('list index')",
    ],
    ids=["crash", "loop", "exception"],
)
def test_a_parser_failure_becomes_an_error(monkeypatch, source):
    monkeypatch.setattr(isolation, "BASE_TIMEOUT", 1)
    with pytest.raises(OlseduError, match=r"^It starts as SPSS, but is damaged or incomplete\. "):
        isolation.parse_in_subprocess("SPSS", exec, source, preload="re")


def test_a_byte_that_crashes_readstat(read, write):
    data = bytearray(write("sav", {"x": [1, 2], "s": ["a", "b"]}))
    data[180] = 0xFF  # in the type of the first variable
    with pytest.raises(OlseduError, match="damaged"):
        read(bytes(data))


def test_a_broken_installation_is_not_blamed_on_the_file():
    with pytest.raises(OlseduError, match="could not start"):
        isolation.parse_in_subprocess("SPSS", len, b"", preload="absent_library")


def test_a_script_needs_no_main_guard(tmp_path, write):
    (tmp_path / "a.sav").write_bytes(write("sav", {"x": [1, 2]}))
    script = "import sys, olsedu\nprint(olsedu.read('a.sav')['x'], 'pyreadstat' in sys.modules)"
    (tmp_path / "script.py").write_text(script)
    result = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True)
    assert (result.stdout.strip(), result.stderr) == (b"[1 2] False", b"")
