"""The points of a fit on two predictors in three dimensions, and a movable trial plane."""

from fractions import Fraction

import numpy as np
from manim import VGroup
from numpy.typing import ArrayLike

from olsedu.core.types import Array
from olsedu.video.mobjects.axes import AxisScale, axis
from olsedu.video.mobjects.cloud import Cloud
from olsedu.video.mobjects.plot import Space, View
from olsedu.video.mobjects.shapes import Lines, Patch
from olsedu.video.mobjects.transitions import Dial
from olsedu.video.model_terms import is_binary
from olsedu.video.names import DisplayName, DisplayNames
from olsedu.video.several_predictors.controls import fit_columns
lazy from olsedu.api.fit import Fit

MESH_LINE_COUNT = 7
OVERSHOOT = 1.3  # the greatest value of `x_progress`


class TrialPlane:
    """A plane through the means, which starts level.

    As the dial `x_progress` goes from 0 to 1, it becomes the best plane that ignores z. As
    `z_progress` then does, it becomes the fit, and stays the best plane for its slope on z.
    """

    def __init__(self, fit: Fit) -> None:
        self.fit, self.x, self.z = fit, fit.X[:, 1], fit.X[:, 2]
        self.level, self.simple = fit_columns(fit, [0]), fit_columns(fit, [0, 1])
        self.full = np.array(list(fit.exact.values()))
        self.x_progress, self.z_progress = Dial(), Dial()
        self.x_span, self.z_span = (np.array([v.min(), v.max()]) for v in (self.x, self.z))
        self.view = View((-1.95, 0.3), (2.5, 2.5, 1.4), turn=28, tilt=19)
        names = DisplayNames(fit)
        # The turning axes have no space for a long name. It becomes a symbol, which a note defines.
        uses_symbols = not all(name.is_short for name in names.terms[1:])
        corners = np.array([(1, x, z) for x in self.x_span for z in self.z_span])
        steepest = self.level + OVERSHOOT * (self.simple - self.level)
        heights = corners @ np.array([steepest, self.full], float).T
        depth_axis = _create_floor_axis("x₂" if uses_symbols else names.terms[2], self.z)
        if self.full[2] < 0:  # a plane that falls away from the viewer would be seen edge-on
            depth_axis = depth_axis._replace(low=depth_axis.high, high=depth_axis.low)
        self.space = Space(
            _create_floor_axis("x₁" if uses_symbols else names.terms[1], self.x),
            depth_axis,
            axis(names.response if names.response.is_short else "y", fit.y, heights, most=5),
            self.view,
        )
        self.cloud = Cloud(self.x, self.z, fit.y)

    def compute_coefficients(self) -> Array:
        """Return the intercept and both slopes, as Fractions."""
        x_change = Fraction(float(self.x_progress())) * (self.simple - self.level)
        z_change = Fraction(float(self.z_progress())) * (self.full - self.simple)
        return np.asarray(self.level + x_change + z_change)

    def compute_ssr(self) -> Fraction:
        """Return the sum of squared residuals of the plane."""
        if self.z_progress() == 1:
            return self.fit.ssr  # exactly zero if the fit is perfect apart from rounding
        return self.fit.ssr_of(list(self.compute_coefficients()))

    def predict(self, x: ArrayLike, z: ArrayLike) -> Array:
        """Return the height of the plane."""
        intercept, x_slope, z_slope = self.compute_coefficients().astype(float)
        return np.asarray(intercept + x_slope * np.asarray(x) + z_slope * np.asarray(z))

    def locate_points(self, rows: Array | slice) -> Array:
        """Return the frame positions of the points in `rows`."""
        return self.space.at(self.x[rows], self.z[rows], self.fit.y[rows])

    def locate_on_plane(self, x: ArrayLike, z: ArrayLike) -> Array:
        """Return the frame positions of the plane's predictions."""
        return self.space.at(x, z, self.predict(x, z))

    def create_surface(self) -> VGroup:
        """Return the plane, as a tinted patch with a mesh."""
        x, z = np.meshgrid(
            *(np.linspace(s[0], s[1], MESH_LINE_COUNT) for s in (self.x_span, self.z_span))
        )
        mesh_x, mesh_z = np.r_[x, x.T][:, [0, -1]], np.r_[z, z.T][:, [0, -1]]
        corners = self.x_span[[0, 1, 1, 0]], self.z_span[[0, 0, 1, 1]]
        patch = Patch(lambda: self.locate_on_plane(*corners), "fit", 0.16)
        mesh = Lines(lambda: self.locate_on_plane(mesh_x, mesh_z), "fit", 0.55, thickness=1.6)
        if self.fit.nobs > 500:
            mesh.set_z_index(3.2)  # above the dots, which would hide it
        return VGroup(patch, mesh)

    def create_stems(self) -> VGroup:
        """Return the residuals of the rows that are drawn in detail."""
        rows = self.cloud.few

        def locate_ends() -> Array:
            predictions = self.locate_on_plane(self.x[rows], self.z[rows])
            return np.stack([self.locate_points(rows), predictions], axis=1)

        return VGroup(Lines(locate_ends, "residual", thickness=3.2).set_z_index(3.3))

    def create_cut(self, z: Dial) -> VGroup:
        """Return a vertical sheet at `z`, and the line in which it meets the plane."""
        low, high = self.space.z.low, self.space.z.high
        x, heights = self.x_span[[0, 1, 1, 0]], [low, low, high, high]
        sheet = Patch(lambda: self.space.at(x, z(), heights), "ink", 0.1)
        line = Lines(lambda: self.locate_on_plane(self.x_span, z()), "ink", thickness=5.5)
        return VGroup(sheet, line.set_z_index(3.4))


def _create_floor_axis(name: str | DisplayName, values: Array) -> AxisScale:
    scale = axis(name, values, most=5)
    return scale._replace(ticks={0: "0", 1: "1"}) if is_binary(values) else scale
