"""The smallest DFA that fits a sample of words."""

import math
from contextlib import suppress
from typing import Any

from colt_verify.checker.automaton import statement
from colt_verify.checker.certificate import envelope, replay
from colt_verify.concepts.automata import DFA, WordSample, contradiction
from colt_verify.consistency.dfa.portfolio import Bounds, narrow
from colt_verify.consistency.solution import Solution
from colt_verify.deadline import NEVER, Deadline, OutOfTime
from colt_verify.formats.abbadingo import word_sample


def solve_dfa(
    data: Any, size: int | None = None, deadline: Deadline = NEVER, certify: bool = False
) -> Solution[DFA]:
    """Is there a consistent complete DFA of at most `size` states? Without a size: the fewest states.

    >>> solve_dfa([("", True), ("a", False), ("aa", False), ("aaa", True)]).upper
    3
    """
    sample = word_sample(data)
    if clash := contradiction(sample):
        i, j = (sample.lines[i] if sample.lines else i + 1 for i in clash)
        reason = f"{'lines' if sample.lines else 'examples'} {i} and {j} give one word both labels"
        proof = _certificate(sample, statement(sample, None, None), None, None) if certify else None
        return Solution(
            "DFA",
            "states",
            math.inf,
            math.inf,
            size=size,
            reason=reason,
            notes=sample.notes,
            certificate=proof,
        )
    # The order of a certificate, so that both number the prefixes alike.
    ordered = WordSample.of(sample.alphabet, sorted(set(sample), key=lambda row: (not row[1], row[0])))
    bounds = Bounds(ordered, size, certify)
    narrow(bounds, deadline)
    dfa, refutation = bounds.dfa, bounds.refutation
    trusts: tuple[str, ...] = (refutation.trust,) if refutation else ()
    notes, certificate = sample.notes, None
    if certify and refutation and refutation.evidence is None:
        notes += ("the search tree is too large for a certificate",)
    elif certify:
        claim = statement(ordered, bounds.lower, dfa.size)
        certificate = _certificate(ordered, claim, dfa, refutation and refutation.evidence)
        with suppress(OutOfTime):
            deadline.check()
            trusts = replay(certificate, deadline).trusts
    return Solution(
        "DFA",
        "states",
        bounds.lower,
        dfa.size,
        dfa,
        dfa.show(),
        size,
        refutation.reason if refutation else None,
        trusts,
        notes,
        certificate,
    )


def _certificate(sample: WordSample, claim: str, dfa: DFA | None, refuted: object) -> dict[str, Any]:
    column = {symbol: a for a, symbol in enumerate(sample.alphabet)}
    words = {
        key: [[column[symbol] for symbol in word] for word, label in sample if label == wanted]
        for key, wanted in (("accepted", True), ("rejected", False))
    }
    alphabet = list(sample.alphabet)
    return envelope(
        "automaton", claim, alphabet=alphabet, **words, dfa=dfa and dfa.as_json(), refuted=refuted
    )
