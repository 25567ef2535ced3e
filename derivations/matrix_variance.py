"""The vector β̂ is unbiased, with variance σ²(X′X)⁻¹."""

from olsedu import Derivation

proof = Derivation(
    "The mean and variance of the coefficients",
    "X is fixed, and X′X has an inverse. Expectations and variances are over repeated samples.",
    "β holds the true coefficients, and ε holds the n errors.",
    "The errors have mean 0 and the same variance σ², and are uncorrelated.",
    setting="matrix",
)

model = proof.recall("This is the model, for all the rows at once.", "y = X beta + epsilon")
zero_mean = proof.recall("Every error has mean 0.", "E[epsilon] = 0")
error_variance = proof.recall(
    "The errors' variances are on the diagonal, and their covariances, all 0, are off it.",
    "E[epsilon epsilon'] = sigma^2 I",
)
proof.recall("Start from the least-squares coefficients.", "beta_hat = (X'X)^-1 X'y")
proof.rewrite("Put in the model.", "= (X'X)^-1 X'(X beta + epsilon)", using=[model])
proof.rewrite("Multiply out.", "= (X'X)^-1 (X'X) beta + (X'X)^-1 X' epsilon")
noise = proof.rewrite(
    "A matrix and its inverse cancel. That leaves the true coefficients, plus noise.",
    "= beta + (X'X)^-1 X' epsilon",
)
proof.rewrite(
    "Take expectations. X and β are fixed.",
    "E[beta_hat] = beta + (X'X)^-1 X' E[epsilon]",
    using=[noise],
)
unbiased = proof.rewrite(
    "The errors have mean 0, so least squares is unbiased.",
    "= beta",
    using=[zero_mean],
    goal="that β̂ is unbiased",
)

proof.rewrite(
    "A vector's variance is a matrix: the expected products of its deviations from its mean.",
    "V[beta_hat] = E[(beta_hat - beta)(beta_hat - beta)']",
    using=[unbiased],
)
proof.rewrite(
    "The deviation is the noise.",
    "= E[((X'X)^-1 X' epsilon)((X'X)^-1 X' epsilon)']",
    using=[noise],
)
proof.rewrite(
    "Transposing a product reverses its order, and the inverse of X′X is symmetric.",
    "= E[(X'X)^-1 X' epsilon epsilon' X (X'X)^-1]",
)
proof.rewrite(
    "X is fixed, so it comes outside the expectation, on both sides.",
    "= (X'X)^-1 X' E[epsilon epsilon'] X (X'X)^-1",
)
proof.rewrite(
    "Put in the variance of the errors.",
    "= (X'X)^-1 X' (sigma^2 I) X (X'X)^-1",
    using=[error_variance],
)
proof.rewrite("σ² is one number, so it moves to the front.", "= sigma^2 (X'X)^-1 (X'X) (X'X)^-1")
proof.rewrite(
    "A matrix and its inverse cancel. The diagonal holds each coefficient's variance.",
    "= sigma^2 (X'X)^-1",
    goal="the variance of β̂",
)
