"""The options that say how to fit a model, defined once for every command that takes DATA."""

from dataclasses import dataclass, fields
from typing import Annotated

from typer import Context, Option

import olsedu as ols
from olsedu.cli.options import parse_column_entries
from olsedu.cli.validation import reject_options
from olsedu.notation.convention import Notation
from olsedu.table import Table
lazy from olsedu.api.fit import Fit


@dataclass(frozen=True)
class FittingOptions:
    """The options for fitting a model. Each field becomes a command-line option."""

    weights: Annotated[
        str | None, Option(metavar="EXPRESSION", help="Weight the rows by a column, or by 1/x^2.")
    ] = None
    reference: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=LEVEL", help="A category's baseline. Repeat it for other columns."),
    ] = None
    se: Annotated[str | None, Option(metavar="HC0..HC3", help="Robust standard errors.")] = None

    def fit_model(self, formula: str, table: Table, notation: Notation) -> Fit:
        levels = parse_column_entries(self.reference, "--reference", "level", example="sex=male")
        return ols.lm(formula, table, self.weights, levels, self.se, notation)


FITTING_OPTION_NAMES = [field.name for field in fields(FittingOptions)]


def reject_fitting_options(context: Context) -> None:
    """Raise OlseduError if a fitting option was passed to a command that fits no model."""
    reason = f'with {context.command_path}, which fits no model. Use: olsedu fit DATA "y ~ x"'
    reject_options(context, FITTING_OPTION_NAMES, reason)
