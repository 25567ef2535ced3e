"""`Correlation`: Pearson's r for two columns."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

lazy from matplotlib.axes import Axes

from olsedu.api.designs import build_explained_design
from olsedu.core.reals import to_float
from olsedu.core.trace_options import MaxRows, use_trace_options
from olsedu.core.types import Array
from olsedu.document.blocks import Block, BulletList
from olsedu.document.renderable import Prose, Renderable
from olsedu.document.steps import Steps
from olsedu.explain.notes import format_warnings
from olsedu.formula.labels import DesignLabels
from olsedu.formula.specs import create_pair_spec
from olsedu.maths import format_math, format_result
from olsedu.notation.convention import Notation
from olsedu.notation.loading import NotationSource
from olsedu.regression.correlation import PairModel
from olsedu.regression.correlation_inference import (
    compute_correlation_bounds,
    compute_correlation_test,
    list_correlation_warnings,
)
lazy from olsedu.explain.interpretation import interpret_correlation
lazy from olsedu.explain.traces.correlation_inference import trace_correlation_figure
lazy from olsedu.plots.automatic import plot_correlation


def correlation(x: Any, y: Any, data: Any = None, notation: NotationSource = None) -> Correlation:
    """Return r on the complete pairs. Give two sequences, or two names and `data`."""
    design = build_explained_design(create_pair_spec(x, y, data), notation)
    return Correlation(PairModel(design))


class Correlation(Renderable):
    """How tightly two columns follow a straight line. Start with `r`, `steps()` or `plot()`."""

    def __init__(self, model: PairModel) -> None:
        self._model = model

    def __float__(self) -> float:
        return self.r

    @property
    def model(self) -> PairModel:
        """The exact columns and sums behind these results."""
        return self._model

    def steps(
        self,
        figure: str | None = None,
        level: float = 0.95,
        *,
        digits: int | None = None,
        max_rows: MaxRows = "auto",
    ) -> Steps:
        """Return the work: means, standard deviations, Z-scores, and their products over n − 1.

        `figure` is "r", "t", "p_value" or "interval", which takes `level`. `digits` and `max_rows`
        are those of `Fit.steps`.
        """
        with use_trace_options(digits, max_rows):
            return trace_correlation_figure(self._model, figure, level)

    def conf_int(self, level: float = 0.95) -> tuple[float, float]:
        """Return the ends of the interval for the population's correlation, by Fisher's z."""
        return compute_correlation_bounds(self._model, level)

    def interpret(self) -> Prose:
        """Return r in words."""
        return Prose.from_blocks(interpret_correlation(self._model))

    def plot(self, ax: Axes | None = None, **options: object) -> Axes:
        """Draw the Z-scores by quadrant, with the options of `olsedu.plots.quadrants`."""
        return plot_correlation(self, ax, options)

    def to_blocks(self) -> Sequence[Block]:
        """Return what the correlation displays by itself."""
        x_label = self.labels.format_term(1, in_sentence=True)
        y_label = self.labels.format_response(in_sentence=True)
        heading = f"Correlation of {x_label} and {y_label}, on {self.n:,} pairs"
        return [heading, format_result(format_math("r"), self.r), BulletList(self.notes)]

    @cached_property
    def r(self) -> float:
        """Pearson's correlation, or nan if a column does not vary."""
        return self._model.r

    @property
    def t_value(self) -> float:
        """r √(n − 2) / √(1 − r²), or nan if r is undefined or ±1."""
        return compute_correlation_test(self._model).t

    @property
    def p_value(self) -> float:
        """The two-sided p-value for the hypothesis that the population's correlation is zero."""
        return compute_correlation_test(self._model).p_value

    @cached_property
    def notes(self) -> list[str]:
        """What a reader of the result must know, such as the rows that were dropped."""
        return format_warnings(list_correlation_warnings(self._model))

    @property
    def notation(self) -> Notation:
        """The textbook symbols in which every output of this result is written."""
        return self._model.design.notation

    @property
    def labels(self) -> DesignLabels:
        """How each column and term is named in tables, sentences and plots."""
        return DesignLabels(self._model.design)

    @property
    def n(self) -> int:
        """The number of complete pairs."""
        return self._model.design.n

    @property
    def x_name(self) -> str:
        """The name of x."""
        return self._model.x.name

    @property
    def x(self) -> Array:
        """The values of x in the complete pairs."""
        return self._model.x.values.to_floats()

    @property
    def mean_x(self) -> float:
        """The mean of x."""
        return to_float(self._model.x.mean)

    @property
    def sd_x(self) -> float:
        """The standard deviation of x, with n − 1."""
        return to_float(self._model.x.sd)

    @property
    def zx(self) -> Array:
        """The Z-scores of x."""
        return self._model.x.compute_z_scores()

    @property
    def y_name(self) -> str:
        """The name of y."""
        return self._model.y.name

    @property
    def y(self) -> Array:
        """The values of y in the complete pairs."""
        return self._model.y.values.to_floats()

    @property
    def mean_y(self) -> float:
        """The mean of y."""
        return to_float(self._model.y.mean)

    @property
    def sd_y(self) -> float:
        """The standard deviation of y, with n − 1."""
        return to_float(self._model.y.sd)

    @property
    def zy(self) -> Array:
        """The Z-scores of y."""
        return self._model.y.compute_z_scores()
