"""The calculation r-squared-by-hand: R² from the two sums of squares."""

from fractions import Fraction

from olsedu.api.models import fit_line
from olsedu.core.mistakes import MistakeId
from olsedu.core.reals import compute_sqrt
from olsedu.practice.recipe import Evaluation, Mistake, Part, Recipe
from olsedu.practice.recipes import common, sampling


def _list_residuals(w: Evaluation) -> list[Fraction]:
    """List every residual. The one that is a part comes from its rule, which may be overridden."""
    residuals = [y - (w.intercept + w.slope * x) for x, y in zip(w.x, w.y, strict=True)]
    residuals[w.row - 1] = w.residual
    return residuals


R_SQUARED = Recipe(
    title="Work out R² by hand",
    prompt="The least-squares line for these points has intercept α̂ = {intercept} and slope "
    "β̂ = {slope}. How much of the variation in y does it account for?",
    draw=lambda dice: sampling.draw_points_and_row(dice, decimal_places=1),
    rules={
        **common.RESIDUAL_RULES,
        "residuals": _list_residuals,
        "tss": lambda w: w.syy,
        "ssr": lambda w: sampling.compute_dot_product(w.residuals, w.residuals),
        "r_squared": lambda w: 1 - w.ssr / w.tss,
    },
    parts=[
        Part(
            "tss",
            "TSS, the total sum of squares",
            "Suppose that you always predicted the mean of y. Square each miss, and add up.",
            "TSS = Σ(y − ȳ)²",
            aliases=("sst", "syy"),
            symbols=("TSS",),
        ),
        common.RESIDUAL_PART,
        Part(
            "ssr",
            "SSR, the sum of squared residuals",
            "Find the residual of every point. Square each one, and add up.",
            "SSR = Σ(y − ŷ)²",
            aliases=("rss", "sse"),
            symbols=("SSR",),
        ),
        Part(
            "r_squared",
            "R²",
            "The mean leaves a squared error of TSS, and the line leaves SSR. What share has gone?",
            "R² = 1 − SSR / TSS",
            ("R²", "R^2", "r2"),
        ),
    ],
    mistakes=[
        common.PREDICTED_MINUS_ACTUAL,
        common.SWAPPED_COEFFICIENTS,
        Mistake(
            MistakeId.NOT_CENTRED,
            "You squared y itself. Measure each y from the mean first.",
            {"tss": lambda w: w.sums.yy},
        ),
        Mistake(
            MistakeId.SQUARE_OF_SUM,
            "You added up and then squared, so the misses cancelled. Square each one first.",
            {"tss": lambda w: sum(w.dy) ** 2, "ssr": lambda w: sum(w.residuals) ** 2},
            carried=False,
        ),
        Mistake(
            MistakeId.NOT_SQUARED,
            "You added up the sizes of the residuals. Square each one first.",
            {"ssr": lambda w: sum(map(abs, w.residuals))},
        ),
        Mistake(
            MistakeId.EXPLAINED_FOR_RESIDUAL,
            "That is the explained sum of squares, ESS. Books differ on the names: here SSR is "
            "the sum of squared residuals, which is what the line misses.",
            {"ssr": lambda w: w.tss - w.without_mistakes.ssr},
            carried=False,
        ),
        Mistake(
            MistakeId.UNEXPLAINED_SHARE,
            "That is the share that the line leaves unexplained. R² is the share that it removes.",
            {"r_squared": lambda w: w.ssr / w.tss},
        ),
        Mistake(
            MistakeId.R_OR_R_SQUARED,
            "That is the size of the correlation, r. R² is a share of squares, with no root taken.",
            {"r_squared": lambda w: compute_sqrt(w.without_mistakes.r_squared)},
        ),
        Mistake(
            MistakeId.N_VERSUS_N_MINUS_1,
            common.MIXED_DIVISORS_FEEDBACK,
            {"r_squared": lambda w: 1 - (w.ssr / w.n) / (w.tss / (w.n - 1))},
        ),
    ],
    solution=lambda w: fit_line(w.x, w.y, notation=w.get_notation()).steps("r_squared"),
    follows_notation=True,
)
