"""A smooth curve through a cloud of points, by local linear regression."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from olsedu.core.types import Array
from olsedu.plots.style import VERMILION

SPAN = 0.6  # the share of the points that each local line uses


def draw_smoother(ax: Axes, x: Array, y: Array, grid: Array) -> Line2D:
    heights = [_compute_local_height(x, y, centre) for centre in grid]
    return ax.plot(grid, heights, "--", color=VERMILION, linewidth=2)[0]


def _compute_local_height(x: Array, y: Array, centre: float) -> float:
    """Return the height at `centre` of a line whose weights fall with distance from it."""
    offsets = (x - centre) / (np.ptp(x) or 1)
    bandwidth = 1.01 * np.quantile(np.abs(offsets), SPAN, method="higher") or 1e-9
    weights = np.clip(1 - (np.abs(offsets) / bandwidth) ** 3, 0, None) ** 3
    mean_x, mean_y = np.average(offsets, weights=weights), np.average(y, weights=weights)
    sxx = weights @ (offsets - mean_x) ** 2
    sxy = weights @ ((offsets - mean_x) * (y - mean_y))
    slope = sxy / sxx if sxx > 1e-12 else 0
    return float(mean_y - slope * mean_x)
