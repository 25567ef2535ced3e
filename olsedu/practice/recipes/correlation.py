"""The calculation correlation-by-hand: r from Z-scores."""

from olsedu.api.correlation import correlation
from olsedu.core.mistakes import MistakeId
from olsedu.core.reals import compute_sqrt
from olsedu.practice.recipe import Dice, Given, Mistake, Part, Recipe
from olsedu.practice.recipes import common, sampling

ROW_COUNT = 6


def _draw_data(dice: Dice) -> Given:
    """Draw columns with integer means and standard deviations, so Z-scores are short decimals."""
    while True:
        sd_x, sd_y = dice.draw_item([(2, 4), (4, 2)])
        x = _draw_column(dice, sd_x)
        y = _draw_column(dice, sd_y)
        is_first_z_score_zero = x[0] * ROW_COUNT == sum(x)
        if sampling.has_moderate_r_squared(x, y) and not is_first_z_score_zero:
            return {"x": x, "y": y}


def _draw_column(dice: Dice, sd: int) -> list[int]:
    """Draw a column whose standard deviation is exactly `sd`.

    All deviations but the last are drawn. The last is the one that makes their sum zero.
    """

    def has_expected_sd(deviations: list[int]) -> bool:
        sum_of_squares = sampling.compute_dot_product(deviations, deviations) + sum(deviations) ** 2
        return sum_of_squares == (ROW_COUNT - 1) * sd**2

    max_deviation = 3 * sd // 2
    candidates = range(-max_deviation, max_deviation + 1)
    deviations = dice.column(ROW_COUNT - 1, candidates, has_expected_sd)
    deviations.append(-sum(deviations))
    mean = 2 * sd + dice.draw_item(range(1, 10))
    return [mean + deviation for deviation in deviations]


def _create_sd_part(variable: str, mean_symbol: str) -> Part:
    return Part(
        f"sd_{variable}",
        f"the standard deviation of {variable}",
        f"Measure each {variable} from its mean, and start by adding up the squares of those.",
        f"the square root of Σ({variable} − {mean_symbol})² / (n − 1)",
        (f"s_{variable}", f"s{variable}"),
    )


CORRELATION = Recipe(
    title="Work out a correlation by hand",
    prompt="Find the correlation of x and y from their Z-scores. "
    "Standard deviations divide by n − 1.",
    draw=_draw_data,
    rules={
        **common.LINE_RULES,
        "first_x": lambda w: w.x[0],
        "sd_x": lambda w: compute_sqrt(w.sxx / (w.n - 1)),
        "sd_y": lambda w: compute_sqrt(w.syy / (w.n - 1)),
        "zx_1": lambda w: w.dx[0] / w.sd_x,
        "zx": lambda w: [w.zx_1, *(dx / w.sd_x for dx in w.dx[1:])],
        "z_products": lambda w: sampling.compute_dot_product(w.zx, w.dy) / w.sd_y,
        "r": lambda w: w.z_products / (w.n - 1),
    },
    parts=[
        *common.MEAN_PARTS,
        _create_sd_part("x", "x̄"),
        _create_sd_part("y", "ȳ"),
        Part(
            "zx_1",
            "the Z-score of the first x",
            "How many standard deviations above the mean of x does it lie?",
            "zx = ({first_x} − x̄) / sd_x",
            ("z", "zx"),
        ),
        Part(
            "z_products",
            "the sum of the products of the Z-scores",
            "Turn every x and every y into a Z-score. Multiply each pair, and add up.",
            "Σ zx·zy",
        ),
        Part(
            "r",
            "the correlation, r",
            "r is a kind of average of the products of the Z-scores.",
            "r = Σ zx·zy / (n − 1)",
            ("correlation",),
        ),
    ],
    mistakes=[
        common.MEAN_OVER_N_MINUS_1,
        Mistake(
            MistakeId.N_VERSUS_N_MINUS_1,
            "Your standard deviations divide by n. Here they divide by n − 1.",
            {
                "sd_x": lambda w: compute_sqrt(w.sxx / w.n),
                "sd_y": lambda w: compute_sqrt(w.syy / w.n),
            },
        ),
        Mistake(
            MistakeId.N_VERSUS_N_MINUS_1,
            "You divided by n. The standard deviations divide by n − 1, so r must do the same.",
            {"r": lambda w: w.z_products / w.n},
        ),
        Mistake(
            MistakeId.VARIANCE_FOR_SD,
            "You used the variance. The standard deviation is its square root.",
            {
                "sd_x": lambda w: w.without_mistakes.sd_x**2,
                "sd_y": lambda w: w.without_mistakes.sd_y**2,
            },
        ),
        Mistake(
            MistakeId.SQUARE_OF_SUM,
            common.SQUARE_OF_SUM_FEEDBACK,  # in the shortcut Sxx = Σx² − (Σx)² / n
            {
                "sd_x": lambda w: compute_sqrt(w.sums.xx / w.n),
                "sd_y": lambda w: compute_sqrt(w.sums.yy / w.n),
            },
        ),
        Mistake(
            MistakeId.PRODUCT_OF_SUMS,
            "You added up the Z-scores and then multiplied. Multiply each pair first.",
            {"z_products": lambda w: sum(w.zx) * sum(w.dy) / w.sd_y},
            carried=False,
        ),
        Mistake(
            MistakeId.LOST_SIGN,
            "A sign was lost. A Z-score starts from the value minus the mean.",
            {
                "zx_1": lambda w: -w.without_mistakes.zx_1,
                "z_products": lambda w: -w.without_mistakes.z_products,
            },
        ),
        Mistake(
            MistakeId.NOT_STANDARDISED,
            "You used the deviations as they are. Divide each by its standard deviation.",
            {"zx_1": lambda w: w.dx[0], "z_products": lambda w: w.sxy},
        ),
        Mistake(
            MistakeId.SLOPE_FOR_R,
            "That is the slope of y on x. A correlation divides by the spread of both.",
            {"r": lambda w: w.sxy / w.sxx},
        ),
        Mistake(
            MistakeId.R_OR_R_SQUARED,
            "That is r². The correlation itself has a sign, and is not squared.",
            {"r": lambda w: w.without_mistakes.r**2},
        ),
    ],
    solution=lambda w: correlation(w.x, w.y, notation=w.get_notation()).steps(),
    follows_notation=True,
)
