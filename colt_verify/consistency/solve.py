"""One door to all the solvers."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from numbers import Integral
from threading import Event
from typing import Any

from colt_verify.checker.consistency import problems
from colt_verify.consistency.findings import DEEPEST, Question, answer
from colt_verify.consistency.solution import Solution
from colt_verify.deadline import Deadline
from colt_verify.errors import InputError
from colt_verify.formats.samples import boolean_sample

# Each problem with the module and the function that search for its answer.
SEARCHES = {
    "dnf": ("dnf", "fewest_terms"),
    "cnf": ("dnf", "fewest_clauses"),
    "tree": ("tree", "least_depth"),
    "tree errors": ("tree", "fewest_errors"),
    "list": ("lists", "least_width"),
    "conjunction": ("conjunction", "fewest_errors"),
    "halfspace": ("halfspace", "separate"),
    "parity": ("parity", "fewest_variables"),
    "parity errors": ("parity", "fewest_errors"),
}
PROBLEMS = ("dnf", "cnf", "dfa", "tree", "list", "conjunction", "halfspace", "parity")


@dataclass(frozen=True)
class _Stoppable(Deadline):
    stop: Event = field(default_factory=Event)

    @property
    def passed(self) -> bool:
        return self.stop.is_set() or super().passed


def solve(
    problem: str,
    data: Any,
    *,
    size: int | None = None,
    depth: int | None = None,
    errors: bool = False,
    label: str | None = None,
    positive: str | None = None,
    ignore: str | Collection[str] = (),
    keep: str | Collection[str] = (),
    timeout: float | None = 600,
    certify: bool = False,
    stop: Event | None = None,
) -> Solution[Any]:
    """The smallest hypothesis that fits a sample or, given `size`, whether there is one that small.

    The size of a "dnf" is its terms, of a "cnf" its clauses, of a "dfa" its states, of a "tree" its depth,
    of a "list" the literals in its widest rule, and of a "parity" its variables; a "halfspace" has none.
    For a "conjunction", a tree within a `depth`, and a parity with `errors`, the errors are counted instead.

    `data` is a file's name, a data frame, a `Sample`, or a pair (rows of 0 and 1, labels); for a DFA, a
    file's name or (word, label) pairs. `label`, `ignore` and `keep` name columns of a table, and `positive`
    the label of the positive class. With `certify`, the solution holds a certificate for `check`.
    Setting `stop` from another thread ends the search as the timeout does.

    >>> print(solve("dnf", ([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])))
    fewest terms of a consistent DNF: 2
    hypothesis: (x1 and not x2) or (not x1 and x2)
    lower bound: no term serves two of examples 2, 3 (a clique of conflicts)
    trusts: nothing
    """
    deadline = Deadline.after(timeout)
    if stop is not None:
        deadline = _Stoppable(deadline.at, stop)
    size, depth = _count(size, "size"), _count(depth, "depth")
    name = _name(problem, size, depth, errors)
    ignore, keep = ([names] if isinstance(names, str) else names for names in (ignore, keep))
    if name == "dfa":
        from colt_verify.consistency.dfa import solve_dfa
        from colt_verify.formats.abbadingo import word_sample

        if label is not None or positive is not None or ignore or keep:
            raise InputError(
                "a sample of words has no columns: drop --label, --positive, --ignore and --keep"
            )
        return solve_dfa(word_sample(data), size, deadline, certify=certify)
    reading = boolean_sample(data, label=label, positive=positive, ignore=ignore, keep=keep)
    module, function = SEARCHES[name]
    search = getattr(import_module(f"{__package__}.{module}"), function)
    solution = answer(
        problems.problem_named(name, depth),
        search if depth is None else partial(search, depth),
        Question(reading.sample, size, deadline, certify, reading.lines),
    )
    return replace(solution, notes=reading.notes + solution.notes)


def _count(value: object, option: str) -> int | None:
    if value is None:
        return None
    if not isinstance(value, Integral) or int(value) < 0:
        raise InputError(f"--{option} is {value}: give a whole number, 0 or more")
    return int(value)


def _name(problem: str, size: int | None, depth: int | None, errors: bool) -> str:
    name = problem.lower().replace("-", "")
    if name not in PROBLEMS:
        raise InputError(f"there is no problem called {problem}: choose from {', '.join(PROBLEMS)}")
    if depth is not None and name != "tree":
        raise InputError(f"--depth is for trees; to limit a {name}, use --size")
    if depth is not None and depth > DEEPEST:
        raise InputError(f"--depth is {depth}: the limit is {DEEPEST}")
    if size is not None and name == "halfspace":
        raise InputError("a half-space has no size: drop --size")
    if depth is not None or (errors and name == "parity"):
        return f"{name} errors"
    if errors and name != "conjunction":
        raise InputError("errors are counted for conjunction, for parity, and for tree with --depth D")
    return name
