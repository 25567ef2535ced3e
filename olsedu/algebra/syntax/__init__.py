"""Expression trees: parsing, printing, and the definitions of names."""
