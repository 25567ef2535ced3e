"""From a formula in R's notation, and data, to the exact columns of X and y."""
