"""Certificates on the size of the smallest DFA that fits a sample of words. See docs/automata.md."""

import hashlib
import json
from collections.abc import Mapping
from itertools import chain
from typing import Any

from colt_verify.checker.automaton.encoding import encode, in_order
from colt_verify.checker.certificate import Certificate, Established, Invalid, require
from colt_verify.concepts.automata import DFA, PrefixTree, WordSample, contradiction, prefix_tree
from colt_verify.deadline import NEVER, Deadline


def replay(certificate: Certificate, deadline: Deadline = NEVER) -> Established:
    sample = _sample(certificate)
    if contradiction(sample):
        return Established(statement(sample, None, None))
    upper = None if certificate["dfa"] is None else _fitting(certificate["dfa"], sample).size
    refuted = certificate["refuted"]
    lower = 1 if refuted is None else _refuted_size(refuted, prefix_tree(sample), deadline) + 1
    return Established(statement(sample, lower, upper))


def statement(sample: WordSample, lower: int | None, upper: int | None) -> str:
    """`lower` is None if no DFA fits, and `upper` if none is known."""
    examples = sorted(set(sample))
    digest = hashlib.sha256(json.dumps(examples).encode()).hexdigest()
    accepted = sum(label for _, label in examples)
    name = (
        f"the sample of {accepted} accepted and {len(examples) - accepted} rejected words (SHA-256 {digest})"
    )
    if lower is None:
        return f"no DFA is consistent with {name}"
    if upper is None:
        bounds = f"at least {lower}"
    else:
        bounds = f"exactly {lower}" if lower == upper else f"between {lower} and {upper}"
    return f"the smallest DFA consistent with {name} has {bounds} states"


def _sample(certificate: Certificate) -> WordSample:
    alphabet = certificate["alphabet"]
    require(all(isinstance(symbol, str) for symbol in alphabet), "a symbol is not a string")
    require(len(set(alphabet)) == len(alphabet), "the alphabet lists a symbol twice")
    symbols = dict(enumerate(alphabet))
    examples = [
        ([symbols[a] for a in word], label)
        for key, label in (("accepted", True), ("rejected", False))
        for word in certificate[key]
    ]
    return WordSample.of(alphabet, examples)


def _fitting(data: Mapping[str, Any], sample: WordSample) -> DFA:
    dfa = DFA(sample.alphabet, tuple(map(tuple, data["delta"])), frozenset(data["accepting"]))
    complete = dfa.size and all(len(row) == len(dfa.alphabet) for row in dfa.delta)
    require(complete and all(_is_in(q, dfa.size) for row in dfa.delta for q in row), "the DFA is malformed")
    for word, label in sample:
        if dfa(word) != label:
            raise Invalid(f"the DFA is wrong on the word {' '.join(word)!r}")
    return dfa


def _refuted_size(evidence: Mapping[str, Any], tree: PrefixTree, deadline: Deadline) -> int:
    """A number of states that no consistent DFA stays within."""
    k: int = evidence["states"]
    require(_is_in(k, len(tree)) and k > 0, f"{k!r} is not a number of states that can be refuted")
    if "tree" in evidence:
        from colt_verify.checker.automaton.search_tree import require_exhaustive

        require_exhaustive(tree, k, evidence["tree"])
    else:
        from colt_verify.checker.drat import require_refutation

        order = evidence["order"]
        require(all(_is_in(v, len(tree)) for v in order), "the order names a node that does not exist")
        require_refutation(chain(encode(tree, k), in_order(tree, k, order)), evidence["drat"], deadline)
    return k


def _is_in(value: object, stop: int) -> bool:
    return type(value) is int and 0 <= value < stop
