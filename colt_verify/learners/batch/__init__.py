"""Learners that see a whole sample at once, and how often they fail."""
