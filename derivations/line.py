"""The normal equations give α̂ and β̂, and the line passes through the means."""

from olsedu import Derivation

proof = Derivation(
    "The least-squares line",
    "There are n points (xᵢ, yᵢ), and not every x is the same.",
    "SSR is the sum of squared residuals of a line with any intercept α and slope β.",
    "α̂ and β̂ are the intercept and slope that make SSR least.",
)

proof.recall(
    "Square each residual, and add them up.",
    "SSR(alpha, beta) = sum((y_i - alpha - beta x_i)^2)",
)
proof.differentiate(
    "Differentiate by α. By the chain rule, each bracket gives a factor of −1.",
    "dSSR/dalpha = -2 sum(y_i - alpha - beta x_i)",
)
proof.differentiate(
    "Differentiate by β. This time each bracket gives a factor of −xᵢ.",
    "dSSR/dbeta = -2 sum(x_i (y_i - alpha - beta x_i))",
)
alpha_condition = proof.suppose("At the minimum, SSR is level as α changes.", "dSSR/dalpha = 0")
beta_condition = proof.suppose("It is level as β changes too.", "dSSR/dbeta = 0")

proof.rearrange(
    "Divide by −2. This is the first normal equation, which holds for α̂ and β̂.",
    "sum(y_i - alpha - beta x_i) = 0",
    alpha_condition,
)
proof.rearrange(
    "Sum each term by itself. Adding α̂ up n times gives n α̂.",
    "sum(y_i) - n alpha - beta sum(x_i) = 0",
)
proof.rearrange("Divide by n, which turns sums into means.", "ybar - alpha - beta xbar = 0")
intercept = proof.solve("Solve for α̂.", "alpha = ybar - beta xbar", goal="the intercept α̂")

proof.rearrange(
    "Divide the other condition by −2. This is the second normal equation.",
    "sum(x_i (y_i - alpha - beta x_i)) = 0",
    beta_condition,
)
proof.rearrange("Put in α̂.", "sum(x_i (y_i - ybar + beta xbar - beta x_i)) = 0", using=[intercept])
proof.rearrange("Gather the terms in β̂.", "sum(x_i ((y_i - ybar) - beta (x_i - xbar))) = 0")
proof.rearrange(
    "Split the sum, and take β̂ outside it.",
    "sum(x_i (y_i - ybar)) - beta sum(x_i (x_i - xbar)) = 0",
)
quotient = proof.solve(
    "Solve for β̂. The divisor is not zero, because x varies.",
    "beta = sum(x_i (y_i - ybar)) / sum(x_i (x_i - xbar))",
)
proof.rewrite(
    "Deviations sum to zero, so subtracting x̄ times their sum does not change the top.",
    "sum(x_i (y_i - ybar)) = sum(x_i (y_i - ybar)) - xbar sum(y_i - ybar)",
)
top = proof.rewrite("Join the two sums. This is Sxy.", "= sum((x_i - xbar)(y_i - ybar)) = Sxy")
bottom = proof.rewrite(
    "In the same way, the bottom is Sxx.", "sum(x_i (x_i - xbar)) = sum((x_i - xbar)^2) = Sxx"
)
proof.solve(
    "Put in the two names.", "beta = Sxy / Sxx", quotient, using=[top, bottom], goal="the slope β̂"
)
proof.rearrange(
    "At x̄ the line gives ȳ: it passes through the means.", "alpha + beta xbar = ybar", intercept
)
