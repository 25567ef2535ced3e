"""The calculation matrix-by-hand: a line from (X′X)⁻¹X′y."""

from dataclasses import replace
from fractions import Fraction

from olsedu.api.models import lm
from olsedu.core.mistakes import MistakeId
from olsedu.practice.recipe import Dice, Given, Mistake, Part, Recipe
from olsedu.practice.recipes import common, sampling

EASY_DETERMINANTS = (20, 50, 100, 200)
MATRIX_SYMBOLS = {"xtx": "X′X", "inverse": "(X′X)⁻¹", "xty": "X′y"}
INVERSE_HINT = (
    "To invert a 2 × 2 matrix, swap the two entries on its diagonal, change the sign of the "
    "other two, and divide all four by the determinant."
)
DETERMINANT_FORMULA = "(n Σx² − (Σx)²)"


def _draw_data(dice: Dice) -> Given:
    """Draw five points for which every entry of (X′X)⁻¹ is a short decimal."""
    while True:
        x = dice.column(5, range(10), _has_easy_determinant)
        y = dice.column(5, sampling.Y_VALUES, lambda column: len(set(column)) > 3)
        # The mistake inverse-of-x divides by x[1] − x[0].
        if x[0] != x[1] and sampling.has_moderate_r_squared(x, y):
            return {"x": x, "y": y}


def _has_easy_determinant(x: list[int]) -> bool:
    return len(set(x)) > 2 and sampling.compute_scaled_covariance(x, x) in EASY_DETERMINANTS


def _create_entry_part(matrix: str, indices: str, nudge: str, formula: str) -> Part:
    """Return the part for an entry of `matrix`. `indices` is "12" for row 1, column 2."""
    position = ", column ".join(indices)
    description = f"row {position} of {MATRIX_SYMBOLS[matrix]}"
    return Part(f"{matrix}_{indices}", description, nudge, formula)


def _create_coefficient_part(part: Part, row: int, formula: str) -> Part:
    """Return `part` with the hints for computing it from `row` of (X′X)⁻¹."""
    nudge = f"Multiply row {row} of (X′X)⁻¹ by X′y, entry by entry, and add up."
    return replace(part, nudge=nudge, formula=formula)


MATRIX = Recipe(
    title="Fit a line with matrices",
    prompt="Fit ŷ = α̂ + β̂x to these points by (X′X)⁻¹X′y. "
    "The first column of X is all ones, and the second is x.",
    draw=_draw_data,
    rules={
        "sums": common.get_sums,
        "xtx_11": lambda w: w.sums.n,
        "xtx_12": lambda w: w.sums.x,
        "xtx_22": lambda w: w.sums.xx,
        "determinant": lambda w: w.xtx_11 * w.xtx_22 - w.xtx_12**2,
        "inverse_11": lambda w: w.xtx_22 / w.determinant,
        "inverse_12": lambda w: -w.xtx_12 / w.determinant,
        "inverse_22": lambda w: w.xtx_11 / w.determinant,
        "xty_1": lambda w: w.sums.y,
        "xty_2": lambda w: w.sums.xy,
        "intercept": lambda w: w.inverse_11 * w.xty_1 + w.inverse_12 * w.xty_2,
        "slope": lambda w: w.inverse_12 * w.xty_1 + w.inverse_22 * w.xty_2,
    },
    parts=[
        _create_entry_part(
            "xtx", "11", "Multiply the column of ones by itself, and add up.", "Σ 1 × 1"
        ),
        _create_entry_part("xtx", "12", "Multiply the column of ones by x, and add up.", "Σx"),
        _create_entry_part("xtx", "22", "Multiply the column x by itself, and add up.", "Σx²"),
        _create_entry_part("inverse", "11", INVERSE_HINT, f"Σx² / {DETERMINANT_FORMULA}"),
        _create_entry_part("inverse", "12", INVERSE_HINT, f"−Σx / {DETERMINANT_FORMULA}"),
        _create_entry_part("inverse", "22", INVERSE_HINT, f"n / {DETERMINANT_FORMULA}"),
        _create_entry_part("xty", "1", "Multiply the column of ones by y, and add up.", "Σy"),
        _create_entry_part("xty", "2", "Multiply the column x by y, and add up.", "Σxy"),
        _create_coefficient_part(
            common.INTERCEPT_PART, 1, "inverse_11 × xty_1 + inverse_12 × xty_2"
        ),
        _create_coefficient_part(common.SLOPE_PART, 2, "inverse_12 × xty_1 + inverse_22 × xty_2"),
    ],
    mistakes=[
        common.SWAPPED_COEFFICIENTS,
        Mistake(
            MistakeId.NO_COLUMN_OF_ONES,
            "You left the column of ones out of X, which forces the line through the origin.",
            {
                "xtx_11": lambda w: w.sums.xx,
                "inverse_11": lambda w: 1 / w.sums.xx,
                "xty_1": lambda w: w.sums.xy,
                "intercept": lambda w: 0,
                "slope": lambda w: w.sums.xy / w.sums.xx,
            },
            carried=False,
        ),
        Mistake(
            MistakeId.REVERSED_PRODUCT,
            "That belongs to XX′, which multiplies rows of X. X′X multiplies its columns: "
            "the order of a matrix product matters.",
            {
                "xtx_11": lambda w: 1 + w.x[0] ** 2,
                "xtx_12": lambda w: 1 + w.x[0] * w.x[1],
                "xtx_22": lambda w: 1 + w.x[1] ** 2,
            },
            carried=False,
        ),
        Mistake(
            MistakeId.INVERSE_OF_X,
            "You reduced (X′X)⁻¹X′y to X⁻¹y, using only the first two points. "
            "X is not square, so it has no inverse.",
            {
                "slope": lambda w: Fraction(w.y[1] - w.y[0], w.x[1] - w.x[0]),
                "intercept": lambda w: w.y[0] - w.slope * w.x[0],
            },
        ),
        Mistake(
            MistakeId.SQUARE_OF_SUM,
            common.SQUARE_OF_SUM_FEEDBACK,
            {"xtx_22": lambda w: w.sums.x**2},
            carried=False,
        ),
        Mistake(
            MistakeId.PRODUCT_OF_SUMS,
            common.PRODUCT_OF_SUMS_FEEDBACK,
            {"xty_2": lambda w: w.sums.x * w.sums.y},
        ),
        Mistake(
            MistakeId.INVERTED_EACH_ENTRY,
            "You inverted each entry by itself. The inverse is the matrix that gives the identity "
            "when it multiplies X′X.",
            {
                "inverse_12": lambda w: 1 / w.xtx_12,
                "inverse_11": lambda w: 1 / w.xtx_11,
                "inverse_22": lambda w: 1 / w.xtx_22,
            },
        ),
        Mistake(
            MistakeId.NO_DETERMINANT,
            "You did not divide by the determinant when you inverted X′X.",
            {"determinant": lambda w: 1},
        ),
        Mistake(
            MistakeId.DIAGONAL_NOT_SWAPPED,
            "When you inverted X′X, the two entries on its diagonal did not change places.",
            {
                "inverse_11": lambda w: w.without_mistakes.inverse_22,
                "inverse_22": lambda w: w.without_mistakes.inverse_11,
            },
        ),
        Mistake(
            MistakeId.LOST_SIGN,
            "When you inverted X′X, the entries off its diagonal did not change sign.",
            {"inverse_12": lambda w: -w.without_mistakes.inverse_12},
        ),
    ],
    solution=lambda w: lm("y ~ x", {"x": w.x, "y": w.y}, notation=w.get_notation()).steps(),
    follows_notation=True,
)
