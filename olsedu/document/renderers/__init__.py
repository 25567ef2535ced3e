"""One renderer for each output format. Each escapes users' text for its format."""
