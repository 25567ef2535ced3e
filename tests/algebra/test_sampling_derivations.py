"""Partialling out, the error variance and the variance of β̂: their soundness, and other routes."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
import statsmodels.api as sm

import olsedu as ols
from olsedu.algebra.budget import limit_operations
from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.numeric.counterexample import CounterexampleSearch
from olsedu.algebra.syntax.tree import Operator, create_number

NAMES = ["partialling-out", "error-variance", "matrix-variance"]
DATA = {"x": [1, 1, 2, 4, 7, 3], "y": [2, 3, 5, 4, 9, 1], "z": [1, 0, 3, 2, 2, 5]}
SWAPPED_LABELS = {
    "x": "z",
    "z": "x",
    "e": "y",
    "epsilon": "y",
    "beta": "beta_hat",
    "beta_hat": "beta",
    "2": "1",
}
MUTANTS_PER_LINK = 4
OTHER_ROUTES = {
    "partialling-out": [
        "β̂_1 = sum(r_hat_1i y_i) / sum(r_hat_1i^2)",
        "sum(r_hat_1i x_{i1}) = sum(r_hat_1i^2) = SST_1 (1 - R_1^2)",
        "x_{i1} = x_hat_{i1} + r_hat_{i1}",
        "sum(x_hat_{i1} e_i) = sum(x_tilde_{1i} x_{2i}) = 0",
        "sum((ỹ_i - β̂_1 x̃_i)^2) = SSR",
        "Sxy = β̂_1 Sxx + β̂_2 Sxz",
        "β̂_1 = (Sxy - Sxz Szy / Szz) / (Sxx - Sxz^2 / Szz)",
        "ỹ_i - β̂_1 x̃_i = e_i",
        "β̂_1 = cov(x̃, y) / var(x̃)",
    ],
    "error-variance": [
        "SSR = Syy - β̂^2 Sxx",
        "E[Syy] = (n - 1)σ² + β² Sxx",
        "E[β̂^2] = V[β̂] + E[β̂]^2 = σ²/Sxx + β²",
        "E[SSR] = sum(V[e_i]) = σ² sum(1 - h_i)",
        "E[e'e] = E[tr(Mεε')] = σ² tr(M) = (n - 2)σ²",
    ],
    "matrix-variance": [
        "Var(β̂ | X) = (X'X)^-1 X' Var(y | X) X (X'X)^-1",
        "V[β̂] = E[β̂β̂'] - ββ'",
        "E[β̂] = (X'X)^-1 X' E[y] = (X'X)^-1 X'Xβ",
        "Let A = (X'X)^-1 X'. Then Var(β̂) = A Var(y) A' = σ² A A'",
        "E[yy'] = Xββ'X' + σ² I",
    ],
}
MISTAKES = {
    "partialling-out": [
        "β̂_1 = Sxy / Sxx",
        "β̂_1 = sum(x_i ỹ_i) / sum(x_i^2)",
        "β̂_1 = sum(x̃_i y_i) / Sxx",
        "β̂_2 = sum(x̃_i ỹ_i) / sum(x̃_i^2)",
        "sum(x̃_i x_i) = 0",
        "y_i - β̂_1 x̃_i = e_i",
    ],
    "error-variance": [
        "E[SSR / n] = σ²",
        "E[SSR / (n - 1)] = σ²",
        "SSR / (n - 2) = σ²",
        "E[e_i^2] = σ²",
        "E[sum((ε_i - ε̄)^2)] = n σ²",
        "E[ε̄^2] = 0",
        "SSR = sum((ε_i - ε̄)^2) + (β̂ - β)^2 Sxx",
    ],
    "matrix-variance": [
        "β̂ = β",
        "V[β̂] = σ² X'X",
        "V[β̂] = σ (X'X)^-1",
        "V[β̂] = E[(β̂ - β)'(β̂ - β)]",
        "E[ε'ε] = σ² I",
        "E[ee'] = σ² I",
        "E[β̂β̂'] = σ²(X'X)^-1",
    ],
}


def iter_mutants(node):
    """Yield node with one subtree doubled, dropped, transposed or renamed."""
    yield create_number(2) * node
    if node.label in SWAPPED_LABELS:
        yield replace(node, label=SWAPPED_LABELS[node.label])
    if node.operator in (Operator.NEGATE, Operator.TRANSPOSE, Operator.EXPECTATION):
        yield node.args[0]
    if node.operator in (Operator.CENTERED_SUM, Operator.IMPLICIT_CALL):
        return
    for index, arg in enumerate(node.args):
        for mutant in iter_mutants(arg):
            yield replace(node, args=(*node.args[:index], mutant, *node.args[index + 1 :]))


def is_proved_without_data(link, context):
    try:
        with limit_operations():
            return context.prove_link(link)
    except UndecidedError:
        return False


@pytest.mark.parametrize("name", NAMES)
def test_the_prover_alone_proves_no_mutant_that_data_refute(name):
    derivation, generator = ols.derive(name), Random(name)
    context, refuted_count = derivation.context, 0
    expand = context.create_expander(derivation.setting)
    for link in (link for line in derivation.lines for link in line.chain.links):
        mutants = [link._replace(right=side) for side in iter_mutants(link.right)]
        mutants += [link._replace(left=side) for side in iter_mutants(link.left)]
        for mutant in generator.sample(mutants, min(len(mutants), MUTANTS_PER_LINK)):
            expanded = mutant.map_sides(expand)
            if CounterexampleSearch(expanded).find_counterexample(context.select_samples(2)):
                refuted_count += 1
                assert not is_proved_without_data(expanded, context), mutant
    assert refuted_count > len(derivation.lines)


@pytest.mark.parametrize("name", NAMES)
def test_lines_of_other_routes_are_correct_and_mistakes_are_wrong(name):
    exercise = ols.exercise(name)
    expected = dict.fromkeys(OTHER_ROUTES[name], "correct") | dict.fromkeys(MISTAKES[name], "wrong")
    assert {line: exercise.submit(line).status for line in expected} == expected


def test_values_agree_with_statsmodels():
    design = sm.add_constant(np.column_stack([DATA["x"], DATA["z"]]))
    reference = sm.OLS(DATA["y"], design).fit()
    assert ols.derive("partialling-out", DATA)[-1].value == pytest.approx(reference.params[1])
    variance = ols.derive("matrix-variance", sigma=2, **DATA)[-1].value
    assert np.array(variance, float) == pytest.approx(4 * reference.normalized_cov_params)


def test_the_opening_states_the_vector_of_true_coefficients():
    derivation = ols.derive("matrix-variance", x=DATA["x"], y=DATA["y"])
    assert derivation.opening[-1] == "Where any number will do, β = (1, 2) and σ = 3."
    assert derivation[8].value == [1, 2]


@pytest.mark.parametrize(
    ("notation", "name", "index", "expected"),
    [
        (None, "partialling-out", 0, "yᵢ = α̂ + β̂₁ xᵢ + β̂₂ zᵢ + eᵢ"),
        ("kutner", "partialling-out", 0, "yᵢ = b₀ + b₁ xᵢ + b₂ zᵢ + eᵢ"),
        (None, "error-variance", 4, "ȳ = α + β x̄ + ε̄"),
        ("wooldridge", "error-variance", 4, "ȳ = β₀ + β₁ x̄ + ū"),
    ],
)
def test_line_has_the_symbols_of_the_book(notation, name, index, expected):
    assert ols.derive(name, notation=notation)[index].operands["line"] == expected
