"""Proofs about vectors of every length, such as potential arguments, checked step by step.

A script states its hypotheses, and then facts. Each fact must follow from the earlier ones by one of the
rules of `Proof`; nothing else can add one. What the script returns is the theorem.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import z3

from colt_verify.errors import InputError
from colt_verify.learners.arithmetic import total
from colt_verify.solvers import smt
from colt_verify.solvers.smt import Expr
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.claim import Check, Effort
from colt_verify.suite.vectors import (
    INDEX,
    LENGTH,
    as_real,
    domain,
    entry,
    is_aggregate,
    is_sum,
    parts,
    translate,
)
from colt_verify.verdicts import Result, Verdict, distinct

LINEARITY = "linearity of finite sums"


class _Gap(Exception):
    """A step that was not established. The theorem may still be true."""


class Proof:
    def __init__(self, effort: Effort) -> None:
        self._effort = effort
        self._hypotheses: list[Expr] = []
        self._facts: list[Expr] = [LENGTH >= 1]
        self._owed: Expr | None = None  # the inductive step
        self._steps: list[str] = []
        self._trusts = [smt.TRUST]

    def assume(self, *hypotheses: Expr) -> None:
        """The theorem's hypotheses."""
        if self._owed is not None:
            raise InputError("state all hypotheses before the induction")
        domain(z3.And(*hypotheses))  # refuses what Z3 would misread
        self._hypotheses += hypotheses
        self._facts += hypotheses

    def have(self, why: str, *facts: Expr, by: Sequence[Expr] | None = None) -> Expr:
        """Z3 derives the facts from the earlier ones; `by` names consequences of those to start from."""
        fact = z3.And(*facts)
        self._prove(z3.And(*domain(fact), *(by or [fact])), self._facts, why)
        if by:
            self._prove(fact, by, why)
        return self._record(fact, why)

    def termwise(self, why: str, *facts: Expr, when: Expr = True) -> Expr:
        """Each fact is a ≤, ≥ or = between linear combinations of sums, and holds term by term."""
        fact = z3.Implies(when, z3.And(*facts))
        if _mentions_index(fact):
            raise InputError(
                f"{why}: a termwise fact and its condition may mention a vector only inside a sum"
            )
        for relation in facts:
            sides = [_summand(side) for side in relation.children()]
            if not (z3.is_le(relation) or z3.is_ge(relation) or z3.is_eq(relation)) or any(
                side is None for side in sides
            ):
                raise InputError(f"{why}: a termwise fact is a ≤, ≥ or = between linear combinations of sums")
            self._prove(z3.Implies(when, relation.decl()(*sides)), self._facts, why)
        return self._record(fact, why, LINEARITY)

    def within_sum(self, why: str, vector: Expr) -> Expr:
        """No entry is negative, so none exceeds their sum."""
        self._prove(as_real(vector) >= 0, self._facts, why)
        return self._record(z3.And(as_real(vector) >= 0, as_real(vector) <= total(vector)), why, LINEARITY)

    def lemma(self, claim: str, *assume: str, integers: str = "", **values: Any) -> Expr:
        """The bound prover proves the claim under the assumptions, so it holds at these terms."""
        bound = Bound(claim, assume, integers)
        statement = bound.statement
        for name in statement.integers:
            if not (isinstance(values.get(name), int) or z3.is_int(values.get(name))):
                raise InputError(f"{claim}: {name} is an integer, so its value must be an integer term")
        conclusion, *premises = (
            translate(node, values) for node in (statement.claim, *statement.assumptions)
        )
        result = _PROVED.get(bound) or bound.run(self._effort)
        if result.verdict is not Verdict.PROVED:
            found = "has a countermodel" if result.verdict is Verdict.REFUTED else f"is {result.verdict}"
            raise _Gap(f"the lemma {claim} {found}")
        _PROVED[bound] = result
        fact = z3.Implies(z3.And(*domain(z3.And(conclusion, *premises)), *premises), conclusion)
        given = f" if {', '.join(assume)}" if assume else ""
        return self._record(fact, f"By the bound prover, {claim}{given}", *result.trusts)

    def induction(
        self,
        why: str,
        invariant: Expr,
        *,
        state: Sequence[Expr],
        start: Sequence[Any],
        after: Sequence[Expr],
        inputs: Sequence[Expr],
    ) -> None:
        """From here on, `state` is any state that is reached from `start` by steps `state` → `after`.
        The `inputs` are new at each step, and meet the hypotheses. All other symbols stay fixed.

        The invariant, a formula in the state, is proved at the start now, and for the step at the end.
        """
        if not (z3.is_bool(invariant) and len(state) == len(start) == len(after)):
            raise InputError(
                f"{why}: give a formula, and a start and a next value for each part of the state"
            )
        start = [v if z3.is_expr(v) else s.sort().cast(v) for v, s in zip(start, state, strict=True)]
        new = _symbols(*state) - _symbols(*start, *self._hypotheses, *inputs)
        if self._owed is not None or len(new) < len(state) or not all(map(_is_symbol, state)):
            raise InputError(f"{why}: a proof has one induction, whose state is distinct, new symbols")
        if _symbols(invariant, *start) & _symbols(*inputs):
            raise InputError(f"{why}: the invariant and the start cannot depend on the inputs of one step")
        for symbol, *values in zip(state, start, after, strict=True):
            if any(
                v.sort() != symbol.sort() or (_mentions_index(v) and not symbol.num_args()) for v in values
            ):
                raise InputError(
                    f"{why}: {symbol} must keep its kind: number, integer, bit, or vector of them"
                )
        self._prove(_replace(invariant, state, start), self._facts, f"{why} (at the start)")
        self._owed = _replace(invariant, state, after)
        self._record(invariant, f"By induction: {why}", "induction")

    def _record(self, fact: Expr, why: str, *trusts: str) -> Expr:
        self._facts.append(fact)
        self._steps.append(f"{why}.")
        self._trusts += trusts
        return fact

    def _prove(self, goal: Expr, facts: Sequence[Expr], why: str) -> None:
        for part in _conjuncts(goal):
            answer = smt.solve([_opaque(z3.And(*facts, z3.Not(part)))], self._effort.deadline.within(30))
            if not answer.unsat:
                found = "did not decide" if answer.model is None else "has a countermodel to"
                raise _Gap(f"Z3 {found} the step: {why}")

    def _conclude(self, theorem: Expr, scope: str) -> Result:
        if not z3.is_bool(theorem):
            raise InputError(f"the script returned {theorem!r}: return the formula that it derives")
        if self._owed is not None:
            self.have("One more step keeps the invariant", self._owed)
        self.have("The conclusion follows", theorem)
        for facts, seconds in (self._hypotheses, 1), (self._facts, 0.2):
            if smt.solve([_opaque(z3.And(*facts))], self._effort.deadline.within(seconds)).unsat:
                return Result(Verdict.VACUOUS, "the hypotheses contradict each other", (smt.TRUST,))
        return Result(Verdict.PROVED, scope, distinct(self._trusts), steps=distinct(self._steps))


