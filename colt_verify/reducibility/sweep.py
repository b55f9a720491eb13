"""Checking a reduction on a stream of graphs, in constant memory, here or on a cluster."""

import hashlib
import os
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

from colt_verify.cluster import ShippedFile, connected, run_on
from colt_verify.deadline import Deadline
from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, naming, refuse_overwriting, require_folders
from colt_verify.formats.graphs import from_graph6
from colt_verify.limits import Stopped, run_all
from colt_verify.reducibility.checkpoint import Checkpoint, Stretch
from colt_verify.reducibility.examiner import Examiner
from colt_verify.reducibility.faults import Fault
from colt_verify.reducibility.reduction import Reduction
from colt_verify.shown import Shown
from colt_verify.suite.checks import ENUMERATION
from colt_verify.suite.discovery import claims_in, registered, selected
from colt_verify.verdicts import Result, Verdict

BATCH = 14_000  # characters of graph6 in one task: 2,000 graphs of 9 vertices
CLUSTER_BATCH = 8 * BATCH  # there, each task starts an interpreter


@dataclass(frozen=True)
class Swept(Shown):
    """True only if the reduction held on every graph."""

    result: Result
    graphs: int  # from the first on, on which it held
    yes: int
    no: int
    resumed: int  # graphs that the checkpoint already covered
    interrupted: bool = False

    def __bool__(self) -> bool:
        return bool(self.result)

    def __str__(self) -> str:
        case = [f"  {name}: {value}" for name, value in (self.result.counterexample or {}).items()]
        resumed = [f"resumed after {self.resumed:,} graphs"] if self.resumed else []
        return "\n".join([f"{self.result.verdict}: {self.result.scope}", *case, *resumed])

    def as_json(self) -> dict[str, Any]:
        counts = {"graphs": self.graphs, "yes": self.yes, "no": self.no, "resumed": self.resumed}
        return self.result.as_json() | counts


@dataclass(frozen=True)
class _Batch:
    start: int  # the number of lines before it
    lines: list[str]
    before: str
    digest: str


def sweep(
    reduction: Reduction | FilePath,
    graphs: FilePath | Iterable[Any] = "-",
    *,
    size: int | None = None,
    select: str | None = None,
    jobs: int | None = None,
    checkpoint: FilePath | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    batch: int | None = None,
    progress: Callable[[int], None] | None = None,
) -> Swept:
    """Check a reduction (a name, a .py file or the object) on a graph6 file, its lines, or networkx graphs.

    Each graph is asked with k = `size`, or else at its chromatic number and just below.
    """
    deadline = Deadline.after(timeout)
    if (jobs is not None and jobs < 1) or (size is not None and size < 0):
        raise InputError("give jobs of 1 or more, and a size of 0 or more")
    portable = ShippedFile.of(reduction) if str(reduction).lower().endswith(".py") else reduction  # type: ignore[arg-type]
    loaded = _load(portable, select)
    require_folders(checkpoint)
    state = _resume(checkpoint, portable, loaded, size)
    if checkpoint and isinstance(graphs, str | os.PathLike):
        refuse_overwriting(graphs, checkpoint)
    resumed = state.done.graphs
    place = "the input" if graphs == "-" or not isinstance(graphs, str | os.PathLike) else str(graphs)
    stops: dict[int, Result] = {}
    starts: dict[int, int] = {}
    finished = interrupted = False

    def tasks(lines: Iterator[str]) -> Iterator[Callable[[], Any]]:
        nonlocal finished
        todo = _unfinished(lines, state, batch or (CLUSTER_BATCH if scheduler else BATCH), checkpoint)
        for position, part in enumerate(todo):
            starts[position] = part.start
            yield partial(_examine, portable if scheduler else loaded, select, size, part, place)
            if stops or deadline.passed:
                return
        finished = True

    try:
        with ExitStack() as stack:
            work = tasks(stack.enter_context(closing(_lines(graphs))))
            if scheduler is None:
                ends: Any = run_all(work, jobs=jobs or os.cpu_count() or 1, seconds=deadline.left + 1)
            else:
                ends = run_on(stack.enter_context(connected(scheduler)), work, deadline)
            for position, value, *_ in stack.enter_context(closing(ends)):
                start = starts.pop(position)
                if isinstance(value, Stretch):
                    state.add(start, value)
                    if checkpoint:
                        state.save(checkpoint)
                    if progress:
                        progress(state.done.graphs)
                else:
                    stops[start] = (
                        Result(Verdict.UNKNOWN, value.reason) if isinstance(value, Stopped) else value
                    )
                if state.done.lines in stops or deadline.passed:
                    break
    except KeyboardInterrupt:
        interrupted = True
    result = _conclusion(state.done, stops, finished and not starts and not interrupted, size, place)
    return Swept(result, state.done.graphs, state.done.yes, state.done.no, resumed, interrupted)


