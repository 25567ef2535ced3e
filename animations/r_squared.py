"""Cutting the squares around the mean shows why total = residual + explained."""

from fractions import Fraction

from olsedu import Fit
from olsedu.maths import format_fraction
from olsedu.video.counting import count_squares
from olsedu.video.dissection.normal_equations import show_moment_balance
from olsedu.video.dissection.proof import DissectionProof
from olsedu.video.line_data import extract_prediction_line
from olsedu.video.parts import (
    Dial,
    Scatter,
    Stage,
    Symbols,
    figure,
    fitted_line,
    format_math,
    predictors,
)
from olsedu.video.sums_panel import SUMS_PLOT, create_formula, create_readout

EXAMPLE = "mtcars", "mpg ~ wt", "cyl == 4"
NEEDS = "predictor", "intercept", "unweighted", "varying response"


def storyboard(stage: Stage, fit: Fit) -> None:
    scatter, symbols = Scatter(fit, SUMS_PLOT, data=extract_prediction_line(fit)), Symbols(fit)
    scatter.put(*scatter.convert_to_offsets(scatter.height, Fraction(0)))  # the mean's level line
    proof = DissectionProof(stage, scatter)
    e, d = proof.e, proof.d
    distance = "(x − x̄)" if len(predictors(fit)) == 1 else "(ŷ − ȳ)"

    stage.claim("R² is the explained share of the squares")
    stage.add(scatter.plot, scatter.dots, stage.legend(scatter.cloud))
    stage.beat("Knowing nothing else, predict the mean for every row.")
    stage.show(scatter.create_dashed_line("mean"))
    total = proof.sums.create_total("faint")
    squares, dots = count_squares(stage, scatter, total, "faint")
    total_readout = create_readout(0, symbols.tss, fit.tss)
    stage.show(total_readout, seconds=0.3)

    stage.beat(f"That is the total, {symbols.tss}. How much does the least-squares line explain?")
    tilt = Dial(scatter.tilt())
    stage.add(fitted_line(lambda: scatter.locate_line(0, tilt())))
    stage.hide(*squares, tilt.to(0, 2.5))
    parts = [total, total_readout, *dots]
    if proof.has_rectangles:
        stage.beat(f"Its residuals {e}, each times its distance from the centre, balance.")
        parts += show_moment_balance(stage, scatter, 4, distance)

    proof.cut_examples(parts)
    proof.sort_pieces(
        symbols.tss,
        format_math("Σ{}² = {}", e, symbols.ssr),
        format_math("Σ{}² = {}", d, symbols.ess),
    )
    reasons = []
    if proof.has_rectangles:
        stage.beat(f"The gap {d} is in proportion to that distance, so the rectangles balance too.")
        equation = format_math("Σ{}{} ∝ Σ" + distance + "{} = 0", e, d, e)
        reasons = proof.explain_balance(scatter.locate_moments, equation)

    stage.beat("What remains is exact: total = residual + explained.")
    stage.hide(*reasons)
    proof.cancel_rectangles()
    stage.show(
        create_formula(6, format_math("{} = {} + {}", symbols.tss, symbols.ssr, symbols.ess))
    )

    stage.beat(f"R² is the explained share of the total: {figure(100 * fit.r_squared)}%.")
    definition = format_math("R² = {}", format_fraction(symbols.ess, symbols.tss))
    stage.show(create_readout(8.5, definition, fit.ess / fit.tss, "fit"))
