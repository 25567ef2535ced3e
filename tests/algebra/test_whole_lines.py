"""whole_lines.tsv is model-labelled: the labels were written before the lines were first run.

A true line that the prover cannot decide is labelled "not-wrong".
"""

import csv
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import olsedu as ols

ACCEPTED_STATUSES = {"not-wrong": ("correct", "undecided")}


def read_rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]


def list_mismatches(rows):
    mismatches = []
    for notation, expected, line in rows:
        verdict = ols.check(line, None if notation == "none" else notation)
        if verdict.status not in ACCEPTED_STATUSES.get(expected, [expected]):
            mismatches.append((notation, line, verdict.status, verdict.message))
    return mismatches


def test_textbook_lines_get_expected_status(shared):
    rows = read_rows(shared / "textbook-lines.tsv")
    assert len(rows) > 70
    assert list_mismatches(rows) == []


def test_whole_lines_get_expected_status():
    rows = read_rows(Path(__file__).with_name("whole_lines.tsv"))
    assert len(rows) > 250
    assert list_mismatches(rows) == []


@pytest.mark.parametrize(
    ("line", "reading"),
    [
        ("Sxx = sum(x_i^2) - n*xbar^2    (2)", "Sxx = Σxᵢ² − n x̄²"),
        ("sum(e_i) = 0, and so ebar = 0 (divide by n)", "Σeᵢ = 0 so ē = 0"),
        (r"\begin{align} 1 + 1 &= 2 \\ &< 3 \end{align}", "1 + 1 = 2 < 3"),
        ("n*xbar = x_1 + ... + x_n", "n x̄ = Σxᵢ"),
        ("1/3 = 2/6 ≈ 0.33", "1 / 3 = 2 / 6 ≈ 0.33"),
    ],
)
def test_reading_has_the_statements_without_the_words(line, reading):
    assert unicodedata.normalize("NFC", ols.check(line).reading) == unicodedata.normalize(
        "NFC", reading
    )


def test_message_names_the_notation_in_which_a_line_is_true():
    assert "kutner" in ols.check(r"b_0 = \bar{y} - b_1 \bar{x}").message


def test_message_is_in_the_chosen_notation():
    verdict = ols.check("beta_0 = ybar - beta_1 xbar", "kutner")
    assert "b₀ and b₁" in verdict.message and "α" not in verdict.reading + verdict.message


def test_definition_is_announced():
    assert "definition of Q" in ols.check("Q = sum(e_i^2)").message


@pytest.mark.parametrize(
    "line",
    [
        " and ".join(["1 = 1 = 1"] * 7),
        "; ".join(["n = n"] * 13),
        "so " * 400 + "1 = 1",
        "Let f(c) = c c c c. Let g(c) = f(f(f(f(f(f(f(f(c))))))))",
    ],
    ids=lambda line: line[:20],
)
def test_limits_hold_for_the_whole_line(line):
    verdict = ols.check(line)
    assert verdict.status == "unreadable" and "limit" in verdict.message


FRAGMENTS = r"""Let|if|so|because|where|and|or|,|.|=>|<=>|≈|=|=|(1)|(|)|\\|&|$|\text{for all}|i != j
|i = j|+ ... +|x_1|x_n|d_i = x_i|Q|Q = c|f(c) = c|f(2)|k|t|xbar = 0|c = ybar|dSSR/dc = 0|X'X b = X'y
|E[X] = 0|2/3|0.67|sum(e_i)|\underbrace{n}_{=0}|the"""


@settings(max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS.replace("\n", "").split("|")), max_size=8).map(" ".join))
def test_any_mix_of_words_and_statements_gets_a_verdict(line):
    assert ols.check(line).message
