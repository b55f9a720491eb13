"""A file per reduction: the construction, its witness maps and its claims."""
