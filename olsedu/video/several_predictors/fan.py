"""A line for each value of a moderator, parallel at first, and the table of their slopes."""

from fractions import Fraction
from functools import partial

import numpy as np
from manim import DL, DR, LEFT, RIGHT, UL, UR, Animation, VGroup

from olsedu.video.mobjects.axes import axis
from olsedu.video.mobjects.formatting import equals, format_operand
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.plot_sequence import PlotSequence
from olsedu.video.mobjects.shapes import Arrow, Dashes, Patch
from olsedu.video.mobjects.text import Figure, Formula, Label, Readout
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.names import DisplayNames
from olsedu.video.several_predictors.group_plot import (
    GROUP_PLOT,
    SLOPE_TABLE,
    GroupPlot,
    create_group_lines,
)
from olsedu.video.several_predictors.markers import GROUP_COLOURS, Markers, create_mean_markers
from olsedu.video.several_predictors.moderation import ModeratedLines
from olsedu.video.symbols import Symbols


class FanPlot(GroupPlot):
    """The rows and `lines`, which are parallel until the dial `progress` goes from 0 to 1."""

    def __init__(self, lines: ModeratedLines) -> None:
        self.lines, self.gaps, self.progress = lines, lines.compute_gaps(), Dial()
        heights = lines.predict_ends(0), lines.predict_ends(), self.gaps.first, self.gaps.copied
        super().__init__(lines.fit, lines.roles.x_column, *heights)
        name = DisplayNames(self.fit).response.add_prefix("mean")
        self.means_plot = Plot(self.plot.x, axis(name, *heights, pad=0.12), GROUP_PLOT)
        self.view = PlotSequence(self.plot, self.means_plot)

    def create_lines(self) -> VGroup:
        """Return each group's line."""
        lines = self.lines
        return create_group_lines(
            lambda: self.view.at(lines.spans, lines.predict_ends(float(self.progress())))
        )

    def create_cell_markers(self) -> VGroup:
        """Return a marker at each group's mean for each value of x."""
        markers = VGroup()
        for index, means in enumerate(self.lines.compute_cell_means()):
            markers.add(create_mean_markers(partial(self.view.at, [0, 1], means), index, 0.12))
        return markers

    def label_cell_means(self) -> VGroup:
        """Return the values of four means, each outside its marker. More would overlap."""
        means, labels = self.lines.compute_cell_means(), VGroup()
        if len(means) > 2:
            return labels
        for x, anchors in enumerate([(DR, UR), (DL, UL)]):
            for group, anchor in zip(np.argsort(-means[:, x]), anchors, strict=True):
                position = self.view.at(x, means[group, x]) - anchor[:2] * (0.2, 0.06)
                colour = GROUP_COLOURS[group]
                labels.add(Figure(means[group, x], position, anchor, colour, 0.36, room=1.1))
        return labels

    def copy_first_slope(self) -> tuple[Dashes, Animation]:
        """Return dashed copies of the first line, and the animation to the start of each other."""
        heights = Dial(self.gaps.first)
        copies = Dashes(lambda: self.view.at(self.gaps.x, heights()), thickness=4)
        return copies.set_z_index(4), heights.to(self.gaps.copied, 3)

    def create_gaps(self) -> VGroup:
        """Return the wedge between each line and its copy of the first, and an arrow across it."""
        x, own, _, copied = self.gaps
        parts = VGroup()
        for (start, tip), (_, tail) in zip(
            self.view.at(x, own), self.view.at(x, copied), strict=True
        ):
            parts.add(Patch([start, tip, tail], "residual", 0.3))
            parts.add(Arrow([tail, tip], "residual", thickness=6).set_z_index(4.6))
        return parts


