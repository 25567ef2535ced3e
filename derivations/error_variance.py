"""SSR / (n − 2) is an unbiased estimator of the variance of the errors."""

from olsedu import Derivation

proof = Derivation(
    "Why the error variance divides by n − 2",
    "The data come from yᵢ = α + β xᵢ + εᵢ, where α and β are the true intercept and slope.",
    "The x are fixed, and not all the same. Expectations and variances are over repeated samples.",
    "The errors εᵢ have mean 0 and the same variance σ², and are uncorrelated.",
    setting="model",
)
proof.assume("There are at least three points", "n > 2")

error_square = proof.recall(
    "An error has mean 0, so its expected square is its variance.",
    "E[epsilon_i^2] = V[epsilon_i] = sigma^2",
)
slope_error = proof.recall(
    "The slope misses the true one by a weighted sum of the errors.",
    "beta_hat - beta = sum((x_i - xbar) epsilon_i) / Sxx",
)
slope_square = proof.recall(
    "The slope is unbiased, so its expected squared miss is its variance.",
    "E[(beta_hat - beta)^2] = V[beta_hat] = sigma^2 / Sxx",
)
centered_residual = proof.recall(
    "The fitted line passes through the means.", "e_i = (y_i - ybar) - beta_hat (x_i - xbar)"
)

mean = proof.rewrite("Average the model over the rows.", "ybar = alpha + beta xbar + epsilon_bar")
deviation = proof.rewrite(
    "Subtract that from the model.",
    "y_i - ybar = beta (x_i - xbar) + (epsilon_i - epsilon_bar)",
    using=[mean],
)
residual = proof.rewrite(
    "So a residual is not quite its error: the fitted line has absorbed two parts of it.",
    "e_i = (epsilon_i - epsilon_bar) - (beta_hat - beta)(x_i - xbar)",
    using=[centered_residual, deviation],
)
proof.rewrite(
    "Square the residuals, and sum them.",
    "SSR = sum(((epsilon_i - epsilon_bar) - (beta_hat - beta)(x_i - xbar))^2)",
    using=[residual],
)
expansion = proof.rewrite(
    "Multiply out the square, and split the sum.",
    "= sum((epsilon_i - epsilon_bar)^2)"
    " - 2 (beta_hat - beta) sum((x_i - xbar)(epsilon_i - epsilon_bar)) + (beta_hat - beta)^2 Sxx",
)
proof.rewrite(
    "In the middle sum the mean error drops out, since deviations sum to zero.",
    "sum((x_i - xbar)(epsilon_i - epsilon_bar)) = sum((x_i - xbar) epsilon_i)",
)
middle_sum = proof.rewrite(
    "That is the slope's miss, times Sxx.", "= (beta_hat - beta) Sxx", using=[slope_error]
)
proof.rewrite(
    "Put it in, and collect the like terms.",
    "SSR = sum((epsilon_i - epsilon_bar)^2) - (beta_hat - beta)^2 Sxx",
    using=[expansion, middle_sum],
)
three_terms = proof.rewrite(
    "Use the short cut for a sum of squared deviations.",
    "= sum(epsilon_i^2) - n epsilon_bar^2 - (beta_hat - beta)^2 Sxx",
)

proof.rewrite(
    "The mean error has mean 0, so its expected square is its variance.",
    "E[epsilon_bar^2] = V[epsilon_bar]",
)
proof.rewrite("The errors are uncorrelated, so their variances add.", "= sum(V[epsilon_i]) / n^2")
mean_square = proof.rewrite("Each of the n variances is σ².", "= sigma^2 / n", using=[error_square])

proof.rewrite(
    "Now take the expectation of SSR, term by term.",
    "E[SSR] = sum(E[epsilon_i^2]) - n E[epsilon_bar^2] - Sxx E[(beta_hat - beta)^2]",
    using=[three_terms],
)
proof.rewrite(
    "Each of the n errors gives σ².",
    "= n sigma^2 - n E[epsilon_bar^2] - Sxx E[(beta_hat - beta)^2]",
    using=[error_square],
)
proof.rewrite(
    "Fitting the mean takes one σ² away, and fitting the slope takes another.",
    "= n sigma^2 - sigma^2 - sigma^2",
    using=[mean_square, slope_square],
)
expected_sum = proof.rewrite("Collect the like terms.", "= (n - 2) sigma^2")
proof.rewrite(
    "So dividing by n − 2, and not by n, gives an unbiased estimator.",
    "E[SSR / (n - 2)] = sigma^2",
    using=[expected_sum],
    goal="that SSR / (n − 2) is unbiased for σ²",
)
