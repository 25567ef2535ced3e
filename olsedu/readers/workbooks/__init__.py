"""Spreadsheets, which are read as sheets of text."""
