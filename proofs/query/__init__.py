"""Membership and equivalence queries."""
