"""Exact solvers: the smallest hypothesis that fits a sample."""
