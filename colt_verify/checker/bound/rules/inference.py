"""One step being applied: its arguments, and the premises that it asks for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from colt_verify.checker.bound.context import RELATIONS, Context, Fact
from colt_verify.checker.bound.expressions import (
    Atom,
    Expr,
    all_atoms,
)
from colt_verify.checker.bound.intervals import NONNEGATIVE, NONZERO, NULL, POSITIVE
from colt_verify.checker.bound.normal import (
    Values,
    domain,
    substitute,
    translate,
)
from colt_verify.checker.bound.sequents import Sequent, sequent, tidied, within
from colt_verify.checker.certificate import require
from colt_verify.deadline import Deadline
from colt_verify.formulas.parser import parse_term
from colt_verify.formulas.syntax import Variable

Step = Mapping[str, Any]

parsed = lru_cache(maxsize=1 << 12)(parse_term)


@dataclass
class Inference:
    """One step being applied: its arguments, and what it has asked for so far."""

    s: Sequent
    step: Step
    deadline: Deadline
    premises: list[Sequent] = field(default_factory=list)
    trusts: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.ctx, (self.f, self.signs) = self.s

    def prove(self, term: Expr, signs: int, ctx: Context | None = None) -> None:
        self.premises.append(within(ctx or self.ctx, Fact(term, signs)))

    def defined(self, ctx: Context, u: Expr, values: Values | None = None, smooth_in: str = "") -> None:
        for where, fact in domain(ctx, u, smooth_in, values or {}):
            self.premises.append(sequent(where.facts, fact, where.integers))

    def term(self, key: str) -> Expr:
        return self.read(self.step[key])

    def read(self, text: str) -> Expr:
        u = translate(self.ctx, parsed(text))
        self.defined(self.ctx, u)
        return u

    def fact(self) -> Fact:
        return Fact(self.term("term"), RELATIONS[self.step["relation"]]).upright

    def variable(self, *, new: bool = False) -> str:
        x: str = self.step["variable"]
        require(parsed(x) == Variable(x), f"{x!r} is not a name")
        require(not new or x not in self.s.free | self.ctx.integers, f"{x} is in use")
        return x

    def atom(self, *ops: str) -> Atom:
        """A subterm of the sequent, which is therefore defined."""
        atoms = [a for a in all_atoms(*self.s.terms) if a.op in ops]
        which: int = self.step["which"]
        require(which in range(len(atoms)), "there is no such subterm")
        return atoms[which]

    def assuming(self, *facts: Fact, integers: Iterable[str] = ()) -> Context:
        return tidied(self.ctx.facts + facts, self.ctx.integers.union(integers))

    def rewrite(self, values: Values, *facts: Fact, integers: Iterable[str] = ()) -> None:
        """Replace terms by equal ones throughout."""
        ctx = self.ctx.given(*facts, integers=integers)
        *given, goal = (
            Fact(substitute(ctx, u, values), signs)
            for u, signs in (*ctx.facts[: len(self.ctx.facts)], self.s.goal)
        )
        self.premises.append(sequent([*given, *facts], goal, ctx.integers))

    def inequality(self) -> None:
        require(self.signs in (NONNEGATIVE, POSITIVE), "the goal is not an inequality")

    def subtract(self, known: Fact) -> None:
        """f = c·g + (f - c·g), where g is known to be zero, or nonnegative."""
        c = self.term("times")
        signs = self.signs
        if known.signs != NULL:
            self.inequality()
            strict = known.signs == POSITIVE and bool(self.step.get("strict"))
            require(known.signs != NONZERO, "an inequation cannot be subtracted")
            self.prove(c, POSITIVE if strict else NONNEGATIVE)
            signs = NONNEGATIVE if strict else signs
        self.prove(self.f - c * known.term, signs)


RULES: dict[str, Callable[[Inference], None]] = {}


def rule(function: Callable[[Inference], None]) -> Callable[[Inference], None]:
    RULES[function.__name__] = function
    return function


def infer(s: Sequent, step: Step, deadline: Deadline) -> tuple[list[Sequent], list[str]]:
    """The premises that are not evident, and what the step trusts."""
    deadline.check()
    inference = Inference(s, step, deadline)
    RULES[step["rule"]](inference)
    return [premise for premise in dict.fromkeys(inference.premises) if not premise.evident], inference.trusts
