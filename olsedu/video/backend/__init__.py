"""From Manim objects to files: configuration, rasterisation, recording and encoding."""
