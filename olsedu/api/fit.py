"""`Fit`: a model's results, and every way to look into them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, overload

import numpy as np
lazy from matplotlib.axes import Axes

from olsedu.api.designs import build_explained_design
from olsedu.core.errors import OlseduError
from olsedu.core.exact_number import ExactStatistic, to_exact_array
from olsedu.core.reals import to_float
from olsedu.core.text import format_count, format_list
from olsedu.core.trace_options import MaxRows, use_trace_options
from olsedu.core.types import Array
from olsedu.document.blocks import Block
from olsedu.document.renderable import Document, Prose, Renderable
from olsedu.document.steps import Steps
from olsedu.explain import tables
from olsedu.explain.notes import format_warnings
from olsedu.explain.traces.registry import describe_figures, trace_figure
from olsedu.formula.labels import DesignLabels
from olsedu.formula.specs import derive_spec
from olsedu.linalg.elimination import RowOperation
from olsedu.notation.convention import Notation
from olsedu.regression.model import Guess, LinearModel
from olsedu.regression.prediction import compute_prediction, parse_interval
from olsedu.regression.warnings import list_model_warnings
from olsedu.table import Record, Table
lazy from olsedu.api.fit_matrices import create_hat_matrix, create_vcov
lazy from olsedu.api.hypothesis import HypothesisTest
lazy from olsedu.api.matrix import Matrix
lazy from olsedu.explain.equations import format_symbolic_equation, list_fitted_equations
lazy from olsedu.explain.hypotheses import read_hypotheses
lazy from olsedu.explain.interpretation import interpret_model
lazy from olsedu.explain.summary import build_brief, build_summary
lazy from olsedu.plots.automatic import plot_fit
lazy from olsedu.regression.hypothesis import compute_hypothesis_test
lazy from olsedu.regression.nested import compute_nested_test


def _list_figures_in_docstring[Method: Callable[..., Steps]](method: Method) -> Method:
    method.__doc__ = f"{method.__doc__}{describe_figures()}"
    return method


class Fit(Renderable):
    """A least-squares fit, from `lm`, `fit_line`, `least_squares` or `fit_line_from_summary`.

    Start with `summary()`, `steps()`, `interpret()` or `plot()`. A statistic that is undefined is
    nan, and `notes` says why.
    """

    def __init__(self, model: LinearModel) -> None:
        self._model = model

    @property
    def model(self) -> LinearModel:
        """The parts behind these results: design, estimates, variation, influence and so on."""
        return self._model

    # Reading the results

    def summary(self) -> Document:
        """Return the coefficients with their tests, σ, R² and F, as R's summary() does."""
        return build_summary(self._model)

    def equation(self) -> Prose:
        """Return the model in symbols, and then in numbers."""
        model = self._model
        return Prose.from_blocks([format_symbolic_equation(model), *list_fitted_equations(model)])

    def interpret(self) -> Prose:
        """Return the results in words."""
        return Prose.from_blocks(interpret_model(self._model))

    @_list_figures_in_docstring
    def steps(
        self,
        figure: str | None = None,
        of: Any = None,
        level: float = 0.95,
        *,
        digits: int | None = None,
        max_rows: MaxRows = "auto",
    ) -> Steps:
        """Return the work behind the coefficients, or behind another figure.

        Parameters
        ----------
        figure : str, optional
            One of the figures below.
        of : optional
            The term or the row, for a figure that takes one.
        level : float
            The confidence level of an interval.
        digits : int, optional
            The significant digits of each result, from 1 to 15. The numbers that a result is
            computed from keep as many more as a calculator needs to reproduce it.
        max_rows : int or None, optional
            The most rows that a table prints, or None for all. By default a table of up to 40
            rows is printed whole.

        Notes
        -----
        """
        with use_trace_options(digits, max_rows):
            return trace_figure(self._model, figure, of, level)

    def plot(self, ax: Axes | None = None, **options: object) -> Axes:
        """Draw the plot of `olsedu.plots` that suits this model, with its `options`."""
        return plot_fit(self, ax, options)

    def to_blocks(self) -> Sequence[Block]:
        """Return what the fit displays by itself: its equation, n, R² and notes."""
        return build_brief(self._model)

    @cached_property
    def notes(self) -> list[str]:
        """What a reader of the results must know: rows dropped, a redundant column and so on."""
        return format_warnings(list_model_warnings(self._model))

    # Tables

    def tidy(self, level: float = 0.95) -> Table:
        """Return a row for each coefficient, with its test and its confidence interval."""
        return tables.build_tidy_table(self._model, level)

    def glance(self) -> Record:
        """Return the figures of the model as a whole: R², σ, F, the likelihood and the counts."""
        return tables.build_glance_record(self._model)

    def augment(self) -> Table:
        """Return each row used, with its number in the data, its fitted value and its influence."""
        return tables.build_augmented_table(self._model)

    @overload
    def anova(self) -> Table: ...
    @overload
    def anova(self, other: Fit) -> HypothesisTest: ...
    def anova(self, other: Fit | None = None) -> Table | HypothesisTest:
        """Return the classical F test of what each term adds to those before it.

        With `other`, a larger or a smaller model of the same rows, return the F test of the two.
        """
        if other is None:
            return tables.build_anova_table(self._model)
        return HypothesisTest(compute_nested_test(self._model, other))

    def test_hypothesis(self, *hypotheses: str | Sequence[str]) -> HypothesisTest:
        """Return the joint F test of linear restrictions, such as "hp = 0" and "wt = 2 * qsec".

        The name of a category, as in "species = 0", stands for all its coefficients. With robust
        standard errors this is the Wald test.
        """
        restrictions = read_hypotheses(self._model, hypotheses)
        return HypothesisTest(compute_hypothesis_test(self._model, restrictions))

    def predict(self, new: Any = None, interval: str | None = None, level: float = 0.95) -> Table:
        """Return a prediction for each row of `new`, or of the fitted data.

        A "confidence" `interval` is for the mean of y there, and a "prediction" one for one case.
        """
        prediction = compute_prediction(self._model, new, parse_interval(interval, level), level)
        return tables.build_prediction_table(prediction)

    # Other lines and other models

    def guesses(self, *lines: Any) -> tables.Guesses:
        """Return the residuals and SSR of each guess, such as (1, 0.5), beside the best line's."""
        is_one_list = len(lines) == 1 and np.array(lines[0], object).ndim == 2
        return tables.Guesses(self._model, lines[0] if is_one_list else lines)

    def ssr_of(self, coefficients: Guess) -> Fraction:
        """Return the exact SSR of any coefficients, given in order or by term."""
        return ExactStatistic(
            self._model.estimates.compute_ssr(self._model.parse_guess(coefficients))
        )

    def refit(
        self, formula: str | None = None, reference: Mapping[str, object] | None = None
    ) -> Fit:
        """Fit another `formula` of this fit's columns, or other baselines, on the same rows."""
        spec = derive_spec(self._model.design.spec, formula, reference)
        return Fit(
            LinearModel(build_explained_design(spec, self.notation), self._model.robust_kind)
        )

    # A figure for each term

    @cached_property
    def coef(self) -> Record:
        """Each coefficient: the exact answer, rounded once. A redundant term has nan."""
        return tables.build_term_record(self._model, self._model.estimates.coefficients)

    @cached_property
    def exact(self) -> Record:
        """Each coefficient as a Fraction. For a wide model this is slow."""
        return tables.build_term_record(self._model, self._model.estimates.exact_beta)

    @cached_property
    def std_error(self) -> Record:
        """Each coefficient's standard error, of the kind that `se` names."""
        return tables.build_term_record(self._model, self._model.inference.standard_errors)

    @cached_property
    def t_value(self) -> Record:
        """Each coefficient over its standard error."""
        return tables.build_term_record(self._model, self._model.inference.t_values)

    @cached_property
    def p_value(self) -> Record:
        """Each coefficient's two-sided p-value, for the hypothesis that it is zero."""
        return tables.build_term_record(self._model, self._model.inference.p_values)

    @cached_property
    def vif(self) -> Record:
        """Each slope's variance inflation factor, 1 / (1 − R²) from its regression on the rest."""
        return tables.build_vif_record(self._model)

    @cached_property
    def vcov(self) -> Matrix:
        """The coefficients' covariance, of the kind that `se` names. A redundant term has zeros."""
        return create_vcov(self._model)

    # Single figures

    @property
    def intercept(self) -> float:
        """The predicted y when every predictor is zero."""
        return to_float(self._model.estimates.intercept)

    @property
    def slope(self) -> float:
        """The coefficient of the only predictor."""
        slopes = [term for j, term in enumerate(self.terms) if j != self._model.constant_column]
        if len(slopes) != 1:
            raise OlseduError(
                f"This model has {format_count(len(slopes), 'slope')}, not one. "
                f"Ask .coef for {format_list(map(repr, self.terms), 'or')}."
            )
        return float(self.coef[slopes[0]])

    @property
    def r_squared(self) -> float:
        """The share of the total sum of squares that the model explains."""
        return self._model.variation.r_squared

    @property
    def adj_r_squared(self) -> float:
        """R², adjusted for the number of coefficients."""
        return self._model.variation.adj_r_squared

    @property
    def sigma(self) -> float:
        """The residual standard deviation."""
        return self._model.variation.sigma

    @property
    def ssr(self) -> Fraction:
        """The sum of squared residuals."""
        return ExactStatistic(self._model.variation.ssr)

    @property
    def ess(self) -> Fraction:
        """The explained sum of squares, TSS − SSR."""
        return ExactStatistic(self._model.variation.ess)

    @property
    def tss(self) -> Fraction:
        """The total sum of squares: about the mean or, with no intercept, about zero."""
        return ExactStatistic(self._model.variation.tss)

    @property
    def nobs(self) -> int:
        """The number of rows used."""
        return self._model.design.n

    @property
    def rank(self) -> int:
        """The number of coefficients that are not redundant."""
        return len(self._model.estimates.kept_columns)

    @property
    def df_residual(self) -> int:
        """The residual degrees of freedom, nobs − rank."""
        return self.nobs - self.rank

    # The specification

    @property
    def formula(self) -> str:
        """The formula, as R prints it."""
        return self._model.design.spec.formula.text

    @property
    def response(self) -> str:
        """The name of y."""
        return self._model.response

    @property
    def terms(self) -> list[str]:
        """The name of each column of X."""
        return list(self._model.terms)

    @property
    def levels(self) -> dict[str, list[str]]:
        """The levels of each category, with the baseline first."""
        return {node.label: list(levels) for node, levels in self._model.design.levels.items()}

    @property
    def has_intercept(self) -> bool:
        """Whether X has a constant column."""
        return self._model.has_intercept

    @property
    def se(self) -> str | None:
        """The kind of robust standard error, such as "HC3", or None for the classical ones."""
        return self._model.robust_kind.value if self._model.robust_kind else None

    @property
    def notation(self) -> Notation:
        """The textbook symbols in which every output of this result is written."""
        return self._model.design.notation

    @property
    def labels(self) -> DesignLabels:
        """How each column and term is named in tables, sentences and plots."""
        return DesignLabels(self._model.design)

    # The rows used

    @property
    def data(self) -> Table:
        """The columns that the model reads, on the rows that it used."""
        return self._model.design.to_table()

    @property
    def X(self) -> Array:
        """The design matrix, as floats."""
        return self._model.estimates.X

    @property
    def y(self) -> Array:
        """The response, as floats."""
        return self._model.estimates.y

    @property
    def weights(self) -> Array | None:
        """Each row's weight, or None if the fit has none."""
        return self._model.estimates.weights

    @property
    def fitted(self) -> Array:
        """Each row's fitted value, ŷ."""
        return self._model.estimates.fitted

    @property
    def resid(self) -> Array:
        """Each row's residual, y − ŷ."""
        return self._model.estimates.residuals

    @property
    def hat(self) -> Array:
        """Each row's leverage: how strongly its y pulls its own fitted value."""
        return self._model.influence.leverage

    @property
    def cooks_distance(self) -> Array:
        """Each row's Cook's distance: how far the fitted values move if it is left out."""
        return self._model.influence.cooks_distance

    @cached_property
    def hat_matrix(self) -> Matrix:
        """H = X(X′X)⁻¹X′, which turns y into ŷ. Its diagonal is `hat`. It needs a small n."""
        return create_hat_matrix(self._model)

    # The normal equations

    @cached_property
    def xtx(self) -> Array:
        """X′X, in Fractions."""
        return to_exact_array(self._model.estimates.equations.xtx, ExactStatistic)

    @cached_property
    def xty(self) -> Array:
        """X′y, in Fractions."""
        return to_exact_array(self._model.estimates.equations.xty, ExactStatistic)

    @cached_property
    def inverse(self) -> Array:
        """(X′X)⁻¹ in Fractions, with zeros in the row and column of a redundant term."""
        inversion = self._model.estimates.solver.exact_solution.inversion
        return to_exact_array(inversion.inverse, ExactStatistic)

    def row_operations(self) -> Iterator[RowOperation]:
        """Yield each operation that inverts X′X, with the matrix [X′X | I] as it leaves it."""
        return self._model.estimates.iter_row_operations()
