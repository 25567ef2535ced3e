"""The Manim objects that scenes are built from: shapes, text, plots and matrices."""
