"""Rows that summarise other rows, such as totals and means, and so are not observations."""
