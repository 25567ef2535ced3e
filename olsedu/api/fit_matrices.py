"""A fit's results that are matrices, each with the fit's trace of it as its steps."""

from collections.abc import Sequence

from olsedu.api.matrix import Matrix
from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.explain.notes import format_warnings
from olsedu.explain.traces.registry import trace_figure
from olsedu.maths import format_math
from olsedu.regression.distributions import DEFAULT_LEVEL
from olsedu.regression.hat_matrix import compute_hat_matrix
from olsedu.regression.model import LinearModel
from olsedu.regression.warnings import iter_fit_warnings


def create_vcov(model: LinearModel) -> Matrix:
    if model.covariance.standard_errors is None:  # an exact Matrix cannot hold nan
        notes = format_warnings(iter_fit_warnings(model))
        raise OlseduError(" ".join(["vcov is undefined.", *notes]))
    values = model.covariance.compute_matrix(range(len(model.terms)))
    return _wrap_figure(model, "vcov", "V", values, model.terms)


def create_hat_matrix(model: LinearModel) -> Matrix:
    return _wrap_figure(model, "hat_matrix", "H", compute_hat_matrix(model.estimates).H)


def _wrap_figure(
    model: LinearModel, figure: str, symbol: str, values: Array, names: Sequence[str] = ()
) -> Matrix:
    return Matrix._wrap_array(
        values,
        format_math(symbol),
        row_names=names,
        column_names=names,
        create_steps=lambda: trace_figure(model, figure, None, DEFAULT_LEVEL),
    )
