"""Residuals as springs: SSR is their energy, and at rest they satisfy the normal equations."""

from manim import Mobject

from olsedu import Fit
from olsedu.video.mobjects.springs import Rod
from olsedu.video.mobjects.tiles import Tiles
from olsedu.video.mobjects.totals import Total
from olsedu.video.parts import Scatter, Stage, Symbols
from olsedu.video.sums_panel import SUMS, SUMS_PLOT, create_balance, create_readout, locate_row

EXAMPLE = "mtcars", "mpg ~ wt", "cyl == 4"
NEEDS = "one predictor", "coefficients", "intercept", "unweighted"

ENERGY = '"energy" prop'


def storyboard(stage: Stage, fit: Fit) -> None:
    scatter, fitted = Scatter(fit, SUMS_PLOT, pad=0.2), Symbols(fit)
    scatter.put(*scatter.round_guess(0.16, -0.45 if scatter.slope >= 0 else 0.45))
    scatter.limit_square_overlap()
    rod, few = Rod(scatter), scatter.cloud.few

    stage.claim("The best line is where the springs balance")
    stage.add(scatter.plot, scatter.dots, scatter.line(), stage.legend(scatter.cloud))
    if len(few) == fit.nobs:
        stage.beat("Tie a rod to every point with a spring.")
        stage.show(rod.create_springs(), seconds=1.2)
    else:
        stage.beat(f"Tie a rod to every point with a spring. A sample of {len(few)} is drawn.")
        dots = [scatter.create_faded_dots(), scatter.highlight_rows(few)]
        stage.swap([scatter.dots], [rod.create_springs(), *dots], seconds=1.5)
    squares, energy = count_energy(stage, scatter)
    slide_rod(stage, rod, squares)
    stage.beat("With no net force, the rod passes through the centre of the data.")
    stage.show(rod.create_pivot())
    turn_rod(stage, rod)

    stage.beat("No force and no torque: the normal equations. At rest, the energy is least.")
    results = [
        create_readout(0, ENERGY + fitted.ssr.typst, fit.ssr, "residual"),
        create_readout(9.4, fitted.intercept, scatter.alpha(), "fit"),
        create_readout(10.5, fitted.slope, scatter.beta(), "fit"),
    ]
    stage.swap([energy], results)


def count_energy(stage: Stage, scatter: Scatter) -> tuple[Mobject, Mobject]:
    """Pour the springs' squares into a bar. Return the squares and the bar's readout."""
    ssr, scale = Symbols(scatter.fit, is_trial=True).ssr, SUMS.width / float(scatter.ssr())
    total = Total(lambda: scatter.compute_misses() ** 2, locate_row(1), scale)
    squares = Tiles(scatter.locate_squares(scatter.cloud.few), "residual", 0.1)
    readout = create_readout(0, ENERGY + ssr.typst, scatter.ssr, "residual")
    stage.beat(
        f"A spring's energy grows as the square of its stretch, so {ssr} measures the total."
    )
    stage.show(squares, total)
    stage.play(total.pour(scatter.data.rows_by_x, scatter.locate_squares, 3))
    stage.show(readout)
    return squares, readout


def slide_rod(stage: Stage, rod: Rod, squares: Mobject) -> None:
    scatter, arrow = rod.scatter, rod.create_force_arrow()
    balance, names = create_balance(2.4, scatter.compute_misses, rod.max_force, ("up", "down"))
    force = '"force" = inline(sum)' + Symbols(scatter.fit).residual.typst
    stage.beat("Each spring pulls as hard as it is stretched. Stack the pulls up and down.")
    stage.swap([squares], [balance, names], seconds=0.7)
    stage.play(*balance.pour(scatter.data.rows_by_x, scatter.locate_stems, 2.5))
    stage.show(arrow, create_readout(4.4, force, lambda: scatter.pulls()[0], "mean"))
    stage.beat("Let the rod slide. The energy falls until the pulls cancel.")
    stage.play(rod.release(scatter.lift, 4.5))
    stage.remove(arrow)


def turn_rod(stage: Stage, rod: Rod) -> None:
    scatter, arrow = rod.scatter, rod.create_torque_arrow()
    balance, names = create_balance(
        5.9, rod.compute_torques, rod.max_torque, ("anticlockwise", "clockwise")
    )
    torque = '"torque" = inline(sum) x' + Symbols(scatter.fit).residual.typst
    stage.beat("Each spring also twists the rod, by its pull times its distance from the centre.")
    stage.show(balance, names, *balance.pour(scatter.data.rows_by_x, rod.locate_levers, 2.5))
    stage.show(arrow, create_readout(7.9, torque, lambda: scatter.pulls()[1], "mean"))
    stage.beat("Let it turn. The energy falls until the twists cancel.")
    stage.play(rod.release(scatter.tilt, 5))
    stage.remove(arrow)
