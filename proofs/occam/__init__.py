"""Occam's razor: a consistent hypothesis from a small class generalizes."""
