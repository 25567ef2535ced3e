"""Files as other programs write them, each with its expected result."""

import json
import math
from pathlib import Path

import pytest

import olsedu as ols

CASES_PATH = Path(__file__).parents[3] / "shared" / "exports" / "cases.json"
# Without the reference data there is one case, which the `shared` fixture skips or fails.
CASES = json.loads(CASES_PATH.read_text("utf-8")) if CASES_PATH.exists() else [{"file": "absent"}]


def fit_case(directory, case):
    table = ols.read(directory / case["file"], **case.get("options", {}))
    if "missing" in case:
        table = ols.declare_missing(table, case["missing"])
    return ols.lm(case["formula"], table)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_export(shared, case):
    try:
        fit = fit_case(shared / "exports", case)
    except ols.OlseduError as error:
        assert "error" in case, error
        assert all(word in str(error) for word in case["error"]), error
        return
    assert "slope" in case, "the file is ambiguous, so it must be refused"
    assert list(fit.coef.values())[1] == pytest.approx(case["slope"], rel=1e-6)
    assert fit.glance()["nobs"] == case["nobs"]
    for term in case.get("redundant", []):
        assert math.isnan(fit.coef[term])
        assert any(term in note for note in fit.notes)
