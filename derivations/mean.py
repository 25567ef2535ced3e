"""The mean minimises squared error."""

from olsedu import Derivation

proof = Derivation(
    "The mean is the best single guess",
    "There are n numbers yᵢ, and one guess c for all of them.",
    "The best c is the one that makes the sum of squared residuals, SSR, least.",
)

proof.recall("Square each miss, and add them up.", "SSR(c) = sum((y_i - c)^2)")
proof.differentiate(
    "Differentiate by c. By the chain rule, each bracket gives a factor of −1.",
    "dSSR/dc = -2 sum(y_i - c)",
)
proof.suppose("At the minimum, SSR is level as c changes.", "dSSR/dc = 0")
proof.rearrange("Divide by −2.", "sum(y_i - c) = 0")
proof.rearrange("Sum each term by itself. Adding c up n times gives n c.", "sum(y_i) - n c = 0")
proof.solve("Solve for c: it is the mean.", "c = sum(y_i) / n = ybar", goal="the best guess c")

proof.rewrite(
    "To see that this is a minimum, take any c, and add and subtract ȳ.",
    "SSR(c) = sum(((y_i - ybar) + (ybar - c))^2)",
)
proof.rewrite(
    "Multiply out the square.", "= sum((y_i - ybar)^2 + 2 (ybar - c)(y_i - ybar) + (ybar - c)^2)"
)
proof.rewrite(
    "Split the sum, and take out what is the same in every row.",
    "= sum((y_i - ybar)^2) + 2 (ybar - c) sum(y_i - ybar) + n (ybar - c)^2",
)
proof.rewrite(
    "Deviations from the mean sum to zero, so the middle term goes.",
    "= sum((y_i - ybar)^2) + n (ybar - c)^2",
)
proof.rewrite("The last term is a square, so no guess beats the mean.", "SSR(c) >= SSR(ybar)")
