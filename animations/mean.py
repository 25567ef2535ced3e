"""The misses from the mean balance, so any other guess c costs exactly n(c − ȳ)² more."""

import numpy as np
from manim import Animation, Mobject

import olsedu as ols
from olsedu.maths import parse_notation
from olsedu.table import Array
from olsedu.video.counting import count_squares
from olsedu.video.dissection.proof import DissectionProof
from olsedu.video.line_data import extract_mean_line
from olsedu.video.parts import Boxes, Dial, Lines, Scatter, Stage, fitted_line, format_math
from olsedu.video.sums_panel import SUMS, SUMS_PLOT, create_balance, create_formula, create_readout

EXAMPLE = "mtcars", "mpg ~ 1", "cyl == 4"
NEEDS = "unweighted", "varying response"

TOTAL = parse_notation("Σ(y − c)²")


def storyboard(stage: Stage, fit: ols.Fit) -> None:
    data = extract_mean_line(fit, ols.least_squares(np.ones((fit.nobs, 1)), fit.y))
    scatter = Scatter(fit, SUMS_PLOT, data=data)
    is_mean_low = scatter.plot.y.share(float(data.height)) < 0.5
    lift, _ = scatter.round_guess(0.19 if is_mean_low else -0.19, 0)
    scatter.put(lift, 0)
    proof = DissectionProof(stage, scatter)
    e, d = proof.e, proof.d

    stage.claim("The mean is the best single guess")
    stage.add(scatter.plot, scatter.dots, stage.legend(scatter.cloud))
    stage.beat("Guess one number, c, for every row.")
    guess = create_readout(9, "c", scatter.compute_height)
    stage.show(scatter.create_dashed_line(), guess)
    total = proof.sums.create_total("faint")
    squares, dots = count_squares(stage, scatter, total, "faint")
    total_readout = create_readout(0, TOTAL, scatter.ssr)
    stage.show(total_readout, seconds=0.3)
    balance = balance_misses(stage, proof, squares)

    stage.beat("Could another guess do better?")
    stage.hide(*balance, *dots, total, total_readout, scatter.lift.to(lift, 1.4))
    proof.cut_examples([guess])
    proof.sort_pieces(TOTAL, format_math("Σ{}²", e), format_math("Σ{}²", d))
    stage.beat(f"Each rectangle is a residual times the same {d}, so they balance too.")
    equation = format_math("Σ{}{} = {}Σ{} = 0", e, d, d, e)
    reasons = proof.explain_balance(scatter.locate_residuals, equation)

    stage.beat("They cancel, and leave n equal squares on the gap between c and the mean.")
    stage.hide(*reasons)
    guide = proof.cancel_rectangles()
    gap_formula = create_formula(6, format_math("Σ{}² = n(c − ȳ)²", d), "fit")
    stage.show(gap_formula)

    stage.beat("So the total is a parabola in c, and it is smallest at the mean.")
    stage.hide(guide, gap_formula, proof.sums.total, *proof.readouts)
    trace_parabola(stage, proof, first_row=0 if is_mean_low else 9.3)


def balance_misses(stage: Stage, proof: DissectionProof, squares: list[Mobject]) -> list[Mobject]:
    """Stack the misses above against those below, and move the line until they are equal."""
    scatter, misses = proof.scatter, proof.scatter.compute_misses()
    capacity = max(misses[misses > 0].sum(), -misses[misses < 0].sum())
    balance, names = create_balance(3.5, scatter.compute_misses, capacity, ("above", "below"))
    stems = Boxes(lambda: scatter.locate_stems(scatter.cloud.few), "residual")

    stage.beat("Stack the misses above the line against those below.")
    stage.swap(squares, [stems, names, balance])
    stage.play(*balance.pour(scatter.data.rows_by_x, scatter.locate_stems, 2.5))

    stage.beat(f"They balance at the mean, ȳ. Call its misses the residuals, {proof.e}.")
    stage.play(scatter.lift.to(0, 3))
    results = [
        create_formula(5.8, format_math("Σ{} = 0", proof.e), "residual"),
        create_readout(7.8, parse_notation("ȳ"), scatter.height, "mean"),
    ]
    stage.show(fitted_line(scatter.locate_line(0, 0), "mean"), *results)
    return [balance, names, stems, *results]


def trace_parabola(stage: Stage, proof: DissectionProof, first_row: float) -> None:
    """Keep the joined bars level with the line as it moves, and trace the path of their end."""
    scatter, sums = proof.scatter, proof.sums
    start = float(scatter.lift())
    end, _ = scatter.limit_offsets(-start, 0)
    traced_lift, residual_length = Dial(start), sums.scale * float(scatter.data.min_ssr)

    def locate_bar(lift: float) -> Array:
        return np.array([SUMS.left, scatter.locate_line(lift, 0)[0, 1]])

    def locate_curve() -> Array:
        lifts = np.linspace(start, traced_lift(), 41)
        heights = scatter.plot.at(0, float(scatter.height) + lifts)[:, 1]
        lengths = residual_length + sums.scale * scatter.fit.nobs * lifts**2
        return np.column_stack([SUMS.left + lengths, heights])

    def move_line(lift: float, seconds: float) -> list[Animation]:
        return [
            scatter.lift.to(lift, seconds),
            sums.residual_position.to(locate_bar(lift), seconds),
            sums.gap_position.to(np.add(locate_bar(lift), (residual_length, 0)), seconds),
        ]

    stage.play(*move_line(start, 1))
    stage.add(Lines(locate_curve, thickness=5).set_z_index(5))
    stage.show(
        create_readout(first_row, TOTAL, scatter.ssr),
        create_readout(first_row + 1.2, "c", scatter.compute_height),
        *move_line(end, 4),
        traced_lift.to(end, 4),
    )
    stage.play(*move_line(0, 2))
