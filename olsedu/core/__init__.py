"""Errors, limits, type aliases, number formats, text and files, which every layer uses."""
