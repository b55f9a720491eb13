"""Running claims in parallel, each under hard limits of time and memory."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath
from colt_verify.limits import MEMORY, Stopped, run_all
from colt_verify.shown import Shown
from colt_verify.suite.claim import Claim, Effort, Outcome
from colt_verify.suite.discovery import builtin_claims, claims_in, selected
from colt_verify.verdicts import Result, Verdict

GRACE = 0.5  # seconds between a claim's deadline and its worker's death
SHARES = 4  # tasks for each thread of a cluster

Ends = Generator[tuple[int, Result, float], None, None]  # a claim's position, its result, its seconds


@dataclass(frozen=True)
class Limits:
    timeout: float
    memory: int
    deep: bool


@dataclass(frozen=True)
class Report(Shown):
    """The outcomes in the claims' order. True only if every claim came out as expected."""

    outcomes: tuple[Outcome, ...]
    unfinished: int = 0  # claims that Ctrl-C cut off

    def __bool__(self) -> bool:
        return self.exit_status == 0

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self.outcomes)

    def __str__(self) -> str:
        from colt_verify.report.text import report_lines

        return "\n".join(report_lines(self))

    def _repr_html_(self) -> str:
        from colt_verify.report.notebook import report_html

        return report_html(self)

    @property
    def exit_status(self) -> int:
        if any(outcome.contradicts for outcome in self.outcomes):
            return 1
        return 0 if all(self.outcomes) and not self.unfinished else 3

    def as_json(self) -> dict[str, Any]:
        return {"results": [outcome.as_json() for outcome in self.outcomes], "unfinished": self.unfinished}


def verify(
    *given: Any,
    select: Sequence[str] = (),
    jobs: int | None = None,
    timeout: float = 60,
    memory: int = MEMORY,
    deep: bool = False,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Run claims, reductions, files of them, and lists of these; with none, the built-in suite.

    Each claim gets `timeout` seconds and `memory` megabytes. `progress(done, total)` follows the run.
    With the address of a Dask `scheduler`, the claims run on its workers.
    """
    Deadline.after(timeout)
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs is {jobs}: give 1 or more")
    sources = [source for item in given for source in (item if isinstance(item, list | tuple) else [item])]
    if given and not sources:
        raise InputError("the list of claims is empty: to run the built-in suite, give no argument")
    claims = selected(_claims(sources), [select] if isinstance(select, str) else select)
    limits = Limits(timeout, memory, deep)
    ends = (
        _here(claims, jobs, limits) if scheduler is None else _on_cluster(sources, claims, scheduler, limits)
    )
    done: dict[int, Outcome] = {}
    with suppress(KeyboardInterrupt), closing(ends):
        for i, result, seconds in ends:
            done[i] = Outcome(claims[i], result, seconds)
            if progress:
                progress(len(done), len(claims))
    return Report(tuple(done[i] for i in sorted(done)), len(claims) - len(done))


def _claims(sources: Sequence[Claim | FilePath]) -> list[Claim]:
    if not sources:
        return builtin_claims()
    return [claim for source in sources for claim in _claims_of(source)]


def _claims_of(source: Any) -> list[Claim]:
    if hasattr(source, "as_claim"):  # a reduction
        return [source.as_claim()]
    return [source] if isinstance(source, Claim) else claims_in(source)


def _here(claims: Sequence[Claim], jobs: int | None, limits: Limits) -> Ends:
    tasks = (partial(decide, claim, limits.timeout, limits.deep) for claim in claims)
    ends = run_all(
        tasks, jobs=jobs or os.cpu_count() or 1, seconds=limits.timeout + GRACE, memory=limits.memory
    )
    with closing(ends):
        for i, value, seconds in ends:
            yield i, Result(Verdict.UNKNOWN, value.reason) if isinstance(value, Stopped) else value, seconds


def _on_cluster(
    sources: Sequence[Claim | FilePath], claims: Sequence[Claim], address: str, limits: Limits
) -> Ends:
    """Each task loads the sources again and runs a share of the claims, under the same hard limits."""
    from colt_verify.cluster import ShippedFile, connected, run_on

    shipped = [ShippedFile.of(s) if isinstance(s, str | os.PathLike) else s for s in sources]
    with connected(address) as client:
        count = min(len(claims), SHARES * max(1, sum(client.nthreads().values())))
        shares = [range(first, len(claims), count) for first in range(count)]
        tasks = (partial(_run_share, shipped, [claims[i].id for i in share], limits) for share in shares)
        with closing(run_on(client, tasks)) as ends:
            for position, value in ends:
                for j, i in enumerate(shares[position]):
                    if isinstance(value, Stopped):
                        yield i, Result(Verdict.UNKNOWN, value.reason), 0.0
                    else:
                        yield i, *value[j]


def _run_share(shipped: Sequence[Any], ids: Sequence[str], limits: Limits) -> dict[int, tuple[Result, float]]:
    with ExitStack() as files:
        sources = [files.enter_context(s.opened()) if hasattr(s, "opened") else s for s in shipped]
        known = {claim.id: claim for claim in _claims(sources)}
        if missing := [name for name in ids if name not in known]:
            raise InputError(f"a worker lacks the claim {missing[0]}: install the same release everywhere")
        return {
            j: (result, seconds) for j, result, seconds in _here([known[name] for name in ids], 1, limits)
        }


def decide(claim: Claim, timeout: float, deep: bool) -> Result:
    """Run one claim in this process."""
    try:
        return claim.check.run(Effort(Deadline.after(timeout), deep))
    except OutOfTime:
        return Result(Verdict.UNKNOWN, f"stopped at the time limit of {timeout:g} s")
    except InputError as error:
        return Result(Verdict.UNKNOWN, f"the check is ill-formed: {error}")
