"""The calculation line-by-hand: the slope and the intercept from Sxy and Sxx."""

from olsedu.api.models import fit_line
from olsedu.core.mistakes import MistakeId
from olsedu.practice.recipe import Mistake, Part, Recipe
from olsedu.practice.recipes import common, sampling

LINE = Recipe(
    title="Fit a line by hand",
    prompt="Find the least-squares line ŷ = α̂ + β̂x for these points.",
    draw=lambda dice: sampling.draw_points(dice, decimal_places=2),
    rules=common.LINE_RULES,
    parts=[
        *common.MEAN_PARTS,
        Part(
            "sxy",
            "Sxy, the sum of the products of the deviations",
            "Measure each point from the centre, across and up. Multiply the two, and add up.",
            "Sxy = Σ(x − x̄)(y − ȳ)",
        ),
        Part(
            "sxx",
            "Sxx, the sum of the squared deviations of x",
            "Measure each x from the mean of x. Square each distance, and add up.",
            "Sxx = Σ(x − x̄)²",
            symbols=("Sxx",),
        ),
        common.SLOPE_PART,
        common.INTERCEPT_PART,
    ],
    mistakes=[
        *common.LINE_MISTAKES,
        common.MEAN_OVER_N_MINUS_1,
        Mistake(
            MistakeId.N_VERSUS_N_MINUS_1,
            common.MIXED_DIVISORS_FEEDBACK,
            {"slope": lambda w: w.without_mistakes.slope * (w.n - 1) / w.n},
        ),
        Mistake(
            MistakeId.N_VERSUS_N_MINUS_1,
            common.MIXED_DIVISORS_FEEDBACK,
            {"slope": lambda w: w.without_mistakes.slope * w.n / (w.n - 1)},
        ),
        # These four misapply the shortcuts Sxx = Σx² − (Σx)² / n and Sxy = Σxy − ΣxΣy / n.
        Mistake(
            MistakeId.SQUARE_OF_SUM,
            common.SQUARE_OF_SUM_FEEDBACK,
            {"sxx": lambda w: w.sums.xx * (1 - 1 / w.n)},
        ),
        Mistake(
            MistakeId.SQUARE_OF_SUM,
            common.SQUARE_OF_SUM_FEEDBACK,
            {"sxx": lambda w: w.sums.x**2 * (1 - 1 / w.n)},
        ),
        Mistake(
            MistakeId.PRODUCT_OF_SUMS,
            common.PRODUCT_OF_SUMS_FEEDBACK,
            {"sxy": lambda w: w.sums.xy * (1 - 1 / w.n)},
        ),
        Mistake(
            MistakeId.PRODUCT_OF_SUMS,
            common.PRODUCT_OF_SUMS_FEEDBACK,
            {"sxy": lambda w: w.sums.x * w.sums.y * (1 - 1 / w.n)},
        ),
        Mistake(
            MistakeId.TAKEN_OUT_OF_SUM,
            "You took x − x̄ out of the sum, which leaves deviations that add up to nothing. "
            "It changes from point to point, so it must stay inside.",
            {"sxy": lambda w: w.dx[0] * sum(w.dy)},
            carried=False,
        ),
        Mistake(
            MistakeId.CANCELLED_ACROSS_SUMS,
            "You cancelled x between Σxy and Σx². It changes from point to point, so it is not "
            "a factor of either sum.",
            {"slope": lambda w: w.sums.y / w.sums.x},
            carried=False,
        ),
        Mistake(
            MistakeId.NOT_CENTRED,
            "You used x and y as they are, which forces the line through the origin. "
            "Measure each from its mean first.",
            {"sxy": lambda w: w.sums.xy, "sxx": lambda w: w.sums.xx},
        ),
        Mistake(
            MistakeId.LOST_SIGN,
            "A sign was lost. Take each deviation as the value minus its mean, and keep its sign.",
            {"sxy": lambda w: -w.without_mistakes.sxy},
        ),
    ],
    solution=lambda w: fit_line(w.x, w.y, notation=w.get_notation()).steps(),
    follows_notation=True,
)
