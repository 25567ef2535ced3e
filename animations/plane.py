"""Two predictors: a plane settles among the points, and the second changes the first's slope."""

from manim import DL, LEFT, Mobject, VGroup

from olsedu import Fit
from olsedu.video.mobjects.plot_lines import clip_segments
from olsedu.video.parts import (
    MAIN,
    NOTE_FONT_SIZE,
    TOP_STRIP,
    WIDE,
    Dashes,
    Dial,
    DisplayNames,
    Label,
    Plot,
    Stage,
    Symbols,
    adjustable,
    axis,
    figure,
    fitted_line,
    get_panel_rows,
)
from olsedu.video.several_predictors.controls import split_controls
from olsedu.video.several_predictors.group_plot import create_group_lines, create_predictor_axis
from olsedu.video.several_predictors.grouping import group_rows
from olsedu.video.several_predictors.markers import create_group_legend
from olsedu.video.several_predictors.plane import OVERSHOOT, TrialPlane
from olsedu.video.several_predictors.swarm import Swarm

EXAMPLE = "mtcars", "mpg ~ hp + wt"
NEEDS = "two predictors", "coefficients", "intercept", "unweighted"

LEGEND_STRIP = TOP_STRIP._replace(right=MAIN.right)
SIDE_VIEW = WIDE._replace(right=MAIN.right)


def storyboard(stage: Stage, fit: Fit) -> None:
    plane, names = TrialPlane(fit), DisplayNames(fit)
    _, x_name, z_name = names.terms
    dots = plane.cloud.dots(plane.locate_points, live=True)
    picture = VGroup(plane.space, dots, stage.legend(plane.cloud), *define_response(names))
    stage.claim("With two predictors, the line becomes a plane")
    stage.add(*picture)
    stage.beat(f"Each point has two predictors on the floor, and {names.response} as its height.")
    stage.show(*define_predictors(names), plane.view.turn.to(52, 3.5))

    stage.beat("Start with a level plane. Each residual runs straight up or down to it.")
    surface, stems = plane.create_surface(), plane.create_stems()
    readouts = create_readouts(stage, plane, Symbols(fit, is_trial=True))
    stage.show(surface, stems, *readouts, plane.view.turn.to(28, 3))

    stage.beat(f"Tilt it along {x_name} only. The best slope is {figure(plane.simple[1])}.")
    stage.play(plane.x_progress.to(OVERSHOOT, 3))
    stage.play(plane.x_progress.to(1, 1.5))
    centre_line = plane.x_span, plane.z.mean()
    simple_line = Dashes(plane.locate_on_plane(*centre_line), thickness=4).set_z_index(4.2)
    stage.show(simple_line, stage.readout(3, '"alone"', plane.simple[1]))

    verb = "stays at" if figure(plane.full[1]) == figure(plane.simple[1]) else "changes to"
    stage.beat(f"Tilt it along {z_name} too. The best first slope {verb} {figure(plane.full[1])}.")
    current_line = fitted_line(lambda: plane.locate_on_plane(*centre_line))
    stage.show(current_line)
    stage.play(plane.z_progress.to(1, 5))

    stage.beat(f"This is the least-squares plane: no other has a smaller {Symbols(fit).ssr}.")
    stage.swap([*readouts, stems], create_readouts(stage, plane, Symbols(fit)))
    if adjustable(fit):
        stage.hide(current_line, simple_line)
        show_slices(stage, plane, [*picture, surface])


def show_slices(stage: Stage, plane: TrialPlane, picture: list[Mobject]) -> None:
    fit, names = plane.fit, DisplayNames(plane.fit)
    grouping = group_rows(fit, split_controls(fit)[1]).label_by_median(plane.z)
    z_values = plane.z[grouping.median_rows]
    stage.beat(f"Hold {names.terms[2]} fixed: slice the plane. Every slice has the same slope.")
    cut_z = Dial(z_values[0])
    cut = plane.create_cut(cut_z)
    segments = Dial(plane.locate_on_plane(plane.x_span, z_values[:, None]))
    border, *slices = create_group_lines(segments)
    stage.show(cut)
    for z, line in zip(z_values, slices, strict=True):
        if z != cut_z():
            stage.play(cut_z.to(z, 1.5))
        stage.show(line)

    stage.beat("Seen from the side, the slices are parallel. Each runs through rows like its own.")
    swarm = Swarm(plane.locate_points(slice(None)))
    heights = plane.predict(plane.x_span, z_values[:, None])
    plot = Plot(create_predictor_axis(fit, 1), axis(names.response, fit.y, heights), SIDE_VIEW)
    stage.show(swarm.create_group_dots(grouping))
    animations = swarm.move_to(plot.at(plane.x, fit.y), 3)
    animations.append(segments.to(plot.at(plane.x_span, heights), 3))
    stage.swap([*picture, cut], [plot, create_group_legend(grouping, LEGEND_STRIP)], *animations)
    stage.add(border, *slices).show(stage.legend(swarm))

    stage.beat(f"The line that ignores {names.terms[2]} mixes rows from different slices.")
    simple_line = clip_segments(swarm.locate_trend(), plot.region)
    stage.show(Dashes(simple_line, thickness=4).set_z_index(4))


def create_readouts(stage: Stage, plane: TrialPlane, symbols: Symbols) -> list[Mobject]:
    coefficients = plane.compute_coefficients
    return [
        stage.readout(-0.35, symbols.intercept, lambda: coefficients()[0], "fit"),
        stage.readout(2.1, symbols.format_coefficient(1), lambda: coefficients()[1], "fit"),
        stage.readout(5.6, symbols.format_coefficient(2), lambda: coefficients()[2], "fit"),
        stage.readout(7.1, symbols.ssr, plane.compute_ssr, "residual"),
    ]


def define_predictors(names: DisplayNames) -> list[Label]:
    """Return the notes above the two slopes."""
    notes = []
    for symbol, name, row in ("x₁", names.terms[1], 1), ("x₂", names.terms[2], 4.5):
        text, box = f"{symbol} is {name.title}", get_panel_rows(row - 0.5, row)
        corner, size = box.locate_point(0, 0), NOTE_FONT_SIZE
        notes.append(Label(text, corner, DL, "faint", size, box.width, max_height=box.height))
    return notes


def define_response(names: DisplayNames) -> list[Label]:
    if names.response.is_short:
        return []
    text, position = f"y is {names.response.title}", LEGEND_STRIP.locate_point(0.02, 0.8)
    return [Label(text, position, LEFT, "faint", room=LEGEND_STRIP.width, max_height=0.6)]
