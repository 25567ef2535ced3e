"""The residuals sum to zero, and are orthogonal to x and to ŷ."""

from olsedu import Derivation

proof = Derivation(
    "The residuals balance",
    "There are n points (xᵢ, yᵢ), and not every x is the same.",
    "The least-squares line has β̂ = Sxy / Sxx and α̂ = ȳ − β̂ x̄.",
)

proof.recall("A residual is actual minus predicted.", "e_i = y_i - alpha_hat - beta_hat x_i")
proof.rewrite("Put in the intercept.", "= y_i - (ybar - beta_hat xbar) - beta_hat x_i")
centered = proof.rewrite("Gather the terms in β̂.", "= (y_i - ybar) - beta_hat (x_i - xbar)")
proof.rewrite("Sum over the rows.", "sum(e_i) = sum(y_i - ybar) - beta_hat sum(x_i - xbar)")
proof.rewrite("Deviations sum to zero.", "= 0", goal="the sum of the residuals")

proof.rewrite(
    "Now weight each residual by its x, written as a deviation plus the mean.",
    "sum(x_i e_i) = sum((x_i - xbar) e_i) + xbar sum(e_i)",
)
proof.rewrite(
    "The last sum is zero. Write out the residual in the first.",
    "= sum((x_i - xbar)((y_i - ybar) - beta_hat (x_i - xbar)))",
    using=[centered],
)
proof.rewrite("Multiply out, and name the sums.", "= Sxy - beta_hat Sxx")
proof.rewrite("Put in the slope.", "= Sxy - (Sxy / Sxx) Sxx")
proof.rewrite("The two terms cancel.", "= 0", goal="that the residuals are orthogonal to x")

proof.rewrite(
    "Last, weight each residual by its fitted value.",
    "sum(yhat_i e_i) = sum((alpha_hat + beta_hat x_i) e_i)",
)
proof.rewrite("Split the sum.", "= alpha_hat sum(e_i) + beta_hat sum(x_i e_i)")
proof.rewrite("Both sums are zero.", "= 0", goal="that they are orthogonal to ŷ")
