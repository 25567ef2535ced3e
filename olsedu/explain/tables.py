"""A model's numbers as tables, with the column names of R's broom package."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction

from olsedu.core.exact_number import to_readable_fraction
from olsedu.core.reals import divide_or_nan, to_float
from olsedu.document.blocks import Block
from olsedu.document.renderable import Renderable
from olsedu.explain.labelled_table import LabelledTable
from olsedu.explain.notes import format_warnings
from olsedu.formula.labels import ColumnLabels, DesignLabels
from olsedu.formula.warnings import ResultWarning
from olsedu.notation.roles import Role
from olsedu.regression.inference import AnovaRow
from olsedu.regression.model import Guess, LinearModel
from olsedu.regression.partialling import compute_inflation_factors
from olsedu.regression.prediction import Prediction
from olsedu.regression.warnings import (
    list_anova_warnings,
    list_influence_warnings,
    list_model_warnings,
    list_overall_warnings,
)
from olsedu.table import Record, Table


def build_term_record(model: LinearModel, values: Sequence[object]) -> Record:
    """Return a value for each term, with nan for a redundant one."""
    redundant = model.estimates.solution.relations
    values = [to_readable_fraction(v) if isinstance(v, Fraction) else v for v in values]
    return Record({t: math.nan if j in redundant else values[j] for j, t in enumerate(model.terms)})


def get_term_labels(model: LinearModel) -> dict[str, str]:
    labels = DesignLabels(model.design)
    return {term: labels.format_term_axis(j) for j, term in enumerate(model.terms)}


def build_tidy_table(model: LinearModel, level: float) -> Table:
    inference = model.inference
    lower, upper = inference.compute_intervals(level)
    columns = {
        "term": model.terms,
        "estimate": model.estimates.coefficients,
        "std_error": inference.standard_errors,
        "statistic": inference.t_values,
        "p_value": inference.p_values,
        "conf_low": lower,
        "conf_high": upper,
    }
    notes = format_warnings(list_model_warnings(model))
    return LabelledTable(columns, notes, row_labels=get_term_labels(model))


def build_glance_record(model: LinearModel) -> Record:
    variation, inference = model.variation, model.inference
    figures = {
        "r_squared": variation.r_squared,
        "adj_r_squared": variation.adj_r_squared,
        "sigma": variation.sigma,
        "statistic": inference.f_statistic,
        "p_value": inference.f_p_value,
        "df": variation.df_model,
        "log_lik": inference.log_likelihood,
        "aic": inference.aic,
        "bic": inference.bic,
        "deviance": to_float(variation.ssr),
        "df_residual": variation.df_residual,
        "nobs": model.design.n,
        "n_dropped": model.design.input_row_count - model.design.n,
    }
    return Record(figures, notes=format_warnings(list_overall_warnings(model)))


def build_augmented_table(model: LinearModel) -> Table:
    influence = model.influence
    added = {
        "fitted": model.estimates.fitted.copy(),
        "resid": model.estimates.residuals.copy(),
        "hat": influence.leverage.copy(),
        "sigma": influence.leave_one_out_sigma,
        "cooksd": influence.cooks_distance,
        "std_resid": influence.standardized_residuals,
    }
    row_numbers = {"row": model.design.get_row_numbers()}
    return join_columns(row_numbers, model.design.to_table(), added, list_influence_warnings(model))


def build_anova_table(model: LinearModel) -> Table:
    variation = model.variation
    residual_row = AnovaRow("Residuals", variation.df_residual, variation.ssr, math.nan, math.nan)
    rows = [*model.inference.compute_anova(), residual_row]
    columns = {
        "term": [row.term for row in rows],
        "df": [row.df for row in rows],
        "sum_sq": [to_float(row.sum_of_squares) for row in rows],
        "mean_sq": [divide_or_nan(row.sum_of_squares, row.df) for row in rows],
        "statistic": [row.f for row in rows],
        "p_value": [row.p_value for row in rows],
    }
    notes = format_warnings(list_anova_warnings(model))
    return LabelledTable(columns, notes, row_labels=get_anova_labels(model))


def get_anova_labels(model: LinearModel) -> dict[str, str]:
    labels = DesignLabels(model.design)
    return {
        ":".join(node.label for node in term): labels.format_interaction(term)
        for term in model.design.spec.formula.terms
    }


def build_vif_record(model: LinearModel) -> Record:
    """Return the VIF of each term but the intercept, with nan for a redundant one."""
    factors = compute_inflation_factors(model.estimates)
    values = {
        term: to_float(factors[j].factor) if j in factors else math.nan
        for j, term in enumerate(model.terms)
        if j != model.constant_column
    }
    return Record(values, notes=format_warnings(list_model_warnings(model)))


def build_prediction_table(prediction: Prediction) -> Table:
    columns = {"fitted": prediction.fitted}
    if prediction.interval:
        columns |= {"lower": prediction.lower, "upper": prediction.upper}
    return join_columns({}, prediction.new_rows.table, columns, prediction.warnings)


class Guesses(Renderable):
    """`residuals` has a column for each line, and `lines` a row with its coefficients and SSR."""

    def __init__(self, model: LinearModel, guesses: Sequence[Guess]) -> None:
        estimates, design = model.estimates, model.design
        lines = {f"guess {i}": model.parse_guess(guess) for i, guess in enumerate(guesses, 1)}
        self.ssr = {name: to_float(estimates.compute_ssr(b)) for name, b in lines.items()}
        self.ssr["best"], lines["best"] = to_float(model.variation.ssr), estimates.beta

        residuals = {name: estimates.compute_residuals(b) for name, b in lines.items()}
        row_numbers = {"row": design.get_row_numbers()}
        self.residuals = join_columns(row_numbers, design.to_table(), residuals, design.warnings)
        self.residuals.title = "Residuals, y − ŷ, from each line"

        coefficients = Table(
            {term: [to_float(b[j]) for b in lines.values()] for j, term in enumerate(model.terms)}
        )
        self.lines = join_columns({"line": [*lines]}, coefficients, {"ssr": [*self.ssr.values()]})
        symbol = design.notation.get_symbol(Role.RESIDUAL_SQUARES)
        self.lines.title = (
            f"The sum of squared residuals ({symbol}) of each line: smaller is better"
        )
        self.lines.column_labels |= get_term_labels(model) | {"ssr": symbol}

    def to_blocks(self) -> Sequence[Block]:
        return [self.residuals, self.lines]


def join_columns(
    leading: Mapping[str, object],
    data: Table,
    trailing: Mapping[str, object],
    warnings: Sequence[ResultWarning] = (),
) -> LabelledTable:
    """Put the user's columns between the results. One whose name clashes gets an underscore."""
    reserved = {*leading, *trailing}
    new_names = {}
    for name in data:
        new_name = name
        while new_name in reserved or (new_name != name and new_name in data):
            new_name += "_"
        new_names[name] = new_name
    columns = {**leading, **{new_names[name]: data[name] for name in data}, **trailing}
    labels = ColumnLabels(data.metadata)
    headings = {new_names[name]: labels.format_column_axis(name) for name in data}
    labelled = {name: heading for name, heading in headings.items() if heading not in data}
    table = LabelledTable(columns, format_warnings(warnings), labelled)
    table.levels.update((new_names[name], levels) for name, levels in data.levels.items())
    table.metadata.update((new_names[name], value) for name, value in data.metadata.items())
    return table
