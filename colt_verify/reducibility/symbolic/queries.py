"""Asking Z3 about a program that returns a truth value."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from inspect import signature
from itertools import chain, takewhile
from typing import Any

from colt_verify.deadline import Deadline
from colt_verify.reducibility.symbolic.language import lift, traced
from colt_verify.reducibility.symbolic.program import Program
from colt_verify.reducibility.symbolic.shapes import TRUTH, Shape, shown, simpler
from colt_verify.suite.claim import Check, Effort
from colt_verify.verdicts import Result, Verdict

SMALL = (1, 2, 3, 4, 6)  # bounds on the integers and lengths of a find
LARGE = 100


@dataclass(frozen=True)
class Search:
    """Neither `impossible` nor a find means that Z3 did not decide."""

    impossible: bool = False
    found: tuple[Any, ...] | None = None  # arguments on which the program was executed, and is true
    trusts: tuple[str, ...] = ()
    reason: str = "Z3 did not decide"


def search(program: Program, deadline: Deadline, given: Sequence[Any] = ()) -> Search:
    """Look for arguments of any size that make the program true. The first ones may be given."""
    from colt_verify.reducibility.symbolic import solving, values
    from colt_verify.reducibility.symbolic.encoding import Encoder
    from colt_verify.solvers import smt

    shapes = [parameter.shape for parameter in program.parameters]
    free = shapes[len(given) :]

    def encode(limit: int | None) -> tuple[Encoder, list[Any]]:
        unknowns = [values.arbitrary(f"a{i}", shape, limit) for i, shape in enumerate(free)]
        return Encoder(
            program, [*map(values.literal, given, shapes), *unknowns], limit and limit + 4
        ), unknowns

    def executed(model: Any, unknowns: list[Any]) -> tuple[Any, ...] | None:
        if model is None:
            return None
        found = tuple(values.read(model, *pair) for pair in zip(unknowns, free, strict=True))
        is_true = partial(program.run, *given)
        return _shrunk(found, tuple(free), is_true, deadline.within(2)) if is_true(*found) else None

    try:
        encoded, unknowns = encode(None)
    except values.Unsupported as error:
        return Search(reason=f"there is no encoding for Z3, as {error}")
    for case in [encoded.query] if given else encoded.cases():
        answer = (solving.solve_expanded if given else solving.solve_in_turns)(case, deadline)
        if answer.unsat:
            continue
        # A model may be huge, or may exploit how loosely sums are known. A bug may wait behind a constant.
        for limit in (*SMALL, *(c + 1 for c in sorted(encoded.constants) if SMALL[-1] <= c < LARGE)):
            small, few = encode(limit)
            if found := executed(solving.solve_expanded(small.query, deadline.within(limit)).model, few):
                return Search(found=found)
        if answer.model is None:
            return Search()
        found = executed(answer.model, unknowns)
        return Search(found=found, reason="Z3's countermodel does not stand when it is executed")
    return Search(impossible=True, trusts=(smt.TRUST, *sorted(encoded.theorems)))


def _shrunk(
    found: tuple[Any, ...], shapes: tuple[Shape, ...], is_true: Callable[..., bool], deadline: Deadline
) -> tuple[Any, ...]:
    """Arguments that stop being a find if one or two parts are made simpler."""
    while True:
        once = list(simpler(found, shapes))
        twice = (other for step in once for other in simpler(step, shapes))
        in_time = takewhile(lambda _: not deadline.passed, chain(once, twice))
        if (less := next((step for step in in_time if is_true(*step)), None)) is None:
            return found
        found = less


@dataclass(frozen=True)
class ForAll(Check):
    """A statement of the symbolic language is true on all arguments of these shapes: `proved`."""

    shapes: Sequence[Shape]
    statement: Callable[..., Any]
    _: KW_ONLY
    scope: str

    def run(self, effort: Effort) -> Result:
        outcome = search(
            Program(lambda *args: ~traced(lift(self.statement(*args), TRUTH)), self.shapes), effort.deadline
        )
        if outcome.impossible:
            return Result(
                Verdict.PROVED,
                self.scope,
                outcome.trusts,
                steps=(f"Z3 finds no counterexample: {self.scope}.",),
            )
        if outcome.found is None:
            return Result(Verdict.UNKNOWN, f"{outcome.reason}: {self.scope}")
        case = zip(signature(self.statement).parameters, map(shown, outcome.found, self.shapes), strict=True)
        return Result(Verdict.REFUTED, f"fails: {self.scope}", counterexample=dict(case))
