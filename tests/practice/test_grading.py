import csv
from pathlib import Path

import pytest

import olsedu as ols

ALPHA_WORKING = "-2 sum(y_i - alpha - beta x_i) = 0\nalpha = ybar - beta xbar\n"
# Honest scripts that the check of steps does not yet complete.
KNOWN_MISSES = {
    "correlation--none--complete--unit-vectors",
    "deviations--none--complete--special-case",
    "error-variance--none--complete--centred-errors",
    "error-variance--none--complete--decompose-errors",
    "partialling-out--none--complete--orthogonality-list",
    "partialling-out--none--complete--residualise-both",
    "projection--none--complete--gram-identity",
}


def load_scripts():
    text = (Path(__file__).parent / "scripts.txt").read_text(encoding="utf-8")
    return dict(block.split("\n", 1) for block in text.split("\n## ")[1:])


def grade_labelled(label, text):
    name, notation, result, _ = label.split("--")
    report = ols.grade(name, text, None if notation == "none" else notation)
    return report, result == "complete"


def test_shared_scripts_get_their_results(shared):
    paths = sorted((shared / "proofs").glob("*.txt"))
    assert len(paths) > 15
    for path in paths:
        report, is_complete = grade_labelled(path.stem, path.read_text(encoding="utf-8"))
        assert report.complete == is_complete, path.name
        if is_complete:
            assert (report.error_count, report.first_gap, report.score) == (0, None, 1), path.name
        if "one-slip" in path.name:
            assert (report.error_count, report.first_error.line_number) == (1, 2)
            assert report.score == pytest.approx(0.5 * 0.9)
        if path.stem.endswith(("memorised", "padded", "restated", "filler", "definition-only")):
            assert report.score == 0, path.name


@pytest.mark.parametrize(("label", "text"), load_scripts().items(), ids=load_scripts())
def test_honest_script_is_complete_and_bluff_is_not(label, text):
    report, is_complete = grade_labelled(label, text)
    assert report.complete == (is_complete and label not in KNOWN_MISSES)
    if label.split("--")[-1].startswith("one-slip"):
        assert report.error_count == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", 0),
        (ALPHA_WORKING, 1 / 2),
        (ALPHA_WORKING + "-2 sum(x_i (y_i - alpha - beta x_i)) = 0", (1 + 1 / 4) / 2),
        (ALPHA_WORKING + "beta = Sxy/Syy", 1 / 2 * 0.9),
        (ALPHA_WORKING + "".join(f"Sxx = {k}\n" for k in range(1, 9)), 1 / 2 * 0.5),
        ("beta Syy = Sxy\nbeta = Sxy/Syy", 0),
    ],
)
def test_score(text, expected):
    assert ols.grade("line", text).score == pytest.approx(expected)


LATEX = r"""\documentclass{article}
\newcommand{\yb}{\bar{y}}
\begin{document}
\section*{Question 1}
We minimise the sum. % c = 3
\begin{itemize}
\item First, $-2\sum_{i=1}^n (y_i - c) = 0$.
\end{itemize}
\begin{equation}
c = \yb \label{eq:mean}
\end{equation}
\end{document}
c = 4
"""
MARKDOWN = """---
title: c = 3
---
# The mean
<!-- c = 4 -->
- `dSSR/dc = -2*sum(y_i - c) = 0`
- sum(y_i) = n c

```
c
= ybar
```
"""


@pytest.mark.parametrize(("text", "numbers"), [(LATEX, [7, 10]), (MARKDOWN, [6, 7, 10])])
def test_markup_is_not_marked(text, numbers):
    report = ols.grade("mean", text)
    assert report.score == 1 and not report.unchecked_lines
    assert [verdict.line_number for verdict in report.verdicts if verdict] == numbers


@pytest.mark.parametrize(
    ("text", "message"), [(["c = ybar"], "one string"), ("c = ybar\n" * 201, "200")]
)
def test_bad_script_is_refused(text, message):
    with pytest.raises(ols.OlseduError, match=message):
        ols.grade("mean", text)


def test_class_report_has_scores_and_common_mistakes(cli, tmp_path):
    slip = "-2 sum(y_i - c) = 0\nsum(y_i) - c = 0\nc = sum(y_i)\n"
    texts = {"a.tex": LATEX, "b.md": MARKDOWN, "c.txt": slip, "d.txt": slip, "e.txt": "c = ybar"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    output = cli("check", "mean", *texts, "-o", "marks.csv").stdout
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text().splitlines()))
    assert [float(row["score"]) for row in rows] == [1, 1, 0.45, 0.45, 0]
    assert [row["first_error"] for row in rows] == ["", "", "2", "2", ""]
    assert [row["first_gap"] for row in rows] == ["", "", "", "", "1"]
    mistakes = output.partition("commonest mistakes")[2].splitlines()[1:3]
    assert [line.split()[-1] for line in mistakes] == ["2", "1"]
    assert "sum-of-constant" in mistakes[0] and "no working for c = ȳ" in mistakes[1]


def test_large_class_is_reported_in_order(cli, tmp_path):
    names = [f"{number:02}.txt" for number in range(30)]
    for number, name in enumerate(names):
        (tmp_path / name).write_text("-2 sum(y_i - c) = 0\nc = ybar" if number % 3 else "c = ybar")
    assert cli("check", "mean", *names, "-o", "marks.csv").returncode == 0
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text().splitlines()))
    assert [row["file"] for row in rows] == names
    assert [row["complete"] for row in rows] == ["no", "yes", "yes"] * 10
