"""The beats of the dissection, which the scenes squares, mean and r-squared share."""

from collections.abc import Sequence

import numpy as np
from manim import Mobject

from olsedu.maths import Math, parse_notation
from olsedu.video.dissection.close_up import CloseUp
from olsedu.video.dissection.figure import Dissection
from olsedu.video.dissection.pieces import GAP_SQUARE, RECTANGLES, RESIDUAL_SQUARE
from olsedu.video.dissection.sums import REASON_ROW, PieceSums
from olsedu.video.mobjects.scatter import Scatter
from olsedu.video.mobjects.tiles import Tiles, sort_corners
from olsedu.video.mobjects.totals import BoxFunction
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.stage import Stage
from olsedu.video.sums_panel import SUMS, create_formula
from olsedu.video.symbols import Symbols
lazy from olsedu.api.fit import Fit


def get_gap_symbol(fit: Fit) -> Math:
    """Return d, unless the notation of `fit` uses that letter for a residual."""
    return parse_notation("g" if Symbols(fit).residual.text == "d" else "d")


class DissectionProof:
    """Compares the least-squares line of `scatter` with its trial line.

    Call `cut_examples`, `sort_pieces` and `cancel_rectangles` in that order. `e` and `d` are the
    symbols for a residual and for the gap between the lines.
    """

    def __init__(self, stage: Stage, scatter: Scatter) -> None:
        self._stage, self.scatter = stage, scatter
        self.dissection = Dissection(scatter)
        self.sums = PieceSums(self.dissection)
        self.e, self.d = Symbols(scatter.fit).residual, get_gap_symbol(scatter.fit)
        self.has_rectangles = self.dissection.has_rectangles()
        self._drawn_rows = np.empty(0, int)  # whose pieces are on the plot
        self.readouts: list[Mobject] = []  # of the three sums of squares
        self._temporary_parts: list[Mobject] = []  # which the next step removes

    def cut_examples(self, outgoing: Sequence[Mobject] = ()) -> None:
        """Play the beats that cut one square of each kind. `outgoing` must vacate the panel."""
        stage, e, d = self._stage, self.e, self.d
        self._temporary_parts = list(outgoing)
        if not self.has_rectangles:
            return
        stage.beat(f"Each miss is a residual {e}, plus the gap {d} between the lines.")
        close_up = self._enlarge_square(sign=1)
        stage.beat(f"So its square is {e}², {d}² and two rectangles.")
        self._cut_square(close_up)
        stage.beat(f"Where {e} and {d} have opposite signs, the two rectangles are taken away.")
        self._cut_square(self._enlarge_square(sign=-1))

    def _enlarge_square(self, sign: int) -> CloseUp:
        close_up = CloseUp(
            self.dissection, self.dissection.select_example(sign), SUMS, self.e, self.d
        )
        stem, square = close_up.create_stem(), close_up.create_miss_square()
        source, sides = close_up.create_source_square(), close_up.create_sides()
        self._stage.swap(self._temporary_parts, [stem], seconds=0.8)
        self._stage.show(source, square, seconds=0.4)
        self._stage.play(close_up.zoom.to(1, 1.1))
        self._stage.show(sides, seconds=0.3)
        self._temporary_parts = [stem, source, square, sides]
        return close_up

    def _cut_square(self, close_up: CloseUp) -> None:
        steps = [
            (close_up.create_squares(), close_up.square_spread, close_up.create_square_terms()),
            (
                close_up.create_rectangles(),
                close_up.rectangle_spread,
                close_up.create_rectangle_term(),
            ),
        ]
        for pieces, spread, terms in steps:
            self._stage.show(pieces, seconds=0.7)
            self._stage.play(spread.to(1, 1.1))
            self._stage.show(terms, seconds=0.3)
            self._temporary_parts += [pieces, terms]

    def sort_pieces(self, total: Math, residuals: Math, gaps: Math) -> None:
        """Play the beat that pours every piece into its bar. The arguments name the sums."""
        stage, sums, all_rows = self._stage, self.sums, self.scatter.data.rows_by_x
        drawn_rows = self._drawn_rows = self.dissection.select_drawn_rows()
        squares, rectangles = self.dissection.create_pieces(drawn_rows)
        self.readouts = sums.create_square_readouts(total, residuals, gaps)
        if not self.has_rectangles:
            stage.beat(
                f"Here each miss is just a residual {self.e}, or a gap {self.d} between lines."
            )
        elif len(drawn_rows) == len(all_rows):
            stage.beat("Cut every square, and sort the pieces.")
        else:
            stage.beat(f"Cut all {len(all_rows):,} squares like these, and sort the pieces.")
        stage.swap(
            self._temporary_parts, [squares, rectangles, sums.total, self.readouts[0]], seconds=0.8
        )
        stage.add(sums.residuals, sums.gaps)
        stage.show(
            self.readouts[1],
            sums.residuals.pour(all_rows, self._create_locator(RESIDUAL_SQUARE), 1.7),
        )
        stage.show(
            self.readouts[2], sums.gaps.pour(all_rows, self._create_locator(GAP_SQUARE), 1.7)
        )
        self._temporary_parts = [rectangles]
        if self.has_rectangles:
            readouts = sums.create_rectangle_readouts()
            stage.add(sums.rectangles)
            stage.show(
                *readouts, *sums.rectangles.pour(all_rows, self._create_locator(RECTANGLES), 2.2)
            )
            self._temporary_parts += [sums.rectangles, *readouts]

    def _create_locator(self, piece_index: int | slice) -> BoxFunction:
        return lambda rows: self.dissection.locate_pieces(rows)[:, piece_index]

    def explain_balance(self, locate_sources: BoxFunction, equation: Math) -> list[Mobject]:
        """Stretch shapes that are known to balance, all by one factor, into the rectangles.

        `locate_sources` gives those shapes, which have height e. Return what stays on the stage.
        """
        rows, progress = self._drawn_rows, Dial()
        start = sort_corners(locate_sources(rows))
        end = sort_corners(self.dissection.locate_upright_rectangles(rows))
        shapes = Tiles(lambda: start + progress() * (end - start), "ink", 0.12, thickness=4.5)
        formula = create_formula(REASON_ROW, equation)
        self._stage.show(shapes.set_z_index(4), seconds=0.6)
        self._stage.show(formula, progress.to(1, 1.5))
        return [shapes, formula]

    def cancel_rectangles(self) -> Mobject:
        """Superimpose and remove the rectangles' bars, and join the rest. Return the guide line."""
        if self.has_rectangles:
            self._stage.play(self.sums.rectangle_spacing.to(0, 0.7))
        self._stage.hide(*self._temporary_parts, seconds=0.6)
        self._stage.play(self.sums.join_bars(1.2))
        guide = self.sums.create_guide()
        self._stage.show(guide, seconds=0.3)
        return guide