class SlopeTable:
    """A row for each of `lines`, with its slope and its difference from the first."""

    def __init__(self, lines: ModeratedLines, progress: Dial) -> None:
        self.lines, self.progress = lines, progress
        count = len(lines.z)
        row_height = min(0.62, 3.6 / count)
        weights = [0.6, 0.55, *[row_height] * count]
        region = SLOPE_TABLE._replace(bottom=SLOPE_TABLE.top - sum(weights))
        self.ssr_row, self.header, *self.rows = region.split_rows(*weights, gap=0)
        self.footer = SLOPE_TABLE._replace(top=region.bottom)

    def create_ssr(self, is_trial: bool) -> Readout:
        """Return the sum of squared residuals of the lines."""
        symbol, position = Symbols(self.lines.fit, is_trial).ssr, self.ssr_row.locate_point(0, 0.5)

        def compute_ssr() -> Fraction:
            return self.lines.compute_ssr(float(self.progress()))

        return Readout(symbol, compute_ssr, position, "residual", room=self.ssr_row.width)

    def create_slopes(self) -> VGroup:
        """Return each group's marker and its live slope."""

        def get_slope(index: int) -> Fraction:
            return Fraction(self.lines.compute_slopes(float(self.progress()))[index])

        parts = VGroup(Label("Slope", self.header.locate_point(0.1, 0.5), LEFT, "faint"))
        for index, row in enumerate(self.rows):
            position, colour = row.locate_point(0.1, 0.5), GROUP_COLOURS[index]
            parts.add(Markers(row.locate_point(0.03, 0.5), index, 0.12))
            parts.add(Figure(partial(get_slope, index), position, LEFT, colour, 0.4, room=1.7))
        return parts

    def create_differences(self) -> VGroup:
        """Return each slope less the first. For dummies, these are the product's coefficients."""
        slopes = self.lines.compute_slopes()
        parts = VGroup(Label("Difference", self.header.locate_point(0.5, 0.5), LEFT, "faint"))
        for index, row in enumerate(self.rows[1:]):
            position, difference = row.locate_point(0.5, 0.5), slopes[index + 1] - slopes[0]
            if self.lines.grouping.is_dummy_coded:
                j = self.lines.roles.product.columns[index]
                symbol = Symbols(self.lines.fit).format_coefficient(j)
                parts.add(Readout(symbol, difference, position, "residual", 0.4, row.width / 2))
            else:
                parts.add(Figure(difference, position, LEFT, "residual", 0.4, row.width / 2))
        return parts

    def create_difference_of_differences(self) -> VGroup:
        """Return the product's coefficient as a calculation on the means, if there are four."""
        means = self.lines.compute_cell_means()
        if len(means) > 2:
            return VGroup()
        rows = self.footer.inset(top=0.2, bottom=0.4).split_rows(1, 1, 1, gap=0)
        parts = VGroup()
        for group, row, sign in zip((1, 0), rows, ("", "-"), strict=False):
            values = [means[group, 1], format_operand(means[group, 0])]
            position, colour = row.locate_point(0.9, 0.5), GROUP_COLOURS[group]
            source = sign + "({} - {})"
            parts.add(Formula(source, position, RIGHT, colour, 0.4, 0.9 * row.width, values=values))
        position = rows[2].locate_point(0.9, 0.5)
        return parts.add(
            Figure(self.lines.full[-1], position, RIGHT, "residual", 0.4, formatter=equals)
        )

    def create_rate(self) -> VGroup:
        """Return the product's coefficient as a difference in slope over one in the moderator."""
        slopes, z = self.lines.compute_slopes(), self.lines.z[:, 0]
        (j,) = self.lines.roles.product.columns
        quotient_row, result_row = self.footer.split_rows(2, 1, gap=0)
        symbol = Symbols(self.lines.fit).format_coefficient(j)
        values = [slopes[-1] - slopes[0], z[-1], format_operand(z[0])]
        position, width = quotient_row.locate_point(0, 0.5), self.footer.width
        return VGroup(
            Formula("frac({}, {} - {})", position, LEFT, "residual", 0.4, width, values=values),
            Readout(symbol, self.lines.full[j], result_row.locate_point(0, 0.5), "residual"),
        )
