"""The Z-score form of r equals Sxy/√(Sxx·Syy), and lies within ±1."""

from olsedu import Derivation

proof = Derivation(
    "The correlation", "There are n points (xᵢ, yᵢ), and neither x nor y is constant."
)

proof.recall("A Z-score counts standard deviations from the mean.", "zx_i = (x_i - xbar) / s_x")
proof.recall("The standard deviation divides by n − 1.", "s_x = sqrt(Sxx / (n - 1))")
z_form = proof.recall(
    "r is the sum of products of Z-scores, over n − 1.", "r = sum(zx_i zy_i) / (n - 1)"
)
proof.rewrite(
    "Write the Z-scores out.", "= sum(((x_i - xbar) / s_x) ((y_i - ybar) / s_y)) / (n - 1)"
)
proof.rewrite(
    "The standard deviations are the same in every row, so they come outside.",
    "= sum((x_i - xbar)(y_i - ybar)) / ((n - 1) s_x s_y)",
)
proof.rewrite(
    "Name the sum, and write the standard deviations out.",
    "= Sxy / ((n - 1) sqrt(Sxx / (n - 1)) sqrt(Syy / (n - 1)))",
)
proof.rewrite("The n − 1 cancels.", "= Sxy / sqrt(Sxx Syy)", goal="r in terms of Sxy, Sxx and Syy")

squares = proof.rewrite(
    "For the bounds, first sum the squared Z-scores. The same goes for y.",
    "sum(zx_i^2) = Sxx / s_x^2 = n - 1",
)
proof.rewrite(
    "Square the difference of the Z-scores, and split the sum.",
    "sum((zx_i - zy_i)^2) = sum(zx_i^2) - 2 sum(zx_i zy_i) + sum(zy_i^2)",
)
proof.rewrite(
    "Put in what each sum is.", "= (n - 1) - 2 (n - 1) r + (n - 1)", using=[z_form, squares]
)
difference = proof.rewrite("Take out the common factor.", "= 2 (n - 1)(1 - r)")
upper_bound = proof.rewrite(
    "A sum of squares is never negative, so neither is 1 − r.", "1 - r >= 0", using=[difference]
)
total = proof.rewrite(
    "Do the same with the Z-scores added.",
    "sum((zx_i + zy_i)^2) = 2 (n - 1)(1 + r)",
    using=[z_form, squares],
)
lower_bound = proof.rewrite("So 1 + r is never negative either.", "1 + r >= 0", using=[total])
proof.rewrite(
    "Put the two together.",
    "-1 <= r <= 1",
    using=[upper_bound, lower_bound],
    goal="the bounds on r",
)
