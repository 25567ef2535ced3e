"""r measures how tightly a cloud follows a line: not how steep it is, and not its shape."""

import olsedu as ols
from olsedu.video.one_predictor.adjustable_cloud import AdjustableCloud
from olsedu.video.one_predictor.line_plot import create_dots, locate_fit
from olsedu.video.one_predictor.z_score_plot import ZScorePlot
from olsedu.video.parts import (
    BODY,
    Dots,
    Label,
    Plot,
    Readout,
    Region,
    Stage,
    axis,
    equals,
    fitted_line,
    get_panel_rows,
)

EXAMPLE = "penguins", "body_mass_g ~ bill_length_mm"
NEEDS = "one predictor", "coefficients", "intercept", "unweighted", "varying response"

GAUGE = get_panel_rows(1, 1.5)
STRETCHED_R = 0.8  # large enough for a change of slope to be obvious
ANSCOMBE_TITLES = "a line", "a curve", "an outlier", "one far row"


def storyboard(stage: Stage, fit: ols.Fit) -> None:
    scores = ZScorePlot(fit)
    cloud = AdjustableCloud(scores.r)
    stage.claim("Correlation measures tightness, not steepness")
    parts = scores.standardise_rows(stage, create_dots(scores.plot, scores.zx, scores.zy))
    stage.beat(f"These rows have r {equals(scores.r)}. What would other values look like?")
    stage.show(
        stage.readout(0, "r", lambda: float(cloud.r()), "residual"), cloud.create_gauge(GAUGE)
    )

    stage.beat("Simulate a cloud with the same r, and draw its least-squares line.")
    stage.swap(parts, [cloud.plot, cloud.zero_lines, cloud.dots], seconds=1.5)
    sweep_correlation(stage, cloud)
    stretch_cloud(stage, cloud)
    show_anscombe(stage)


def sweep_correlation(stage: Stage, cloud: AdjustableCloud) -> None:
    stage.show(cloud.line)
    stage.beat("At r = −1, every row lies on one falling line.")
    stage.play(cloud.r.to(-1, 3))
    stage.beat("Towards 0 the rows scatter, until the best line is level.")
    stage.play(cloud.r.to(0, 4))
    stage.beat("Towards 1 they close in again, on a rising line.")
    stage.play(cloud.r.to(1, 4))


def stretch_cloud(stage: Stage, cloud: AdjustableCloud) -> None:
    stage.beat("Box in two standard deviations each way. The line climbs r of the way to the top.")
    stage.play(cloud.r.to(STRETCHED_R))
    stage.show(
        cloud.create_sd_box(),
        stage.readout(3, "s_x", lambda: float(cloud.sd_x()), "contrast"),
        stage.readout(3.8, "s_y", lambda: float(cloud.sd_y()), "contrast"),
        stage.readout(5, '"slope"', cloud.compute_slope, "fit"),
    )
    stage.beat("Squash y, as a change of units would. The slope falls, but r does not move.")
    stage.play(cloud.sd_y.to(0.4, 3))
    stage.beat("Squash x instead. The line is steep, and still climbs the same share of its box.")
    stage.play(cloud.sd_y.to(1, 3), cloud.sd_x.to(0.4, 3))
    stage.show(stage.formula(6.5, '"slope" = r dot s_y / s_x', colour="fit"))


def show_anscombe(stage: Stage) -> None:
    stage.beat("Nor does r tell you the shape. Anscombe's four data sets all have r ≈ 0.82.")
    stage.wipe()
    cells = BODY.inset(bottom=0.2, top=0.2).split_columns(1, 1, 1, 1, gap=0.1)
    table, titles = ols.dataset("anscombe"), []
    for index, cell in enumerate(cells):
        pair = ols.correlation(f"x{index + 1}", f"y{index + 1}", table)
        show_small_plot(stage, pair, cell)
        titles.append(Label(ANSCOMBE_TITLES[index], cell.locate_point(0.6, 0.95), bold=True))
    stage.beat("They share one line too, which suits only the first. Always look at the plot.")
    for title in titles:
        stage.show(title)


def show_small_plot(stage: Stage, pair: ols.Correlation, cell: Region) -> None:
    region = cell.inset(left=0.95, bottom=0.9, top=1.4)
    plot = Plot(axis("x", 3, 20, most=3), axis("y", 2, 14, most=3), region, margins=(0, 0))
    stage.show(plot, Dots(plot.at(pair.x, pair.y), radius=0.08), seconds=0.6)
    line = fitted_line(locate_fit(plot, ols.fit_line(pair.x, pair.y)))
    position = region.left, region.top + 0.45
    stage.show(line, Readout("r", pair.r, position, "residual", room=region.width), seconds=0.6)
