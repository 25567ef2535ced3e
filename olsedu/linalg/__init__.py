"""Exact linear algebra. Read elimination.py first.

A fit adds column.py, gram.py and inversion.py; fast_gram.py and slices.py only make gram.py faster.
A Matrix adds product.py, systems.py and factorizations.py; cost.py only refuses what is too large.
"""
