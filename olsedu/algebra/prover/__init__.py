"""Symbolic proof for every n, by reduction to a polynomial normal form."""
