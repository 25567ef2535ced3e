"""The statistics, as numbers and typed warnings. No module here writes a sentence."""
