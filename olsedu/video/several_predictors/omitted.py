"""A scatter plot that is rebuilt from the parts of a fit, and the table that adds their slopes."""

from fractions import Fraction
from functools import partial

import numpy as np
from manim import LEFT, RIGHT, Animation, VGroup

from olsedu.core.types import Array
from olsedu.video.layout import Region
from olsedu.video.mobjects.axes import axis
from olsedu.video.mobjects.formatting import equals
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.plot_lines import clip_segments
from olsedu.video.mobjects.shapes import Arrow, Dashes, Lines, Patch
from olsedu.video.mobjects.text import Figure, Formula, Label
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.model_terms import is_binary
from olsedu.video.names import DisplayNames
from olsedu.video.several_predictors.controls import (
    OmittedColumn,
    list_omitted_columns,
    split_controls,
)
from olsedu.video.several_predictors.group_plot import (
    GROUP_PLOT,
    SLOPE_TABLE,
    GroupPlot,
    create_group_lines,
    create_predictor_axis,
    create_row_name,
    create_row_value,
)
from olsedu.video.several_predictors.grouping import (
    are_lines_crowded,
    format_term_names,
    group_rows,
)
from olsedu.video.several_predictors.markers import GROUP_COLOURS
lazy from olsedu.api.fit import Fit

SMALL_SHIFT_FRACTION = 0.35  # of the range of y
SUM_ROW_HEIGHT, MAX_PRODUCT_ROW_HEIGHT = 0.48, 1.7
FACTOR_ROW_HEIGHT, FACTOR_FONT_SIZE = 0.36, 0.34


class OmittedVariablePlot(GroupPlot):
    """Each y is the intercept + `shifts`, from the controls, + `slope` × x + its residual."""

    def __init__(self, fit: Fit) -> None:
        j, self.controls = split_controls(fit)
        super().__init__(fit, j, fit.fitted)
        self.data_plot, self.x, self.slope = self.plot, fit.X[:, j], fit.exact[fit.terms[j]]
        self.grouping, self.columns = group_rows(fit, self.controls), list_omitted_columns(fit)
        self.shifts = fit.X[:, [c.j for c in self.columns]] @ [
            float(c.coefficient) for c in self.columns
        ]
        self.is_crowded = are_lines_crowded(self.shifts[self.grouping.median_rows], self.x, fit.y)
        self.has_small_shifts = bool(0 < np.ptp(self.shifts) < SMALL_SHIFT_FRACTION * np.ptp(fit.y))
        self._wedge_rise = Dial(self._measure_rise(float(self.slope)))

    def _measure_rise(self, slope: float) -> float:
        """Return the height in the frame that `slope` gains from the least x to the greatest."""
        return float(self.plot.at(0, slope * np.ptp(self.x))[1] - self.plot.at(0, 0)[1])

    def create_parallel_lines(self) -> VGroup:
        """Return the model's line for each group, at the controls of its median row."""
        spans, rows = self.grouping.compute_spans(self.x), self.grouping.median_rows[:, None]
        heights = self.fit.fitted[rows] + float(self.slope) * (spans - self.x[rows])
        return create_group_lines(clip_segments(self.plot.at(spans, heights), self.plot.region))

    def zoom_in(self) -> list[Animation]:
        """Return the animations to a plot of the groups' lines around the mean of x."""
        rows, slope, centre = self.grouping.median_rows, float(self.slope), self.x.mean()
        heights = self.fit.fitted[rows] + slope * (centre - self.x[rows])
        half_width = 0.1 * np.ptp(self.x)
        if slope:  # the lines rise by at most half of their spread
            half_width = min(half_width, 0.25 * np.ptp(heights) / abs(slope))
        steps, names = np.array([-half_width, half_width]), DisplayNames(self.fit)
        x_axis = axis(names.terms[self.j], centre + steps, most=5, pad=0)
        y_axis = axis(names.response, heights[:, None] + slope * steps)
        return self.replot(Plot(x_axis, y_axis, GROUP_PLOT), self.x, self.fit.y, 3)

    def create_steps(self) -> VGroup:
        """Return each group's line in full, and an arrow from the first line to each other."""
        rows, plot = self.grouping.median_rows, self.plot
        intercepts = self.fit.fitted[rows] - float(self.slope) * self.x[rows]

        def locate_segment(x: Array, groups: list[int]) -> Array:
            ends = plot.at(x, intercepts[groups] + float(self.slope) * x)
            return clip_segments(ends, plot.region)

        start, end = max(self.x.min(), plot.x.low), min(self.x.max(), plot.x.high)
        x = np.linspace(start, end, len(rows) + 1)
        steps = VGroup()
        for index, colour in enumerate(GROUP_COLOURS[: len(rows)]):
            steps.add(Lines(locate_segment(x[[0, -1]], [index, index]), colour, thickness=2))
            if index:
                steps.add(Arrow(locate_segment(x[[index, index]], [0, index]), thickness=5))
        return steps

    def create_wedge(self) -> VGroup:
        """Return a dashed line with the slope that x contributes, and its gap from the trend."""

        def locate_dashes() -> Array:
            centre = self.swarm.positions().mean(axis=0)
            x_ends = self.swarm.locate_trend()[:, 0]
            heights = centre[1] + self._wedge_rise() * (x_ends - centre[0]) / np.ptp(x_ends)
            return clip_segments(np.column_stack([x_ends, heights]), self.plot.region)

        def locate_gap(end: int) -> Array:
            centre = self.swarm.positions().mean(axis=0)
            first, second = self.locate_trend()[end], locate_dashes()[end]
            # If either line leaves the plot early, the gap reaches the corner between them.
            inner, outer = sorted([first, second], key=lambda point: abs(point[0] - centre[0]))
            return np.array([centre, inner, (outer[0], inner[1]), outer])

        gaps = [Patch(partial(locate_gap, end), "residual", 0.4).set_z_index(3.2) for end in (0, 1)]
        return VGroup(*gaps, Dashes(locate_dashes, thickness=4).set_z_index(4.1))

    def plot_column(self, column: OmittedColumn) -> list[Animation]:
        """Return the animations to a plot of `column` against x."""
        z, name = self.fit.X[:, column.j], DisplayNames(self.fit).terms[column.j]
        z_axis = axis(name, z, column.auxiliary_fit.fitted, most=5, pad=0.12)
        if is_binary(z):
            z_axis = z_axis._replace(ticks={0: "0", 1: "1"})
        return self.replot(
            Plot(create_predictor_axis(self.fit, self.j), z_axis, GROUP_PLOT), self.x, z
        )

    def plot_shifts(self, is_magnified: bool = False) -> list[Animation]:
        """Return the animations to a plot of `shifts` against x.

        It has the scale of the data, unless `is_magnified`.
        """
        y_axis = self.data_plot.y
        height = 1.3 * np.ptp(self.shifts) if is_magnified else y_axis.high - y_axis.low
        middle = (self.shifts.min() + self.shifts.max()) / 2
        limits = middle + np.array([-0.5, 0.5]) * height
        name = f"Part from {format_term_names(self.fit, self.controls)}"
        shift_axis = axis(name, limits, self.shifts, pad=0)
        self._wedge_rise.value = np.zeros(())
        return self.replot(Plot(self.data_plot.x, shift_axis, GROUP_PLOT), self.x, self.shifts, 3)

    def plot_predictions(self) -> list[Animation]:
        """Return the animations that add the intercept and `slope` × x to every row."""
        animations = self.replot(self.data_plot, self.x, self.fit.fitted, 4)
        return [*animations, self._wedge_rise.to(self._measure_rise(float(self.slope)), 4)]


