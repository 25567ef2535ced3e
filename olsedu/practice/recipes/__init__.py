"""The built-in calculations, one module each. `catalogue.CALCULATIONS` lists them."""
