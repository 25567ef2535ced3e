"""The proof that another line's squares exceed the least-squares line's by its squared gaps."""
