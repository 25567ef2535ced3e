"""The space with one axis for each of three rows, in which a line's predictions are one point."""

from functools import partial

import numpy as np
from manim import Animation, VGroup
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation, Slerp

from olsedu.core.types import Array
from olsedu.video.layout import Region
from olsedu.video.mobjects.right_triangle import fit_points
from olsedu.video.mobjects.scatter import Scatter
from olsedu.video.mobjects.shapes import Arrow, Dots, Lines, Live, Patch, get_current_value
from olsedu.video.mobjects.text import Formula, Label
from olsedu.video.mobjects.tiles import add_backdrop
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.row_vectors import compute_basis

LABEL_SIZE, LABEL_DISTANCE = 0.5, 0.42
ROW_NUMBER_OFFSETS = np.array(
    [(-0.12, -0.36), (0.12, 0.36), (0.36, -0.1)]
)  # the rows are sorted by x
AXIS_LENGTH = 1.25  # a unit is the largest entry of y, measured from the baseline


def orient_camera(turn: float, tilt: float) -> Array:
    """Return the rotation whose rows point right, up and at the viewer, as for a `View`."""
    return np.asarray(Rotation.from_euler("zx", [-turn, tilt - 90], degrees=True).as_matrix())


class RowSpace:
    """Vectors for the three rows of `scatter`, measured from `baseline`, in `region`.

    As the dial `turn` goes from 0 to 1, the camera rotates until the plane of predictions is level.
    """

    def __init__(self, scatter: Scatter, baseline: float, region: Region) -> None:
        self.scatter, self.baseline, self.turn = scatter, baseline, Dial()
        self.unit = float((scatter.y - baseline).max()) or 1
        self.y, self.foot = self._measure(scatter.y), self._measure(scatter.data.fitted)
        self.basis = compute_basis(scatter.x, scatter.y)
        cameras = [orient_camera(112, 22), orient_camera(-14, 19) @ self.basis]
        self._rotate = Slerp([0, 1], Rotation.from_matrix(cameras))
        along, across, _ = self.basis @ self.foot
        # A step along the ones raises the line, and a step across them makes it flatter.
        # Steps are in proportion to the residual vector, so that the triangle is well shaped.
        self._step_length = float(np.clip(2 * (self.basis[2] @ self.y), 0.5, 1))
        self._steps = np.array([self.basis[0], -np.copysign(1, across) * self.basis[1]])
        margin = self._step_length / 2
        self._plane_limits = (
            (-0.1, along + 1.5 * margin),
            (min(across, 0) - margin, max(across, 0) + margin),
        )
        corners = [(u, v, 0) for u in self._plane_limits[0] for v in self._plane_limits[1]]
        visible_points = [
            np.vstack(
                [
                    1.2 * AXIS_LENGTH * np.eye(3),
                    self.y,
                    self.compute_vector(0.6, 0.4),
                    self.compute_vector(0.6, -0.4),
                ]
            ),
            np.vstack([corners @ self.basis, self.y, self.foot, self.y + 0.5 * self.basis[2]]),
        ]
        framings = [
            fit_points(points @ camera[:2].T, region)
            for points, camera in zip(visible_points, cameras, strict=True)
        ]
        self._framings = np.array([np.append(origin, scale) for origin, scale in framings])
        self._cameras_by_turn: dict[float, Array] = {}

    def _measure(self, values: Array) -> Array:
        return np.asarray((values - self.baseline) / self.unit)

    def get_prediction(self) -> Array:
        """Return the vector of the trial line's predictions."""
        return self._measure(self.scatter.predict(self.scatter.x))

    def compute_vector(self, along: float, across: float) -> Array:
        """Return the point that is `along` steps up the ones, and `across` them, from `foot`."""
        return np.asarray(self.foot + self._step_length * np.array([along, across]) @ self._steps)

    def move_line(self, along: float, across: float, seconds: float) -> list[Animation]:
        return self.scatter.to(*self.convert_to_offsets(along, across), seconds=seconds)

    def convert_to_offsets(self, along: float, across: float) -> tuple[float, float]:
        """Return the offsets of the line that predicts `compute_vector(along, across)`."""
        length = self.unit * self._step_length
        tilt = length * across / (self._steps[1] @ self.scatter.data.x_deviations)
        return length * along / np.sqrt(3), float(tilt)

    def locate_points(self, vectors: ArrayLike) -> Array:
        """Return the frame positions of `vectors`, which has shape (..., 3)."""
        turn = float(self.turn())
        if turn not in self._cameras_by_turn:
            self._cameras_by_turn = {turn: self._rotate(turn).as_matrix()}
        x, y, scale = np.array([1 - turn, turn]) @ self._framings
        return np.asarray(scale * np.asarray(vectors) @ self._cameras_by_turn[turn][:2].T + (x, y))

    def create_axes(self) -> VGroup:
        axes = VGroup()
        for index, end in enumerate(AXIS_LENGTH * np.eye(3)):
            axes.add(self._create_arrow(end, "faint", 2.5))
            position = partial(self._locate_beyond, end, 0.42)
            axes.add(Label(f"row {index + 1}", position, colour="faint"))
        return axes

    def _locate_beyond(self, vector: Array, distance: float) -> Array:
        origin, tip = self.locate_points([np.zeros(3), vector])
        direction = (tip - origin) / (np.hypot(*(tip - origin)) or 1)
        return np.asarray(tip + distance * direction * (1.4, 0.8))

    def create_row_numbers(self) -> VGroup:
        """Return the baseline and a number for each point, for the scatter plot."""
        plot = self.scatter.plot
        positions = plot.at(self.scatter.x, self.scatter.y) + ROW_NUMBER_OFFSETS
        numbers = (
            add_backdrop(Label(str(i + 1), position)) for i, position in enumerate(positions)
        )
        return VGroup(
            Lines(plot.across(self.baseline, self.baseline), "faint", thickness=2), *numbers
        )

    def _create_arrow(self, end: Array, colour: str, thickness: float) -> Arrow:
        return Arrow(lambda: self.locate_points([np.zeros(3), end]), colour, thickness=thickness)

    def create_response(self) -> VGroup:
        label = Formula("y", lambda: self._locate_labels()[0], size=LABEL_SIZE)
        return VGroup(self._create_arrow(self.y, "ink", 6), label)

    def create_prediction(self) -> VGroup:
        dot = Dots(lambda: self.locate_points(self.get_prediction()), "fit", radius=0.12)
        label = Formula("hat(y)", lambda: self._locate_labels()[1], colour="fit", size=LABEL_SIZE)
        return VGroup(dot.set_z_index(5), label)

    def _locate_labels(self) -> Array:
        """Return positions for the labels of y and ŷ, each on the side away from the other."""
        points = self.locate_points([self.y, self.get_prediction()])
        direction = points[0] - points[1] + (0, 0.05)  # upwards if they coincide
        offset = LABEL_DISTANCE * direction / (np.hypot(*direction) or 1)
        clearance = np.array([0, 0.2 * self.turn()])  # of the arrow, once the plane is level
        return np.asarray(points + np.array([offset + clearance, -offset]))

    def create_segment(self, start: Live[Array], end: Live[Array], colour: str) -> Lines:
        return Lines(
            lambda: self.locate_points([get_current_value(start), get_current_value(end)]),
            colour,
            thickness=6,
        ).set_z_index(4)

    def create_entries(self, values: Array, colour: str) -> tuple[Lines, Lines, Dial]:
        """Return bars up to `values` on the scatter plot, copies, and the dial that moves them.

        At 1 the copies lie end to end along the three axes.
        """
        scatter, progress = self.scatter, Dial()
        bars = np.stack([scatter.plot.at(scatter.x, y) for y in (self.baseline, values)], axis=1)
        vertices = np.tri(4, 3, -1) * self._measure(values)
        edges = np.stack([vertices[:-1], vertices[1:]], axis=1)

        def locate_copies() -> Array:
            fractions = np.clip(2 * progress() - np.array([0, 0.5, 1]), 0, 1)[:, None, None]
            return np.asarray(bars + fractions * (self.locate_points(edges) - bars))

        return Lines(bars, colour, 0.6, 7), Lines(locate_copies, colour, 0.6, 7), progress

    def create_plane(self) -> VGroup:
        """Return the plane of predictions, ruled along the ones and along x − x̄."""
        (left, right), (near, far) = self._plane_limits
        corners = [(left, near, 0), (right, near, 0), (right, far, 0), (left, far, 0)] @ self.basis
        grid = [[(u, near, 0), (u, far, 0)] for u in np.linspace(left, right, 9)]
        grid += [[(left, v, 0), (right, v, 0)] for v in np.linspace(near, far, 7)]
        rulings = grid @ self.basis
        return VGroup(
            Patch(lambda: self.locate_points(corners), "fit", 0.08),
            Lines(lambda: self.locate_points(rulings), "fit", 0.25, 1.2),
        )

    def create_right_angle(self) -> Lines:
        """Return the marker between the residual vector and the step to the trial line's point."""

        def locate_marker() -> Array:
            legs = np.array([self.get_prediction() - self.foot, self.y - self.foot])
            lengths = np.sqrt((legs**2).sum(axis=1, keepdims=True))
            sides = min(0.09, lengths.min() / 2) * legs / np.maximum(lengths, 1e-12)
            return self.locate_points(self.foot + np.array([(1, 0), (1, 1), (0, 1)]) @ sides)

        return Lines(locate_marker, thickness=3).set_z_index(4)
