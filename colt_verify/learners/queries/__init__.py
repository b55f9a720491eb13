"""Learners that ask: membership, equivalence and statistical queries."""
