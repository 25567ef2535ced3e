"""Five formulas for the slope, from five textbooks, are one and the same."""

from olsedu import Derivation

proof = Derivation(
    "One slope, five ways",
    "There are n points (xᵢ, yᵢ), and neither x nor y is constant.",
    "Variances, covariances and standard deviations divide by n − 1.",
)

proof.recall(
    "The normal equations give this form.",
    "beta_hat = sum(x_i (y_i - ybar)) / sum(x_i (x_i - xbar))",
)
proof.rewrite(
    "Subtract zero from the top and the bottom: x̄ times a sum of deviations.",
    "= (sum(x_i (y_i - ybar)) - xbar sum(y_i - ybar))"
    " / (sum(x_i (x_i - xbar)) - xbar sum(x_i - xbar))",
)
proof.rewrite("Join each pair of sums.", "= sum((x_i - xbar)(y_i - ybar)) / sum((x_i - xbar)^2)")
proof.rewrite("These sums have names.", "= Sxy / Sxx", goal="the form in Sxy and Sxx")

proof.rewrite(
    "Use the short cuts for Sxy and Sxx.",
    "= (sum(x_i y_i) - n xbar ybar) / (sum(x_i^2) - n xbar^2)",
)
proof.rewrite(
    "Divide top and bottom by n. This is the plug-in form.",
    "= (mean(x_i y_i) - xbar ybar) / (mean(x_i^2) - xbar^2)",
    goal="the plug-in form",
)

proof.rewrite("Or divide Sxy and Sxx by n − 1.", "= (Sxy / (n - 1)) / (Sxx / (n - 1))")
proof.rewrite(
    "These are the covariance and the variance.",
    "= cov(x, y) / var(x)",
    goal="covariance over variance",
)

proof.rewrite("The variance is the square of the standard deviation.", "= cov(x, y) / s_x^2")
proof.rewrite(
    "Multiply top and bottom by the standard deviation of y.",
    "= (cov(x, y) / (s_x s_y)) (s_y / s_x)",
)
proof.rewrite("The first fraction is the correlation.", "= r s_y / s_x", goal="the form in r")
