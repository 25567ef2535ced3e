"""What shifting and scaling do to α̂, β̂ and r."""

from olsedu import Derivation

proof = Derivation(
    "A change of units",
    "There are n points (xᵢ, yᵢ), and neither x nor y is constant.",
    "α̂, β̂ and r belong to x and y in their old units.",
)
proof.declare("p", "q", "g", "h")
proof.assume("The scale of x is not zero", "q != 0")
proof.assume("Nor is the scale of y", "h != 0")

new_x = proof.let("Shift x by p, and scale it by q.", "u_i = p + q x_i")
proof.let("Shift y by g, and scale it by h.", "v_i = g + h y_i")
proof.let("This is the slope in the new units.", "gamma_hat_1 = Suv / Suu")
proof.let("This is the intercept in the new units.", "gamma_hat_0 = vbar - gamma_hat_1 ubar")
proof.add_aliases(alpha_new="gamma_hat_0", beta_new="gamma_hat_1")

mean = proof.rewrite(
    "The mean shifts and scales with the data.", "ubar = (n p + q sum(x_i)) / n = p + q xbar"
)
x_deviation = proof.rewrite(
    "So the shift drops out of the deviations.", "u_i - ubar = q (x_i - xbar)", using=[new_x, mean]
)
y_deviation = proof.rewrite("The same goes for y.", "v_i - vbar = h (y_i - ybar)")
products = proof.rewrite(
    "Multiply the deviations, and take the scales outside the sum.",
    "Suv = q h Sxy",
    using=[x_deviation, y_deviation],
)
squares = proof.rewrite(
    "In a sum of squares, the scale is squared.", "Suu = q^2 Sxx", using=[x_deviation]
)
proof.rewrite("Divide the one by the other.", "gamma_hat_1 = q h Sxy / (q^2 Sxx)")
proof.rewrite(
    "The slope takes the units of y over those of x, and ignores shifts.",
    "= (h / q) beta_hat",
    goal="the new slope",
)

proof.rewrite(
    "Put the new means and slope into the intercept.",
    "gamma_hat_0 = g + h ybar - (h / q) beta_hat (p + q xbar)",
)
proof.rewrite(
    "Multiply out, and gather the old intercept.",
    "= g + h (ybar - beta_hat xbar) - (h / q) beta_hat p",
)
proof.rewrite(
    "The intercept feels both shifts.",
    "= g + h alpha_hat - (h / q) beta_hat p",
    goal="the new intercept",
)

proof.rewrite(
    "Put the new sums into the correlation.",
    "cor(u, v) = q h Sxy / sqrt(q^2 Sxx h^2 Syy)",
    using=[products, squares],
)
proof.rewrite(
    "The root of a square is an absolute value.", "= (q h / abs(q h)) (Sxy / sqrt(Sxx Syy))"
)
proof.rewrite(
    "So r keeps its size, and changes sign only if just one scale is negative.",
    "= (q h / abs(q h)) r",
    goal="the new correlation",
)
