"""The numbers and the parts of the scenes about a line: its slices, samples and residuals."""
