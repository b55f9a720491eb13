"""Representations of Boolean functions. In the proofs a point is the set of its variables that are 1."""
