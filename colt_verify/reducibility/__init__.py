"""Reductions between search problems and between concept classes, and the checks that verify them."""
