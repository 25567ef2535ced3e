"""With a 0/1 predictor, the slope is the difference of two means."""

from olsedu import Derivation

proof = Derivation("A 0/1 predictor compares two groups", "There are n points (xᵢ, yᵢ).")
proof.assume("Each x is 0 or 1, so it is its own square", "x_i^2 = x_i")
proof.assume("Some x is 1", "sum(x_i) > 0")
proof.assume("Some x is 0", "sum(1 - x_i) > 0")

count = proof.let("Count the rows in group 1.", "n_1 = sum(x_i)")
proof.let("Count the rows in group 0.", "n_0 = n - n_1")
mean_1 = proof.let(
    "Multiplying by x picks out group 1. This is its mean.", "ybar_1 = sum(x_i y_i) / n_1"
)
mean_0 = proof.let("Multiplying by 1 − x picks out group 0.", "ybar_0 = sum((1 - x_i) y_i) / n_0")
overall_mean = proof.rewrite(
    "The overall mean weights each group by its size.",
    "ybar = (n_0 ybar_0 + n_1 ybar_1) / n",
    using=[mean_1, mean_0],
)

proof.recall("Take the short cut for Sxx.", "Sxx = sum(x_i^2) - n xbar^2")
proof.rewrite(
    "Each x is its own square, and x̄ is the share in group 1.",
    "= n_1 - n (n_1 / n)^2",
    using=[count],
)
sxx = proof.rewrite("Put it over n.", "= n_1 (n - n_1) / n = n_1 n_0 / n")
proof.recall("Take the short cut for Sxy.", "Sxy = sum(x_i y_i) - n xbar ybar")
proof.rewrite(
    "Write each part in terms of the groups.",
    "= n_1 ybar_1 - n_1 (n_0 ybar_0 + n_1 ybar_1) / n",
    using=[mean_1, overall_mean],
)
proof.rewrite("Put it over n.", "= n_1 ((n - n_1) ybar_1 - n_0 ybar_0) / n")
sxy = proof.rewrite("Take out the common factor n₀.", "= n_1 n_0 (ybar_1 - ybar_0) / n")
proof.rewrite(
    "Divide Sxy by Sxx. All but the difference of means cancels.",
    "beta_hat = Sxy / Sxx = ybar_1 - ybar_0",
    using=[sxx, sxy],
    goal="the slope in terms of the group means",
)

proof.recall("The line passes through the means.", "alpha_hat = ybar - beta_hat xbar")
proof.rewrite(
    "Write each part in terms of the groups.",
    "= (n_0 ybar_0 + n_1 ybar_1) / n - (ybar_1 - ybar_0) n_1 / n",
)
proof.rewrite("The terms in ȳ₁ cancel.", "= (n_0 + n_1) ybar_0 / n")
proof.rewrite("So the intercept is the mean of group 0.", "= ybar_0", goal="the intercept")
