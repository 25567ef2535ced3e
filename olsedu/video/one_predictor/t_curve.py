"""The t distribution, with an observed t and the tails beyond it."""

import numpy as np
from manim import LEFT, Mobject, VGroup
from numpy.typing import ArrayLike

from olsedu.core.types import Array
from olsedu.regression.distributions import MIN_P_VALUE
from olsedu.table import format_p_value
from olsedu.video.layout import FORMULA_FONT_SIZE, RIGHT_HALF
from olsedu.video.mobjects.axes import AxisScale, axis
from olsedu.video.mobjects.formatting import figure
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.shapes import Arrow, Lines, Patch
from olsedu.video.mobjects.text import Formula
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.one_predictor.samples import compute_t_density
from olsedu.video.one_predictor.strip import STRIP_CELLS, create_strip_readout
lazy from olsedu.api.fit import Fit
lazy from olsedu.video.stage import Stage
lazy from olsedu.video.symbols import Symbols

T_LIMIT = 5.0  # the usual end of the axis
HEIGHT_PER_DENSITY = 1.6  # a normal curve peaks at 0.64 of the plot's height


def create_t_plot(name: str, limit: float, t_values: ArrayLike = ()) -> Plot:
    """Return a plot in the right half for t between ±`limit`.

    If any of `t_values` lie beyond an end, its outermost tick moves there and says so.
    """
    t_axis = axis(name, -limit, limit, pad=0, most=5)
    for end, sign, outermost_tick in (
        (-limit, "≤", min(t_axis.ticks)),
        (limit, "≥", max(t_axis.ticks)),
    ):
        if (np.asarray(t_values) / end > 1).any():
            del t_axis.ticks[outermost_tick]
            t_axis.ticks[end] = f"{sign}\xa0{figure(end)}"
    return Plot(t_axis, AxisScale("samples", 0, 1, {}), RIGHT_HALF)


class TCurve:
    """The density with `df` degrees of freedom in `plot`, which widens to hold an observed t."""

    def __init__(self, plot: Plot, df: int) -> None:
        self.plot, self._df = plot, df
        self._points = Dial(self._locate_curve(-T_LIMIT, T_LIMIT))
        self.curve = Lines(self._points, thickness=4)

    def _locate_curve(self, low: float, high: float) -> Array:
        t = np.sinh(np.linspace(np.arcsinh(low), np.arcsinh(high), 201))  # densest at the peak
        return self.plot.at(t, HEIGHT_PER_DENSITY * compute_t_density(t, self._df))

    def show_p_value(self, stage: Stage, fit: Fit, symbols: Symbols) -> list[Mobject]:
        """Become the null distribution of the slope of `fit`, and return the parts that show p."""
        t, p = fit.t_value[fit.terms[-1]], fit.p_value[fit.terms[-1]]
        old_plot, limit, self._df = self.plot, max(T_LIMIT, 1.15 * abs(t)), fit.df_residual
        self.plot = create_t_plot(f"t: {symbols.standard_error}s from a slope of 0", limit)
        stage.swap([old_plot], [self.plot], self._points.to(self._locate_curve(-limit, limit)))
        parts: list[Mobject] = [
            self._create_tails(t),
            create_strip_readout(0, '"rows"', fit.nobs),
            create_strip_readout(1, "t", t, "contrast"),
            _create_p_readout(p),
        ]
        stage.show(*parts)
        stage.wait(1.5)
        return parts

    def _create_tails(self, t: float) -> VGroup:
        """Return an arrow at `t`, and the area under the curve that is farther than it from 0."""
        parts = VGroup(Arrow(self.plot.at(t, [0.85, 0]), "contrast", thickness=6))
        for sign in (-1, 1):
            start, end = sign * abs(t), sign * self.plot.x.high
            base = self.plot.at([end, start], 0)
            outline = np.concatenate([self._locate_curve(start, end), base])
            parts.add(Patch(outline, "contrast", 0.6), Lines(base, "contrast", thickness=7))
        return parts


def _create_p_readout(p: float) -> Mobject:
    if p >= MIN_P_VALUE:
        return create_strip_readout(2, "p", p, "contrast")
    position = STRIP_CELLS[2].locate_point(0, 0.5)
    return Formula(
        "p {}", position, LEFT, "contrast", FORMULA_FONT_SIZE, values=[format_p_value(p)]
    )
