"""Checks that rest on a solver's `unsat`."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

import z3

from colt_verify.deadline import OutOfTime
from colt_verify.solvers import sat, smt
from colt_verify.suite.checks import Case, decided, shown, sizes_for
from colt_verify.suite.claim import Check, Effort
from colt_verify.verdicts import Result, Verdict

Implication = tuple[Sequence[smt.Expr], smt.Expr]  # premises, conclusion

_DIVISIONS = (z3.Z3_OP_DIV, z3.Z3_OP_IDIV, z3.Z3_OP_MOD, z3.Z3_OP_REM)


@dataclass(frozen=True)
class Valid(Check):
    """The premises imply the conclusion in every model: `proved`. Both come from `statement()`."""

    statement: Callable[[], Implication]
    _: KW_ONLY
    scope: str

    def run(self, effort: Effort) -> Result:
        return _decide(self.statement(), self.scope, effort)


@dataclass(frozen=True)
class ValidUpTo(Check):
    """As `Valid`, with one query `statement(n)` for each size: `checked`."""

    statement: Callable[[int], Implication]
    _: KW_ONLY
    sizes: Sequence[int]
    scope: str
    deep: Sequence[int] = ()

    def run(self, effort: Effort) -> Result:
        sizes = sizes_for(effort, self.sizes, self.deep)
        for n in sizes:
            if not (result := _decide(self.statement(n), self.scope.replace("{n}", str(n)), effort)):
                return result
        scope = self.scope.replace("{n}", str(sizes[-1]))
        return Result(Verdict.CHECKED, f"{scope} ({len(sizes)} symbolic instances)", (smt.TRUST,))


@dataclass(frozen=True)
class Unsatisfiable(Check):
    """The models of `clauses(n)` are the counterexamples of size n, and there are none: `checked`.
    A model refutes only if `holds(**decode(n, model))` confirms that it fails.
    """

    clauses: Callable[[int], sat.Clauses]
    decode: Callable[[int, frozenset[int]], Case]
    holds: Callable[..., bool]
    _: KW_ONLY
    sizes: Sequence[int]
    scope: str
    instances: Callable[[int], int]  # how many instances the query of size n covers
    deep: Sequence[int] = ()

    def run(self, effort: Effort) -> Result:
        sizes = sizes_for(effort, self.sizes, self.deep)
        for n in sizes:
            try:
                model = sat.solve(self.clauses(n), effort.deadline)
            except OutOfTime:
                return Result(Verdict.UNKNOWN, f"out of time at size {n}; smaller sizes held")
            if model is not None:
                if decided(self.holds(**(case := self.decode(n, model)))) is not False:
                    return Result(Verdict.UNKNOWN, f"a model at size {n} is no counterexample")
                return Result(Verdict.REFUTED, f"fails at size {n}", counterexample=shown(case))
        scope = self.scope.replace("{n}", str(sizes[-1]))
        return Result(
            Verdict.CHECKED, f"{scope} ({sum(map(self.instances, sizes)):,} instances)", (sat.TRUST,)
        )


def _decide(statement: Implication, scope: str, effort: Effort) -> Result:
    premises, conclusion = list(statement[0]), statement[1]
    failure = z3.And(*premises, z3.Not(conclusion))
    terms = list(smt.subterms(failure))
    if (partial := _partial_term(terms, premises, effort)) is not None:
        return Result(Verdict.UNKNOWN, f"{partial} may have no value: use products, or add a premise")
    answer = smt.solve([failure], effort.deadline)
    if answer.unsat:
        if smt.solve(premises, effort.deadline.within(1)).unsat:
            return Result(Verdict.VACUOUS, "the premises contradict each other", (smt.TRUST,))
        return Result(Verdict.PROVED, scope, (smt.TRUST,), steps=(f"Z3 finds no counterexample: {scope}.",))
    if answer.model is None:
        return Result(Verdict.UNKNOWN, f"Z3 did not decide: {scope}")
    symbols = [term for term in terms if z3.is_const(term) and term.decl().kind() == z3.Z3_OP_UNINTERPRETED]
    values = [(symbol, answer.model.eval(symbol, model_completion=True)) for symbol in symbols]
    if z3.is_true(z3.simplify(z3.substitute(failure, *values))):
        case = {str(symbol): v.sexpr() if z3.is_algebraic_value(v) else str(v) for symbol, v in values}
        return Result(Verdict.REFUTED, f"fails: {scope}", counterexample=dict(sorted(case.items())))
    return Result(Verdict.UNKNOWN, f"Z3 has a countermodel, which cannot be re-evaluated exactly: {scope}")


def _partial_term(terms: Sequence[smt.Expr], premises: Sequence[smt.Expr], effort: Effort) -> smt.Expr | None:
    """Z3 gives x/0 and powers values of its own, so they could prove what has no meaning."""
    for term in filter(z3.is_app, terms):
        kind = term.decl().kind()
        if kind == z3.Z3_OP_POWER:
            exponent = z3.simplify(term.arg(1)).sexpr().removesuffix(".0")
            if not exponent.isdecimal() or exponent == "0":
                return term
        elif kind in _DIVISIONS:
            bound = any(z3.is_var(part) for part in smt.subterms(term.arg(1)))
            if bound or not smt.solve([*premises, term.arg(1) == 0], effort.deadline).unsat:
                return term
    return None
