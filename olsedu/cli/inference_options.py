"""The options of `olsedu fit` that test restrictions, or that give statistics in place of data."""

import inspect
import re
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

import olsedu as ols
from olsedu.cli.fitting import FittingOptions
from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.notation.convention import Notation
from olsedu.table import Table
lazy from olsedu.api.fit import Fit
lazy from olsedu.api.hypothesis import HypothesisTest
lazy from olsedu.formula.terms import read_formula

SUMMARY_EXAMPLE = "n=20 mean_x=5 mean_y=70 sd_x=2 sd_y=8 r=0.6"
STATISTIC_NAME = re.compile(r"[,;\s]*\b([A-Za-z_]+)\s*=")

SummaryOption = Annotated[
    str | None,
    Option(
        metavar="STATISTICS",
        help=f'Fit a line with no data, from "{SUMMARY_EXAMPLE}"; or from n, sum_x, sum_y, sum_xx, '
        "sum_xy and sum_yy.",
    ),
]


@dataclass(frozen=True)
class HypothesisOptions:
    """The options for an F test. Each field becomes a command-line option."""

    test: Annotated[
        list[str] | None,
        Option(metavar="HYPOTHESIS", help='Test "hp = 0". Repeat it to test several jointly.'),
    ] = None
    nested: Annotated[
        str | None,
        Option(metavar="FORMULA", help="Test this model against a smaller or a larger one."),
    ] = None

    def run_tests(
        self, fit: Fit, table: Table | None, fitting_options: FittingOptions
    ) -> dict[str, HypothesisTest]:
        """Return each test that was requested, by the name of its option."""
        tests = {}
        if self.test:
            tests["test"] = fit.test_hypothesis(self.test)
        if self.nested is not None and table is not None:
            tests["nested"] = fit.anova(_fit_other_model(fit, self.nested, table, fitting_options))
        return tests


def _fit_other_model(fit: Fit, formula: str, table: Table, options: FittingOptions) -> Fit:
    """A model that needs no other column is fitted on the rows of `fit`."""
    columns = read_formula(formula, table.columns).list_columns()
    if fit.model.design.spec.variables.keys() >= set(columns):
        return fit.refit(formula)
    return options.fit_model(formula, table, fit.notation)


def fit_summary(text: str, notation: Notation) -> Fit:
    """Fit the line for the value of --summary, which is NAME=VALUE for each statistic."""
    leading_text, *parts = STATISTIC_NAME.split(text)
    if leading_text.strip() or not parts:
        raise OlseduError(
            f'--summary takes NAME=VALUE pairs, as in "{SUMMARY_EXAMPLE}"; got {text!r}.'
        )
    known_names = inspect.signature(ols.fit_line_from_summary).parameters.keys() - {"notation"}
    arguments: dict[str, Any] = {}  # texts, which the function validates
    for name, value in zip(parts[::2], parts[1::2], strict=True):
        if name.lower() not in known_names:
            raise create_unknown_name_error("statistic", name, sorted(known_names))
        if name.lower() in arguments:
            raise OlseduError(f"--summary takes each statistic once; got {name!r} twice.")
        arguments[name.lower()] = value.strip(" \t\n,;")
    return ols.fit_line_from_summary(**arguments, notation=notation)
