"""Linear separators."""
