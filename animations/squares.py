"""Guessed lines and their squares; cutting the squares proves that no line beats least squares."""

from fractions import Fraction

import numpy as np
from manim import Mobject, rush_from, rush_into

from olsedu import Fit
from olsedu.table import Array
from olsedu.video.counting import count_squares
from olsedu.video.dissection.normal_equations import show_moment_balance, show_residual_balance
from olsedu.video.dissection.proof import DissectionProof
from olsedu.video.parts import Dial, Lines, Scatter, Stage, Symbols, fitted_line, format_math
from olsedu.video.sums_panel import SUMS_PLOT, create_formula, create_readout, locate_row

EXAMPLE = "mtcars", "mpg ~ wt", "cyl == 4"
NEEDS = "one predictor", "coefficients", "unweighted"


def storyboard(stage: Stage, fit: Fit) -> None:
    scatter, trial, fitted = Scatter(fit, SUMS_PLOT), Symbols(fit, is_trial=True), Symbols(fit)
    guess = scatter.round_guess(0.13, -0.4 if scatter.slope >= 0 else 0.4)
    scatter.put(*guess)
    proof = DissectionProof(stage, scatter)
    e, d = proof.e, proof.d

    stage.claim("No line has smaller squares")
    stage.add(scatter.plot, scatter.dots, stage.legend(scatter.cloud))
    stage.beat("Which line fits best? Start with a guess.")
    line, model = scatter.line(), create_model(scatter, trial)
    stage.show(line, *model)
    total = proof.sums.create_total("residual")
    squares, dots = count_squares(stage, scatter, total, "residual")
    ssr = create_readout(0, trial.ssr, scatter.ssr, "residual")
    stage.show(ssr, seconds=0.3)
    parts = [*squares, *model, *search_lines(stage, scatter, proof.sums.scale)]
    if fit.ssr:
        parts = show_balances(stage, scatter, parts)

    stage.beat("Could another line do better?")
    stage.remove(line).add(fitted_line(scatter.locate_line(0, 0)), scatter.create_dashed_line())
    stage.hide(*parts, *dots, total, ssr, *scatter.to(*guess, seconds=1.4))
    proof.cut_examples()
    proof.sort_pieces(
        format_math("Σ({} + {})²", e, d), format_math("Σ{}²", e), format_math("Σ{}²", d)
    )
    reasons = vary_line(stage, proof, *guess) if proof.has_rectangles else []

    stage.beat(f"So any other line costs exactly Σ{d}² more. This is the least-squares line.")
    stage.hide(*reasons, *scatter.to(*guess, seconds=0.8))
    proof.cancel_rectangles()
    stage.play(*scatter.to(0, 0, seconds=1.8))
    min_ssr = create_readout(10.3, fitted.ssr, fit.ssr, "residual")
    stage.show(*create_model(scatter, fitted, is_live=False), min_ssr, seconds=0.5)
    stage.play(*scatter.to(*guess, seconds=1.5))


def create_model(scatter: Scatter, symbols: Symbols, is_live: bool = True) -> list[Mobject]:
    """Return the trial line's equation and coefficients."""
    slope = create_readout(9.1, symbols.slope, scatter.beta if is_live else scatter.beta(), "fit")
    if not scatter.fit.has_intercept:
        return [create_formula(7.9, format_math("ŷ = {}x", symbols.slope), "fit"), slope]
    equation = format_math("ŷ = {} + {}x", symbols.intercept, symbols.slope)
    intercept = scatter.alpha if is_live else scatter.alpha()
    return [
        create_formula(6.7, equation, "fit"),
        create_readout(7.9, symbols.intercept, intercept, "fit"),
        slope,
    ]


def search_lines(stage: Stage, scatter: Scatter, scale: float) -> list[Mobject]:
    """Shift and then tilt the line, past its best position and back. Return the markers."""
    best_lift, best_tilt = Dial(scatter.lift()), Dial(scatter.tilt())

    def compute_best_ssr() -> Fraction:
        return scatter.compute_ssr(best_lift(), best_tilt())

    def locate_marker() -> Array:
        return np.add([locate_row(0.5), locate_row(1.8)], (scale * float(compute_best_ssr()), 0))

    markers: list[Mobject] = [
        Lines(locate_marker, thickness=6).set_z_index(5),
        Lines(lambda: scatter.locate_line(best_lift(), best_tilt()), thickness=2.5),
        create_readout(2.5, '"best so far"', compute_best_ssr),
    ]

    def sweep(dial: Dial, best: Dial, overshoot: float) -> None:
        stage.add(*markers)
        stage.play(dial.to(0, 1.7, rate_func=rush_into), best.to(0, 1.7, rate_func=rush_into))
        stage.play(dial.to(overshoot, 1.1, rate_func=rush_from))
        stage.play(dial.to(0, 1))

    if scatter.fit.has_intercept:
        stage.beat("Shift the line, and mark the smallest total so far.")
        sweep(scatter.lift, best_lift, -0.7 * float(scatter.lift()))
    stage.beat("Tilt it. Some squares grow, but the total falls.")
    sweep(scatter.tilt, best_tilt, scatter.limit_offsets(0, -0.7 * float(scatter.tilt()))[1])
    return markers


def show_balances(stage: Stage, scatter: Scatter, outgoing: list[Mobject]) -> list[Mobject]:
    """Show the normal equations of the line that the search found."""
    e = Symbols(scatter.fit).residual
    if not scatter.fit.has_intercept:
        stage.beat(f"This line is balanced: its residuals {e}, each times its x, cancel.")
        stage.hide(*outgoing)
        return show_moment_balance(stage, scatter, 4, "x")
    stage.beat(f"This line is balanced: its residuals {e} above and below cancel…")
    stage.hide(*outgoing)
    parts = show_residual_balance(stage, scatter, 3.2)
    stage.beat("…even when each is multiplied by its distance from the centre.")
    return parts + show_moment_balance(stage, scatter, 7.4, "(x − x̄)")


def vary_line(stage: Stage, proof: DissectionProof, lift: float, tilt: float) -> list[Mobject]:
    """Show that the rectangles cancel for a shift and for a tilt, which make up any move."""
    scatter, e, d = proof.scatter, proof.e, proof.d
    reasons: list[Mobject] = []
    template = "Σ{}{} ∝ Σx{} = 0"
    if scatter.fit.has_intercept:
        stage.beat(
            f"After a shift, each rectangle is a residual times the same {d}. So they balance."
        )
        stage.play(*scatter.to(*scatter.limit_offsets(lift, 0), seconds=1.5))
        equation = format_math("Σ{}{} = {}Σ{} = 0", e, d, d, e)
        reasons = proof.explain_balance(scatter.locate_residuals, equation)
        template = "Σ{}{} ∝ Σ(x − x̄){} = 0"
    stage.beat(f"After a tilt, {d} is in proportion to the distance. Again they balance.")
    stage.hide(*reasons)
    stage.play(*scatter.to(0, tilt, seconds=1.5))
    return proof.explain_balance(scatter.locate_moments, format_math(template, e, d, e))
