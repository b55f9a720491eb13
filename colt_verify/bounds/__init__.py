"""The search for proofs of bounds and for counterexamples. The checker has the last word."""
