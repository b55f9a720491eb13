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
    formula,
    is_aggregate,
    is_sum,
    parts,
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
        for name in filter(None, map(str.strip, integers.split(","))):
            if not (isinstance(values.get(name), int) or z3.is_int(values.get(name))):
                raise InputError(f"{claim}: {name} is an integer, so its value must be an integer term")
        result = _bound(claim, assume, integers, self._effort)
        if result.verdict is not Verdict.PROVED:
            found = "has a countermodel" if result.verdict is Verdict.REFUTED else f"is {result.verdict}"
            raise _Gap(f"the lemma {claim} {found}")
        premises, conclusion = [formula(text, **values) for text in assume], formula(claim, **values)
        fact = z3.Implies(z3.And(*domain(z3.And(conclusion, *premises)), *premises), conclusion)
        given = f" if {', '.join(assume)}" if assume else ""
        return self._record(fact, f"By the bound prover, {claim}{given}", *result.trusts)

    def induction(
        self,
        why: str,
        invariant: Callable[..., Expr],
        *,
        state: Sequence[Expr],
        start: Sequence[Any],
        after: Sequence[Expr],
        inputs: Sequence[Expr],
    ) -> None:
        """From here on, `state` is any state that is reached from `start` by steps `state` → `after`.
        The `inputs` are new at each step, and meet the hypotheses.

        The invariant is proved at the start now, and for the step at the end of the script.
        """
        start = [v if z3.is_expr(v) else s.sort().cast(v) for v, s in zip(start, state, strict=True)]
        fixed = _symbols(*start, invariant(*(z3.FreshConst(symbol.sort()) for symbol in state)))
        new = _symbols(*state) - fixed - _symbols(*self._hypotheses, *inputs)
        if self._owed is not None or len(new) < len(state) or not all(map(_is_symbol, state)):
            raise InputError(f"{why}: a proof has one induction, whose state is distinct, new symbols")
        if fixed & _symbols(*inputs):
            raise InputError(f"{why}: the invariant and the start cannot depend on the inputs of one step")
        for symbol, *values in zip(state, start, after, strict=True):
            if any(
                v.sort() != symbol.sort() or (_mentions_index(v) and not symbol.num_args()) for v in values
            ):
                raise InputError(
                    f"{why}: {symbol} must keep its kind: number, integer, bit, or vector of them"
                )
        self._prove(invariant(*start), self._facts, f"{why} (at the start)")
        self._owed = invariant(*after)
        self._record(invariant(*state), f"By induction: {why}", "induction")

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
        if self._owed is not None:
            self.have("One more step keeps the invariant", self._owed)
        self.have("The conclusion follows", theorem)
        if smt.solve([_opaque(z3.And(*self._hypotheses))], self._effort.deadline.within(1)).unsat:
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


_PROVED: dict[tuple[str, tuple[str, ...], str], Result] = {}  # a lemma is often used at several terms


def _bound(claim: str, assume: tuple[str, ...], integers: str, effort: Effort) -> Result:
    if (key := (claim, assume, integers)) not in _PROVED:
        if not (result := Bound(claim, assume=list(assume), integers=integers).run(effort)):
            return result
        _PROVED[key] = result
    return _PROVED[key]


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
    """The formula with a constant for each sum."""
    sums = [part for part in parts(fact, inside_sums=False) if is_aggregate(part)]
    return z3.substitute(fact, *((part, z3.FreshReal("sum")) for part in sums))


def _mentions_index(expr: Expr) -> bool:
    return any(part.eq(INDEX) for part in parts(expr, inside_sums=False))


def _is_symbol(expr: Expr) -> bool:
    return z3.is_app_of(expr, z3.Z3_OP_UNINTERPRETED) and all(map(INDEX.eq, expr.children()))


def _symbols(*exprs: Expr) -> set[str]:
    found = (part for expr in exprs for part in parts(expr, inside_sums=True) if not part.eq(INDEX))
    return {str(part.decl()) for part in found if z3.is_app_of(part, z3.Z3_OP_UNINTERPRETED)}


def _conjuncts(fact: Expr) -> list[Expr]:
    return [part for child in fact.children() for part in _conjuncts(child)] if z3.is_and(fact) else [fact]