@dataclass(frozen=True)
class Derivation(Check):
    """`script(proof)` derives the formula that it returns: `proved`. A gap gives `unknown`."""

    script: Callable[[Proof], Expr]
    _: KW_ONLY
    scope: str

    def run(self, effort: Effort) -> Result:
        proof = Proof(effort)
        try:
            return proof._conclude(self.script(proof), self.scope)
        except _Gap as gap:
            return Result(Verdict.UNKNOWN, str(gap))


_PROVED: dict[Bound, Result] = {}  # a lemma is often used at several terms


def _summand(expr: Expr) -> Expr | None:
    """The term at `INDEX` of a linear combination of sums. In a product, the last factor is the sum."""
    if is_sum(expr):
        return entry(expr)
    if z3.is_rational_value(expr):
        return expr if expr.as_fraction() == 0 else None
    if z3.is_mul(expr):
        *scalars, last = expr.children()
        return None if (summand := _summand(last)) is None else z3.Product(*scalars, summand)
    if z3.is_add(expr) or z3.is_sub(expr) or z3.is_app_of(expr, z3.Z3_OP_UMINUS):
        summands = [_summand(child) for child in expr.children()]
        return None if any(summand is None for summand in summands) else expr.decl()(*summands)
    return None


def _opaque(fact: Expr) -> Expr:
    """The formula with a constant for each sum. Sums that simplify to the same term share theirs."""
    sums = [part for part in parts(fact, inside_sums=False) if is_aggregate(part)]
    simplified = [z3.simplify(part) for part in sums]
    constants = {term.get_id(): z3.FreshReal("sum") for term in simplified}
    return z3.substitute(fact, *zip(sums, (constants[term.get_id()] for term in simplified), strict=True))


def _replace(fact: Expr, symbols: Sequence[Expr], values: Sequence[Expr]) -> Expr:
    """The formula with these values for the symbols, all at once, and also inside sums."""
    bodies = (z3.substitute(value, (INDEX, z3.Var(0, INDEX.sort()))) for value in values)
    return z3.substitute_funs(fact, *zip((symbol.decl() for symbol in symbols), bodies, strict=True))


def _mentions_index(expr: Expr) -> bool:
    return any(part.eq(INDEX) for part in parts(expr, inside_sums=False))


def _is_symbol(expr: Expr) -> bool:
    return z3.is_app_of(expr, z3.Z3_OP_UNINTERPRETED) and all(map(INDEX.eq, expr.children()))


def _symbols(*exprs: Expr) -> set[str]:
    found = (part for expr in exprs for part in parts(expr, inside_sums=True) if not part.eq(INDEX))
    return {str(part.decl()) for part in found if z3.is_app_of(part, z3.Z3_OP_UNINTERPRETED)}


def _conjuncts(fact: Expr) -> list[Expr]:
    return [part for child in fact.children() for part in _conjuncts(child)] if z3.is_and(fact) else [fact]
