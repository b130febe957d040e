"""XML, read safely and a column at a time."""
