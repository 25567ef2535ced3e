"""What the other routes to the coefficients share: a limit, and their last step."""

from collections.abc import Mapping
from fractions import Fraction

from olsedu.core import limits
from olsedu.document.blocks import Cell, Grid
from olsedu.document.steps import Step
from olsedu.explain.equations import list_coefficient_symbols
from olsedu.explain.tables import build_term_record
from olsedu.explain.traces.kinds import StepKind, UndefinedFigureError, create_step
from olsedu.formula.labels import DesignLabels
from olsedu.maths import format_math, format_result
from olsedu.regression.model import LinearModel


def enforce_route_limit(model: LinearModel, advice: str = "Use steps('matrix').") -> None:
    count = len(model.estimates.kept_columns)
    limits.enforce_limit(count, limits.MAX_ROUTE_COEFFICIENTS, "coefficients to trace", advice)
    if not count:
        raise UndefinedFigureError


def create_coefficients_step(model: LinearModel, coefficients: Mapping[int, Fraction]) -> Step:
    """List the `coefficients` that a route found, which are keyed by the index of their column."""
    symbols, labels = list_coefficient_symbols(model), DesignLabels(model.design)
    rows: list[list[Cell]] = [
        [labels.format_term(j), format_result(format_math(symbols[j]), coefficients[j])]
        for j in sorted(coefficients)
    ]
    return create_step(
        StepKind.COEFFICIENTS,
        "These are the least-squares coefficients, as the normal equations give them.",
        Grid((), rows, align="ll"),
        operands={"terms": [model.terms[j] for j in sorted(coefficients)]},
        value=build_term_record(model, [coefficients.get(j) for j in range(len(model.terms))]),
    )
