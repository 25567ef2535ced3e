"""Frames, lists and text cells to typed variables."""
