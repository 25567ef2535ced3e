"""Random lines in each notation, checked by `ols.check` and by an independent evaluation."""

from collections import Counter
from itertools import product
from math import prod
from random import Random

import numpy as np
import pytest

import olsedu as ols

# Each book's symbols, written out here so that the test does not depend on the data files.
ROLES = [
    "slope",
    "intercept",
    "true_slope",
    "residual",
    "error",
    "total",
    "explained",
    "unexplained",
    "s2",
    "se",
    "var",
]
SYMBOLS = {
    "default": "β̂|α̂|β|e_i|ε_i|TSS|ESS|SSR|σ̂²|SE(@)|V[@]",
    "wooldridge": "β̂₁|β̂₀|β₁|û_i|u_i|SST|SSE|SSR|σ̂²|se(@)|Var(@)",
    "stock-watson": "β̂₁|β̂₀|β₁|û_i|u_i|TSS|ESS|SSR|SER²|SE(@)|var(@)",
    "kutner": "b₁|b₀|β₁|e_i|ε_i|SSTO|SSR|SSE|MSE|s{@}|σ²{@}",
    "islr": "β̂₁|β̂₀|β₁|e_i|ε_i|TSS|(TSS - RSS)|RSS|RSE²|SE(@)|Var(@)",
    "intro": "b₁|b₀|β₁|e_i|ε_i|SST|SSR|SSE|s²|SE(@)|Var(@)",
}
# Errors of mean 0 and variance 2. They are skewed, unlike those that the checker tries.
ERROR_PROBABILITIES = {-1.0: 2 / 3, 2.0: 1 / 3}
ERROR_VARIANCE = 2.0
ROW_COUNT = 5


class ReferenceModel:
    """A regression on random predictors, with every outcome of its errors."""

    def __init__(self, seed, predictor_count=1):
        generator = np.random.default_rng(seed)
        self.X = np.column_stack(
            [np.ones(ROW_COUNT), generator.normal(size=(ROW_COUNT, predictor_count))]
        )
        self.x = self.X[:, 1]
        self.beta = generator.normal(size=predictor_count + 1)
        self.errors = generator.normal(size=ROW_COUNT)
        self.A, self.B = generator.normal(size=(2, 3, 3))
        self.inverse = np.linalg.inv(self.X.T @ self.X)
        self.H = self.X @ self.inverse @ self.X.T
        self.sxx = np.sum((self.x - self.x.mean()) ** 2)
        self.p = predictor_count + 1
        self.set_errors(self.errors)

    def set_errors(self, errors):
        self.errors = np.array(errors)
        self.y = self.X @ self.beta + self.errors
        self.b = self.inverse @ self.X.T @ self.y
        self.e = self.y - self.X @ self.b
        self.ssr = self.e @ self.e
        self.sst = np.sum((self.y - self.y.mean()) ** 2)
        self.s2 = self.ssr / (ROW_COUNT - self.p)

    def compute_mean(self, statistic):
        observed, total = self.errors, 0
        for errors in product(ERROR_PROBABILITIES, repeat=ROW_COUNT):
            self.set_errors(errors)
            total = total + prod(map(ERROR_PROBABILITIES.get, errors)) * statistic(self)
        self.set_errors(observed)
        return total

    def compute_variance(self, statistic):
        mean = self.compute_mean(statistic)
        return self.compute_mean(
            lambda m: np.multiply.outer(statistic(m) - mean, statistic(m) - mean)
        )


