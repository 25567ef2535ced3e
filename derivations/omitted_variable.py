"""Short slope = long slope + the omitted slope × the auxiliary slope."""

from olsedu import Derivation

proof = Derivation(
    "Leaving a variable out",
    "The long regression, of y on x and z, has intercept γ̂₀ and slopes γ̂₁ and γ̂₂.",
    "The short regression, of y on x alone, has slope β̂.",
)
proof.declare("gamma_hat_0", "gamma_hat_1", "gamma_hat_2")
proof.assume("x and z vary, and do not lie on one line", "Sxx Szz - Sxz^2 > 0")

residual = proof.let(
    "These are the residuals of the long regression.",
    "u_i = y_i - gamma_hat_0 - gamma_hat_1 x_i - gamma_hat_2 z_i",
)
zero_sum = proof.suppose("Its first normal equation: they sum to zero.", "sum(u_i) = 0")
orthogonal = proof.suppose("Its second: they are orthogonal to x.", "sum(x_i u_i) = 0")
proof.suppose("Its third: they are orthogonal to z.", "sum(z_i u_i) = 0")
auxiliary = proof.let("This is the auxiliary slope, of z on x.", "delta_hat = Sxz / Sxx")
proof.add_aliases(alpha="gamma_hat_0", beta="gamma_hat_1", gamma="gamma_hat_2", delta="delta_hat")

proof.recall("Start from the short slope.", "beta_hat = sum((x_i - xbar) y_i) / Sxx")
proof.rewrite(
    "Write y as the long regression has it.",
    "= sum((x_i - xbar)(gamma_hat_0 + gamma_hat_1 x_i + gamma_hat_2 z_i + u_i)) / Sxx",
    using=[residual],
)
proof.rewrite(
    "Deviations sum to zero, so γ̂₀ drops out. Split the rest.",
    "= (gamma_hat_1 sum((x_i - xbar) x_i) + gamma_hat_2 sum((x_i - xbar) z_i)"
    " + sum((x_i - xbar) u_i)) / Sxx",
)
proof.rewrite(
    "Name the first two sums, and split the third.",
    "= (gamma_hat_1 Sxx + gamma_hat_2 Sxz + sum(x_i u_i) - xbar sum(u_i)) / Sxx",
)
proof.rewrite(
    "By the normal equations, the last two sums are zero.",
    "= (gamma_hat_1 Sxx + gamma_hat_2 Sxz) / Sxx",
    using=[zero_sum, orthogonal],
)
proof.rewrite(
    "Divide through. The slopes differ unless γ̂₂ or δ̂ is zero.",
    "= gamma_hat_1 + gamma_hat_2 delta_hat",
    using=[auxiliary],
    goal="the short slope in terms of the long",
)
