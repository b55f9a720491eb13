"""Learners that predict before they see each label, and the adversary that finds their worst case."""
