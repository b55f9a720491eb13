"""DIMACS CNF, WCNF (as in the MaxSAT Evaluations since 2022), and what solvers print about them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from colt_verify.errors import InputError

Clauses = Iterable[Sequence[int]]
Weighted = Iterable[tuple[int, Sequence[int]]]

STATUSES = {
    "sat": "sat",
    "satisfiable": "sat",
    "unsat": "unsat",
    "unsatisfiable": "unsat",
    "optimum found": "optimum",
    "unknown": "unknown",
    "indet": "unknown",
    "indeterminate": "unknown",
    "timeout": "unknown",
}


@dataclass(frozen=True)
class Output:
    """What a solver answered."""

    status: str  # "sat", "unsat", "optimum" or "unknown"
    true: frozenset[int] | None = None  # the true variables of its model, if it gave one
    reals: Mapping[str, Fraction] = field(default_factory=dict)


def cnf_text(variables: int, clauses: Clauses) -> str:
    lines = [_line(clause) for clause in clauses]
    return f"p cnf {variables} {len(lines)}\n" + "".join(lines)


def wcnf_text(hard: Clauses, soft: Weighted) -> str:
    lines = [f"h {_line(clause)}" for clause in hard]
    return "".join(lines + [f"{weight} {_line(clause)}" for weight, clause in soft])


def _line(clause: Sequence[int]) -> str:
    return " ".join([*map(str, clause), "0\n"])


def parse_output(text: str, source: object) -> Output:
    """The `s` and `v` lines of a SAT or MaxSAT competition, or MiniSat's result file.

    >>> parse_output("c hello\\ns SATISFIABLE\\nv -1 2\\nv 3 0", "out.txt").true
    frozenset({2, 3})
    """
    statuses: list[str] = []
    literals: list[int] = []
    complete = False
    for number, line in enumerate(text.lower().split("\n"), 1):
        words = line.split()
        marker = words.pop(0) if words[:1] in (["s"], ["v"]) else None
        if " ".join(words) in STATUSES:
            statuses.append(STATUSES[" ".join(words)])
        elif marker == "v" and len(words) == 1 and re.fullmatch("[01]{2,}", words[0]):  # one digit a variable
            literals, complete = [v if bit == "1" else -v for v, bit in enumerate(words[0], 1)], True
        elif words and all(re.fullmatch("[-+]?[0-9]{1,18}", word) for word in words):
            literals = [*([] if complete else literals), *map(int, words)]  # a later model replaces it
            complete = literals[-1] == 0
        elif marker and words:
            raise InputError(
                f"{source}, line {number}: cannot read {line.strip()[:40]!r} as a solver's answer"
            )
    if "unsat" in statuses and (literals or {"sat", "optimum"} & set(statuses)):
        raise InputError(f"{source} says both satisfiable and unsatisfiable: give the output of one run")
    if not statuses and not literals:
        raise InputError(
            f"{source} has no answer: expected a line like 's SATISFIABLE', and the model's 'v' lines"
        )
    true = frozenset(v for v in literals if v > 0)
    if both := true & {-v for v in literals}:
        raise InputError(f"{source} makes variable {min(both)} both true and false: give one model")
    return Output(statuses[-1] if statuses else "sat", true if literals else None)
