"""The least-squares solution is the one global minimum."""

from olsedu import Derivation

proof = Derivation(
    "No other line does as well",
    "There are n points (xᵢ, yᵢ), and not every x is the same, so Sxx > 0.",
    "α̂ and β̂ are the least-squares intercept and slope, and eᵢ are their residuals.",
    "α and β are those of any line at all.",
)

proof.recall(
    "Start from the sum of squared residuals of any line.",
    "SSR(alpha, beta) = sum((y_i - alpha - beta x_i)^2)",
)
balance = proof.recall(
    "The least-squares residuals balance.", "sum(e_i) = sum((x_i - xbar) e_i) = 0"
)
gap = proof.let(
    "Call the gap between the two lines at x̄, the centre of the data, g.",
    "g = ybar - alpha - beta xbar",
)
tilt = proof.let("Call the gap between their slopes h.", "h = beta_hat - beta")
proof.rewrite(
    "Each miss is the least-squares residual, plus the gap between the lines at xᵢ.",
    "SSR(alpha, beta) = sum((e_i + (g + h (x_i - xbar)))^2)",
    using=[gap, tilt],
)
proof.rewrite(
    "Multiply out the square, and split the sum.",
    "= sum(e_i^2) + 2 sum(e_i (g + h (x_i - xbar))) + sum((g + h (x_i - xbar))^2)",
)
proof.rewrite(
    "Take g and h outside the middle sum.",
    "= sum(e_i^2) + 2 g sum(e_i) + 2 h sum((x_i - xbar) e_i) + sum((g + h (x_i - xbar))^2)",
)
proof.rewrite(
    "The residuals balance, so both middle terms are zero.",
    "= sum(e_i^2) + sum((g + h (x_i - xbar))^2)",
    using=[balance],
)
proof.rewrite(
    "Multiply out the last square.", "= sum(e_i^2) + n g^2 + 2 g h sum(x_i - xbar) + h^2 Sxx"
)
split = proof.rewrite("Deviations sum to zero.", "= sum(e_i^2) + n g^2 + h^2 Sxx")
proof.rewrite(
    "Squares are never negative, so no line has a smaller SSR.",
    "SSR(alpha, beta) >= SSR(alpha_hat, beta_hat)",
    using=[split],
    goal="that no line has a smaller SSR",
)

proof.rewrite(
    "A different slope does strictly worse, since Sxx > 0.",
    "SSR(alpha, beta) - SSR(alpha_hat, beta_hat) >= (beta_hat - beta)^2 Sxx",
    using=[split],
)
proof.rewrite(
    "So does the same slope with a different intercept. There is only one minimum.",
    "SSR(alpha, beta_hat) - SSR(alpha_hat, beta_hat) = n (alpha_hat - alpha)^2",
    using=[split],
)
