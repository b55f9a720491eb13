"""The door to Z3. Only `unsat` establishes anything; a model is a candidate until it is re-evaluated."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import z3

from colt_verify.deadline import NEVER, Deadline

TRUST = "Z3's unsat"

Expr = Any  # a Z3 term or formula


@dataclass(frozen=True)
class Answer:
    unsat: bool
    model: Any = None  # None unless Z3 answered sat


def solve(assertions: Iterable[Expr], deadline: Deadline = NEVER, *, logic: str | None = None) -> Answer:
    solver = z3.SolverFor(logic) if logic else z3.Solver()
    solver.add(*assertions)
    return _checked(solver, deadline)


def real(value: int | Fraction) -> Expr:
    return z3.RealVal(str(value))


def rational(model: Any, term: Expr, digits: int = 30) -> Fraction:
    """The value of a numeric term in a model; an irrational one is rounded."""
    value = model.eval(term, model_completion=True)
    if z3.is_int_value(value):
        return Fraction(value.as_long())
    return Fraction((value.approx(digits) if z3.is_algebraic_value(value) else value).as_fraction())


def subterms(formula: Expr) -> Iterator[Expr]:
    seen, stack = set(), [formula]
    while stack:
        term = stack.pop()
        if term.get_id() not in seen:
            seen.add(term.get_id())
            yield term
            stack.extend(term.children())


def solve_text(query: str, deadline: Deadline = NEVER) -> Answer:
    """Solve an SMT-LIB query of arithmetic in a context of its own, so that every run is alike."""
    context = z3.Context()
    real_only = query.startswith("(set-logic QF_NRA)")
    solver = z3.Tactic("qfnra-nlsat", context).solver() if real_only else z3.Solver(ctx=context)
    solver.from_string(query)
    return _checked(solver, deadline)


def _checked(solver: Any, deadline: Deadline) -> Answer:
    solver.set(timeout=int(min(deadline.left, 1e6) * 1000) + 1)
    status = solver.check()
    return Answer(status == z3.unsat, solver.model() if status == z3.sat else None)
