"""A model's predictors as the data give them, before any transform, for putting on an axis."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.numerals import format_rounded
from olsedu.core.types import Array
from olsedu.data.category import format_level
from olsedu.formula.functions.factors import unwrap_factor
from olsedu.formula.labels import DesignLabels
from olsedu.formula.tree import NodeKind
from olsedu.regression.comparison import find_model
from olsedu.regression.model import LinearModel

Setting = float | str  # one value of a predictor

MAX_DISCRETE_VALUES = 6  # a number with more distinct values is continuous
MAX_LISTED_SETTINGS = 3


def require_model(fit: object) -> LinearModel:
    model = find_model(fit)
    if model is None:
        raise OlseduError(f"This plot needs a fit, as made by lm, not a {type(fit).__name__}.")
    return model


class Predictors:
    """`columns` are all that the predictors read; `names` omits a matrix's constant column."""

    def __init__(self, model: LinearModel) -> None:
        self.design, self.labels = model.design, DesignLabels(model.design)
        self.columns = model.design.spec.formula.list_predictor_columns()
        constant = None if model.constant_column is None else model.terms[model.constant_column]
        self.names = [name for name in self.columns if name != constant]
        self._values: dict[str, Array] = {}

    def validate_name(self, name: str) -> str:
        if name not in self.names:
            raise create_unknown_name_error("predictor", name, self.names)
        return name

    def get_values(self, name: str) -> Array:
        """Return the predictor on the rows used, as floats or as text."""
        if name not in self._values:
            variable, rows = self.design.spec.variables[name], self.design.evaluator.rows
            is_text = variable.levels is not None
            self._values[name] = variable.to_array(rows) if is_text else variable.to_floats(rows)
        return self._values[name]

    def is_category(self, name: str) -> bool:
        if self.design.spec.variables[name].levels is not None:
            return True
        nodes = map(unwrap_factor, self.design.levels)
        return any(node.kind is NodeKind.NAME and node.text == name for node in nodes)

    def list_groups(self, name: str) -> list[Setting] | None:
        """Return the predictor's levels or its few values; None if it is continuous."""
        values = self.get_values(name)
        if levels := self.design.spec.variables[name].levels:
            present = set(values)
            return [level for level in levels if level in present]
        distinct: list[Setting] = np.unique(values[~np.isnan(values)]).tolist()
        return distinct if len(distinct) <= MAX_DISCRETE_VALUES or self.is_category(name) else None

    def get_typical_value(self, name: str) -> Setting:
        """Return the commonest level of a category, or the median of a number."""
        values = self.get_values(name)
        if not self.is_category(name):
            return float(np.nanquantile(values, 0.5, method="nearest"))
        present: list[Setting] = [v for v in values.tolist() if v is not None and v == v]
        return Counter(present).most_common(1)[0][0]

    def create_new_data(
        self, name: str, values: Array, settings: Mapping[str, Setting] | None = None
    ) -> dict[str, object]:
        """Return rows in which `name` varies, and the others have `settings` or typical values."""
        settings = settings or {}
        new_data: dict[str, object] = {name: values}
        for other in self.columns:
            if other != name:
                setting = settings[other] if other in settings else self.get_typical_value(other)
                new_data[other] = [setting] * len(values)
        return new_data

    def describe_fixed_values(self, *varying: str | None) -> str:
        fixed = [name for name in self.names if name not in varying]
        if len(fixed) > MAX_LISTED_SETTINGS:
            return "Other predictors at their median or commonest value"
        settings = (
            f"{self.labels.format_column(name, in_sentence=True)} = "
            f"{format_setting(self.get_typical_value(name))}"
            for name in fixed
        )
        return f"With {', '.join(settings)}" if fixed else ""


def format_setting(value: object) -> str:
    return format_rounded(value, 6) if isinstance(value, float) else format_level(value)
