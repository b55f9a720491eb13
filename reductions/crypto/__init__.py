"""Hardness whatever the hypotheses: from discrete cube roots, through circuits and formulas, to DFAs."""
