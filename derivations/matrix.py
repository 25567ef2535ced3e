"""From SSR in matrix form to (X′X)⁻¹X′y."""

from olsedu import Derivation

proof = Derivation(
    "Least squares with matrices",
    "y has n rows. X has n rows, and a column for each coefficient.",
    "No column of X is a combination of the others, so X′X has an inverse.",
    "β is any vector of coefficients. β̂ makes the sum of squared residuals, SSR, least.",
    setting="matrix",
)

proof.recall(
    "A vector's transpose times itself sums its squares.", "SSR(beta) = (y - X beta)'(y - X beta)"
)
proof.rewrite("Transposing a product reverses its order.", "= (y' - beta' X')(y - X beta)")
proof.rewrite(
    "Multiply out, keeping each product in order.", "= y'y - y'X beta - beta' X'y + beta' X'X beta"
)
proof.rewrite(
    "y′Xβ is one number, so it equals its transpose, β′X′y.", "= y'y - 2 beta' X'y + beta' X'X beta"
)
proof.differentiate(
    "Differentiate by β, term by term. X′X is symmetric, so its term acts like a square.",
    "dSSR/dbeta = -2 X'y + 2 X'X beta",
)
proof.suppose("At the minimum, SSR is level in every direction.", "dSSR/dbeta = 0")
proof.rearrange("Put in the derivative at β̂, and divide by 2.", "-X'y + X'X beta = 0")
proof.rearrange("Move X′y across. These are the normal equations.", "X'X beta = X'y")
proof.rearrange(
    "Multiply both sides, on the left, by the inverse of X′X.", "(X'X)^-1 (X'X) beta = (X'X)^-1 X'y"
)
proof.solve("A matrix and its inverse cancel.", "beta = (X'X)^-1 X'y", goal="the coefficients β̂")
