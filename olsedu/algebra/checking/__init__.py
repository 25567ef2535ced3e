"""Decisions on lines, from the prover and the numeric search together."""
