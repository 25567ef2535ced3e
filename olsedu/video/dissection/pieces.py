"""The square on a miss e + d, cut into e², d² and two rectangles of area e × d.

e is the point's least-squares residual, and d the least-squares line minus the other line.
Each box is two opposite corners (u, v). The origin is where the point's stem meets the
least-squares line, so the point is at (0, e) and the other line at (0, −d).
"""

from typing import NamedTuple

import numpy as np

from olsedu.core.types import Array

# The boxes of one row, by their index in the result of `cut_squares`.
MISS_SQUARE, RESIDUAL_SQUARE, GAP_SQUARE = 0, 1, 2
RECTANGLES = slice(3, 5)
CLEAREST_LENGTH = 1.0  # in frame units


class PieceAreas(NamedTuple):
    """The area of each kind of piece, for every row. The first is the sum of the others."""

    miss_squares: Array
    residual_squares: Array
    gap_squares: Array
    rectangles: Array  # both together, and negative where they are taken away


def compute_areas(e: Array, d: Array) -> PieceAreas:
    return PieceAreas((e + d) ** 2, e**2, d**2, 2 * e * d)


def cut_squares(e: Array, d: Array) -> Array:
    """Return the five boxes of each row, with shape (rows, 5, 4)."""
    boxes = np.where(e * d >= 0, _cut_sum(e, d), _cut_difference(e, d))
    return np.asarray(boxes.transpose(2, 0, 1))


def _cut_sum(e: Array, d: Array) -> Array:
    """Where e and d have one sign, the four pieces tile the miss's square."""
    zero, cut, side = np.zeros_like(e), abs(e), abs(e + d)
    return np.array(
        [
            (zero, -d, side, e),
            (zero, zero, cut, e),
            (cut, zero, side, -d),
            (cut, zero, side, e),
            (zero, zero, cut, -d),
        ]
    )


def _cut_difference(e: Array, d: Array) -> Array:
    """Where they differ, the miss's square and the rectangles tile e² and d² side by side."""
    is_e_longer = abs(e) >= abs(d)
    long, short = np.where(is_e_longer, e, -d), np.where(is_e_longer, -d, e)
    zero, side = np.zeros_like(e), abs(e + d)
    return np.array(
        [
            (zero, -d, side, e),
            (zero, zero, np.where(is_e_longer, abs(e), -abs(e)), e),
            (zero, zero, np.where(is_e_longer, -abs(d), abs(d)), -d),
            (-abs(short), zero, side, short),
            (side, zero, abs(long), long),
        ]
    )


def rate_clarity(e: Array, d: Array) -> Array:
    """Return a score from 0 to 1 for how easily each row's pieces are told apart.

    `e` and `d` are in frame units. In the clearest rows e is near CLEAREST_LENGTH, and d is
    shorter. Where their signs differ d must be shorter still, since the miss is their difference.
    """
    long, short = np.maximum(abs(e), abs(d)), np.minimum(abs(e), abs(d))
    ratio = np.divide(short, long, out=np.zeros_like(long), where=long > 0)
    best_ratio = np.where(e * d < 0, 0.36, 0.55)
    score = _rate_closeness(ratio / best_ratio) ** 4 * _rate_closeness(long / CLEAREST_LENGTH)
    return np.asarray(np.where(abs(e) >= abs(d), score, 0.7 * score))


def _rate_closeness(ratio: Array) -> Array:
    """Return 1 where `ratio` is 1, falling towards 0 on both sides."""
    return np.asarray(2 * ratio / (1 + ratio**2))


def select_disjoint_boxes(boxes: Array, kinds: Array, max_count: int) -> list[int]:
    """Return the indices of `boxes` that do not overlap, preferring those that come first.

    Each row of `boxes` is (left, bottom, right, top). Their `kinds` alternate where possible.
    """
    selected: list[int] = []
    is_free = np.ones(len(boxes), bool)
    while is_free.any() and len(selected) < max_count:
        is_preferred = is_free & (kinds != kinds[selected[-1]]) if selected else is_free
        index = int(is_preferred.argmax() if is_preferred.any() else is_free.argmax())
        selected.append(index)
        box = boxes[index]
        is_free &= ((boxes[:, :2] >= box[2:]) | (boxes[:, 2:] <= box[:2])).any(axis=1)
        is_free[index] = False
    return selected
