"""Axes, rows and lines for the scenes about one predictor."""

import numpy as np
from numpy.typing import ArrayLike

from olsedu.core.types import Array
from olsedu.video.layout import MAIN, Region
from olsedu.video.mobjects.axes import AxisScale, axis
from olsedu.video.mobjects.cloud import Cloud
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.shapes import Dots
from olsedu.video.model_terms import is_binary
from olsedu.video.names import DisplayNames
lazy from olsedu.api.fit import Fit

BACKGROUND_OPACITY = 0.35  # of dimmed dots, as a fraction of their usual opacity


def create_x_axis(fit: Fit, *other_x: ArrayLike, most: int = 7) -> AxisScale:
    """Return an axis for the predictor and `other_x`. A 0/1 predictor has only those two ticks."""
    name, x = DisplayNames(fit).terms[-1], fit.X[:, -1]
    if is_binary(x):
        return axis(name, x, pad=0.25)._replace(ticks={0: "0", 1: "1"})
    return axis(name, x, *other_x, most=most)


def create_y_axis(fit: Fit, *other_y: ArrayLike) -> AxisScale:
    """Return an axis for the response, its fitted values and `other_y`."""
    y_axis = axis(DisplayNames(fit).response, fit.y, fit.fitted, *other_y)
    if is_binary(fit.y):
        return y_axis._replace(ticks={0: "0", 0.5: "0.5", 1: "1"})
    return y_axis


def create_data_plot(fit: Fit, region: Region = MAIN, *other_y: ArrayLike) -> Plot:
    """Return a plot that spans the rows of `fit`, its fitted values and `other_y`."""
    x_axis = create_x_axis(fit, most=7 if region == MAIN else 5)
    return Plot(x_axis, create_y_axis(fit, *other_y), region)


def locate_line(plot: Plot, intercept: float, slope: float) -> Array:
    """Return the endpoints of a line, clipped to `plot`."""
    return plot.across(*(intercept + slope * np.array([plot.x.low, plot.x.high])))


def locate_fit(plot: Plot, fit: Fit) -> Array:
    """Return the endpoints of the line of `fit`, clipped to `plot`."""
    return locate_line(plot, fit.intercept, fit.slope)


def clip_to_plot(plot: Plot, positions: ArrayLike) -> Array:
    """Return `positions` with those outside `plot` moved to its edge."""
    return np.asarray(np.clip(np.asarray(positions), plot.region[:2], plot.region[2:]))


def create_dots(plot: Plot, x: Array, y: Array, colour: str = "ink") -> Dots:
    """Return a dot for each distinct point, with a size that depends on its row count."""
    return Cloud(x, y).dots(lambda rows: plot.at(x[rows], y[rows]), colour)


def dim_dots(dots: Dots) -> Dots:
    """Make `dots` a pale background for other shapes, and return them."""
    dots.set_fill(opacity=BACKGROUND_OPACITY * dots.full_opacity)
    return dots.set_z_index(1)
