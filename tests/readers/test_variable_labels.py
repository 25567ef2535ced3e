"""Variable labels in files saved by Stata, SPSS and SAS."""

from datetime import date

import pandas as pd
import pyreadstat
import pytest

import olsedu as ols

COLUMNS = {
    "NUMBER": [1.5, 2.5, -9.0],
    "TEXT": ["a", "b", "a"],
    "DAY": [date(2024, 1, day) for day in (1, 2, 3)],
    "SEX": [1, 2, 1],
    "YEARS": [1, 2, 3],
    "SAME": [1, 2, 3],
    "BLANK": [1, 2, 3],
}
LABELS = {
    "NUMBER": "Hourly wage",
    "TEXT": "Class",
    "DAY": "Interview date",
    "SEX": "Sex",
    "YEARS": "Years of school",
}
VALUE_LABELS = {"SEX": {1: "Male", 2: "Female"}, "YEARS": {1: "8", 2: "12", 3: "16"}}


def collect_labels(table):
    return {name: metadata.label for name, metadata in table.metadata.items() if metadata.label}


@pytest.mark.parametrize("kind", ["dta", "sav", "por", "xport"])
def test_labels_are_read_and_survive_preparation(kind, tmp_path):
    path = tmp_path / f"survey.{kind}"
    options = {"variable_value_labels": VALUE_LABELS} if kind in ("dta", "sav") else {}
    labels = LABELS | {"NUMBER": " Hourly   wage ", "SAME": "SAME", "BLANK": " "}
    write_file = getattr(pyreadstat, f"write_{kind}")
    write_file(pd.DataFrame(COLUMNS), path, column_labels=labels, **options)
    table = ols.read(path)
    assert collect_labels(table) == LABELS
    assert collect_labels(ols.mutate(table, double="2 * NUMBER")) == LABELS
    assert collect_labels(ols.subset(table, "NUMBER > 0")) == LABELS
    assert collect_labels(ols.declare_missing(table, {"NUMBER": -9, "SEX": 2})) == LABELS
    assert ols.lm("NUMBER ~ YEARS", table).labels.format_term(1) == "Years of school"
