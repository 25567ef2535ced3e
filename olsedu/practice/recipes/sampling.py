"""Drawing points (x, y) on which the arithmetic is easy to do by hand."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul

from olsedu.practice.recipe import Dice, Given

X_VALUES = range(1, 15)
Y_VALUES = range(1, 21)
EASY_DIVISORS = {8, 10, 16, 20, 24, 28, 30, 32, 36, 40, 48, 50, 60, 70, 80, 90, 100, 120}
MIN_SLOPE = Fraction(1, 2)  # in absolute value, exclusive
Y_DRAWS_PER_X = 10


def compute_dot_product(u: Sequence[int], v: Sequence[int]) -> int:
    return sum(map(mul, u, v, strict=True))


def compute_scaled_covariance(u: Sequence[int], v: Sequence[int]) -> int:
    """Return n × Σ(u − ū)(v − v̄). It is an integer, so many draws can be tested quickly."""
    return len(u) * compute_dot_product(u, v) - sum(u) * sum(v)


def has_integer_mean(column: list[int]) -> bool:
    return sum(column) % len(column) == 0


def has_moderate_r_squared(x: list[int], y: list[int]) -> bool:
    """Return whether 0.25 < R² < 0.95, so that both the trend and the residuals are visible."""
    numerator = compute_scaled_covariance(x, y) ** 2
    denominator = compute_scaled_covariance(x, x) * compute_scaled_covariance(y, y)
    return 25 * denominator < 100 * numerator < 95 * denominator


def draw_points(dice: Dice, decimal_places: int) -> Given:
    """Draw five or six points with integer means, whose slope has exactly `decimal_places`."""
    while True:
        row_count = dice.draw_item([5, 6])
        x = sorted(dice.column(row_count, X_VALUES, _has_easy_sxx))
        for _ in range(Y_DRAWS_PER_X):
            y = dice.column(row_count, Y_VALUES, has_integer_mean)
            slope = Fraction(compute_scaled_covariance(x, y), compute_scaled_covariance(x, x))
            if (
                _has_decimal_places(slope, decimal_places)
                and abs(slope) > MIN_SLOPE
                and has_moderate_r_squared(x, y)
            ):
                return {"x": x, "y": y}


def draw_points_and_row(dice: Dice, decimal_places: int) -> Given:
    """Draw points, and as "row" the 1-based number of the one whose residual is asked for."""
    given = draw_points(dice, decimal_places)
    row_numbers = range(1, len(given["x"]) + 1)
    return {**given, "row": dice.draw_item(row_numbers)}


def _has_easy_sxx(x: list[int]) -> bool:
    if not has_integer_mean(x) or len(set(x)) <= 3:
        return False
    sxx = compute_scaled_covariance(x, x) // len(x)
    return sxx in EASY_DIVISORS


def _has_decimal_places(value: Fraction, decimal_places: int) -> bool:
    digits = value * Fraction(10**decimal_places)
    return digits.is_integer() and digits % 10 != 0
