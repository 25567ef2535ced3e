"""The calculation predict: a prediction, a residual and a difference from a fitted line."""

from enum import StrEnum, auto
from fractions import Fraction

from olsedu.api.models import fit_line
from olsedu.core.mistakes import MistakeId
from olsedu.document.steps import Step, Steps
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.notation.convention import Notation
from olsedu.practice.recipe import Dice, Evaluation, Given, Mistake, Part, Recipe
from olsedu.practice.recipes import common, sampling


class PredictionStepKind(StrEnum):
    PREDICTION = auto()
    RESIDUAL = auto()
    PREDICTED_DIFFERENCE = auto()


def _draw_data(dice: Dice) -> Given:
    """Draw points, an unobserved "new_x" within their range, and a difference in x, "gap"."""
    while True:
        given = sampling.draw_points_and_row(dice, decimal_places=2)
        x = given["x"]
        mean_x = Fraction(sum(x), len(x))
        candidates = [value for value in range(x[0], x[-1]) if value not in x and value != mean_x]
        if candidates:
            new_x = dice.draw_item(candidates)
            gap = dice.draw_item(range(2, 6))
            return {**given, "new_x": new_x, "gap": gap}


def _build_solution(w: Evaluation) -> Steps:
    fit = fit_line(w.x, w.y, notation=w.get_notation())
    intercept, slope = fit.exact.values()
    return Steps(
        [
            *fit.steps(),
            _build_prediction_step(intercept, slope, w.new_x, fit.notation),
            _build_residual_step(intercept, slope, w.row_x, w.row_y, fit.notation),
            _build_difference_step(slope, w.gap, fit.notation),
        ]
    )


def _build_prediction_step(
    intercept: Fraction, slope: Fraction, x: int, notation: Notation
) -> Step:
    prediction = intercept + slope * x
    arithmetic = Arithmetic(intercept) + Arithmetic(slope) * x
    return Step(
        f"Put x = {x} into the line.",
        [format_calculation(notation.translate_text("ŷ = α̂ + β̂ x"), arithmetic, prediction)],
        value=prediction,
        kind=PredictionStepKind.PREDICTION,
        operands={"intercept": intercept, "slope": slope, "x": x},
    )


def _build_residual_step(
    intercept: Fraction, slope: Fraction, x: int, y: int, notation: Notation
) -> Step:
    residual = y - (intercept + slope * x)
    arithmetic = Arithmetic(y) - (Arithmetic(intercept) + Arithmetic(slope) * x)
    return Step(
        "A residual is the actual y minus the predicted y.",
        [format_calculation(notation.translate_text("e = y − (α̂ + β̂ x)"), arithmetic, residual)],
        value=residual,
        kind=PredictionStepKind.RESIDUAL,
        operands={"intercept": intercept, "slope": slope, "x": x, "y": y},
    )


def _build_difference_step(slope: Fraction, x_difference: int, notation: Notation) -> Step:
    difference = slope * x_difference
    formula = notation.translate_text(t"β̂ × {x_difference}")
    return Step(
        "The intercept is in both predictions, so it drops out of their difference.",
        [format_calculation(formula, Arithmetic(slope) * x_difference, difference)],
        value=difference,
        kind=PredictionStepKind.PREDICTED_DIFFERENCE,
        operands={"slope": slope, "x_difference": x_difference},
    )


PREDICTION = Recipe(
    title="Predict from a line",
    prompt="For these points x̄ = {mean_x}, ȳ = {mean_y}, Sxx = {sxx}, Sxy = {sxy} and Syy = {syy}. "
    "Find the least-squares line ŷ = α̂ + β̂x, and use it to predict y.",
    draw=_draw_data,
    rules={
        **common.RESIDUAL_RULES,
        "prediction": lambda w: w.intercept + w.slope * w.new_x,
        "difference": lambda w: w.slope * w.gap,
    },
    parts=[
        common.SLOPE_PART,
        common.INTERCEPT_PART,
        Part(
            "prediction",
            "the predicted y at x = {new_x}",
            "The prediction is the height of the line at this x.",
            "ŷ = α̂ + β̂ × {new_x}",
            ("ŷ", "y", "yhat", "y_hat"),
        ),
        common.RESIDUAL_PART,
        Part(
            "difference",
            "the change in predicted y when x is higher by {gap}",
            "The slope is the change in predicted y when x is higher by one.",
            "β̂ × {gap}",
        ),
    ],
    mistakes=[
        *common.LINE_MISTAKES,
        common.PREDICTED_MINUS_ACTUAL,
        Mistake(
            MistakeId.NO_INTERCEPT,
            "You left out the intercept. A prediction starts from it, and adds the slope's part.",
            {
                "prediction": lambda w: w.slope * w.new_x,
                "residual": lambda w: w.row_y - w.slope * w.row_x,
            },
        ),
        Mistake(
            MistakeId.INTERCEPT_IN_DIFFERENCE,
            "You added the intercept. It is in both predictions, so it drops out between them.",
            {"difference": lambda w: w.intercept + w.slope * w.gap},
        ),
    ],
    solution=_build_solution,
    follows_notation=True,
)
