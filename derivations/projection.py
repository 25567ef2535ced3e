"""The hat matrix H is symmetric and idempotent, and X′e = 0."""

from olsedu import Derivation

proof = Derivation(
    "Least squares is a projection",
    "y and X have n rows, and X′X has an inverse.",
    "β̂ = (X′X)⁻¹X′y, the fitted values are ŷ = Xβ̂, and the residuals are e = y − ŷ.",
    setting="matrix",
)

hat = proof.recall("This is the hat matrix.", "H = X (X'X)^-1 X'")
fitted = proof.recall("It puts the hat on y.", "yhat = X (X'X)^-1 X'y = H y")
proof.rewrite("Transposing a product reverses its order.", "H' = (X')' ((X'X)^-1)' X'")
proof.rewrite("X′X is symmetric, and so is its inverse.", "= X (X'X)^-1 X'")
proof.rewrite("So H is symmetric.", "= H", using=[hat], goal="that H is symmetric")

proof.rewrite("Now apply H twice.", "H H = X (X'X)^-1 (X'X) (X'X)^-1 X'")
proof.rewrite("A matrix and its inverse cancel.", "= X (X'X)^-1 X'")
proof.rewrite(
    "So H is idempotent: fitting the fitted values changes nothing.",
    "= H",
    using=[hat],
    goal="that H is idempotent",
)

proof.rewrite(
    "Last, take the dot product of each column with the residuals.",
    "X'e = X'(y - H y)",
    using=[fitted],
)
proof.rewrite("Multiply out, and write H in full.", "= X'y - (X'X) (X'X)^-1 X'y")
proof.rewrite("A matrix and its inverse cancel.", "= X'y - X'y")
proof.rewrite(
    "So the residuals are orthogonal to every column.",
    "= 0",
    goal="that the residuals are orthogonal to X",
)
