"""Direct evaluation of expressions on data, independent of the prover."""
