"""The bars into which the pieces of every square are sorted."""

from fractions import Fraction

import numpy as np
from manim import Animation, Mobject

from olsedu.maths import Math
from olsedu.video.dissection.figure import (
    GAP_COLOUR,
    MISS_COLOUR,
    RECTANGLE_COLOUR,
    RESIDUAL_COLOUR,
    Dissection,
)
from olsedu.video.mobjects.shapes import Dashes
from olsedu.video.mobjects.totals import BAR_THICKNESS, Balance, Total
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.sums_panel import SUMS, create_readout, locate_row

# Rows of the panel. A bar is in the row below its readout.
TOTAL_ROW, RESIDUAL_ROW, GAP_ROW, ADDED_ROW, TAKEN_AWAY_ROW = 0, 2.1, 4.2, 6.3, 9.1
REASON_ROW = 10.5
RECTANGLE_BAR_SPACING = BAR_THICKNESS + 0.07


class PieceSums:
    """A bar for each kind of piece, on one `scale`: the trial line's initial SSR is full width."""

    def __init__(self, dissection: Dissection) -> None:
        self._dissection, self._scatter = dissection, dissection.scatter
        get_areas = dissection.get_areas
        self.scale = SUMS.width / (float(self._scatter.ssr()) or 1)
        self.residual_position = Dial(locate_row(RESIDUAL_ROW + 1))
        self.gap_position = Dial(locate_row(GAP_ROW + 1))
        self.rectangle_spacing = Dial(RECTANGLE_BAR_SPACING)
        self.total = self.create_total(MISS_COLOUR, is_full=True)
        self.residuals = Total(
            get_areas().residual_squares, self.residual_position, self.scale, RESIDUAL_COLOUR
        )
        self.gaps = Total(
            lambda: get_areas().gap_squares, self.gap_position, self.scale, GAP_COLOUR
        )
        self.rectangles = Balance(
            lambda: get_areas().rectangles,
            locate_row(ADDED_ROW + 1),
            self.scale,
            [RECTANGLE_COLOUR, RECTANGLE_COLOUR],
            spacing=lambda: float(self.rectangle_spacing()),
        )

    def create_total(self, colour: str, is_full: bool = False) -> Total:
        """Return a bar for the trial line's whole squares."""
        position, get_areas = locate_row(TOTAL_ROW + 1), self._dissection.get_areas
        return Total(
            lambda: get_areas().miss_squares, position, self.scale, colour, is_full=is_full
        )

    def compute_squared_gaps(self) -> Fraction:
        return self._scatter.ssr() - self._scatter.data.min_ssr

    def create_square_readouts(self, total: Math, residuals: Math, gaps: Math) -> list[Mobject]:
        """Return the readouts of the three sums of squares, with these names."""
        return [
            create_readout(TOTAL_ROW, total, self._scatter.ssr),
            create_readout(RESIDUAL_ROW, residuals, self._scatter.data.min_ssr, RESIDUAL_COLOUR),
            create_readout(GAP_ROW, gaps, self.compute_squared_gaps, GAP_COLOUR),
        ]

    def create_rectangle_readouts(self) -> list[Mobject]:
        added, taken_away = self.rectangles.totals
        return [
            create_readout(ADDED_ROW, '"added"', added.compute_sum, RECTANGLE_COLOUR),
            create_readout(
                TAKEN_AWAY_ROW, '"taken away"', taken_away.compute_sum, RECTANGLE_COLOUR
            ),
        ]

    def join_bars(self, seconds: float) -> Animation:
        """Return the animation that moves the bar of gaps to the end of the bar of residuals."""
        return self.gap_position.to(self.residuals.locate_end(), seconds)

    def create_guide(self) -> Dashes:
        """Return a line through the ends of the total's bar and of the joined bars."""
        overhang = np.array([0, BAR_THICKNESS / 2 + 0.06])
        return Dashes(
            lambda: [self.total.locate_end() + overhang, self.gaps.locate_end() - overhang]
        )
