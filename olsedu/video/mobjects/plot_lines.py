"""Lines on a plot: clipping them to its region, and the two lines through its origin."""

import numpy as np

from olsedu.core.types import Array
from olsedu.video.layout import Region
from olsedu.video.mobjects.plot import Plot
from olsedu.video.mobjects.shapes import Lines


def clip_segments(segments: Array, region: Region) -> Array:
    """Shorten `segments`, of shape (..., 2, 2), to their parts within `region`.

    A segment that lies wholly outside becomes a point on the edge.
    """
    transposed = _clip_heights(segments[..., ::-1], region.left, region.right)
    return _clip_heights(transposed[..., ::-1], region.bottom, region.top)


def _clip_heights(segments: Array, low: float, high: float) -> Array:
    start, step = segments[..., :1, :], np.diff(segments, axis=-2)
    heights = np.clip(segments[..., 1:], low, high)
    fractions = np.broadcast_to([[0.0], [1.0]], heights.shape).copy()
    rise = step[..., 1:]
    np.divide(heights - start[..., 1:], rise, out=fractions, where=np.abs(rise) > 1e-9)
    x = start[..., :1] + np.clip(fractions, 0, 1) * step[..., :1]
    return np.concatenate([x, heights], axis=-1)


def clip_curve(points: Array, region: Region) -> Array:
    """Return the segments of the polyline `points` that lie within the heights of `region`."""
    segments = np.stack([points[:-1], points[1:]], axis=1)
    heights = segments[..., 1]
    is_visible = (heights.max(axis=1) >= region.bottom) & (heights.min(axis=1) <= region.top)
    return clip_segments(segments[is_visible], region)


def create_zero_lines(plot: Plot, colour: str = "mean") -> Lines:
    """Return the lines x = 0 and y = 0, which are the means of centred variables."""
    ends = [plot.at(0, [plot.y.low, plot.y.high]), plot.across(0, 0)]
    return Lines(ends, colour, thickness=2)
