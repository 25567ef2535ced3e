"""r averages the rectangles of the Z-scores, each of which fits in half of its two squares."""

from functools import partial

import numpy as np
from manim import Mobject

import olsedu as ols
from olsedu.maths import format_fraction, parse_notation
from olsedu.video.counting import RowCounter
from olsedu.video.mobjects.half_squares import HalfSquares
from olsedu.video.mobjects.standardization import SIDE_COLOURS, SIGN_COLOURS, Standardization
from olsedu.video.mobjects.tiles import Tiles, sort_corners
from olsedu.video.mobjects.totals import Balance, Total
from olsedu.video.parts import Dial, DisplayNames, Stage, format_math
from olsedu.video.sums_panel import SUMS, SUMS_PLOT, create_formula, create_readout, locate_row

EXAMPLE = "mtcars", "qsec ~ wt", "cyl == 4"
NEEDS = "one predictor", "coefficients", "intercept", "unweighted", "varying response"

PRODUCT_SUM = parse_notation("Σzxzy")


def storyboard(stage: Stage, fit: ols.Fit) -> None:
    correlation, names = ols.correlation(fit.X[:, -1], fit.y), DisplayNames(fit)
    columns, z = np.array([fit.X[:, -1], fit.y]), np.array([correlation.zx, correlation.zy])
    figure = Standardization(columns, z, (names.terms[-1], names.response), SUMS_PLOT)
    scale = SUMS.width / (fit.nobs - 1)
    balance = Balance(z[0] * z[1], locate_row(1), scale, SIGN_COLOURS)
    counter = RowCounter(
        stage, figure.cloud, balance.totals, figure.locate_rectangles, figure.rate_rows()
    )

    stage.claim("Correlation is an average of signed areas")
    stage.add(figure.plots[0], figure.dots, stage.legend(figure.cloud))
    readouts = standardize(stage, figure, correlation)
    parts = count_rectangles(stage, figure, counter, balance, readouts)
    stage.beat("Any rectangle fits inside half of the squares on its two sides.")
    stage.hide(*parts)
    close_up = cover_rectangle(stage, figure, int(counter.first_row[0]))
    stage.beat("Z-scores are scaled so that each kind of square adds up to n − 1.")
    stage.swap(close_up, parts)
    count_half_squares(stage, figure, scale)

    stage.beat("r is the net area as a share of n − 1. So it always lies between −1 and 1.")
    is_negative = correlation.r < 0
    shorter, longer = balance.totals if is_negative else balance.totals[::-1]
    position = Dial((shorter.locate_end()[0], longer.locate_end()[1]))
    net_sum, colour = correlation.r * (fit.nobs - 1), SIGN_COLOURS[is_negative]
    stage.add(Total(np.array([abs(net_sum)]), position, scale, colour, is_negative, is_full=True))
    stage.play(position.to(locate_row(6.5), 1.5))
    stage.show(create_readout(7.6, PRODUCT_SUM, net_sum, colour))
    definition = format_math("r = {}", format_fraction(PRODUCT_SUM, parse_notation("n − 1")))
    stage.show(create_readout(9.7, definition, correlation.r))


def standardize(
    stage: Stage, figure: Standardization, correlation: ols.Correlation
) -> list[Mobject]:
    stage.beat("Find the centre of the cloud, and slide it to zero.")
    means = [
        create_readout(0, "macron(x)", correlation.mean_x, "mean"),
        create_readout(1.3, "macron(y)", correlation.mean_y, "mean"),
    ]
    stage.show(figure.create_mean_lines(), *means, seconds=1.2)
    stage.swap(figure.plots[:1], figure.plots[1:2], figure.move_points(1))
    stage.beat("Divide by each standard deviation. The units are gone: these are Z-scores.")
    sds = [create_readout(3, "s_x", correlation.sd_x), create_readout(4.3, "s_y", correlation.sd_y)]
    stage.show(*sds)
    stage.swap(figure.plots[1:2], figure.plots[2:], figure.move_points(2))
    return [*means, *sds]


