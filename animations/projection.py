"""Three rows make one vector; of all the points on the plane of lines, the foot is nearest."""

import math

import numpy as np
from manim import Mobject

from olsedu import Fit
from olsedu.table import Array
from olsedu.video.dissection.proof import get_gap_symbol
from olsedu.video.line_data import extract_prediction_line
from olsedu.video.mobjects.right_triangle import Pythagoras, create_cosine_figure
from olsedu.video.mobjects.row_space import RowSpace
from olsedu.video.paired_layout import (
    FIGURE,
    SMALL_PLOT,
    create_line_readout,
    create_vector_readout,
)
from olsedu.video.parts import (
    Boxes,
    Dashes,
    Dial,
    Scatter,
    Stage,
    Symbols,
    equals,
    figure,
    format_math,
    predictors,
)
from olsedu.video.row_vectors import choose_baseline, extract_three_rows

EXAMPLE = "mtcars", "hp ~ wt"
NEEDS = "predictor", "coefficients", "intercept", "unweighted", "varying response", "three rows"

TRIAL_STEP = 0.55, 0.15  # from the foot, along the ones and across them


def storyboard(stage: Stage, fit: Fit) -> None:
    data = extract_three_rows(fit)
    baseline = choose_baseline(data.y)
    scatter = Scatter(fit, SMALL_PLOT, 0.25, data, y_limits=[float(baseline)])
    space = RowSpace(scatter, float(baseline), FIGURE)
    scatter.put(*space.convert_to_offsets(-0.15, 0.25))

    stage.claim("Least squares drops a perpendicular")
    stage.add(scatter.plot, scatter.dots)
    stage.beat(
        f"Take three rows. Their values of y, measured from {figure(baseline)}, make one arrow."
    )
    axes, arrow, point = space.create_axes(), space.create_response(), space.create_prediction()
    if baseline:
        axes.add(create_vector_readout(1, '"origin"', [baseline] * 3, "faint"))
    stage.show(axes, space.create_row_numbers())
    entries = build_vector(stage, space, "y", scatter.y, "ink")
    stage.show(arrow)

    stage.beat("A line makes three predictions. They are another point in the same space, ŷ.")
    stage.swap(entries, [scatter.line()])
    entries = build_vector(stage, space, "hat(y)", scatter.predict(scatter.x), "fit")
    stage.show(point)
    plane, tracks = sweep_plane(stage, space, entries, axes)
    triangle = drop_perpendicular(stage, space, tracks)
    compare_squares(stage, space, [arrow, point, plane, *triangle])
    show_cosine(stage, fit)


def build_vector(
    stage: Stage, space: RowSpace, name: str, values: Array, colour: str
) -> list[Mobject]:
    bars, copies, progress = space.create_entries(values, colour)
    formula = create_vector_readout(0, name, values.tolist(), colour)
    stage.show(bars, formula)
    stage.add(copies).play(progress.to(1, 3))
    return [bars, copies, formula]


def sweep_plane(
    stage: Stage, space: RowSpace, entries: list[Mobject], axes: Mobject
) -> tuple[Mobject, list[Mobject]]:
    stage.beat(
        "A shift moves ŷ one way, and a tilt another. It stays on a plane: the column space."
    )
    stage.hide(*entries)
    tracks: list[Mobject] = []
    plane = space.create_plane()
    for step in (0.45, 0.25), (0.45, -0.3):
        end = Dial(space.get_prediction())
        tracks.append(space.create_segment(end(), end, "fit"))
        stage.add(tracks[-1]).play(
            *space.move_line(*step, 1.8), end.to(space.compute_vector(*step), 1.8)
        )
    stage.show(plane, space.turn.to(1, 3.5), seconds=3.5)
    stage.hide(axes)
    return plane, tracks


def drop_perpendicular(stage: Stage, space: RowSpace, outgoing: list[Mobject]) -> list[Mobject]:
    scatter, ssr = space.scatter, Symbols(space.scatter.fit, is_trial=True).ssr
    stage.beat(f"The three misses make the step from ŷ to y. Its squared length is {ssr}.")
    stems = Boxes(lambda: scatter.locate_stems(np.arange(3)), "faint")
    hypotenuse = space.create_segment(space.get_prediction, space.y, "faint")
    stage.swap(outgoing, [stems, hypotenuse, create_line_readout(0, ssr, scatter.ssr)])
    for step in (0.1, 0.4), (-0.3, 0.2):
        stage.play(*space.move_line(*step, 1.6))

    stage.beat("One point lies straight below y. Any other makes a right triangle with it.")
    stage.play(*space.move_line(0, 0, 1.8))
    legs = [
        space.create_segment(space.foot, space.y, "residual"),
        space.create_segment(space.foot, space.get_prediction, "fit"),
        space.create_right_angle(),
    ]
    stage.show(*legs, Dashes(scatter.locate_line(0, 0), "residual"))
    stage.play(*space.move_line(*TRIAL_STEP, 1.8))
    return [hypotenuse, *legs]


def compare_squares(stage: Stage, space: RowSpace, outgoing: list[Mobject]) -> None:
    scatter, min_ssr = space.scatter, space.scatter.data.min_ssr
    e, d = Symbols(scatter.fit).residual, get_gap_symbol(scatter.fit)
    source = space.locate_points([space.get_prediction(), space.foot, space.y])
    triangle = Pythagoras(
        source, lambda: math.sqrt(scatter.ssr() - min_ssr), math.sqrt(min_ssr), FIGURE
    )
    stage.beat("By Pythagoras, its square is larger by the blue square. So the foot is nearest.")
    stage.add(triangle.create_sides())
    stage.hide(*outgoing)
    stage.play(triangle.flatness.to(1, 1.5))
    stage.show(
        triangle.create_squares(),
        create_line_readout(1, format_math("Σ{}²", e), min_ssr, "residual"),
        create_line_readout(2, format_math("Σ{}²", d), lambda: scatter.ssr() - min_ssr, "fit"),
    )
    stage.wait(1.5)
    stage.play(*space.move_line(0, 0, 2.5))
    stage.play(*space.move_line(*TRIAL_STEP, 1.5))


def show_cosine(stage: Stage, fit: Fit) -> None:
    """With all n rows, the three vectors still lie in one plane, so the picture is to scale."""
    scatter, fitted = Scatter(fit, SMALL_PLOT, data=extract_prediction_line(fit)), Symbols(fit)
    is_line = len(predictors(fit)) == 1
    name = "r" if is_line else "R"
    cosine = math.sqrt(fit.r_squared) * (-1 if scatter.slope < 0 else 1)
    triangle = create_cosine_figure(
        cosine, math.sqrt(fit.ssr / fit.tss), fitted.residual, is_line, FIGURE
    )
    stage.beat(
        f"All {fit.nobs:,} rows make a right angle too. "
        f"Measured from the means, the cosine of θ is {name} {equals(cosine)}."
    )
    stage.wipe()
    stage.show(scatter.plot, scatter.dots, scatter.line(), stage.legend(scatter.cloud))
    stage.show(triangle, seconds=1.2)
    stage.show(
        create_line_readout(0, fitted.ssr, fit.ssr, "residual"),
        create_line_readout(1, f"{name} = cos theta", cosine, "mean"),
    )
