"""The one column of X on which a lesson teaches correlation and the line."""

import numpy as np

from olsedu.api.correlation import correlation
from olsedu.api.fit import Fit
from olsedu.api.models import fit_line
from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.linalg.column import Column
from olsedu.table import ColumnMetadata, Table


class WarmUp:
    """The line and the correlation of y and the column `term`, in the fit's notation and labels."""

    def __init__(self, fit: Fit) -> None:
        design, labels = fit.model.design, fit.labels
        j = _choose_first_column(fit)
        self.term = fit.terms[j]
        self.phrase = labels.format_term(j, in_sentence=True)
        parts = design.column_parts[j]
        self.is_dummy = any(part.level for part in parts)

        y_name = f"{fit.response} " if fit.response == self.term else fit.response
        pair = Table({self.term: _get_values(design.X[j]), y_name: _get_values(design.y)})
        is_number = len(parts) == 1 and not self.is_dummy
        x_unit = labels.get_node_unit(parts[0].node) if is_number else None
        y_unit = labels.get_node_unit(design.spec.formula.response)
        pair.metadata[self.term] = _create_metadata(self.term, labels.format_term(j), x_unit)
        pair.metadata[y_name] = _create_metadata(fit.response, labels.format_response(), y_unit)
        self.line = fit_line(self.term, y_name, pair, fit.notation)
        self.correlation = correlation(self.term, y_name, pair, fit.notation)


def _choose_first_column(fit: Fit) -> int:
    """Return the column of X to begin with: a plain number if there is one, else a dummy."""
    parts = fit.model.design.column_parts
    varying = [j for j in fit.model.estimates.kept_columns if np.ptp(fit.X[:, j])]
    if not varying or not np.ptp(fit.y):
        raise OlseduError("A lesson needs a response and a predictor that both vary.")
    return min(varying, key=lambda j: (len(parts[j]), parts[j][0].level is not None))


def _get_values(column: Column) -> Array:
    """Return floats, unless the column has more digits than they hold."""
    return np.array(column.to_fractions()) if column.values.dtype == object else column.to_floats()


def _create_metadata(name: str, label: str, unit: str | None) -> ColumnMetadata:
    return ColumnMetadata(label=None if label == name else label, unit=unit)
