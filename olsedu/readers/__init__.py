"""Files to tables, with one module for each format."""
