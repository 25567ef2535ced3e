"""The pieces of each row's square, at their positions on a scatter plot."""

import numpy as np
from manim import VGroup

from olsedu.core.types import Array
from olsedu.video.dissection.pieces import (
    GAP_SQUARE,
    MISS_SQUARE,
    RECTANGLES,
    RESIDUAL_SQUARE,
    PieceAreas,
    compute_areas,
    cut_squares,
    rate_clarity,
    select_disjoint_boxes,
)
from olsedu.video.mobjects.scatter import Scatter
from olsedu.video.mobjects.tiles import Tiles

MISS_COLOUR, RESIDUAL_COLOUR, GAP_COLOUR, RECTANGLE_COLOUR = "faint", "residual", "fit", "contrast"
MAX_CUT_ROWS, MIN_RELATIVE_CLARITY = 7, 0.03
MAX_FIRST_ROW_ATTEMPTS = 8
MIN_SEPARATION = 0.12  # between the pieces of different rows, in a large data set
ALLOWED_OVERLAP = 0.07  # in a small one, which has fewer rows to choose from, as a fraction of size


class Dissection:
    """Cuts the squares of the trial line of `scatter`, wherever that line moves."""

    def __init__(self, scatter: Scatter) -> None:
        self.scatter, self.data, self.plot = scatter, scatter.data, scatter.plot
        self.frame_unit = self.plot.region.height / (self.plot.y.high - self.plot.y.low)
        self._origins = self.plot.at(self.data.x, self.data.fitted)
        self._areas_by_offsets: dict[tuple[float, float], PieceAreas] = {}

    def get_offsets(self) -> tuple[float, float]:
        return float(self.scatter.lift()), float(self.scatter.tilt())

    def compute_gaps(self) -> Array:
        return self.data.compute_gaps(*self.get_offsets())

    def get_areas(self) -> PieceAreas:
        """Return the areas in the data's units. They are cached until the trial line moves."""
        offsets = self.get_offsets()
        if offsets not in self._areas_by_offsets:
            areas = compute_areas(self.data.residuals, self.compute_gaps())
            self._areas_by_offsets = {offsets: areas}
        return self._areas_by_offsets[offsets]

    def has_rectangles(self) -> bool:
        """Return False if e or d is zero in every row, apart from rounding error."""
        areas = self.get_areas()
        smaller_sum = min(np.maximum(sign * areas.rectangles, 0).sum() for sign in (1, -1))
        return bool(smaller_sum > 1e-9 * areas.miss_squares.sum())

    def select_example(self, sign: int) -> int:
        """Return the clearest row whose rectangles are added (`sign` 1) or taken away (−1)."""
        (rows,) = np.nonzero(sign * self.get_areas().rectangles > 0)
        return int(rows[self._rate_clarity(rows).argmax()])

    def select_drawn_rows(self) -> Array:
        """Return a few rows of both kinds, which overlap only if that cannot be avoided."""
        rows = self._select_separate_rows()
        if not self.has_rectangles():
            return rows
        signs = np.sign(self.get_areas().rectangles[rows])
        missing_rows = [self.select_example(sign) for sign in (1, -1) if sign not in signs]
        return np.array([*rows, *missing_rows])

    def _select_separate_rows(self) -> Array:
        """Return clear rows whose pieces hardly overlap on the plot."""
        cloud = self.scatter.cloud
        scores = self._rate_clarity(cloud.distinct_rows)
        order = np.argsort(-scores, kind="stable")
        rows = cloud.distinct_rows[order[scores[order] >= MIN_RELATIVE_CLARITY * scores.max()]]
        is_difference = self.get_areas().rectangles[rows] < 0
        corners = self.locate_pieces(rows).reshape(len(rows), -1, 2)
        low, high = corners.min(axis=1), corners.max(axis=1)
        margin = -ALLOWED_OVERLAP * (high - low) if cloud.is_small else MIN_SEPARATION
        bounds = np.hstack([low - margin, high + margin])
        # The clearest row may hide every row of the other kind, so several are tried as the first.
        selections = [
            first
            + np.array(select_disjoint_boxes(bounds[first:], is_difference[first:], MAX_CUT_ROWS))
            for first in range(min(len(rows), MAX_FIRST_ROW_ATTEMPTS))
        ]
        return np.asarray(
            rows[max(selections, key=lambda indices: len(set(is_difference[indices])))]
        )

    def _rate_clarity(self, rows: Array) -> Array:
        """Rows whose pieces had to be moved off their stems, to stay on the plot, score less."""
        e, d = self.data.residuals[rows], self.compute_gaps()[rows]
        scores = rate_clarity(self.frame_unit * e, self.frame_unit * d)
        is_moved = self.locate_pieces(rows)[:, MISS_SQUARE, 0] != self._origins[rows, 0]
        return np.asarray(np.where(is_moved, 0.1 * scores, scores))

    def locate_upright_rectangles(self, rows: Array) -> Array:
        """Return the one of each row's two rectangles whose height is e and whose width is d."""
        e, d = self.data.residuals[rows], self.compute_gaps()[rows]
        is_second = (e * d < 0) & (abs(e) >= abs(d))
        first, second = self.locate_pieces(rows)[:, RECTANGLES].transpose(1, 0, 2)
        return np.asarray(np.where(is_second[:, None], second, first))

    def locate_stem(self, row: int) -> Array:
        """Return the frame positions of the point, the least-squares line and the trial line."""
        heights = np.array([self.data.residuals[row], 0, -self.compute_gaps()[row]])
        return np.asarray(self._origins[row] + np.outer(self.frame_unit * heights, (0, 1)))

    def locate_pieces(self, rows: Array) -> Array:
        """Return `cut_squares` in the frame, extending towards the middle of the plot."""
        boxes = self.frame_unit * cut_squares(self.data.residuals[rows], self.compute_gaps()[rows])
        region, origins = self.plot.region, self._origins[rows, None, None]
        corners = boxes.reshape(-1, 5, 2, 2)
        corners[..., 0] *= np.where(origins[..., 0] < region.centre[0], 1, -1)
        corners += origins
        x = corners[..., 0]
        x -= np.minimum(x.min(axis=(1, 2), keepdims=True) - region.left, 0)
        x -= np.maximum(x.max(axis=(1, 2), keepdims=True) - region.right, 0)
        return np.asarray(corners.reshape(-1, 5, 4))

    def create_pieces(self, rows: Array) -> tuple[VGroup, VGroup]:
        """Return live shapes for the squares e² and d² of `rows`, and for their rectangles."""
        pieces_by_offsets: dict[tuple[float, float], Array] = {}

        def get_pieces() -> Array:
            if (offsets := self.get_offsets()) not in pieces_by_offsets:
                pieces_by_offsets.clear()
                pieces_by_offsets[offsets] = self.locate_pieces(rows)
            return pieces_by_offsets[offsets]

        def locate_rectangles(sign: int) -> Array:
            return get_pieces()[sign * self.get_areas().rectangles[rows] > 0, RECTANGLES]

        squares = VGroup(
            Tiles(lambda: get_pieces()[:, RESIDUAL_SQUARE], RESIDUAL_COLOUR, 0.35, thickness=1.6),
            Tiles(lambda: get_pieces()[:, GAP_SQUARE], GAP_COLOUR, 0.22, thickness=1.6),
            self.scatter.highlight_rows(rows),
        )
        rectangles = VGroup(
            Tiles(lambda: locate_rectangles(1), RECTANGLE_COLOUR, 0.25, thickness=1.6),
            Tiles(lambda: locate_rectangles(-1), RECTANGLE_COLOUR, is_hatched=True, thickness=1.6),
        )
        return squares, rectangles
