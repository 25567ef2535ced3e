"""The normal equations are built entry by entry, row operations invert X′X, and β̂ appears."""

from itertools import combinations_with_replacement

from manim import Mobject, VGroup

from olsedu import Fit
from olsedu.video.parts import Formula, Matrix, Stage, Symbols
from olsedu.video.several_predictors.design_table import (
    DesignTable,
    create_dot_product,
    create_fitted_equation,
    split_product_band,
)
from olsedu.video.several_predictors.inversion import play_inversion

EXAMPLE = "mtcars", "mpg ~ wt + am"
NEEDS = "few coefficients", "coefficients"


def storyboard(stage: Stage, fit: Fit) -> None:
    xt = "X′" if fit.weights is None else "X′W"
    table = DesignTable(fit)
    stage.claim(f"The coefficients are ({xt}X)⁻¹{xt}y")
    stage.add(table.y, table.X, table.legend)
    equations = show_normal_equations(stage, table, xt)
    show_sums(stage, table, xt, VGroup(equations, table.residuals, table.legend))
    play_inversion(stage, fit.xtx, f"{xt}X")
    show_solution(stage, fit, xt)


def show_normal_equations(stage: Stage, table: DesignTable, xt: str) -> VGroup:
    fit, symbols = table.fit, Symbols(table.fit)
    stage.beat("Multiply the best fit's residuals by any column of X. Plus and minus cancel.")
    stage.show(table.residuals)
    highlight, balances = VGroup(), VGroup()
    for j in range(len(fit.terms)):
        balance, zero, animations = table.create_balance(j, min(1.8, 4.5 / len(fit.terms)))
        previous, highlight = highlight, VGroup(table.X.column(j, "fit"))
        stage.add(balance).swap([previous], [highlight], seconds=0.3)
        stage.play(*animations)
        stage.show(zero, seconds=0.3)
        balances.add(balance, zero)

    e, b = symbols.residual, symbols.coefficients
    stage.beat(f"So {xt}{e} = 0. Write out the residuals, and only {b} is unknown.")
    sources = ["{0} {1} = 0", "{0} (y - X {2}) = 0", "{0} X {2} = {0} y"]
    stage.hide(highlight, balances)
    equations = VGroup()
    for source, row in zip(sources, table.balance_area.split_rows(1, 1, 1), strict=True):
        source = source.format(" ".join(xt), e.typst, b.typst)
        equations.add(Formula(source, row.centre, size=0.56, room=row.width))
        stage.show(equations[-1], seconds=1.3)
    return equations


def show_sums(stage: Stage, table: DesignTable, xt: str, outgoing: VGroup) -> None:
    fit, area, p = table.fit, table.work_area, len(table.fit.terms)
    xtx = Matrix(fit.xtx, area.centre, area.size, " ".join(f"{xt}X"))
    weighting = "" if fit.weights is None else " and by the weights,"
    stage.beat(f"Each entry of {xt}X multiplies two columns row by row,{weighting} and adds up.")
    stage.swap([outgoing], [xtx.frame], seconds=0.6)
    pairs, marks = list(combinations_with_replacement(range(p), 2)), VGroup()
    for i, j in pairs:
        total = table.create_sum(fit.X[:, i], fit.X[:, j], fit.xtx[i, j])
        columns = table.X.column(i, "fit"), table.X.column(j, "fit")
        previous, marks = marks, VGroup(*columns, xtx.mark(i, j, "fit"), total)
        cells = {xtx.cells[i][j], xtx.cells[j][i]}
        play_entry(stage, previous, [marks, *cells], min(1.6, 9 / len(pairs)))

    stage.beat(f"{xt}y does the same with each column and y.")
    xty = Matrix(fit.xty[:, None], area.centre, area.size, " ".join(f"{xt}y"))
    stage.swap([xtx, marks], [xty.frame], seconds=0.6)
    marks = VGroup()
    for j in range(p):
        total = table.create_sum(fit.X[:, j], fit.y, fit.xty[j])
        columns = table.X.column(j, "fit"), table.y.column(0, "fit")
        previous, marks = marks, VGroup(*columns, xty.mark(j, 0, "fit"), total)
        play_entry(stage, previous, [marks, xty.cells[j][0]], min(1.8, 4.5 / p))


def play_entry(stage: Stage, old: VGroup, new: list[Mobject], seconds: float) -> None:
    stage.swap([old], new, seconds=0.4)
    stage.wait(seconds - 0.4)


def show_solution(stage: Stage, fit: Fit, xt: str) -> None:
    p = len(fit.terms)
    inverse_area, xty_area, equals_area, beta_area = split_product_band(p)
    inverse = Matrix(
        fit.inverse, inverse_area.centre, inverse_area.size, f"({' '.join(xt)} X)^(-1)"
    )
    xty = Matrix(fit.xty[:, None], xty_area.centre, xty_area.size, " ".join(f"{xt}y"))
    values, symbol = [[value] for value in fit.exact.values()], Symbols(fit).coefficients
    beta = Matrix(values, beta_area.centre, beta_area.size, symbol, colour="fit")
    stage.beat(f"Multiply the inverse by {xt}y, one row at a time.")
    stage.wipe()
    stage.show(inverse, xty, Formula("=", equals_area.centre), beta.frame, seconds=0.5)
    marks = VGroup()
    for i in range(p):
        total = create_dot_product([fit.inverse[i], fit.xty], values[i][0])
        previous, marks = marks, VGroup(inverse.row(i, "fit"), xty.column(0, "fit"), total)
        play_entry(stage, previous, [marks, beta.cells[i][0]], min(1.8, 4.5 / p))

    stage.beat("These are the least-squares coefficients.")
    stage.swap([marks], [beta.column(0, "fit"), create_fitted_equation(fit)])
