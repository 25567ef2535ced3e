"""Correct digits against NIST's certified values, for olsedu and for statsmodels.

    python benchmarks/accuracy.py

A regression's score is that of its worst coefficient or standard error; an ANOVA's is that of F.
NIST prints 15 digits, so an exact answer scores between 14.3 and 15.
"""

import json
import math
import warnings
from pathlib import Path

import statsmodels.api as sm

import olsedu as ols

REFERENCE = Path(__file__).resolve().parents[2] / "shared/reference"


def count_correct_digits(values, certified):
    pairs = zip(values, map(float, certified), strict=True)
    error = max(abs(value - expected) / (abs(expected) or 1) for value, expected in pairs)
    return min(15, max(0, -math.log10(error))) if error else 15


def main():
    warnings.simplefilter("ignore")
    print(f"{'':10} {'olsedu':>7} {'statsmodels':>12}")
    for directory in (REFERENCE / "nist", REFERENCE / "nist_anova"):
        for name, case in json.loads((directory / "certified.json").read_text()).items():
            fit = ols.lm(case["formula"], ols.read(directory / case["file"]))
            statsmodels_fit = sm.OLS(fit.y, fit.X).fit()
            if "estimates" in case:
                certified = case["estimates"] + case["std_errors"]
                olsedu_values = [*fit.coef.values(), *fit.std_error.values()]
                statsmodels_values = [*statsmodels_fit.params, *statsmodels_fit.bse]
            else:
                certified = [case["f_statistic"]]
                olsedu_values, statsmodels_values = (
                    [fit.glance()["statistic"]],
                    [statsmodels_fit.fvalue],
                )
            olsedu_digits = count_correct_digits(olsedu_values, certified)
            statsmodels_digits = count_correct_digits(statsmodels_values, certified)
            print(f"{name:10} {olsedu_digits:7.1f} {statsmodels_digits:12.1f}")


if __name__ == "__main__":
    main()
