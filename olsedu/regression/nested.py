"""The F test of nested models: does the larger one's fall in SSR exceed what noise would give?"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.core.text import format_list
from olsedu.formula.design import Design
from olsedu.linalg.column import Column
from olsedu.linalg.gram import compute_gram_matrix
from olsedu.regression.comparison import find_model
from olsedu.regression.f_test import FTest
from olsedu.regression.model import LinearModel
from olsedu.regression.normal_equations import NormalEquations
from olsedu.regression.solver import Solver
from olsedu.regression.warnings import ClassicalAnova, list_model_warnings

SAME_ROWS_ADVICE = (
    "Fit the larger model first, and then the smaller one on its rows: large.refit(formula), or "
    "--nested on the command line."
)


@dataclass(frozen=True)
class NestedTest(FTest):
    reduced_model: LinearModel
    extra_squares: Fraction  # the reduced model's SSR less the full model's


def compute_nested_test(first: LinearModel, other_fit: object) -> NestedTest:
    """Test the model that has fewer coefficients against the other."""
    second = find_model(other_fit)
    if second is None:
        raise OlseduError(
            f"other must be a fit, as in small.anova(large); got type {type(other_fit).__name__}."
        )
    reduced, full = sorted([first, second], key=lambda model: len(model.estimates.kept_columns))
    _require_same_rows(reduced.design, full.design)
    _require_nested_columns(reduced, full)
    count = reduced.variation.df_residual - full.variation.df_residual
    if not count:
        raise OlseduError(
            f"{_get_formula(reduced)} and {_get_formula(full)} make the same predictions, so there "
            "is nothing to test. One model must have a coefficient that the other lacks."
        )
    extra_squares = max(reduced.variation.ssr - full.variation.ssr, Fraction(0))
    warnings = list_model_warnings(full)
    if robust_kind := full.robust_kind or reduced.robust_kind:
        warnings.append(ClassicalAnova(robust_kind))
    f = full.variation.compute_f(extra_squares, count)
    return NestedTest(full, count, f, warnings, reduced, extra_squares)


def _get_formula(model: LinearModel) -> str:
    return model.design.spec.formula.text


def _has_equal_values(a: Column | None, b: Column | None) -> bool:
    if a is None or b is None:
        present = b if a is None else a
        return present is None or bool((present.to_floats() == 1).all())  # no weights means 1
    return np.array_equal(a.to_floats(), b.to_floats())


def _require_same_rows(reduced: Design, full: Design) -> None:
    first, second = reduced.spec.formula, full.spec.formula
    if reduced.n != full.n:
        raise OlseduError(
            f"The models use different rows: {first.text} has {reduced.n:,}, and {second.text} has "
            f"{full.n:,}. {SAME_ROWS_ADVICE}"
        )
    has_equal_y = _has_equal_values(reduced.y, full.y)
    if not has_equal_y and first.response != second.response:
        raise OlseduError(
            f"The models have different responses, {first.response.label} and "
            f"{second.response.label}, so their sums of squares cannot be compared."
        )
    # Row numbers are comparable only within one table: a cleaned copy numbers its rows anew.
    is_one_table = reduced.input_row_count == full.input_row_count
    has_equal_numbers = np.array_equal(reduced.get_row_numbers(), full.get_row_numbers())
    if not has_equal_y or (is_one_table and not has_equal_numbers):
        raise OlseduError(
            f"The models use different rows, or the same rows in a different order, although each "
            f"has {full.n:,}. {SAME_ROWS_ADVICE}"
        )
    if not _has_equal_values(reduced.weights, full.weights):
        raise OlseduError("The models have different weights. Fit both with the same weights.")


def _require_nested_columns(reduced: LinearModel, full: LinearModel) -> None:
    """Each column of the reduced model must be a linear combination of the full model's."""
    full_columns = dict(zip(full.terms, full.design.X, strict=True))
    unmatched = {
        term: column
        for term, column in zip(reduced.terms, reduced.design.X, strict=True)
        if term not in full_columns or not _has_equal_values(column, full_columns[term])
    }
    if not unmatched:
        return
    columns = [*full.design.X, *unmatched.values(), full.design.y]
    gram = compute_gram_matrix(columns, full.design.weights)
    equations = NormalEquations(gram[:-1, :-1], gram[:-1, -1], gram[-1, -1])
    relations = Solver(equations, [column.noise for column in columns]).solution.relations
    unspanned_terms = [
        term for k, term in enumerate(unmatched, len(full.terms)) if k not in relations
    ]
    if unspanned_terms:
        raise OlseduError(
            f"The models are not nested: the terms of {_get_formula(full)} cannot reproduce "
            f"{format_list(unspanned_terms)}, which {_get_formula(reduced)} has. Such models "
            "can be compared by the aic or adj_r_squared of glance()."
        )
