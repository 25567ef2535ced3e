"""A trial line as a rod, which springs pull towards the points."""

import numpy as np
from manim import Animation, VGroup

from olsedu.core.types import Array
from olsedu.video.mobjects.scatter import Scatter
from olsedu.video.mobjects.shapes import Arrow, Dashes, Dots, Lines
from olsedu.video.mobjects.text import Formula
from olsedu.video.mobjects.tiles import add_backdrop
from olsedu.video.mobjects.transitions import Dial

# The vertices of a spring: their fractions of its length, and their sideways offsets.
COIL_FRACTIONS = np.r_[0, np.linspace(0.12, 0.88, 14), 1][:, None]
COIL_OFFSETS = np.r_[0, 0, [1, -1] * 6, 0, 0][:, None] * (0.075, 0)
FORCE_ARROW_LENGTH, TORQUE_ARROW_ANGLE, TORQUE_ARROW_RADIUS = 1.3, 2.4, 0.7  # at the start


def compute_damped_progress(t: float) -> float:
    """Return a damped oscillation that is 0 at t = 0 and 1 at t = 1."""
    return float(1 - (1 - t) ** 2.5 * np.cos(4.5 * np.pi * t**1.2))


class Rod:
    """The trial line of `scatter`, which must start with a non-zero lift and tilt.

    `max_force` and `max_torque` bound the sums in one direction while the rod settles.
    """

    def __init__(self, scatter: Scatter) -> None:
        self.scatter, data = scatter, scatter.data
        self._lift, self._tilt = float(scatter.lift()), float(scatter.tilt())
        pulls = abs(data.residuals) + abs(self._tilt * data.x_deviations)
        self.max_force = pulls.sum() / 2 + len(pulls) * abs(self._lift)
        torques = abs(data.residuals * data.x_deviations)
        self.max_torque = torques.sum() / 2 + abs(self._tilt) * float(data.sxx)

    def release(self, dial: Dial, seconds: float) -> Animation:
        """Return the animation in which `dial`, the lift or the tilt, oscillates to zero."""
        return dial.to(0, seconds, rate_func=compute_damped_progress)

    def compute_torques(self) -> Array:
        """Return each spring's anticlockwise torque about the pivot."""
        return np.asarray(self.scatter.data.x_deviations * self.scatter.compute_misses())

    def locate_pivot(self) -> Array:
        scatter = self.scatter
        return scatter.plot.at(float(scatter.centre), float(scatter.compute_height()))

    def locate_levers(self, rows: Array) -> Array:
        """Return the rectangle of each spring's stretch × its distance from the pivot."""
        boxes = np.hstack(self.scatter.ends(rows))
        boxes[:, 2] = self.locate_pivot()[0]
        return boxes

    def create_springs(self) -> Lines:
        def locate_coils() -> Array:
            start, end = (ends[:, None] for ends in self.scatter.ends(self.scatter.cloud.few))
            stretch = end - start
            width = np.minimum(1, 4 * abs(stretch)[..., 1:])
            return np.asarray(start + COIL_FRACTIONS * stretch + COIL_OFFSETS * width)

        return Lines(locate_coils, "residual", thickness=2.8)

    def create_force_arrow(self) -> Arrow:
        def locate_shaft() -> Array:
            length = FORCE_ARROW_LENGTH * self.scatter.lift() / abs(self._lift)
            return self.locate_pivot() - np.array([(0, 0), (0, length)])

        return Arrow(locate_shaft, "mean", thickness=7)

    def create_torque_arrow(self) -> Arrow:
        def locate_arc() -> Array:
            angles = np.linspace(0, -TORQUE_ARROW_ANGLE * self.scatter.tilt() / abs(self._tilt), 30)
            if self._tilt < 0:  # start on the left, to pass below the pivot's label
                angles += np.pi
            arc = TORQUE_ARROW_RADIUS * np.column_stack([np.cos(angles), np.sin(angles)])
            return np.asarray(self.locate_pivot() + arc)

        return Arrow(locate_arc, "mean", thickness=7).set_z_index(8)

    def create_pivot(self) -> VGroup:
        """Return the pivot, labelled above the lower half of the line, and guides to the axes."""
        pivot, region = self.locate_pivot(), self.scatter.plot.region
        guides = np.array([[pivot, (pivot[0], region.bottom)], [pivot, (region.left, pivot[1])]])
        side = -1 if self.scatter.slope >= 0 else 1
        x = np.clip(pivot[0] + 0.55 * side, region.left + 0.6, region.right - 0.6)
        name = Formula("(macron(x), macron(y))", (x, pivot[1] + 0.5), colour="mean", size=0.46)
        dot = Dots(pivot, "mean", radius=0.14).set_z_index(5)
        return VGroup(Dashes(guides, "mean"), dot, add_backdrop(name))
