"""Whether a true line follows, by one textbook-sized step, from the lines before it.

The prover cannot tell, since it proves every true line from nothing. Instead, each move (a
definition, splitting a sum, differentiating) gets an error term, and each line is differentiated
with respect to those terms at one random data set. A line that follows from others has a gradient
that is a combination of theirs, so the smallest step is a small problem in linear algebra.
"""
