"""Hypotheses as JSON data, and run on a sample.

A set of literals is a list: j stands for x_j, and -j for its negation.
"""

from collections.abc import Iterable
from typing import Any

from colt_verify.checker.certificate import Invalid, require
from colt_verify.checker.consistency.rows import agreeing, natural
from colt_verify.concepts.boolean import (
    CNF,
    DNF,
    Clause,
    DecisionList,
    Leaf,
    Literals,
    Parity,
    Split,
    Term,
    Threshold,
)
from colt_verify.concepts.samples import Sample, errors, label_mask, ones, transpose


def literals_json(literals: Literals) -> list[int]:
    return sorted([j + 1 for j in ones(literals.plain)] + [-j - 1 for j in ones(literals.negated)], key=abs)


def masks(literals: Iterable[Any], n: int) -> tuple[int, int]:
    """The plain and the negated variables."""
    signed = {(literal < 0, 1 << natural(abs(literal) - 1, n)) for literal in literals}
    return sum(bit for negated, bit in signed if not negated), sum(bit for negated, bit in signed if negated)


def hypothesis_json(h: object) -> Any:
    match h:
        case Term():
            return literals_json(h)
        case DNF(parts) | CNF(parts):
            return [literals_json(part) for part in parts]
        case DecisionList(rules, default):
            return {
                "rules": [[literals_json(term), int(label)] for term, label in rules],
                "default": int(default),
            }
        case Leaf(label):
            return int(label)
        case Split(variable, if_zero, if_one):
            return [variable + 1, hypothesis_json(if_zero), hypothesis_json(if_one)]
        case Parity(variables):
            return [j + 1 for j in ones(variables)]
        case Threshold(weights, theta):
            return {"weights": list(weights), "threshold": theta}
    raise TypeError(f"{h!r} is no hypothesis")


def hypothesis_from_json(kind: str, data: Any, n: int) -> Any:
    match kind:
        case "conjunction":
            return Term(*masks(data, n))
        case "DNF":
            return DNF(tuple(Term(*masks(term, n)) for term in data))
        case "CNF":
            return CNF(tuple(Clause(*masks(clause, n)) for clause in data))
        case "decision list":
            rules = tuple((Term(*masks(term, n)), bool(natural(label, 2))) for term, label in data["rules"])
            return DecisionList(rules, bool(natural(data["default"], 2)))
        case "decision tree" if isinstance(data, int):
            return Leaf(bool(natural(data, 2)))
        case "decision tree":
            variable, *children = data
            return Split(
                natural(variable - 1, n), *(hypothesis_from_json(kind, child, n) for child in children)
            )
        case "parity":
            plain, negated = masks(data, n)
            require(not negated, "a parity has no negated variable")
            return Parity(plain)
        case "half-space":
            *weights, theta = numbers = [*data["weights"], data["threshold"]]
            require(len(weights) == n and all(type(w) is int for w in numbers), f"give {n} integer weights")
            return Threshold(tuple(weights), theta)
    raise Invalid(f"there is no hypothesis of kind {kind}")


def mistakes(h: Any, sample: Sample) -> int:
    """The number of errors. Long lists of terms are run on all rows at once, one term after another."""
    match h:
        case DNF(terms):
            h = DecisionList(tuple((term, True) for term in terms), False)
        case CNF(clauses):
            h = DecisionList(tuple((Term(c.negated, c.plain), False) for c in clauses), True)
    if not isinstance(h, DecisionList):
        return errors(h, sample)
    columns = transpose(sample.points, sample.n)
    undecided, accepted = (1 << len(sample)) - 1, 0
    for term, label in (*h.rules, (Term(), h.default)):
        if not term.plain & term.negated:
            decided = agreeing(columns, undecided, term.plain, term.plain | term.negated)
            undecided ^= decided
            accepted |= decided if label else 0
    return (accepted ^ label_mask(sample.labels)).bit_count()
