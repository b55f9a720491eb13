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
    """A step, and for each of its premises either a further move or the open sequent."""

    step: Step
    parts: tuple["Move | Sequent", ...]

    @cached_property
    def premises(self) -> tuple[Sequent, ...]:
        return tuple(s for part in self.parts for s in (part.premises if isinstance(part, Move) else [part]))

    def proof(self, proofs: Iterator[Step]) -> Step:
        """The whole proof, given one for each open premise."""
        then = [part.proof(proofs) if isinstance(part, Move) else next(proofs) for part in self.parts]
        return {**self.step, "then": then} if then else self.step


Tactic = Callable[["Goal"], Iterator[Move]]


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
        """The steps, each applied to the last premise of the one before, unless a rule refuses or a premise
        fails at a sample point.
        """
        self.deadline.check()
        move = None
        with suppress(Invalid, Unsupported, InputError, OutOfTime):
            taken = _taken(self.s, steps, self.deadline.within(seconds))
            if not any(point.violates(s.goal) for s in taken.premises[::-1] for point in guide(s)):
                move = taken
        if move:
            yield move

    def followed(self, move: Move, tactic: Tactic, part: int = -1) -> Iterator[Move]:
        """The move, continued on one open premise by each move of the tactic."""
        parts = list(move.parts)
        if parts and not isinstance(premise := parts[part], Move):
            for parts[part] in tactic(Goal(premise, self.deadline)):
                yield Move(move.step, tuple(parts))

    def given(self, fact: Fact, tactic: Tactic) -> Iterator[Move]:
        """Set the cases in which the fact fails apart, and use the tactic on the rest."""
        for split in self.attempt(about("split", fact.negation)):
            if self.s not in split.premises:
                yield from self.followed(split, tactic)

    def first(self, *plans: Sequence[Step]) -> Iterator[Move]:
        """The first of these plans that gives a move."""
        for plan in plans:
            for move in self.attempt(*plan):
                yield move
                return


def _taken(s: Sequent, steps: Sequence[Step], deadline: Deadline) -> Move:
    premises, _ = infer(s, steps[0], deadline)
    if premises and steps[1:]:
        return Move(steps[0], (*premises[:-1], _taken(premises[-1], steps[1:], deadline)))
    return Move(steps[0], tuple(premises))
