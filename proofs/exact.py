"""Comparisons with logarithms and roots, for the exhaustive checks of several topics."""

from fractions import Fraction

from colt_verify.formulas.evaluate import truth
from colt_verify.formulas.parser import parse_claim
from colt_verify.formulas.syntax import number


def holds_at(statement: str, **values: int | Fraction) -> bool:
    """The truth of a statement of the formula language at rational values, decided rigorously."""
    return truth(parse_claim(statement), {name: number(value) for name, value in values.items()})
