"""SMT-LIB 2 scripts, and the models that solvers print for them."""

import re
from collections.abc import Iterable
from fractions import Fraction

from colt_verify.errors import InputError
from colt_verify.formats.cnf import STATUSES, Clauses, Output

DEFINITION = re.compile(
    r"\(\s*define-fun\s+\|?(\w+)\|?\s*\(\s*\)\s*(Bool|Real)\s+(.*?)(?=\(\s*define-fun|\Z)", re.S
)
RATIONAL = re.compile(
    r"(- )?(?:/ (- )?)?([0-9]{1,4000}(?:\.[0-9]{1,4000})?)(?: ([1-9][0-9]{0,4000})(?:\.0)?)?"
)


def script(logic: str, sort: str, names: Iterable[str], assertions: Iterable[str]) -> str:
    lines = [
        "(set-option :produce-models true)",
        f"(set-logic {logic})",
        *(f"(declare-fun {name} () {sort})" for name in names),
        *(f"(assert {assertion})" for assertion in assertions),
        "(check-sat)",
        "(get-model)\n",
    ]
    return "\n".join(lines)


def applied(operator: str, arguments: Iterable[str], empty: str) -> str:
    """The standard wants at least two arguments."""
    terms = list(arguments)
    return f"({operator} {' '.join(terms)})" if len(terms) > 1 else terms[0] if terms else empty


def clauses_script(variables: int, clauses: Clauses) -> str:
    """Variable 7 is called v7."""
    assertions = (applied("or", (f"v{v}" if v > 0 else f"(not v{-v})" for v in c), "false") for c in clauses)
    return script("QF_UF", "Bool", (f"v{v + 1}" for v in range(variables)), assertions)


def parse_output(text: str, source: object) -> Output:
    """The answer to `check-sat`, and the constants of `get-model`.

    >>> parse_output("sat ((define-fun w () Real (- (/ 1.0 2.0))))", "out.txt").reals
    {'w': Fraction(-1, 2)}
    """
    text = re.sub(r";.*", "", text)
    answer = re.search(r"^\s*(sat|unsat|unknown|timeout)\b", text, re.MULTILINE | re.IGNORECASE)
    definitions = DEFINITION.findall(text)
    if not answer and not definitions:
        raise InputError(f"{source} has no answer: expected 'unsat', or 'sat' and the model")
    true, reals = set(), {}
    for name, sort, body in definitions:
        value = " ".join(re.findall(r"[^\s()]+", body))
        if sort == "Bool" and value in ("true", "false"):
            if value == "true" and re.fullmatch("v[0-9]{1,18}", name):
                true.add(int(name[1:]))
        elif sort == "Real" and (parts := RATIONAL.fullmatch(value)):
            sign = (-1) ** (bool(parts[1]) + bool(parts[2]))
            reals[name] = sign * Fraction(parts[3]) / int(parts[4] or 1)
        else:
            raise InputError(f"{source}: cannot read the value of {name}, {value[:40]!r}")
    return Output(
        STATUSES[answer[1].lower()] if answer else "sat", frozenset(true) if definitions else None, reals
    )