# The expressions in a group are often equal. Each has its reference value on a model m.
SCALAR_GROUPS = [
    {
        "{total}": lambda m: m.sst,
        "{explained} + {unexplained}": lambda m: m.sst,
        "{total} - {explained}": lambda m: m.ssr,
        "Σ{residual}^2": lambda m: m.ssr,
        "Σ{residual} {error}": lambda m: m.e @ m.errors,
        "Σ{error}^2": lambda m: m.errors @ m.errors,
        "df {s2}": lambda m: m.ssr,
    },
    {
        "{slope}": lambda m: m.b[1],
        "{true_slope} + Σk_i {error}": lambda m: m.b[1],
        "s_XY / s_X^2": lambda m: m.b[1],
        "E({slope} | x)": lambda m: m.compute_mean(lambda m: m.b[1]),
        "{true_slope}": lambda m: m.beta[1],
        "{intercept}": lambda m: m.b[0],
    },
    {
        "{var_slope}": lambda m: m.compute_variance(lambda m: m.b[1]),
        "σ² Σk_i^2": lambda m: ERROR_VARIANCE / m.sxx,
        "E({s2}) / Sxx": lambda m: m.compute_mean(lambda m: m.s2) / m.sxx,
        "{s2} / Sxx": lambda m: m.s2 / m.sxx,
        "{se_slope}^2 + 0 {s2}": lambda m: m.s2 * m.inverse[1, 1],
        "σ² Σh_i / (2 Sxx)": lambda m: ERROR_VARIANCE * np.trace(m.H) / (2 * m.sxx),
    },
]
MATRIX_GROUPS = [
    {
        "Var(beta_hat) X'X": lambda m: m.compute_variance(lambda m: m.b) @ m.X.T @ m.X,
        "σ² (X'X)^-1 X'X": lambda m: ERROR_VARIANCE * np.identity(m.p),
        "X' Var(y) X": lambda m: m.X.T @ m.compute_variance(lambda m: m.y) @ m.X,
        "σ² X'X": lambda m: ERROR_VARIANCE * m.X.T @ m.X,
        "X' Var(yhat) X": lambda m: m.X.T @ m.compute_variance(lambda m: m.H @ m.y) @ m.X,
        "X' Var(e) X": lambda m: m.X.T @ m.compute_variance(lambda m: m.e) @ m.X,
    },
    {
        "E(e'e)": lambda m: m.compute_mean(lambda m: m.ssr),
        "σ² tr(M)": lambda m: ERROR_VARIANCE * (ROW_COUNT - np.trace(m.H)),
        "σ² (n - p) tr(H) / p": lambda m: ERROR_VARIANCE * (ROW_COUNT - m.p),
        "E(ε'Hε)": lambda m: m.compute_mean(lambda m: m.errors @ m.H @ m.errors),
        "tr(Var(yhat))": lambda m: np.trace(m.compute_variance(lambda m: m.H @ m.y)),
        "E(y'ε)": lambda m: m.compute_mean(lambda m: m.y @ m.errors),
    },
    {
        "tr(AB)": lambda m: np.trace(m.A @ m.B),
        "tr(A'B')": lambda m: np.trace(m.A.T @ m.B.T),
        "tr(A'B)": lambda m: np.trace(m.A.T @ m.B),
        "tr(A^-1 B A A)": lambda m: np.trace(m.B @ m.A),
        "|AB|": lambda m: np.linalg.det(m.A @ m.B),
        "|B'| |A|": lambda m: np.linalg.det(m.B) * np.linalg.det(m.A),
        "|A B^-1|": lambda m: np.linalg.det(m.A) / np.linalg.det(m.B),
    },
    {
        "(∇_β (y - Xβ)'(y - Xβ))": lambda m: -2 * m.X.T @ m.errors,
        "(-2X'ε)": lambda m: -2 * m.X.T @ m.errors,
        "2X'X(β - beta_hat)": lambda m: 2 * m.X.T @ m.X @ (m.beta - m.b),
        "(∇_β β'X'Xβ)": lambda m: 2 * m.X.T @ m.X @ m.beta,
        "E(2X'y)": lambda m: m.compute_mean(lambda m: 2 * m.X.T @ m.y),
    },
]


def list_symbols(notation):
    symbols = dict(zip(ROLES, SYMBOLS[notation].split("|"), strict=True))
    return symbols | {
        f"{operator}_slope": symbols[operator].replace("@", symbols["slope"])
        for operator in ("se", "var")
    }


def check_random_equation(generator, groups, notation, models):
    """Equate two random weighted sums from one group, and compare the verdict with the models."""
    group = generator.choice(groups)
    weights = [generator.randint(1, 3) for _ in range(generator.randint(1, 2))]
    sides = [[(weight, generator.choice(list(group))) for weight in weights] for _ in range(2)]
    line = " = ".join(" + ".join(f"{k} ({text})" for k, text in side) for side in sides)
    line = line.format_map(list_symbols(notation))
    is_true = all(
        np.allclose(*(sum(k * group[text](model) for k, text in side) for side in sides))
        for model in models
    )
    status = ols.check(line, notation=notation).status
    assert status in ("correct" if is_true else "wrong", "undecided"), line
    return status


@pytest.mark.parametrize("notation", SYMBOLS)
def test_no_false_verdict_in_a_notation(notation):
    generator, models = Random(notation), [ReferenceModel(1), ReferenceModel(2)]
    counts = Counter(
        check_random_equation(generator, SCALAR_GROUPS, notation, models) for _ in range(40)
    )
    assert counts["correct"] > 5 and counts["wrong"] > 5 and counts["undecided"] <= 2


def test_no_false_verdict_on_matrix_statistics():
    generator, models = Random(0), [ReferenceModel(1), ReferenceModel(2, predictor_count=2)]
    counts = Counter(
        check_random_equation(generator, MATRIX_GROUPS, "default", models) for _ in range(80)
    )
    assert counts["correct"] > 10 and counts["wrong"] > 10 and counts["undecided"] <= 4


@pytest.mark.parametrize("seed", range(10))
def test_written_matrices_agree_with_numpy(seed):
    def format_matrix(matrix):
        return "[" + "; ".join(", ".join(map(str, row)) for row in matrix) + "]"

    a, b = np.random.default_rng(seed).integers(-9, 9, size=(2, 3, 3))
    determinant = round(np.linalg.det(a))
    adjugate = np.rint(np.linalg.inv(a) * determinant).astype(int)
    for left, value, other in [
        (f"|{format_matrix(a)}|", determinant, determinant + 1),
        (f"tr({format_matrix(a)} {format_matrix(b)})", np.trace(a @ b), np.trace(a @ b) - 1),
        (f"{determinant} {format_matrix(a)}^-1", *map(format_matrix, (adjugate, adjugate.T))),
    ]:
        assert ols.check(f"{left} = {value}").status == "correct"
        assert ols.check(f"{left} = {other}").status == "wrong"
