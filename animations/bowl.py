"""Trial lines build the bowl of SSR; its contour map leads down to the least-squares line."""

import numpy as np
from manim import Mobject

from olsedu import Fit
from olsedu.video.mobjects.bowl import Bowl
from olsedu.video.paired_layout import FIGURE, SMALL_PLOT, create_line_readout
from olsedu.video.parts import Arrow, Boxes, Dial, Scatter, Stage, Symbols

EXAMPLE = "mtcars", "mpg ~ wt", "am == 1"
NEEDS = "one predictor", "coefficients", "intercept", "unweighted"

# Points (u, v) of the bowl, whose rim is the unit circle.
TRIAL_POINTS = np.array([(0.7, 0.45), (-0.75, -0.3), (0.1, -0.25), (-0.3, 0.7)])
SLICE_OFFSETS = -0.8, -0.4, 0, 0.4, 0.8
STEP_FACTOR, STEP_COUNT = 0.55, 3  # each step of the descent leaves this much of the distance


def storyboard(stage: Stage, fit: Fit) -> None:
    scatter = Scatter(fit, SMALL_PLOT, pad=0.25)
    scatter.limit_square_overlap()
    bowl, trial, fitted = Bowl(scatter, FIGURE), Symbols(fit, is_trial=True), Symbols(fit)
    scatter.put(*scatter.round_offsets(*(bowl.units * TRIAL_POINTS[0])))

    stage.claim("The best line lies at the bottom of a bowl")
    stage.add(scatter.plot, scatter.dots, stage.legend(scatter.cloud))
    stage.beat(f"A line has a height, a slope, and a sum of squared residuals, {trial.ssr}.")
    readouts = create_readouts(scatter, trial)
    stems = Boxes(lambda: scatter.locate_stems(scatter.cloud.few), "residual")
    stage.show(scatter.line(), stems, *readouts)
    if len(scatter.cloud.few) < fit.nobs:
        dots = [scatter.create_faded_dots(), scatter.highlight_rows(scatter.cloud.few)]
        stage.swap([scatter.dots], dots)
    slices = build_surface(stage, bowl)

    stage.beat(f"Lines with the same {trial.ssr} lie on a ring. From above, that is a contour map.")
    stage.show(bowl.create_contours(), seconds=1.2)
    stage.hide(*slices)
    stage.swap([bowl.space], [bowl.contour_map], bowl.flatness.to(1, 2.5))
    labels = bowl.create_contour_labels()
    stage.show(labels)

    stage.beat(f"Around a contour the line moves, but {trial.ssr} does not change.")
    radius = bowl.compute_radius(bowl.compute_contour_levels()[-1])
    stage.play(*bowl.move_line(radius * np.array([0.96, 0.28]), 0.7))
    stage.play(bowl.circle_line(5))
    arrows = show_descent(stage, bowl)

    stage.beat("At the bottom the bowl is level both ways. Those are the two normal equations.")
    stage.hide(labels, *arrows)
    stage.swap([bowl.contour_map], [bowl.space], bowl.flatness.to(0, 2.5))
    tangents = [bowl.create_tangent(0, "mean"), bowl.create_tangent(1, "fit")]
    stage.swap(readouts, [*create_readouts(scatter, fitted), *tangents, *slices])
    stage.play(bowl.view.turn.to(48, 2.5))


def create_readouts(scatter: Scatter, symbols: Symbols) -> list[Mobject]:
    """Return the trial line's three coordinates on the bowl."""
    return [
        create_line_readout(0, '"height at" macron(x)', scatter.compute_height, "mean"),
        create_line_readout(1, '"slope" thick' + symbols.slope.typst, scatter.beta, "fit"),
        create_line_readout(2, symbols.ssr, scatter.ssr, "residual"),
    ]


def build_surface(stage: Stage, bowl: Bowl) -> list[Mobject]:
    """Plot a few trial lines, and then sweep the slope at several heights. Return the sweeps."""
    stage.beat("Plot those three numbers as one point. Each line that you try adds another.")
    stage.show(bowl.space, bowl.create_marker(bowl.get_trial_point, "ink", 0.12))
    markers = []
    for point in TRIAL_POINTS[1:]:
        stage.wait(0.5)
        markers.append(bowl.create_marker(bowl.get_trial_point(), "residual", 0.09))
        stage.add(markers[-1])
        stage.play(*bowl.move_line(point, 1.3))

    stage.beat("At each height, tilting the line traces a parabola. Together they make a bowl.")
    slices: list[Mobject] = []
    for index, u in enumerate(SLICE_OFFSETS):
        v = (-1) ** index * np.sqrt(1 - u**2)
        start, end = np.array([u, v]), np.array([u, -v])
        traced_end, seconds = Dial(start), 2.2 if index == 0 else 1.2
        stage.play(*bowl.move_line(start, 0.5))
        slices.append(bowl.create_trace(start, traced_end))
        stage.add(slices[-1])
        stage.play(*bowl.move_line(end, seconds), traced_end.to(end, seconds))
    mesh = bowl.create_mesh(SLICE_OFFSETS)
    stage.swap(markers, [mesh], *bowl.move_line(TRIAL_POINTS[0], 1.5))
    return [*slices, mesh]


def show_descent(stage: Stage, bowl: Bowl) -> list[Mobject]:
    """Move against the gradient, which points away from the centre. Return the steps' arrows."""
    stage.beat("Step straight downhill, across the contours, until no direction leads down.")
    arrows: list[Mobject] = []
    for factor in [*np.full(STEP_COUNT - 1, STEP_FACTOR), 0]:
        start = bowl.get_trial_point()
        arrows.append(Arrow(bowl.locate_points([start, factor * start]), thickness=5))
        stage.show(arrows[-1], seconds=0.4)
        stage.play(*bowl.move_line(factor * start, 1.2))
    return arrows
