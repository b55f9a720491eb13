"""The value of a claimed bound at given parameters. A float means the decimal that it prints as."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal

from colt_verify.checker.bound import vanishes
from colt_verify.errors import InputError
from colt_verify.formulas.evaluate import Undecided, Undefined, to_fraction, truth, value
from colt_verify.formulas.parser import parse_claim, parse_term
from colt_verify.formulas.syntax import Node, apply, number, variables
from colt_verify.verdicts import Verdict


class NoValue(InputError):
    def __init__(self, message: str, term: Node, verdict: Verdict) -> None:
        super().__init__(message)
        self.term, self.verdict = term, verdict


def rounded(direction: Literal["floor", "ceil"], bound: str, parameters: Mapping[str, Any]) -> int:
    """The floor or the ceiling of the bound, exactly."""
    return int(_value(apply(direction, _parsed(bound)), bound, parameters))


def approximately(bound: str, parameters: Mapping[str, Any]) -> float:
    return float(_value(_parsed(bound), bound, parameters))


def holds_at(statement: str, **values: Any) -> bool:
    """The truth of a statement of the formula language at rational values, decided rigorously."""
    return truth(parse_claim(statement), {name: _exact(value) for name, value in values.items()}, vanishes)


def _exact(value: Any) -> Node:
    return number(value if isinstance(value, Fraction) else Fraction(str(value)))


def _parsed(bound: str) -> Node:
    if callable(bound):
        raise InputError('a bound is a formula, so that it is compared exactly: give text, such as "2*n + 1"')
    return parse_term(str(bound))


def _value(term: Node, bound: str, parameters: Mapping[str, Any]) -> Fraction:
    if missing := [name for name in variables(term) if name not in parameters]:
        raise InputError(
            f"{bound} uses {', '.join(missing)}, but the parameters are: {', '.join(parameters)}"
        )
    point = {name: _exact(parameters[name]) for name in variables(term)}
    at = ", ".join(f"{name} = {parameters[name]}" for name in point)
    try:
        return to_fraction(value(term, point, vanishes))
    except Undefined as error:
        raise NoValue(f"{bound} has no value at {at}", error.term, Verdict.UNDEFINED) from None
    except Undecided:
        raise NoValue(f"{bound} could not be rounded with certainty at {at}", term, Verdict.UNKNOWN) from None
