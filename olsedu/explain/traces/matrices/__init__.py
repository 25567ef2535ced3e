"""The traces of a Matrix. Read history.py, then registry.py."""
