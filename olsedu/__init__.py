"""Correlation and least squares, computed exactly and shown step by step."""

from olsedu.core.errors import OlseduError
from olsedu.document.renderable import Document
from olsedu.document.steps import Step, Steps
from olsedu.table import Table
lazy from olsedu import plots

# These load on first use, so that a fit never waits for sympy, matplotlib or Manim.
lazy from olsedu.algebra.checker import check
lazy from olsedu.algebra.derivation import Derivation, derive
lazy from olsedu.algebra.verdict import Verdict
lazy from olsedu.api.correlation import Correlation, correlation
lazy from olsedu.api.describe import correlations, describe, group_means
lazy from olsedu.api.fit import Fit
lazy from olsedu.api.hypothesis import HypothesisTest
lazy from olsedu.api.matrix import Matrix
lazy from olsedu.api.models import compare, fit_line, fit_line_from_summary, least_squares, lm
lazy from olsedu.data.column_labels import set_labels
lazy from olsedu.data.declarations import declare_missing, declare_valid
lazy from olsedu.export.lesson.page import make_lesson
lazy from olsedu.export.worksheet import worksheet
lazy from olsedu.formula.prepare import mutate, subset
lazy from olsedu.practice.catalogue import exercise
lazy from olsedu.practice.script_report import grade
lazy from olsedu.readers.datasets import dataset
lazy from olsedu.readers.read import read
lazy from olsedu.video.render import animate

__all__ = [
    "Correlation",
    "Derivation",
    "Document",
    "Fit",
    "HypothesisTest",
    "Matrix",
    "OlseduError",
    "Step",
    "Steps",
    "Table",
    "Verdict",
    "animate",
    "check",
    "compare",
    "correlation",
    "correlations",
    "dataset",
    "declare_missing",
    "declare_valid",
    "derive",
    "describe",
    "exercise",
    "fit_line",
    "fit_line_from_summary",
    "grade",
    "group_means",
    "least_squares",
    "lm",
    "make_lesson",
    "mutate",
    "plots",
    "read",
    "set_labels",
    "subset",
    "worksheet",
]