def _conclusion(
    done: Stretch, stops: dict[int, Result], complete: bool, size: int | None, place: str
) -> Result:
    failures = [result for _, result in sorted(stops.items())]
    if refutations := [result for result in failures if result.verdict is Verdict.REFUTED]:
        return refutations[0]
    if failures or not complete:
        cause = failures[0].scope if failures else "stopped early"
        return Result(Verdict.UNKNOWN, f"{cause}; the first {done.graphs:,} graphs held")
    if not done.graphs:
        raise InputError(f"{place} holds no graph: give graph6, one graph on each line, as from `geng 7`")
    asked = "" if size is None else f", with k = {size}"
    graphs = "the one graph" if done.graphs == 1 else f"all {done.graphs:,} graphs"
    scope = (
        f"{graphs} of {place}{asked} ({done.yes:,} yes, {done.no:,} no); "
        "the witness maps on the solvers' witnesses"
    )
    return Result(Verdict.CHECKED, scope, (ENUMERATION,))


def _load(source: Any, select: str | None) -> Reduction:
    if isinstance(source, Reduction):
        found = [source]
    elif isinstance(source, ShippedFile):
        with source.opened() as path:
            claims = selected(claims_in(path), [select] if select else [])
        found = [getattr(claim.check, "reduction", None) for claim in claims]  # type: ignore[misc]
    else:
        offered = {name: c.reduction for name, c in registered("reductions").items() if c.reduction}
        if source not in offered:
            raise InputError(f"{source!r} cannot be swept: give {' or '.join(offered)}, or a .py file")
        found = [offered[source]]
    found = [r for r in found if isinstance(r, Reduction) and r.source.of_graph]
    if len(found) > 1:
        raise InputError(
            f"the file has the reductions {', '.join(r.name for r in found)}: choose with --select"
        )
    if not found:
        raise InputError("a sweep needs a reduction whose source has of_graph=, as k-coloring does")
    return found[0]


def _resume(path: FilePath | None, portable: Any, loaded: Reduction, size: int | None) -> Checkpoint:
    if path is None:
        return Checkpoint({})
    if isinstance(portable, Reduction):
        raise InputError("a checkpoint must know if the reduction changes: give its name or its .py file")
    code = hashlib.sha256(portable.content).hexdigest() if isinstance(portable, ShippedFile) else None
    return Checkpoint.load(path, {"reduction": loaded.name, "code": code, "size": size})


def _lines(graphs: FilePath | Iterable[Any]) -> Generator[str, None, None]:
    if not isinstance(graphs, str | os.PathLike):
        yield from map(_graph6, graphs)
        return
    piped = graphs == "-"
    with (
        naming("standard input" if piped else graphs, "read"),
        open(sys.stdin.fileno() if piped else graphs, encoding="utf-8-sig", closefd=not piped) as file,
    ):
        yield from file


def _graph6(item: Any) -> str:
    if hasattr(item, "adj"):
        from networkx import to_graph6_bytes

        if item.is_directed() or item.is_multigraph() or any(v in item[v] for v in item):
            raise InputError("a sweep takes simple graphs: remove directions, repeated edges and self-loops")
        item = to_graph6_bytes(item, header=False)
    if not isinstance(item, str | bytes):
        raise InputError(
            f"a {type(item).__name__} is not a graph: give graph6 lines, or a list of networkx graphs"
        )
    return item if isinstance(item, str) else item.decode("latin-1")


def _unfinished(
    lines: Iterator[str], state: Checkpoint, characters: int, path: FilePath | None
) -> Iterator[_Batch]:
    """The batches that the checkpoint does not cover. What it does cover must be this very input."""
    digest, position = hashlib.sha256(), 0
    stored = {0: state.done, **state.ahead} if state.done.lines else dict(state.ahead)
    while True:
        if stretch := stored.pop(position, None):
            for line in islice(lines, stretch.lines):
                digest.update(line.strip().encode() + b"\n")
            if digest.hexdigest() != stretch.digest:
                raise InputError(
                    f"{path} belongs to a sweep of other graphs: give the same input, or another file"
                )
            position += stretch.lines
            continue
        part, length = [], 0
        for line in lines:
            part.append(line.strip())
            length += len(part[-1]) or 1
            if length >= characters or position + len(part) in stored:
                break
        if not part:
            return
        before = digest.hexdigest()
        digest.update("\n".join([*part, ""]).encode())
        yield _Batch(position, part, before, digest.hexdigest())
        position += len(part)


def _examine(
    source: Any, select: str | None, size: int | None, batch: _Batch, place: str
) -> Stretch | Result:
    reduction = _load(source, select)
    assert reduction.source.of_graph
    examiner, answers, graphs = Examiner(reduction), [0, 0], 0
    for number, line in enumerate(batch.lines, batch.start + 1):
        if line in ("", ">>graph6<<"):
            continue
        graphs += 1
        try:
            for instance in reduction.source.of_graph(from_graph6(line, f"{place}, line {number}"), size):
                answers[examiner.examine(instance)[0]] += 1
        except Fault as fault:
            result = fault.result(f"line {number:,} of {place}")
            return replace(result, counterexample={"graph6": line, **(result.counterexample or {})})
    return Stretch(len(batch.lines), batch.before, batch.digest, graphs, answers[True], answers[False])
