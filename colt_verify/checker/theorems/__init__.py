"""The general theorems that a verdict may trust by name. Nothing else is taken from the literature."""

from colt_verify.checker.theorems import analysis, complexity, counting, probability

THEOREMS = analysis.THEOREMS | complexity.THEOREMS | counting.THEOREMS | probability.THEOREMS
