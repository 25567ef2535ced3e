"""Deviations sum to zero, which gives the short-cut forms of Sxx and Sxy."""

from olsedu import Derivation

proof = Derivation("Deviations from the mean", "There are n points (xᵢ, yᵢ), with means x̄ and ȳ.")

mean = proof.recall("The mean is the total over n.", "xbar = sum(x_i) / n")
proof.rewrite(
    "Sum each term of the deviations by itself.", "sum(x_i - xbar) = sum(x_i) - sum(xbar)"
)
proof.rewrite("Adding x̄ up n times gives nx̄.", "= sum(x_i) - n xbar")
proof.rewrite("The total is n times the mean.", "= n xbar - n xbar", using=[mean])
proof.rewrite("So the deviations sum to zero.", "= 0", goal="the sum of the deviations")

proof.recall("Sxx is the sum of squared deviations.", "Sxx = sum((x_i - xbar)^2)")
proof.rewrite("Multiply out the square.", "= sum(x_i^2 - 2 xbar x_i + xbar^2)")
proof.rewrite("Split the sum, and take x̄ outside.", "= sum(x_i^2) - 2 xbar sum(x_i) + n xbar^2")
proof.rewrite(
    "The total is n times the mean.", "= sum(x_i^2) - 2 n xbar^2 + n xbar^2", using=[mean]
)
proof.rewrite("Collect the like terms.", "= sum(x_i^2) - n xbar^2", goal="the short cut for Sxx")

proof.recall("Sxy is the sum of products of deviations.", "Sxy = sum((x_i - xbar)(y_i - ybar))")
proof.rewrite("Multiply out the brackets.", "= sum(x_i y_i - ybar x_i - xbar y_i + xbar ybar)")
proof.rewrite(
    "Split the sum, and take the means outside.",
    "= sum(x_i y_i) - ybar sum(x_i) - xbar sum(y_i) + n xbar ybar",
)
proof.rewrite(
    "Each total is n times its mean.",
    "= sum(x_i y_i) - n xbar ybar - n xbar ybar + n xbar ybar",
    using=[mean],
)
proof.rewrite(
    "Collect the like terms.", "= sum(x_i y_i) - n xbar ybar", goal="the short cut for Sxy"
)
