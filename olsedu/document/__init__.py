"""Blocks and steps, and their rendering in each output format."""
