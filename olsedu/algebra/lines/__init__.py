"""A whole line as a student writes it: words, several statements, and names of their own."""
