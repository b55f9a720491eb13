"""Reductions between search problems and between concept classes, and the checks that verify them."""

from colt_verify.reducibility.prediction import ConceptClass, PredictionReduction
from colt_verify.reducibility.problem import Problem, Sizes
from colt_verify.reducibility.reduction import Reduction

__all__ = ["ConceptClass", "PredictionReduction", "Problem", "Reduction", "Sizes"]
