"""Least squares is unbiased, with the least variance among linear unbiased estimators."""

from olsedu import Derivation

proof = Derivation(
    "The Gauss–Markov theorem, for the slope",
    "The data come from yᵢ = α + β xᵢ + εᵢ, where α and β are the true intercept and slope.",
    "The x are fixed, and not all the same. Expectations and variances are over repeated samples.",
    "The errors εᵢ have mean 0 and the same variance σ², and are uncorrelated.",
    setting="model",
)
proof.declare("w_i")

proof.let("Give each row a weight that depends only on x.", "k_i = (x_i - xbar) / Sxx")
proof.recall(
    "The least-squares slope is a weighted sum of the y: it is linear.", "beta_hat = sum(k_i y_i)"
)
proof.rewrite(
    "Put in the model, and split the sum.",
    "= alpha sum(k_i) + beta sum(k_i x_i) + sum(k_i epsilon_i)",
)
proof.rewrite("Deviations sum to zero, so the weights do.", "sum(k_i) = 0")
proof.rewrite("Against x, they sum to one.", "sum(k_i x_i) = Sxx / Sxx = 1")
proof.rewrite("That leaves the true slope, plus noise.", "beta_hat = beta + sum(k_i epsilon_i)")
proof.rewrite(
    "Take expectations. The weights are fixed.", "E[beta_hat] = beta + sum(k_i E[epsilon_i])"
)
proof.rewrite(
    "The errors have mean 0, so least squares is unbiased.", "= beta", goal="that β̂ is unbiased"
)
proof.rewrite(
    "The errors are uncorrelated, so their variances add.", "V[beta_hat] = sigma^2 sum(k_i^2)"
)
proof.rewrite(
    "The squared deviations sum to Sxx.",
    "= sigma^2 Sxx / Sxx^2 = sigma^2 / Sxx",
    goal="the variance of β̂",
)

proof.let(
    "Now take any other linear estimator, with fixed weights wᵢ.", "beta_tilde = sum(w_i y_i)"
)
proof.rewrite(
    "Its expectation follows in the same way.", "E[beta_tilde] = alpha sum(w_i) + beta sum(w_i x_i)"
)
alpha_condition = proof.suppose(
    "For it to be unbiased whatever α is, α must drop out.", "sum(w_i) = 0"
)
beta_condition = proof.suppose("And β must be left just once.", "sum(w_i x_i) = 1")
unbiased = [alpha_condition, beta_condition]
proof.rewrite(
    "Multiply the two sets of weights.", "sum(w_i k_i) = (sum(w_i x_i) - xbar sum(w_i)) / Sxx"
)
proof.rewrite(
    "By the two conditions, this is the sum of the squared k.",
    "= 1 / Sxx = sum(k_i^2)",
    using=unbiased,
)
proof.rewrite(
    "Its variance follows in the same way too. Add and subtract kᵢ.",
    "V[beta_tilde] = sigma^2 sum((k_i + (w_i - k_i))^2)",
)
proof.rewrite(
    "Multiply out the square.",
    "= sigma^2 (sum(k_i^2) + 2 (sum(w_i k_i) - sum(k_i^2)) + sum((w_i - k_i)^2))",
)
proof.rewrite(
    "The middle term is zero.", "= V[beta_hat] + sigma^2 sum((w_i - k_i)^2)", using=unbiased
)
proof.rewrite(
    "A sum of squares is never negative, so no such estimator varies less.",
    "V[beta_tilde] >= V[beta_hat]",
    using=unbiased,
    goal="that no linear unbiased estimator varies less",
)
