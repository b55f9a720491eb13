"""Executable learners, their oracles and their adversaries."""
