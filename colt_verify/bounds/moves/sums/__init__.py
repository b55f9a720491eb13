"""Moves for sums and products."""
