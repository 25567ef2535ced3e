"""A strip of points for each group, beside the dummy columns that give the group its prediction."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np
from manim import LEFT, RIGHT, Animation, VGroup

from olsedu.api.models import least_squares
from olsedu.core.types import Array
from olsedu.maths import Math
from olsedu.video.layout import BODY, TOP_STRIP, Region
from olsedu.video.mobjects.axes import AxisScale, axis
from olsedu.video.mobjects.plot import Plot, measure_name_margins
from olsedu.video.mobjects.plot_sequence import PlotSequence
from olsedu.video.mobjects.scatter import fitted_line
from olsedu.video.mobjects.shapes import Arrow, Boxes, Dashes, Lines
from olsedu.video.mobjects.text import Figure, Formula, Label, Readout
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.model_terms import list_terms
from olsedu.video.names import DisplayNames
from olsedu.video.several_predictors.grouping import group_by_level
from olsedu.video.several_predictors.swarm import Swarm, compute_axis_padding
from olsedu.video.symbols import Symbols
lazy from olsedu.api.fit import Fit

ROWS_AREA = BODY.inset(left=0.2, top=TOP_STRIP.height + 0.1, bottom=0.9)
NAME_WIDTH, COEFFICIENT_WIDTH, MAX_DUMMIES_WIDTH, MAX_COLUMN_WIDTH = 2.6, 2.4, 3.6, 0.52
MIN_SIGNED_COLUMN_WIDTH = 0.42  # that leaves space for a sign between two digits
DUMMY_FONT_SIZE = 0.42
# The heights within a group's row, which runs from −0.5 at the top to 0.5.
LABEL_LEVEL, STEP_LEVEL, BAR_LEVELS = -0.15, 0.3, np.array([-0.36, 0.36])


class DummyFit:
    """The fit of `baseline`'s intercept and the other groups' dummies, which starts at `guess`.

    Each of `coefficients` is at its group's index. As the same element of the dial `progress`
    goes from 0 to 1, a trial coefficient goes from its start to the fitted one.
    """

    def __init__(self, fit: Fit, indices: Array, baseline: int, guess: float = 0) -> None:
        group_count = len(fit.terms)
        self.baseline = baseline
        self.design = np.eye(group_count, dtype=int)  # a row for each group
        self.design[:, baseline] = 1
        self.fit = least_squares(self.design[indices].astype(float), fit.y)
        self.coefficients = np.array(list(self.fit.exact.values()))
        self.start = np.full(group_count, Fraction(0))
        self.start[baseline] = Fraction(str(guess))
        self.progress = Dial(np.zeros(group_count))
        self.order = [baseline, *(index for index in range(group_count) if index != baseline)]

    def compute_trial(self) -> Array:
        """Return the trial coefficients, as Fractions."""
        fractions = np.array([Fraction(value) for value in self.progress()])
        return np.asarray(self.start + fractions * (self.coefficients - self.start))

    def predict_groups(self) -> Array:
        """Return each group's prediction from the trial coefficients."""
        return np.asarray(self.design @ self.compute_trial(), float)

    def compute_ssr(self) -> Fraction:
        """Return the sum of squared residuals of the trial coefficients."""
        return self.fit.ssr_of(list(self.compute_trial()))