class BiasTable:
    """A column sum: the slope with the controls, a product for each column, and the slope alone."""

    def __init__(self, picture: OmittedVariablePlot) -> None:
        self.picture = picture
        count = len(picture.columns)
        height = min(MAX_PRODUCT_ROW_HEIGHT, (SLOPE_TABLE.height - 3 * SUM_ROW_HEIGHT) / count)
        weights = [SUM_ROW_HEIGHT, SUM_ROW_HEIGHT, *[height] * count, SUM_ROW_HEIGHT]
        region = SLOPE_TABLE._replace(bottom=SLOPE_TABLE.top - sum(weights))
        self.first_row, self.header, *rows, self.last_row = region.split_rows(*weights, gap=0)
        self.rows = dict(zip(picture.columns, rows, strict=True))

    def create_total(self, slope: Fraction) -> VGroup:
        """Return the last row, under a rule."""
        row = self.last_row
        rule = Lines([row.locate_point(0, 1), row.locate_point(1, 1)], "faint", thickness=2)
        row = row.inset(top=0.08, bottom=-0.08)
        # The rows are rounded, so they may not add up in the last digit.
        total = Figure(slope, row.locate_point(1, 0.5), RIGHT, "fit", 0.4, 2.7, formatter=equals)
        return VGroup(rule, create_row_name("Slope alone", row, "fit"), total)

    def create_first_row(self) -> VGroup:
        """Return the slope in the model with the controls."""
        row = self.first_row
        return VGroup(
            create_row_name("Adjusted slope", row), create_row_value(self.picture.slope, row)
        )

    def create_coefficients(self) -> VGroup:
        """Return a header, and each column's name over the first factor of its product."""
        position = self.header.locate_point(0, 0.5)
        parts = VGroup(Label("+ each coefficient × its slope:", position, LEFT, "residual", 0.36))
        for column in self.rows:
            position = self._split_row(column)[1].locate_point(0.39, 0.5)
            values = [column.coefficient]
            factor = Formula("{} times", position, RIGHT, size=FACTOR_FONT_SIZE, values=values)
            parts.add(self._create_name(column), factor)
        return parts

    def _split_row(self, column: OmittedColumn) -> tuple[Region, Region]:
        row = self.rows[column].inset(bottom=max(0, (self.rows[column].height - 0.8) / 4))
        name_row = row.inset(bottom=FACTOR_ROW_HEIGHT)
        return name_row, row._replace(top=name_row.bottom)

    def _create_name(self, column: OmittedColumn) -> Label:
        """Return the name of `column`, in its group's colour if it is a level's dummy."""
        grouping, row = self.picture.grouping, self._split_row(column)[0]
        text, colour = DisplayNames(self.picture.fit).terms[column.j].label, "ink"
        if grouping.is_dummy_coded and len(self.rows) > 1:
            index = 1 + list(self.rows).index(column)
            text, colour = grouping.labels[index], GROUP_COLOURS[index]
        position = row.locate_point(0, 0.5)
        return Label(text, position, LEFT, colour, 0.36, row.width - 1.75, max_height=row.height)

    def copy_slope(self, column: OmittedColumn, value: Fraction) -> tuple[Figure, Animation]:
        """Return `value` beside the trend line, and the animation that takes it into its row."""
        position = Dial(self.picture.locate_trend().mean(axis=0) + np.array([0, 0.4]))
        target = self._split_row(column)[1].locate_point(0.42, 0.5)
        number = Figure(value, position, LEFT, "fit", FACTOR_FONT_SIZE, room=2.7)
        return number, position.to(target, 1.2)

    def create_product(self, column: OmittedColumn) -> Figure:
        """Return the product of the coefficient of `column` and its slope."""
        return create_row_value(column.bias, self._split_row(column)[0], "residual")
