"""With one predictor, (X′X)⁻¹X′y is the closed form for the line."""

from olsedu import Derivation

proof = Derivation(
    "The matrix formula, for a line",
    "There are n points (xᵢ, yᵢ), and not every x is the same.",
    "X has a column of ones, then the column x.",
    setting="design",
)

gram = proof.rewrite(
    "Each entry of X′X is the dot product of two columns.",
    "X'X = [n, sum(x_i); sum(x_i), sum(x_i^2)]",
    goal="the entries of X′X",
)
moments = proof.rewrite(
    "Each entry of X′y is the dot product of a column with y.",
    "X'y = [sum(y_i); sum(x_i y_i)]",
    goal="the entries of X′y",
)
proof.rewrite(
    "The determinant is the product down one diagonal, less that down the other.",
    "det(X'X) = n sum(x_i^2) - (sum(x_i))^2",
)
determinant = proof.rewrite(
    "By the short cut for Sxx, this is not zero.", "= n (sum(x_i^2) - n xbar^2) = n Sxx"
)
proof.rewrite(
    "To invert, swap the diagonal, negate the rest, and divide by the determinant.",
    "(X'X)^-1 = (1 / (n Sxx)) [sum(x_i^2), -sum(x_i); -sum(x_i), n]",
    using=[gram, determinant],
)
inverse = proof.rewrite(
    "Each total is n times its mean, so an n cancels.",
    "= (1 / Sxx) [sum(x_i^2) / n, -xbar; -xbar, 1]",
)
proof.rewrite(
    "Multiply by X′y, row by column.",
    "(X'X)^-1 X'y = (1 / Sxx) [ybar sum(x_i^2) - xbar sum(x_i y_i); sum(x_i y_i) - n xbar ybar]",
    using=[moments, inverse],
)
proof.rewrite(
    "Use the short cuts, in both rows.",
    "= (1 / Sxx) [ybar (Sxx + n xbar^2) - xbar (Sxy + n xbar ybar); Sxy]",
)
proof.rewrite("The terms in n cancel.", "= (1 / Sxx) [ybar Sxx - xbar Sxy; Sxy]")
proof.rewrite(
    "Divide through. These are the intercept and the slope.",
    "= [ybar - xbar Sxy / Sxx; Sxy / Sxx]",
    goal="the intercept and the slope",
)
