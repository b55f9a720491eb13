"""What the checks of both kinds of reduction share: faults, random search, and proofs."""

import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.reducibility.problem import TooLarge
from colt_verify.reducibility.symbolic.program import Program
from colt_verify.reducibility.symbolic.queries import search
from colt_verify.verdicts import Result, Verdict, distinct

PROOF_SECONDS = 20  # for each obligation


class Fault(Exception):
    """The reduction fails on an instance, and this was seen by executing it."""

    def __init__(self, part: str, what: str, case: Mapping[str, str]) -> None:
        super().__init__(part, what, case)
        self.part, self.what, self.case = part, what, case

    def result(self, how: str) -> Result:
        return Result(
            Verdict.REFUTED,
            f"the {self.part} fails: {self.what} ({how})",
            counterexample={"fails": self.part, **self.case},
        )


def attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    """The value of a user's map, or the error that it raises. Running out of resources is no fault."""
    try:
        return function(*arguments)
    except (MemoryError, RecursionError, OutOfTime):
        raise
    except Exception as error:
        return error


def holds(predicate: Callable[..., Any], *arguments: Any) -> bool:
    """A value that makes the predicate raise an error does not satisfy it."""
    answer = attempt(predicate, *arguments)
    return not isinstance(answer, Exception) and bool(answer)


def hunt(strategy: Any, examine: Callable[[Any], object], draws: int, deadline: Deadline) -> int:
    """Examine seeded random cases, and count them. If one has a fault, shrink it and raise that fault."""
    import hypothesis
    from hypothesis.configuration import set_hypothesis_home_dir
    from hypothesis.errors import Flaky, NoSuchExample

    faults: list[Fault] = []
    examined = 0

    def fails(case: Any) -> bool:
        nonlocal examined
        deadline.check()
        try:
            examine(case)
            examined += 1
        except TooLarge:
            pass
        except Fault as fault:
            faults[:] = [fault]
            return True
        return False

    settings = hypothesis.settings(
        max_examples=draws,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    with tempfile.TemporaryDirectory() as folder:
        set_hypothesis_home_dir(folder)  # it would leave its caches in the user's folder
        try:
            with suppress(NoSuchExample, Flaky, OutOfTime):
                hypothesis.find(strategy, fails, settings=settings, random=Random(0))
        finally:
            set_hypothesis_home_dir(None)
    if faults:  # the last one is the shrunk case; it stands even if a random map does not repeat it
        raise faults[0]
    deadline.check()
    return examined


def drawn(tested: Result, draws: int, extent: str) -> Result:
    """The result of the exhaustive tests, once the random ones have held too."""
    if not draws:
        return tested
    scope = f"{draws} draws by Hypothesis up to {extent}"
    return replace(tested, scope=f"{tested.scope}; {scope}") if tested else Result(Verdict.OBSERVED, scope)


@dataclass(frozen=True)
class Obligation:
    part: str
    statement: str
    fails: Program  # true on a counterexample
    examine: Callable[..., object]  # executes the reduction on it, and raises the fault


def concluded(
    tested: Result, obligations: list[Obligation], premise: Program, cases: str, deadline: Deadline
) -> Result:
    """Raise the verdict of the tests to `proved` if Z3 proves every obligation, for all these `cases`."""
    if not tested and (outcome := search(premise, deadline.within(2))).impossible:
        return Result(Verdict.VACUOUS, "the source's own conditions admit nothing to reduce", outcome.trusts)
    proved, trusts, open_parts = [], list[str](), []
    for obligation in obligations:
        outcome = search(obligation.fails, deadline.within(min(PROOF_SECONDS, deadline.left / 2)))
        if outcome.impossible:
            proved.append(obligation)
            trusts += outcome.trusts
            continue
        if outcome.found:
            try:
                obligation.examine(*outcome.found)
            except Fault as fault:
                return fault.result("found by Z3, and shrunk")
        open_parts.append(f"the {obligation.part} ({outcome.reason})")
    steps = tuple(f"Z3 finds no counterexample of any size to this: {o.statement}." for o in proved)
    if not open_parts:
        also = f"; also {tested.verdict}: {tested.scope}" if tested else ""
        return Result(Verdict.PROVED, f"all {cases}, of every size{also}", distinct(trusts), steps=steps)
    scope = tested.scope
    if proved:
        scope += f"; proved for all sizes: the {', the '.join(o.part for o in proved)}"
    if open_parts:
        scope += f"; not proved: {', '.join(open_parts)}"
    return Result(tested.verdict, scope, distinct([*tested.trusts, *trusts]), steps=steps)
