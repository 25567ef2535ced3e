"""A bar for a sum over rows, into which each row's shape moves as it is counted."""

from collections.abc import Callable, Sequence

import numpy as np
from manim import Animation, VGroup, linear

from olsedu.core.types import Array
from olsedu.video.layout import Point
from olsedu.video.mobjects.shapes import Lines, Live, get_current_value
from olsedu.video.mobjects.tiles import Tiles, sort_corners
from olsedu.video.mobjects.transitions import Dial

# From row indices to two opposite corners of each row's box in the frame. A row may have several
# boxes of equal area, in an array of shape (rows, boxes, 4).
type BoxFunction = Callable[[Array], Array]
type Position = Array | Point

BAR_THICKNESS = 0.36
MAX_MOVING_ROWS = 32  # the other rows of a batch are counted without being drawn
MAX_DIVIDED_ROWS, MIN_SLICE_WIDTH = 50, 0.05


class Total(VGroup):
    """A horizontal bar with a slice for each row, whose length is `scale` × the row's amount.

    `amounts` has a non-negative entry for every row, and `at` is the middle of the bar's left end.
    The bar starts empty, unless `is_full`. Add it to the stage, then play `pour`.
    """

    def __init__(
        self,
        amounts: Live[Array],
        at: Live[Position],
        scale: Live[float],
        colour: str = "residual",
        is_hatched: bool = False,
        is_full: bool = False,
    ) -> None:
        self._amounts, self._at, self._scale = amounts, at, scale
        self._rows = np.arange(len(get_current_value(amounts)) if is_full else 0)  # in bar order
        self._batch_start = len(self._rows)  # the index in _rows of the latest batch
        self._arrival_times = np.empty(0)  # of that batch's rows, as values of _progress
        self._transit_time = 1.0
        self._locate_sources: BoxFunction = lambda rows: np.empty((0, 4))
        self._progress = Dial(1)
        self.zoom = Dial(1)  # multiplies `scale`
        self.bar = Tiles(self.locate_bar, colour, 0.7, is_hatched)
        self.moving_boxes = Tiles(self._locate_moving_boxes, colour, 0.1 if is_hatched else 0.28)
        super().__init__(self.bar, self.moving_boxes.set_z_index(4))
        if not is_hatched:
            self.add(Lines(self._locate_dividers, "paper", 0.8, thickness=1.2))

    def count_rows(self) -> int:
        """Return the number of rows that have arrived in the bar."""
        arrived_count = np.searchsorted(self._arrival_times, self._progress(), side="right")
        return self._batch_start + int(arrived_count)

    def get_amounts(self) -> Array:
        return get_current_value(self._amounts)

    def compute_sum(self) -> float:
        """Return the sum of the amounts of the rows that have arrived."""
        return float(self.get_amounts()[self._rows[: self.count_rows()]].sum())

    def pour(self, rows: Array, locate_sources: BoxFunction, seconds: float = 2) -> Animation:
        """Return the animation that moves `rows`, in turn, from their boxes into the bar."""
        self._batch_start, self._locate_sources = len(self._rows), locate_sources
        self._rows = np.concatenate([self._rows, rows])
        self._transit_time = max(0.25, max(len(rows), 1) ** -0.3)
        self._arrival_times = np.linspace(self._transit_time, 1, len(rows))
        self._progress.value = np.asarray(0.0)
        return self._progress.to(1, seconds, rate_func=linear)

    def locate_bar(self) -> Array:
        """Return the corners of the bar, or no box if it is empty."""
        total = self.compute_sum()
        if not total:
            return np.empty((0, 4))
        return self._locate_slices(np.zeros(1), np.array([total]))

    def locate_end(self) -> Array:
        """Return the middle of the bar's right end."""
        length = self.zoom() * get_current_value(self._scale) * self.compute_sum()
        return np.asarray(self._get_position() + np.array([length, 0]))

    def _get_position(self) -> Array:
        return np.asarray(get_current_value(self._at))

    def _locate_slices(self, starts: Array, ends: Array) -> Array:
        """Return the corners of the slices between the partial sums `starts` and `ends`."""
        x, y = self._get_position()
        scale = self.zoom() * get_current_value(self._scale)
        boxes = np.empty((len(starts), 4))
        boxes[:, 0], boxes[:, 2] = x + scale * starts, x + scale * ends
        boxes[:, 1], boxes[:, 3] = y - BAR_THICKNESS / 2, y + BAR_THICKNESS / 2
        return boxes

    def _locate_dividers(self) -> Array:
        """Return the left edge of each slice but the first, if the slice is wide enough to see."""
        if len(self._rows) > MAX_DIVIDED_ROWS:
            return np.empty((0, 2, 2))
        rows = self._rows[: self.count_rows()]
        ends = np.cumsum(self.get_amounts()[rows])
        slices = self._locate_slices(ends[:-1], ends[1:])
        is_wide = (slices[:, 2] - slices[:, 0] > MIN_SLICE_WIDTH) & (ends[:-1] > 0)
        return np.asarray(slices[is_wide][:, [[0, 1], [0, 3]]])

    def _locate_moving_boxes(self) -> Array:
        if self._progress() >= 1:
            return np.empty((0, 4))
        amounts = self.get_amounts()[self._rows]
        batch_size = len(self._arrival_times)
        indices = np.linspace(0, batch_size - 1, min(batch_size, MAX_MOVING_ROWS)).astype(int)
        times = 1 + (self._progress() - self._arrival_times[indices]) / self._transit_time
        indices += self._batch_start
        is_moving = (times > 0) & (times < 1) & (amounts[indices] > 0)
        indices, times = indices[is_moving], times[is_moving, None]
        if not len(indices):
            return np.empty((0, 4))
        sources = sort_corners(self._locate_sources(self._rows[indices]))
        box_count = len(sources) // len(indices)  # for each row
        starts = np.cumsum(amounts)[indices] - amounts[indices]
        edges = starts[:, None] + np.outer(amounts[indices], np.linspace(0, 1, box_count + 1))
        targets = self._locate_slices(edges[:, :-1].ravel(), edges[:, 1:].ravel())
        progress = np.repeat(times**2 * (3 - 2 * times), box_count, axis=0)
        return np.asarray(sources + progress * (targets - sources))


class Balance(VGroup):
    """The positive `amounts` in one `Total`, above the negative ones in a hatched `Total`.

    The bars are equally long exactly when the amounts sum to zero. `at` locates the upper bar.
    """

    def __init__(
        self,
        amounts: Live[Array],
        at: Live[Position],
        scale: Live[float],
        colours: Sequence[str] = ("residual", "residual"),
        is_full: bool = False,
        spacing: Live[float] = BAR_THICKNESS + 0.08,
    ) -> None:
        def compute_parts(sign: int) -> Array:
            return np.asarray(np.maximum(sign * get_current_value(amounts), 0))

        def locate_lower_bar() -> Array:
            x, y = np.asarray(get_current_value(at))
            return np.array([x, y - get_current_value(spacing)])

        self.positive = Total(lambda: compute_parts(1), at, scale, colours[0], is_full=is_full)
        self.negative = Total(
            lambda: compute_parts(-1), locate_lower_bar, scale, colours[1], True, is_full
        )
        self.totals = [self.positive, self.negative]
        super().__init__(*self.totals)

    def pour(self, rows: Array, locate_sources: BoxFunction, seconds: float = 2) -> list[Animation]:
        """Return the animations that move each of `rows` into the bar for its sign."""
        return [bar.pour(rows, locate_sources, seconds) for bar in self.totals]
