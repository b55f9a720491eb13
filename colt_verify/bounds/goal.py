"""An open goal as the search sees it: with sample points, at which a step is tried before it is taken."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from colt_verify.bounds.numeric import Point
from colt_verify.bounds.readable import RELATION_OF, text
from colt_verify.bounds.sampling import guide
from colt_verify.checker.bound.context import Fact
from colt_verify.checker.bound.expressions import Atom, Expr, Unsupported, all_atoms
from colt_verify.checker.bound.intervals import NEGATIVE, NONZERO, POSITIVE
from colt_verify.checker.bound.rules import Step, infer
from colt_verify.checker.bound.sequents import Sequent
from colt_verify.checker.certificate import Invalid
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.errors import InputError


def step(rule: str, **arguments: Any) -> Step:
    return {"rule": rule, **{key: text(v) if isinstance(v, Expr) else v for key, v in arguments.items()}}


def about(rule: str, fact: Fact, **arguments: Any) -> Step:
    return step(rule, term=fact.term, relation=RELATION_OF[fact.signs], **arguments)


@dataclass(frozen=True)
class Move:
    """Steps, each applied to the last premise of the one before, and the premises that they leave."""

    steps: tuple[tuple[Step, int], ...]  # each with the number of premises that it leaves open
    premises: tuple[Sequent, ...]

    def proof(self, proofs: Sequence[Step]) -> Step:
        """The whole proof, given one for each premise."""
        rest, inner = list(proofs), list[Step]()
        for one, count in reversed(self.steps):
            rest, own = rest[: len(rest) - count], rest[len(rest) - count :]
            inner = [{**one, "then": own + inner} if own + inner else one]
        return inner[0]


class Goal:
    def __init__(self, s: Sequent, deadline: Deadline) -> None:
        self.s, self.deadline = s, deadline
        self.ctx, (self.f, self.signs) = s
        self.atoms = all_atoms(self.f)

    @cached_property
    def points(self) -> list[Point]:
        return guide(self.s)

    def seen(self, u: Expr, points: Iterable[Point] | None = None) -> int:
        """The signs that u is seen to take; it stops looking once both + and - are among them."""
        signs = 0
        for point in self.points if points is None else points:
            if (signs := signs | point.sign(u)) & NONZERO == NONZERO:
                break
        return signs

    def sign(self, u: Expr) -> int:
        """1 if u seems to be nonnegative, -1 if nonpositive, and otherwise 0."""
        return {POSITIVE: 1, NEGATIVE: -1}.get(self.seen(u) & NONZERO, 0)

    def plausible(self, u: Expr, signs: int) -> bool:
        return not any(point.sign(u) & ~signs for point in self.points)

    def which(self, a: Atom, *ops: str) -> int:
        return [b for b in all_atoms(*self.s.terms) if b.op in (ops or (a.op,))].index(a)

    def fresh(self, prefer: str) -> str:
        return self.ctx.fresh(self.f, prefer=prefer)

    def attempt(self, *steps: Step, seconds: float = 5) -> Iterator[Move]:
        """The move, unless a rule refuses it or a premise fails at a sample point."""
        self.deadline.check()
        move = None
        with suppress(Invalid, Unsupported, InputError, OutOfTime):
            taken, premises = list[tuple[Step, int]](), [self.s]
            for one in steps:
                found, _ = infer(premises.pop(), one, self.deadline.within(seconds))
                taken.append((one, len(found) - bool(found and one is not steps[-1])))
                premises += found
                if not found:
                    break
            if not any(point.violates(s.goal) for s in premises for point in guide(s)):
                move = Move(tuple(taken), tuple(premises))
        if move:
            yield move

    def given(self, fact: Fact, tactic: Callable[["Goal"], Iterator[Move]]) -> Iterator[Move]:
        """Set the cases in which the fact fails apart, and use the tactic on the rest."""
        for split in self.attempt(about("split", fact.negation)):
            if split.premises and self.s not in split.premises:
                *apart, main = split.premises
                for move in tactic(Goal(main, self.deadline)):
                    yield Move(((split.steps[0][0], len(apart)), *move.steps), (*apart, *move.premises))

    def first(self, *plans: Sequence[Step]) -> Iterator[Move]:
        """The first of these plans that gives a move."""
        for plan in plans:
            for move in self.attempt(*plan):
                yield move
                return
