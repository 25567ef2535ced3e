"""The rules, parts and mistakes that several calculations on points (x, y) share."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor

from olsedu.core.mistakes import MistakeId
from olsedu.practice.recipe import Evaluation, Mistake, Part, Rule
from olsedu.practice.recipes import sampling
from olsedu.regression.simple import PairSums

HALF = Fraction(1, 2)

MIXED_DIVISORS_FEEDBACK = (
    "You divided one sum by n and the other by n − 1. Use the same divisor for both, or none."
)

SQUARE_OF_SUM_FEEDBACK = (
    "You mixed up Σx² and (Σx)². The first squares each value and then adds; "
    "the second adds and then squares."
)
PRODUCT_OF_SUMS_FEEDBACK = (
    "You mixed up the sum of the products and the product of the sums. "
    "In Σxy each pair is multiplied first; in ΣxΣy each column is added first."
)


def get_sums(w: Evaluation) -> PairSums:
    """Return the raw sums. No mistake overrides them, so they are computed once and shared."""
    if w is not w.without_mistakes:
        sums: PairSums = w.without_mistakes.sums
        return sums
    return PairSums(
        n=Fraction(len(w.x)),
        x=Fraction(sum(w.x)),
        y=Fraction(sum(w.y)),
        xx=Fraction(sampling.compute_dot_product(w.x, w.x)),
        xy=Fraction(sampling.compute_dot_product(w.x, w.y)),
        yy=Fraction(sampling.compute_dot_product(w.y, w.y)),
    )


LINE_RULES: dict[str, Rule] = {
    "sums": get_sums,
    "n": lambda w: w.sums.n,
    "mean_x": lambda w: w.sums.x / w.n,
    "mean_y": lambda w: w.sums.y / w.n,
    "dx": lambda w: [x - w.mean_x for x in w.x],
    "dy": lambda w: [y - w.mean_y for y in w.y],
    "sxx": lambda w: sampling.compute_dot_product(w.dx, w.dx),
    "sxy": lambda w: sampling.compute_dot_product(w.dx, w.dy),
    "syy": lambda w: sampling.compute_dot_product(w.dy, w.dy),
    "slope": lambda w: w.sxy / w.sxx,
    "intercept": lambda w: w.mean_y - w.slope * w.mean_x,
}
# These need the given value `row`: the 1-based number of one of the points.
RESIDUAL_RULES: dict[str, Rule] = {
    **LINE_RULES,
    "row_x": lambda w: w.x[w.row - 1],
    "row_y": lambda w: w.y[w.row - 1],
    "residual": lambda w: w.row_y - (w.intercept + w.slope * w.row_x),
}

MEAN_PARTS = [
    Part(
        f"mean_{variable}",
        f"the mean of {variable}",
        f"Add up the values of {variable}, and share the total among the points.",
        f"{symbol} = Σ{variable} / n",
        (symbol, f"{variable}bar", f"{variable}_bar"),
    )
    for variable, symbol in (("x", "x̄"), ("y", "ȳ"))
]
SLOPE_PART = Part(
    "slope",
    "the slope, β̂",
    "The slope is how x and y move together, over how much x moves.",
    "β̂ = Sxy / Sxx",
    aliases=("β", "β̂", "b", "b1", "beta", "beta_hat", "beta_1", "β̂₁"),
    symbols=("β̂", "β"),
)
INTERCEPT_PART = Part(
    "intercept",
    "the intercept, α̂",
    "The line passes through the centre of the data, (x̄, ȳ).",
    "α̂ = ȳ − β̂ x̄",
    aliases=("α", "α̂", "a", "b0", "alpha", "alpha_hat", "beta_0", "β̂₀"),
    symbols=("α̂", "α"),
)
RESIDUAL_PART = Part(
    "residual",
    "the residual of the point ({row_x}, {row_y})",
    "Find what the line predicts at this x. How far above that does the point lie?",
    "e = y − ŷ = {row_y} − (α̂ + β̂ × {row_x})",
    aliases=("e",),
    symbols=("e",),
)


MEAN_OVER_N_MINUS_1 = Mistake(
    MistakeId.N_VERSUS_N_MINUS_1,
    "You divided by n − 1. That is for a variance; a mean divides by n.",
    {"mean_x": lambda w: w.sums.x / (w.n - 1), "mean_y": lambda w: w.sums.y / (w.n - 1)},
    carried=False,
)
SWAPPED_COEFFICIENTS = Mistake(
    MistakeId.SWAPPED_SLOPE_INTERCEPT,
    "You swapped the slope and the intercept. The slope multiplies x; the intercept stands alone.",
    {
        "slope": lambda w: w.without_mistakes.intercept,
        "intercept": lambda w: w.without_mistakes.slope,
    },
)
PREDICTED_MINUS_ACTUAL = Mistake(
    MistakeId.RESIDUAL_SIGN,
    "You took predicted minus actual. A residual is actual minus predicted, so that it is "
    "positive for a point above the line.",
    {"residual": lambda w: -w.without_mistakes.residual},
)


def _create_rounding_mistake(round_to_integer: Callable[[Fraction], int], scale: int) -> Mistake:
    """Return the mistake of rounding the slope to a multiple of 1 / `scale`."""
    return Mistake(
        MistakeId.ROUNDED_EARLY,
        "You rounded the slope too early. Keep all its digits: later steps magnify the error.",
        {"slope": lambda w: Fraction(round_to_integer(w.without_mistakes.slope * scale), scale)},
    )


LINE_MISTAKES = [
    Mistake(
        MistakeId.X_ON_Y,
        "You regressed x on y. To predict y from x, divide by the spread of x, not that of y.",
        {"slope": lambda w: w.sxy / w.syy},
    ),
    Mistake(
        MistakeId.X_ON_Y,
        "You regressed x on y. The line should predict y from x, so the two have changed places.",
        {"intercept": lambda w: w.mean_x - w.sxy / w.syy * w.mean_y},
    ),
    SWAPPED_COEFFICIENTS,
    Mistake(
        MistakeId.UPSIDE_DOWN,
        "The slope's fraction is upside down. How much x moves goes underneath.",
        {"slope": lambda w: w.sxx / w.sxy},
    ),
    Mistake(
        MistakeId.LOST_SIGN,
        "A sign was lost. Solve ȳ = α̂ + β̂ x̄ for α̂ again, and mind the sign of the slope.",
        {"intercept": lambda w: w.mean_y + w.slope * w.mean_x},
    ),
    Mistake(
        MistakeId.SUM_OF_CONSTANT,
        "You took Σα̂ to be α̂. A constant added up over n points comes to n times itself.",
        {"intercept": lambda w: w.sums.y - w.slope * w.sums.x},
    ),
    _create_rounding_mistake(lambda value: floor(value + HALF), scale=10),  # ties round up
    _create_rounding_mistake(lambda value: ceil(value - HALF), scale=10),  # ties round down
    _create_rounding_mistake(round, scale=1),
]
