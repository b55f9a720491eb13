"""Fourier analysis of Boolean functions."""
