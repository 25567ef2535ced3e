"""Exercises, their marking and the state of an attempt."""
