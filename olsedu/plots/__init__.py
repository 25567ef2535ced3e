"""Plots. Each draws on the matplotlib axes that it is given, or on new ones, and returns them."""

from olsedu.plots.correlation import gallery, quadrants
from olsedu.plots.interaction_plot import interaction
from olsedu.plots.intervals import coefficients, predictions
from olsedu.plots.residuals import diagnostics, observed
from olsedu.plots.scatter_plot import scatter

__all__ = [
    "coefficients",
    "diagnostics",
    "gallery",
    "interaction",
    "observed",
    "predictions",
    "quadrants",
    "scatter",
]
