"""Delimited text to a table."""