class DummyChart:
    """A row for each group: its name, its dummies, its points and its coefficient."""

    def __init__(self, fit: Fit) -> None:
        self.fit, self.grouping = fit, group_by_level(fit, list_terms(fit)[0])
        self.group_count = count = len(self.grouping.labels)
        self.means = self.grouping.compute_means(fit.y)
        dummies_width = min(MAX_DUMMIES_WIDTH, MAX_COLUMN_WIDTH * (count + 1))
        widths = [NAME_WIDTH, dummies_width, 0, COEFFICIENT_WIDTH]
        widths[2] = ROWS_AREA.width - sum(widths) - 0.9
        self.name_area, dummies, plot_area, self.value_area = ROWS_AREA.split_columns(*widths)
        self.columns = dummies.split_columns(*[1] * (count + 1), gap=0)  # the ones come first
        name, rows_axis = DisplayNames(fit).response, AxisScale("", count - 0.5, -0.5, {})
        data_axis = axis(name, fit.y, most=5, pad=compute_axis_padding(fit.y))
        means_axis = axis(name.add_prefix("mean"), self.means, most=5, pad=0.1)
        margins = measure_name_margins(means_axis, rows_axis, plot_area)
        self.plot = Plot(data_axis, rows_axis, plot_area, margins)
        self.means_plot = Plot(means_axis, rows_axis, plot_area, margins)
        self.view = PlotSequence(self.plot, self.means_plot)
        self.row_height = self.plot.region.height / count
        self.row_ys = self.plot.at(0, np.arange(count))[:, 1]
        # Heaped values form clusters, and others are spread across the row.
        is_heaped = 5 * len(np.unique(fit.y)) < fit.nobs
        jitter = np.random.default_rng(0).uniform(-1, 1, fit.nobs) * min(0.25, fit.nobs / 100)
        self.swarm = Swarm(
            self.plot.at(fit.y, self.grouping.indices + (0 if is_heaped else jitter))
        )

    def _get_row(self, region: Region, index: int) -> Region:
        y, half_height = self.row_ys[index], self.row_height / 2
        return region._replace(bottom=y - half_height, top=y + half_height)

    def create_names(self) -> VGroup:
        """Return the name of the category and of each level, with rules between the rows."""
        title_cell = TOP_STRIP._replace(left=self.name_area.left, right=self.name_area.right)
        cells = [title_cell, *(self._get_row(self.name_area, i) for i in range(self.group_count))]
        names = VGroup()
        for text, cell in zip([self.grouping.title, *self.grouping.labels], cells, strict=True):
            position, colour = cell.locate_point(0, 0.5), "faint" if cell is title_cell else "ink"
            names.add(Label(text, position, LEFT, colour, room=cell.width, max_height=cell.height))
        rules = [[(ROWS_AREA.left, cell.top), (ROWS_AREA.right, cell.top)] for cell in cells[1:]]
        return names.add(Lines(rules, "faint", 0.3, thickness=1.2))

    def create_means(self) -> Lines:
        """Return a band at each group's mean."""
        bands = Lines(partial(self._locate_bars, self.means), "mean", 0.65, thickness=16)
        return bands.set_z_index(3.5)

    def _locate_bars(self, values: Array) -> Array:
        return self.view.at(values[:, None], np.arange(self.group_count)[:, None] + BAR_LEVELS)

    def list_means(self) -> VGroup:
        """Return the value of each mean, in the column that the coefficients will take."""
        left, width = self.value_area.left, self.value_area.width
        parts = VGroup(Label("Mean", (left, TOP_STRIP.centre[1]), LEFT, "mean"))
        for mean, y in zip(self.means, self.row_ys, strict=True):
            parts.add(Figure(mean, (left, y), LEFT, "mean", 0.4, width))
        return parts

    def label_means(self) -> VGroup:
        """Return the value of each mean beside its band, on the side nearer the middle."""
        labels = VGroup()
        for index, mean in enumerate(self.means):
            x, y = self.view.at(mean, index + LABEL_LEVEL)
            anchor = LEFT if x < self.plot.region.centre[0] else RIGHT
            labels.add(Figure(mean, (x - 0.18 * anchor[0], y), anchor, "mean", 0.36))
        return labels

    def create_column(self, index: int) -> VGroup:
        """Return column `index`: 0 is the ones, and the others are each group's dummy in turn."""
        column = VGroup()
        for group, y in enumerate(self.row_ys):
            is_one = index in (0, group + 1)
            position = self.columns[index].centre[0], y
            colour = "ink" if is_one else "faint"
            text = str(int(is_one))
            column.add(Label(text, position, colour=colour, size=DUMMY_FONT_SIZE, bold=is_one))
        return column

    def copy_ones(self) -> tuple[VGroup, Animation]:
        """Return a copy of each dummy's 1, and the animation that moves them to column 0."""
        ones_x, *dummy_xs = (column.centre[0] for column in self.columns)
        xs = Dial(dummy_xs)

        def locate_copy(group: int) -> tuple[float, float]:
            return xs()[group], self.row_ys[group]

        copies = [
            Label("1", partial(locate_copy, group), size=DUMMY_FONT_SIZE, bold=True)
            for group in range(self.group_count)
        ]
        return VGroup(*copies), xs.to(np.full(self.group_count, ones_x), 3)

    def create_sum_signs(self) -> VGroup:
        """Return = after the ones and + between the dummies, unless the columns are too narrow."""
        signs = VGroup()
        if self.columns[0].width >= MIN_SIGNED_COLUMN_WIDTH:
            for index, column in enumerate(self.columns[:-1]):
                text = "+" if index else "="
                signs.add(*(Label(text, (column.right, y), colour="contrast") for y in self.row_ys))
        return signs

    def highlight_column(self, index: int, colour: str) -> Boxes:
        """Return a tint for column `index`."""
        return Boxes(self.columns[index]._replace(bottom=self.plot.region.bottom), colour, 0.16)

    def create_coefficients(self, model: DummyFit, is_trial: bool) -> VGroup:
        """Return each coefficient's symbol over its column, and its value in its group's row."""
        symbols, parts = Symbols(self.fit, is_trial), VGroup()

        def get_value(group: int) -> Fraction:
            return Fraction((model.compute_trial() if is_trial else model.coefficients)[group])

        for j, group in enumerate(model.order):
            symbol: Math = symbols.format_coefficient(j) if j else symbols.intercept
            column, colour = (
                (self.columns[group + 1], "contrast") if j else (self.columns[0], "fit")
            )
            header_position = column.centre[0], TOP_STRIP.centre[1] - 0.1
            parts.add(Formula(symbol, header_position, colour=colour, room=0.92 * column.width))
            position = self.value_area.left, self.row_ys[group]
            value = partial(get_value, group) if is_trial else get_value(group)
            parts.add(Readout(symbol, value, position, colour, 0.4, self.value_area.width))
        return parts

    def create_predictions(self, model: DummyFit) -> Lines:
        """Return a bar at each group's trial prediction."""
        return fitted_line(lambda: self._locate_bars(model.predict_groups()))

    def create_stems(self, model: DummyFit) -> Lines:
        """Return the residuals of a few rows of each group."""
        groups, count = self.grouping.indices[self.swarm.rows], max(2, 18 // self.group_count)
        dots = np.concatenate(
            [np.flatnonzero(groups == i)[:count] for i in range(self.group_count)]
        )
        starts = self.swarm.locate_dots(dots)

        def locate_stems() -> Array:
            prediction_xs = self.plot.at(model.predict_groups()[groups[dots]], 0)[:, 0]
            return np.stack([starts, np.column_stack([prediction_xs, starts[:, 1]])], axis=1)

        return Lines(locate_stems, "residual", 0.8, thickness=2).set_z_index(3.2)

    def create_steps(self, intercept: Callable[[], float], model: DummyFit) -> VGroup:
        """Return a dashed line at `intercept`, and an arrow from it to each trial prediction."""

        def locate_line() -> Array:
            return self.view.at(intercept(), [-0.5, self.group_count - 0.5])

        def locate_step(group: int) -> Array:
            return self.view.at([intercept(), model.predict_groups()[group]], group + STEP_LEVEL)

        arrows = [
            Arrow(partial(locate_step, group), "contrast", thickness=6)
            for group in range(self.group_count)
        ]
        return VGroup(Dashes(locate_line, "fit"), *arrows)
