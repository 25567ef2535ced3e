"""Frisch–Waugh–Lovell: a slope in a multiple regression is that of residuals on residuals."""

from olsedu import Derivation

proof = Derivation(
    "Partialling out: the Frisch–Waugh–Lovell theorem",
    "The regression of y on both x and z has intercept α̂ and residuals eᵢ.",
    "Its slope on x is β̂. The claim is that a simple regression gives β̂ too, once z is taken out.",
    setting="two_predictor_sample",
)
proof.assume("x and z vary, and do not lie on one line", "Sxx Szz - Sxz^2 > 0")

fit = proof.recall(
    "Each y is its fitted value plus its residual.",
    "y_i = alpha_hat + beta_hat x_i + beta_hat_2 z_i + e_i",
)
normal_equations = proof.recall(
    "These are the three normal equations.", "sum(e_i) = sum(x_i e_i) = sum(z_i e_i) = 0"
)
slope = proof.let("Regress x on z alone. This is the slope.", "delta_hat = Sxz / Szz")
x_residual = proof.let(
    "Its residuals are the part of x that z does not predict.",
    "x_tilde_i = (x_i - xbar) - delta_hat (z_i - zbar)",
)

proof.rewrite(
    "Sum them, and split the sum.",
    "sum(x_tilde_i) = sum(x_i - xbar) - delta_hat sum(z_i - zbar)",
    using=[x_residual],
)
zero_sum = proof.rewrite("Deviations sum to zero.", "= 0")

proof.rewrite(
    "Now multiply them by z, and sum.",
    "sum(x_tilde_i z_i) = sum((x_i - xbar) z_i) - delta_hat sum((z_i - zbar) z_i)",
    using=[x_residual],
)
proof.rewrite("Name the two sums.", "= Sxz - delta_hat Szz")
orthogonal_to_z = proof.rewrite("Put in the slope: they are orthogonal to z.", "= 0", using=[slope])

proof.rewrite(
    "Do the same with the residuals of the full regression.",
    "sum(x_tilde_i e_i) = sum(x_i e_i) - xbar sum(e_i) - delta_hat (sum(z_i e_i) - zbar sum(e_i))",
    using=[x_residual],
)
orthogonal_to_e = proof.rewrite(
    "By the normal equations, every sum is zero.", "= 0", using=[normal_equations]
)

proof.rewrite(
    "In their sum of squares, write out one of the two factors.",
    "sum(x_tilde_i^2) = sum(x_tilde_i x_i) - xbar sum(x_tilde_i)"
    " - delta_hat (sum(x_tilde_i z_i) - zbar sum(x_tilde_i))",
    using=[x_residual],
)
squares = proof.rewrite(
    "Only the first sum is left.", "= sum(x_tilde_i x_i)", using=[zero_sum, orthogonal_to_z]
)

proof.rewrite(
    "Now multiply them by y, written as the full regression has it.",
    "sum(x_tilde_i y_i) = sum(x_tilde_i (alpha_hat + beta_hat x_i + beta_hat_2 z_i + e_i))",
    using=[fit],
)
proof.rewrite(
    "Split the sum.",
    "= alpha_hat sum(x_tilde_i) + beta_hat sum(x_tilde_i x_i) + beta_hat_2 sum(x_tilde_i z_i)"
    " + sum(x_tilde_i e_i)",
)
proof.rewrite(
    "The intercept and z drop out.",
    "= beta_hat sum(x_tilde_i x_i) + sum(x_tilde_i e_i)",
    using=[zero_sum, orthogonal_to_z],
)
products = proof.rewrite(
    "The last sum is zero, and the first is the sum of squares.",
    "= beta_hat sum(x_tilde_i^2)",
    using=[orthogonal_to_e, squares],
)
partial_slope = proof.rewrite(
    "Divide. So β̂ is the slope of y on the part of x that z does not predict.",
    "beta_hat = sum(x_tilde_i y_i) / sum(x_tilde_i^2)",
    using=[products],
    goal="β̂ from y and the residuals of x on z",
)

proof.let("Take z out of y too. This is the slope of y on z alone.", "gamma_hat = Szy / Szz")
y_residual = proof.let(
    "Its residuals are the part of y that z does not predict.",
    "y_tilde_i = (y_i - ybar) - gamma_hat (z_i - zbar)",
)
proof.rewrite(
    "Multiply the two sets of residuals, and split the sum.",
    "sum(x_tilde_i y_tilde_i) = sum(x_tilde_i y_i) - ybar sum(x_tilde_i)"
    " - gamma_hat (sum(x_tilde_i z_i) - zbar sum(x_tilde_i))",
    using=[y_residual],
)
same_numerator = proof.rewrite(
    "Again, only the first sum is left.", "= sum(x_tilde_i y_i)", using=[zero_sum, orthogonal_to_z]
)
proof.rewrite(
    "So β̂ is also the slope of one set of residuals on the other.",
    "beta_hat = sum(x_tilde_i y_tilde_i) / sum(x_tilde_i^2)",
    using=[partial_slope, same_numerator],
    goal="β̂ from the two sets of residuals",
)
