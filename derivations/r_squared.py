"""The sums of squares split, and R² = r² = cor(y, ŷ)²."""

from olsedu import Derivation

proof = Derivation(
    "R², three ways",
    "There are n points (xᵢ, yᵢ), and neither x nor y is constant.",
    "ŷᵢ and eᵢ are the fitted values and the residuals of the least-squares line.",
    "For cor(y, ŷ) only, the slope is not zero, so that ŷ varies.",
)

balance = proof.recall("The residuals balance.", "sum(e_i) = sum(yhat_i e_i) = 0")
proof.recall("Start from the total sum of squares.", "TSS = sum((y_i - ybar)^2)")
proof.rewrite("Each y is its fitted value plus its residual.", "= sum(((yhat_i - ybar) + e_i)^2)")
proof.rewrite(
    "Multiply out the square, and split the sum.",
    "= sum((yhat_i - ybar)^2) + 2 sum((yhat_i - ybar) e_i) + sum(e_i^2)",
)
proof.rewrite(
    "Split the middle sum.",
    "= sum((yhat_i - ybar)^2) + 2 sum(yhat_i e_i) - 2 ybar sum(e_i) + sum(e_i^2)",
)
split = proof.rewrite(
    "The residuals balance, which leaves an explained part and a residual part: TSS = ESS + SSR.",
    "= sum((yhat_i - ybar)^2) + sum(e_i^2)",
    using=[balance],
    goal="the split of the total sum of squares",
)

proof.recall(
    "R² is the share of the total that is not left in the residuals.", "R^2 = 1 - sum(e_i^2) / TSS"
)
proof.rewrite(
    "By the split, it is the explained share.", "= sum((yhat_i - ybar)^2) / TSS", using=[split]
)
proof.rewrite("The line passes through the means.", "= sum((beta_hat (x_i - xbar))^2) / TSS")
proof.rewrite("Take the slope outside, and write TSS as Syy.", "= beta_hat^2 Sxx / Syy")
proof.rewrite("The slope is Sxy / Sxx.", "= Sxy^2 / (Sxx Syy)")
proof.rewrite("That is the square of the correlation.", "= r^2", goal="R² in terms of r")

proof.rewrite(
    "Now correlate y with ŷ, whose mean is also ȳ.",
    "cor(y, yhat)^2 = (sum((y_i - ybar)(yhat_i - ybar)))^2 / (Syy sum((yhat_i - ybar)^2))",
)
proof.rewrite(
    "Each deviation of ŷ is β̂ times that of x.", "= (beta_hat Sxy)^2 / (Syy beta_hat^2 Sxx)"
)
proof.rewrite("The slope cancels.", "= Sxy^2 / (Sxx Syy)")
proof.rewrite("That is r² again.", "= r^2", goal="the squared correlation of y with ŷ")
