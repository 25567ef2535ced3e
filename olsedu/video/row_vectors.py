"""Three rows of data as vectors with three entries, for drawing least squares as a projection."""

from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np

from olsedu.api.models import fit_line
from olsedu.core.types import Array
from olsedu.video.line_data import LineData, extract_line, round_within
from olsedu.video.names import DisplayNames
from olsedu.video.row_selection import select_spanning_rows
lazy from olsedu.api.fit import Fit

MAX_CANDIDATES, MAX_CLUSTERED_ROWS = 12, 10_000


def compute_basis(x: Array, y: Array) -> Array:
    """Return right-handed orthonormal rows: along the ones, along ±(x − x̄), and towards y."""
    ones, deviations = np.ones(3) / np.sqrt(3), x - x.mean()
    direction = deviations / np.sqrt(deviations @ deviations)
    normal = np.cross(ones, direction)
    sign = -1 if normal @ (y - y.mean()) < 0 else 1
    return np.array([ones, sign * direction, sign * normal])


def select_three_rows(x: Array, y: Array) -> Array:
    """Return three rows, sorted by x, that are well apart and far from lying on one line."""
    stride = 1 + len(x) // MAX_CLUSTERED_ROWS
    spanning_rows = stride * select_spanning_rows(np.column_stack([x, y])[::stride], MAX_CANDIDATES)
    candidates = np.union1d(spanning_rows, [0, 1, 2, x.argmin(), x.argmax()])
    candidates = candidates[np.argsort(x[candidates], kind="stable")]
    triples = np.array([rows for rows in combinations(candidates, 3) if x[rows[0]] < x[rows[2]]])
    left, middle, right = x[triples].T
    first, second, third = heights = (y[triples].T - y.min()) / np.ptp(y)
    position = (middle - left) / (right - left)  # of the middle row, from 0 to 1
    miss = abs(second - (first + position * (third - first)))
    slope_sign = np.sign((x - x.mean()) @ (y - y.mean()))
    rise = np.maximum(slope_sign * (third - first), 0)
    scores = (miss + 1e-3) * (rise + 0.1) * (position * (1 - position) + 0.01) * (right - left)
    scores *= np.minimum(heights.min(axis=0), 0.2) + 0.02  # an entry near zero would be invisible
    return np.asarray(triples[scores.argmax()])


def extract_three_rows(fit: Fit) -> LineData:
    """Return the line through three rows of the response and the first predictor of `fit`."""
    x, names = fit.X[:, 1], DisplayNames(fit)
    rows = select_three_rows(x, fit.y)
    line = extract_line(fit_line(x[rows], fit.y[rows]))
    return replace(line, x_name=names.terms[1], y_name=names.response)


def choose_baseline(y: Array) -> Fraction:
    """Return a round value a little below `y`, which is 0 if possible.

    Measuring from it moves the origin along the ones, which keeps the plane and every distance.
    """
    spread = float(np.ptp(y)) or abs(float(y[0])) or 1
    if 0 <= y.min() <= spread:
        return Fraction(0)
    return round_within(Fraction(y.min() - 0.3 * spread), 0.15 * spread)
