"""Rows divided into slices of x, and the mean of each slice."""

from dataclasses import dataclass

import numpy as np

from olsedu.api.fit import Fit
from olsedu.api.models import lm
from olsedu.core.types import Array

MIN_SLICE_COUNT, MAX_SLICE_COUNT = 3, 11
MAX_EXACT_SLICE_COUNT = 20  # up to this many distinct values of x may each have a slice


@dataclass(frozen=True)
class Slices:
    """`indices` holds each row's slice. The other arrays have an entry for each slice."""

    indices: Array
    bounds: Array  # the lowest and highest x of the band that is drawn
    counts: Array
    mean_x: Array
    mean_y: Array
    is_exact: bool  # whether every slice holds a single value of x

    def fit_means(self) -> Fit:
        """Fit a line to the means, each weighted by its row count."""
        return lm("y ~ x", {"x": self.mean_x, "y": self.mean_y}, weights=self.counts)

    def compute_within_squares(self, y: Array) -> Array:
        """Return each slice's sum of squared distances from its rows' `y` to its mean."""
        return np.bincount(self.indices, (y - self.mean_y[self.indices]) ** 2)

    def compute_gap_squares(self, predictions: Array) -> Array:
        """Return each slice's squared distance from its prediction, times its row count."""
        return np.asarray(self.counts * (self.mean_y - predictions) ** 2)


def divide_into_slices(x: Array, y: Array) -> Slices:
    """Return a slice for each value of `x` if those are few and repeated, or else equal widths."""
    values = np.unique(x)
    slice_count = min(round(1.5 * len(x) ** 0.5), len(x) // 2)
    slice_count = int(np.clip(slice_count, MIN_SLICE_COUNT, MAX_SLICE_COUNT))
    if len(values) <= max(slice_count, min(MAX_EXACT_SLICE_COUNT, len(x) // 2)):
        return slice_by_value(x, y)
    width = np.ptp(x) / (slice_count - 1)
    return _create_slices(x, y, x.min() + width * np.floor((x - x.min()) / width + 0.5), width)


def slice_by_value(x: Array, y: Array) -> Slices:
    """Return a slice for each value of `x`."""
    return _create_slices(x, y, x, min(np.diff(np.unique(x)).min(), np.ptp(x) / 8))


def _create_slices(x: Array, y: Array, centres: Array, width: float) -> Slices:
    """`centres` has the centre of each row's slice."""
    values = np.unique(x)
    centres, indices, counts = np.unique(centres, return_inverse=True, return_counts=True)
    is_exact = len(centres) == len(values)
    bounds = centres[:, None] + np.array([-width, width]) / 2
    if not is_exact:
        # A boundary is drawn midway between the values on either side of it.
        sorted_x, starts = np.sort(x), np.cumsum(counts)[:-1]
        bounds[:-1, 1] = bounds[1:, 0] = (sorted_x[starts - 1] + sorted_x[starts]) / 2
    return Slices(
        indices=indices,
        bounds=bounds,
        counts=counts,
        mean_x=values if is_exact else np.bincount(indices, x) / counts,
        mean_y=np.bincount(indices, y) / counts,
        is_exact=is_exact,
    )
