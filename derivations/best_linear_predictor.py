"""In the population, MSE(c) = V[X] + (E[X] − c)², and the best slope is Cov/V."""

from olsedu import Derivation

proof = Derivation(
    "The best linear predictor",
    "X and Y are random variables with finite variances, and V[X] > 0.",
    "c is any guess at X. α and β give the line with the least mean squared error for Y.",
    setting="population",
)

proof.recall("Start with the mean squared error of one guess at X.", "MSE(c) = E[(X - c)^2]")
proof.rewrite("Multiply out the square.", "= E[X^2 - 2 c X + c^2]")
proof.rewrite("Expectation is linear.", "= E[X^2] - 2 c E[X] + c^2")
proof.rewrite(
    "Subtract and add the square of the mean.", "= (E[X^2] - E[X]^2) + (E[X]^2 - 2 c E[X] + c^2)"
)
proof.rewrite(
    "The first bracket is the variance, and the second is a square.",
    "= V[X] + (E[X] - c)^2",
    goal="MSE(c) as a variance plus a square",
)
proof.rewrite("The square is zero at the mean, so no guess does better.", "MSE(c) >= MSE(E[X])")

proof.recall("Now predict Y by a line in X.", "MSE(alpha, beta) = E[(Y - alpha - beta X)^2]")
proof.differentiate("Differentiate by α.", "dMSE/dalpha = -2 E[Y - alpha - beta X]")
proof.differentiate("Differentiate by β.", "dMSE/dbeta = -2 E[X (Y - alpha - beta X)]")
alpha_condition = proof.suppose("At the minimum, MSE is level as α changes.", "dMSE/dalpha = 0")
beta_condition = proof.suppose("It is level as β changes too.", "dMSE/dbeta = 0")
proof.rearrange(
    "Divide by −2, and take the expectation term by term.",
    "E[Y] - alpha - beta E[X] = 0",
    alpha_condition,
)
intercept = proof.solve("Solve for α.", "alpha = E[Y] - beta E[X]", goal="the intercept α")

proof.rearrange(
    "Do the same with the other condition.", "E[X Y] - alpha E[X] - beta E[X^2] = 0", beta_condition
)
proof.rearrange(
    "Put in α.", "E[X Y] - (E[Y] - beta E[X]) E[X] - beta E[X^2] = 0", using=[intercept]
)
proof.rearrange("Gather the terms in β.", "E[X Y] - E[X] E[Y] = beta (E[X^2] - E[X]^2)")
proof.rearrange("These are the covariance and the variance.", "Cov(X, Y) = beta V[X]")
proof.solve("Solve for β.", "beta = Cov(X, Y) / V[X]", goal="the slope β")
