"""R's functions that a formula may call. `registry.py` lists them."""
