"""The rows that a scene draws in detail: one, then a few that span the data, then all."""

import numpy as np

from olsedu.core.types import Array

CLUSTERING_ITERATIONS = 6


def select_spanning_rows(points: Array, max_count: int) -> Array:
    """Return the indices of at most `max_count` distinct `points`, spread over all of them.

    Each is the point nearest to the centre of one k-means cluster, so dense regions are
    represented as well as the edges. The indices are sorted by the first coordinate.
    """
    ranges = np.ptp(points, axis=0)
    scaled = (points - points.min(axis=0)) / np.where(ranges > 0, ranges, 1)
    centres = _select_distant_points(scaled, max_count)
    for _ in range(CLUSTERING_ITERATIONS):
        clusters = _compute_squared_distances(scaled, centres).argmin(axis=1)
        centres = np.array([scaled[clusters == k].mean(axis=0) for k in np.unique(clusters)])
    rows = np.unique(_compute_squared_distances(scaled, centres).argmin(axis=0))
    return np.asarray(rows[np.argsort(points[rows, 0], kind="stable")])


def _select_distant_points(points: Array, max_count: int) -> Array:
    """Start with the first point, and repeatedly add the one farthest from those selected."""
    selected = [0]
    distances = _compute_squared_distances(points, points[:1])[:, 0]
    while len(selected) < max_count and distances.max() > 0:
        selected.append(int(distances.argmax()))
        new_distances = _compute_squared_distances(points, points[selected[-1:]])[:, 0]
        distances = np.minimum(distances, new_distances)
    return points[selected]


def _compute_squared_distances(points: Array, centres: Array) -> Array:
    """Return a matrix with a row for each point and a column for each centre."""
    distances = np.zeros((len(points), len(centres)))
    for coordinates, centre_coordinates in zip(points.T, centres.T, strict=True):
        distances += np.subtract.outer(coordinates, centre_coordinates) ** 2
    return distances


def split_into_batches(first: int, few: Array, sort_key: Array) -> list[Array]:
    """Partition all rows into `[first]`, the rest of `few`, and the others by `sort_key`."""
    rows = np.argsort(sort_key, kind="stable")
    is_detailed = np.isin(rows, few)
    is_first = rows == first
    return [rows[is_first], rows[is_detailed & ~is_first], rows[~is_detailed & ~is_first]]