def count_rectangles(
    stage: Stage,
    figure: Standardization,
    counter: RowCounter,
    balance: Balance,
    outgoing: list[Mobject],
) -> list[Mobject]:
    """Pour one rectangle and then all into `balance`. Return all that is drawn but the first."""
    cloud, (zx, zy) = figure.cloud, figure.z_scores[:, counter.first_row[0]]
    stage.beat("Multiply one row's two Z-scores. The product is the area of a rectangle.")
    factors = [
        figure.create_sides(counter.first_row),
        create_readout(4, "z_x", zx, SIDE_COLOURS[0]),
        create_readout(5.3, "z_y", zy, SIDE_COLOURS[1]),
    ]
    stage.swap(outgoing, factors)
    product, count = create_readout(6.6, "z_x z_y", zx * zy), counter.create_label(locate_row(0))
    stage.show(figure.create_rectangles(counter.first_row, 0.25), product, balance, count)
    counter.pour_first()

    rectangles = figure.create_rectangles(counter.other_detailed_rows, 0.1)
    caption = "Where the signs agree, the area counts for. Where they differ, against."
    if len(cloud.few) < cloud.row_count:
        stage.beat(f"{caption} A sample of {len(cloud.few)} is drawn.")
        stage.swap([figure.dots], [cloud.create_faded_dots(figure.locate_points)], seconds=0.5)
    else:
        stage.beat(caption)
    stage.swap([*factors, product], [rectangles])
    counter.pour_rest()
    readouts = [
        create_readout(0, '"for"', balance.positive.compute_sum(), SIGN_COLOURS[0]),
        create_readout(2.9, '"against"', balance.negative.compute_sum(), SIGN_COLOURS[1]),
    ]
    stage.swap([count], readouts, seconds=0.6)
    return [rectangles, balance, *readouts]


def cover_rectangle(stage: Stage, figure: Standardization, row: int) -> list[Mobject]:
    """Enlarge the rectangle of `row`, and fold its half squares over it."""
    width, height = abs(figure.z_scores[:, row])
    halves = HalfSquares(width, height, SUMS.inset(bottom=1))
    corners = Dial(sort_corners(figure.locate_rectangles(np.array([row])))[0])
    rectangle = Tiles(corners, "ink", 0.08, thickness=5).set_z_index(4)
    squares = halves.create_squares(("z_x^2", "z_y^2"), SIDE_COLOURS)
    triangles = [halves.create_triangle(i, colour) for i, colour in enumerate(SIDE_COLOURS)]
    bound = create_formula(10.2, "abs(z_x z_y) <= inline(1/2) z_x^2 + inline(1/2) z_y^2")
    stage.show(rectangle, corners.to(halves.locate_rectangle(), 1.3))
    stage.show(squares)
    stage.show(*triangles)
    stage.play(halves.fold.to(1, 2))
    stage.show(bound)
    stage.wait(1)
    return [rectangle, squares, *triangles, bound]


def count_half_squares(stage: Stage, figure: Standardization, scale: float) -> None:
    """Pour each kind of square into a bar. Then halve both bars, and join them."""
    positions, totals, formulas = [Dial(locate_row(5.6)), Dial(locate_row(7.8))], [], []
    for i, (name, z, colour) in enumerate(zip("xy", figure.z_scores, SIDE_COLOURS, strict=True)):
        totals.append(Total(z**2, positions[i], scale, colour))
        formulas.append(
            create_formula(
                4.5 + 2.2 * i, parse_notation(f"Σz{name}² = n − 1 = {len(z) - 1}"), colour
            )
        )
        stage.add(totals[i])
        stage.play(totals[i].pour(np.argsort(z), partial(figure.locate_squares, dimension=i), 2))
        stage.show(formulas[i], seconds=0.3)
    stage.beat("So the halves add up to n − 1, and all the rectangles fit inside that.")
    stage.hide(*formulas, *(total.zoom.to(0.5, 1.3) for total in totals))
    formula = create_formula(4.5, "inline(1/2 sum) z_x^2 + inline(1/2 sum) z_y^2 = n - 1")
    stage.show(formula, positions[1].to(totals[0].locate_end(), 1.3))
