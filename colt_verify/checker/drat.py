"""Replays a DRAT refutation whose lemmas follow by unit propagation, as all of CaDiCaL 1.9's do.

Every accepted lemma is implied by the formula, so deletions are only hints: a wrong one can make a
proof fail, never pass.
"""

import time
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from colt_verify.checker import drat_kernel
from colt_verify.checker.certificate import Invalid, require
from colt_verify.deadline import NEVER, Deadline
from colt_verify.kernels import compiled

DELETE = 2**31 - 1  # stands for the letter d
INTERPRETED_SECONDS = 0.3  # then the compiled kernel takes over


def require_refutation(clauses: Iterable[Sequence[int]], proof: str, deadline: Deadline = NEVER) -> None:
    """Raises `Invalid` unless the proof, in DRAT's text format, shows that the clauses have no model."""
    lines = [(*dict.fromkeys(clause), 0) for clause in clauses]
    formula = np.fromiter(chain.from_iterable(lines), np.int64)
    premises, variables = len(lines), int(np.abs(formula).max(initial=0))
    require(np.count_nonzero(formula == 0) == premises, "a clause has the literal 0")
    tokens = np.concatenate([formula, _tokens(proof)])
    ends = np.flatnonzero(tokens == 0)
    require(len(ends) and ends[-1] == len(tokens) - 1, "the proof's last line does not end with 0")
    starts = np.concatenate([[0], ends[:-1] + 1])
    deletions = tokens[starts] == DELETE
    tokens[starts[deletions]] = 0
    require(-variables <= tokens.min() and tokens.max() <= variables, "the proof uses an unknown variable")

    literals = (2 * np.abs(tokens) + (tokens < 0)).astype(np.int32)
    del lines, formula, tokens
    room = np.bincount(literals, minlength=2 * variables + 2)  # for the clauses that may watch a literal
    first = 2 * (np.cumsum(room) - room)
    state = (
        literals,
        _steps(literals, starts, deletions),
        np.zeros(len(room), np.int8),  # which literals are true
        np.zeros(variables + 1, np.int32),  # the trail
        np.zeros(2 * len(literals), np.int32),  # the watches
        first,
        first.copy(),
    )
    views: Any = [array.data for array in state]  # quicker than arrays when interpreted
    switch = time.process_time() + (INTERPRETED_SECONDS if len(literals) < 200_000 else 0)
    step = 0
    while step < len(starts):
        deadline.check()
        if time.process_time() < switch:
            status, step = drat_kernel.replay(step, min(step + 50, len(starts)), premises, *views)
        else:
            status, step = compiled(drat_kernel.replay)(step, min(step + 5000, len(starts)), premises, *state)
        if status == drat_kernel.REFUTED:
            return
        require(status == drat_kernel.OPEN, f"step {step - premises + 1} of the proof does not follow")
    raise Invalid("the proof ends without a contradiction")


def _tokens(proof: str) -> Any:
    require(not proof.encode().translate(None, b"0123456789-d \r\n"), "the proof is not in DRAT format")
    try:
        return np.fromstring(f"{proof.replace('d', str(DELETE))} 0", np.int64, sep=" ")[:-1]
    except ValueError:
        raise Invalid("the proof is not in DRAT format") from None


def _steps(literals: Any, starts: Any, deletions: Any) -> Any:
    """For each line, the position p of the clause that it adds, or ~p of the one that it deletes."""
    require(len(literals) < 2**31, "the proof is too long")
    codes = np.random.default_rng(0).integers(2**63, size=literals.max() + 1, dtype=np.uint64)
    codes[0] = 0
    hashes = np.add.reduceat(codes[literals], starts).tolist()
    steps = starts.tolist()
    alive: dict[int, list[int]] = {}
    for i, (key, deletion) in enumerate(zip(hashes, deletions.tolist(), strict=True)):
        if deletion:  # an unmatched deletion deletes its own line
            steps[i] = ~(alive[key].pop() if alive.get(key) else steps[i])
        else:
            alive.setdefault(key, []).append(steps[i])
    return np.array(steps, np.int64)
