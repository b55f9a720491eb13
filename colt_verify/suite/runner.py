"""Running claims in parallel, each under hard limits of time and memory."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath
from colt_verify.limits import MEMORY, Stopped, run_all
from colt_verify.suite.claim import Claim, Effort, Outcome
from colt_verify.suite.discovery import builtin_claims, claims_in, selected
from colt_verify.verdicts import Result, Verdict

GRACE = 0.5  # seconds between a claim's deadline and its worker's death


@dataclass(frozen=True)
class Report:
    """The outcomes in the claims' order. True only if every claim came out as expected."""

    outcomes: tuple[Outcome, ...]
    unfinished: int = 0  # claims that Ctrl-C cut off

    def __bool__(self) -> bool:
        return self.exit_status == 0

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self.outcomes)

    @property
    def exit_status(self) -> int:
        if any(outcome.contradicts for outcome in self.outcomes):
            return 1
        return 0 if all(self.outcomes) and not self.unfinished else 3

    def as_json(self) -> dict[str, Any]:
        return {"results": [outcome.as_json() for outcome in self.outcomes], "unfinished": self.unfinished}


def verify(
    *sources: Claim | FilePath,
    select: Sequence[str] = (),
    jobs: int | None = None,
    timeout: float = 60,
    memory: int = MEMORY,
    deep: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Run claims and files of claims; with none, the built-in suite.

    Each claim gets `timeout` seconds and `memory` megabytes. `progress(done, total)` follows the run.
    """
    Deadline.after(timeout)
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs is {jobs}: give 1 or more")
    found = [
        claim
        for source in sources
        for claim in ([source] if isinstance(source, Claim) else claims_in(source))
    ]
    claims = selected(found if sources else builtin_claims(), [select] if isinstance(select, str) else select)
    tasks = (partial(decide, claim, timeout, deep) for claim in claims)
    done: dict[int, Outcome] = {}
    try:
        with closing(
            run_all(tasks, jobs=jobs or os.cpu_count() or 1, seconds=timeout + GRACE, memory=memory)
        ) as ends:
            for i, value, seconds in ends:
                result = Result(Verdict.UNKNOWN, value.reason) if isinstance(value, Stopped) else value
                done[i] = Outcome(claims[i], result, seconds)
                if progress:
                    progress(len(done), len(claims))
    except KeyboardInterrupt:
        pass
    return Report(tuple(done[i] for i in sorted(done)), len(claims) - len(done))


def decide(claim: Claim, timeout: float, deep: bool) -> Result:
    """Run one claim in this process."""
    try:
        return claim.check.run(Effort(Deadline.after(timeout), deep))
    except OutOfTime:
        return Result(Verdict.UNKNOWN, f"stopped at the time limit of {timeout:g} s")
    except InputError as error:
        return Result(Verdict.UNKNOWN, f"the check is ill-formed: {error}")
