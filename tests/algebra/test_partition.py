"""Lines about X = [X₁, X₂], as in the matrix proof of the Frisch–Waugh–Lovell theorem."""

from itertools import product
from random import Random

import pytest

import olsedu as ols
from olsedu.algebra.checking.context import ProofContext
from olsedu.algebra.lines.statements import parse_statement
from olsedu.algebra.numeric.generation import widen_samples

PROOF = [
    "X = [X_1 X_2]",
    "y = X_1 b_1 + X_2 b_2 + e",
    "[X_1'X_1, X_1'X_2; X_2'X_1, X_2'X_2][b_1; b_2] = [X_1'y; X_2'y]",
    "b_1 = (X_1'X_1)^-1 X_1'(y - X_2 b_2)",
    "M_1 = I - X_1(X_1'X_1)^-1 X_1'",
    "M_1 y = M_1 X_2 β̂_2 + e",
    r"\hat\beta_2 = (X_2' M_1 X_2)^{-1} X_2' M_1 y",
    "β̂_1 = (X_1'M_2X_1)^-1 X_1'M_2y",
    "Let W = M_1 X_2. Then β̂_2 = (W'W)^-1 W'y",
    "(X_2'X_2)^-1 X_2'X_2 = I",
    "Var(β̂_2) = σ²(X_2'M_1X_2)^-1",
    "E[(X_1'X_1)^-1 X_1'y] = β_1 + (X_1'X_1)^-1 X_1'X_2 β_2",
]
MISTAKES = [
    "β̂_1 = (X_1'X_1)^-1 X_1'y",
    "β̂_2 = (X_2'X_2)^-1 X_2'M_1 y",
    "β̂_2 = X_2'M_1 y (X_2'M_1 X_2)^-1",
    "X_1'X_2 = X_2'X_1",
    "M_1 M_2 = M",
    "H = P_1 + P_2",
    "e = M_1 y",
]


@pytest.mark.parametrize("line", PROOF)
def test_line_of_the_proof_is_correct(line):
    verdict = ols.check(line, notation="default")
    assert (verdict.status, "provided" in verdict.message) == ("correct", False)


@pytest.mark.parametrize("line", MISTAKES)
def test_mistake_is_wrong(line):
    assert ols.check(line, notation="default").status == "wrong"


@pytest.mark.parametrize(
    "line", ["β̂_2 = X_2'M_1 y / (X_2'M_1 X_2)", "tr(P_1) = p", "M_1 y = y_i - ybar"]
)
def test_line_that_depends_on_the_size_of_a_block_is_undecided(line):
    assert ols.check(line, notation="default").status == "undecided"


def test_blocks_print_with_the_coefficients_of_the_book():
    assert ols.check("X_1'Y = X_1'X b", notation="kutner").reading == "X₁′y = X₁′Xb"
    assert ols.check("M_1 Y = M_1 X_2 b_2 + e", notation="kutner").reading == "M₁y = M₁X₂b₂ + e"


def test_the_prover_alone_agrees_with_the_data_on_products_of_projections():
    context, generator = ProofContext(), Random(0)
    sample = next(widen_samples(context.iter_samples()))
    projections = ["M_1", "P_1", "H", "M"]
    vectors = ["y", "e", "X_1 β̂_1", "X_2 β̂_2", "X β"]
    terms = list(map(" ".join, product(projections, projections, vectors)))
    outcomes = []
    for _ in range(60):
        left, right = generator.sample(terms, 2)
        chain = parse_statement(f"M_1 {left} = {right}", context)
        link = chain.links[0].map_sides(context.create_expander(chain.setting))
        outcomes.append(context.prove_link(link))
        assert outcomes[-1] == sample.satisfies_link(link), (left, right)
    assert set(outcomes) == {True, False}
