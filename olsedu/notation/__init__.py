"""Textbook notations. Each is one data file, which the parser and every printer read."""
