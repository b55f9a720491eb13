"""The rules of proof. Each takes a sequent and a step, and returns premises that together imply it.

A step names its rule and gives its arguments as text. An argument may be any formula: the rule asks for a
proof that it is defined.
"""

from colt_verify.checker.bound.rules import algebra, derivatives, leaves, logic, sums
from colt_verify.checker.bound.rules.inference import RULES, Step, infer

__all__ = ["RULES", "Step", "algebra", "derivatives", "infer", "leaves", "logic", "sums"]
