"""What the scenes with a coloured scatter plot and a table of slopes have in common."""

from functools import partial

import numpy as np
from manim import LEFT, RIGHT, Animation, VGroup

from olsedu.core.numerals import Number
from olsedu.core.types import Array
from olsedu.video.layout import BODY, NOTE_FONT_SIZE, TOP_STRIP, Region
from olsedu.video.mobjects.axes import AxisScale, axis
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.plot_lines import clip_segments
from olsedu.video.mobjects.plot_sequence import replace_parts
from olsedu.video.mobjects.scatter import fitted_line
from olsedu.video.mobjects.shapes import Lines, Live, get_current_value
from olsedu.video.mobjects.text import Figure, Label
from olsedu.video.model_terms import is_binary, list_terms
from olsedu.video.names import DisplayNames
from olsedu.video.several_predictors.grouping import group_by_level
from olsedu.video.several_predictors.markers import GROUP_COLOURS
from olsedu.video.several_predictors.swarm import Swarm, compute_axis_padding
lazy from olsedu.api.fit import Fit

_PLOT_AREA, SLOPE_TABLE = BODY.inset(top=TOP_STRIP.height + 0.1).split_columns(9, 5)
GROUP_PLOT = _PLOT_AREA.reserve_axis_margins()  # below the legend of the groups


class GroupPlot:
    """The rows of `fit` as a `swarm` on `plot`, which starts as y against column `j` of X."""

    def __init__(self, fit: Fit, j: int, *extra_heights: Array) -> None:
        self.fit, self.j = fit, j
        y_axis = axis(DisplayNames(fit).response, fit.y, *extra_heights)
        self.plot = Plot(create_predictor_axis(fit, j), y_axis, GROUP_PLOT)
        self.swarm = Swarm(self.plot.at(fit.X[:, j], fit.y))

    def replace_axes(self, plot: Plot, seconds: float) -> list[Animation]:
        """Return the animations that make `plot` the current one."""
        old_plot, self.plot = self.plot, plot
        if plot is old_plot:
            return []
        return replace_parts(old_plot, plot, seconds)

    def replot(self, plot: Plot, x: Array, y: Array, seconds: float = 2) -> list[Animation]:
        """Return the animations that move the rows to (`x`, `y`) on `plot`."""
        return [*self.replace_axes(plot, seconds), *self.swarm.move_to(plot.at(x, y), seconds)]

    def locate_trend(self) -> Array:
        """Return the ends of the least-squares line of the rows, wherever they are."""
        return clip_segments(self.swarm.locate_trend(), self.plot.region)

    def create_trend(self) -> Lines:
        """Return that line as a live shape."""
        return fitted_line(self.locate_trend)


def create_predictor_axis(fit: Fit, j: int) -> AxisScale:
    """Return the axis of column `j` of X. A 0/1 column has just its two levels as ticks."""
    x, name = fit.X[:, j], DisplayNames(fit).terms[j]
    if not is_binary(x):
        return axis(name, x, most=6, pad=compute_axis_padding(x))
    title, labels = name.title, ["0", "1"]
    for term in list_terms(fit):
        if term.columns == [j]:
            title, labels, *_ = group_by_level(fit, term)
    return axis(title, x, pad=compute_axis_padding(x))._replace(ticks=dict(enumerate(labels)))


def create_group_lines(segments: Live[Array]) -> VGroup:
    """Return a line for each group, in its colour, with a border that separates it from dots."""

    def get_segment(index: int) -> Array:
        return np.asarray(get_current_value(segments)[index])

    lines = [
        Lines(partial(get_segment, index), GROUP_COLOURS[index], thickness=5.5)
        for index in range(len(get_current_value(segments)))
    ]
    return VGroup(Lines(segments, "paper", 0.85, thickness=9), *lines).set_z_index(3.5)


def create_row_name(text: str, row: Region, colour: str = "ink") -> Label:
    """Return `text` at the left of a table's `row`, leaving space for `create_row_value`."""
    position, width = row.locate_point(0, 0.5), row.width - 1.75
    return Label(text, position, LEFT, colour, NOTE_FONT_SIZE, width, max_height=row.height)


def create_row_value(value: Live[Number], row: Region, colour: str = "ink") -> Figure:
    """Return `value` at the right of a table's `row`."""
    return Figure(value, row.locate_point(1, 0.5), RIGHT, colour, size=0.4, room=1.65)
