"""olsedu against statsmodels, each giving estimates, standard errors and R².

    python benchmarks/fits.py

The two libraries run alternately, and the ratio is of their median times.
"""

import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

import olsedu as ols

SCRIPT = """
import sys, pandas, statsmodels.formula.api as smf
print(smf.ols(sys.argv[2], pandas.read_csv(sys.argv[1])).fit().summary())
"""
ANES = Path(__file__).resolve().parents[2] / "shared/reference/data/anes_2020.csv"
MATRICES = [  # rows, columns, is_integer, target
    (10**6, 10, False, 3),
    (10**6, 10, True, 5),
    (10**5, 50, False, 2),
    (10**5, 200, False, None),
    (5000, 50, False, None),
    (1000, 5, False, None),
]
rng = np.random.default_rng(0)


def compare_times(label, target, run_olsedu, run_statsmodels, round_count):
    times = [], []
    for _ in range(round_count + 1):  # the first round only warms up
        for samples, run in zip(times, (run_olsedu, run_statsmodels), strict=True):
            start = time.perf_counter()
            run()
            samples.append(time.perf_counter() - start)
    olsedu_time, statsmodels_time = (statistics.median(samples[1:]) for samples in times)
    target_text = f"  (target {target}×)" if target else ""
    print(
        f"{label:46} {olsedu_time * 1e3:8.1f} ms {statsmodels_time * 1e3:8.1f} ms "
        f"{statsmodels_time / olsedu_time:5.1f}×{target_text}"
    )


def fit_with_olsedu(create_model, *arguments):
    fit = create_model(*arguments)
    return fit.coef, fit.std_error, fit.r_squared


def fit_with_statsmodels(create_model, *arguments):
    fit = create_model(*arguments).fit()
    return fit.params, fit.bse, fit.rsquared


def generate_matrix(n, p, is_integer):
    X = rng.integers(0, 101, (n, p)).astype(float) if is_integer else rng.normal(size=(n, p))
    X[:, 0] = 1
    y = X @ rng.normal(size=p) + rng.normal(size=n) * (30 if is_integer else 1)
    return X, y.round() if is_integer else y


def generate_survey(n):
    return pd.DataFrame(
        {
            "y": rng.normal(size=n),
            "x": rng.normal(size=n),
            "age": rng.integers(18, 90, n),
            "region": rng.choice(["north", "south", "east", "west", "centre"], n),
            "sex": rng.choice(["female", "male"], n),
        }
    )


def compare_processes(label, target, path, formula):
    run = partial(subprocess.run, check=True, capture_output=True)
    run_olsedu = partial(run, [sys.executable, "-m", "olsedu", "fit", path, formula])
    compare_times(
        label, target, run_olsedu, partial(run, [sys.executable, "-c", SCRIPT, path, formula]), 5
    )


def main():
    print(f"{'':46} {'olsedu':>11} {'statsmodels':>11}")
    for n, p, is_integer, target in MATRICES:
        X, y = generate_matrix(n, p, is_integer)
        kind = "whole numbers" if is_integer else "full floats"
        label = f"least_squares, {n:,} × {p}, {kind}"
        run_olsedu = partial(fit_with_olsedu, ols.least_squares, X, y)
        compare_times(label, target, run_olsedu, partial(fit_with_statsmodels, sm.OLS, y, X), 9)
        if not target:
            continue
        tracemalloc.start()
        run_olsedu()
        memory_ratio = tracemalloc.get_traced_memory()[1] / (X.nbytes + y.nbytes)
        tracemalloc.stop()
        print(f"    extra memory: {memory_ratio:.2f}× the data (target: within 2×)")
    formula = "y ~ x + age + region + sex"
    for n in (100, 8000):
        frame = generate_survey(n)
        run_olsedu = partial(fit_with_olsedu, ols.lm, formula, frame)
        run_statsmodels = partial(fit_with_statsmodels, smf.ols, formula, frame)
        compare_times(f"lm with categories, {n:,} rows", 2, run_olsedu, run_statsmodels, 99)
    if ANES.exists():
        compare_processes(
            "olsedu fit, ANES 2020, whole process", 2, ANES, "therm_trump ~ therm_police"
        )
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "million.csv"
        generate_survey(10**6).to_csv(path, index=False)
        compare_processes("olsedu fit, 1,000,000 rows with categories", 1, path, formula)
        X, y = generate_matrix(10**6, 5, is_integer=False)
        pd.DataFrame(X, columns=list("yabcd")).assign(y=y).to_csv(path, index=False)
        compare_processes("olsedu fit, 1,000,000 rows of full floats", 1, path, "y ~ a + b + c + d")


if __name__ == "__main__":
    main()
