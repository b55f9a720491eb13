"""Plain exact solvers for small instances. They share no code with the fast ones, and so serve as oracles."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import TypeVar

from colt_verify.concepts.boolean import DNF, Term, Threshold, terms
from colt_verify.concepts.graphs import Graph
from colt_verify.concepts.samples import Hypothesis, Sample, consistent, errors, ones
from colt_verify.concepts.three_node import Network
from colt_verify.deadline import OutOfTime

H = TypeVar("H", bound=Hypothesis)


def first_consistent(hypotheses: Iterable[H], sample: Sample) -> H | None:
    return next((h for h in hypotheses if consistent(h, sample)), None)


def fewest_errors(hypotheses: Iterable[H], sample: Sample) -> H:
    return min(hypotheses, key=lambda h: errors(h, sample))


def conjunctions(n: int) -> list[Term]:
    """One term for each conjunction over n variables: the satisfiable ones, then x1 ∧ ¬x1."""
    return [*terms(n), *([Term(1, 1)] if n else [])]


@lru_cache(maxsize=16)
def coloring(graph: Graph, k: int) -> tuple[int, ...] | None:
    """A proper k-coloring, by backtracking from the vertices of highest degree."""
    neighbors = graph.neighbors()
    order = sorted(range(graph.n), key=lambda v: -neighbors[v].bit_count())
    colors, classes = [0] * graph.n, [0] * min(k, graph.n)

    def extend(i: int) -> bool:
        if i == graph.n:
            return True
        v = order[i]
        for color, members in enumerate(classes):
            if not members & neighbors[v]:
                colors[v], classes[color] = color, members | 1 << v
                if extend(i + 1):
                    return True
                classes[color] = members
                if not members:  # the unused colors are alike
                    break
        return False

    return tuple(colors) if extend(0) else None


def chromatic_number(graph: Graph) -> int:
    return next(k for k in count(2 if graph.edges else 0) if coloring(graph, k) is not None)


def k_term_dnf(sample: Sample, k: int) -> DNF | None:
    """A consistent DNF of at most k terms, if there is one.

    Each positive joins a group, which stands for the longest term that accepts all of it. That term
    accepts a negative iff, in each variable, some member agrees with the negative.
    """
    n, negatives = sample.n, sample.negatives
    # One integer holds n + 1 bits for each negative. Adding `low` carries into `high` iff n are all set.
    low = sum([1 << (n + 1) * i for i in range(len(negatives))])
    high, packed = low << n, sum([y << (n + 1) * i for i, y in enumerate(negatives)])
    agrees = {x: (high - low) & ~(x * low ^ packed) for x in sample.positives}
    rows = agrees.values()
    order = sorted(agrees, key=lambda x: len([1 for a in rows if not (a | agrees[x]) + low & high]))
    groups, joined = [0] * min(k, len(order)), [0] * len(order)

    def extend(i: int, used: int) -> bool:
        if i == len(order):
            return True
        row = agrees[order[i]]
        for g, before in enumerate(groups[: used + 1]):
            if not (before | row) + low & high:
                joined[i], groups[g] = g, before | row
                if extend(i + 1, used + (g == used)):
                    return True
                groups[g] = before
                if before | row == before:  # joining cost nothing, so no other group is better
                    break
        return False

    if not extend(0, 0):
        return None
    everything = (1 << n) - 1
    plain, negated = [everything] * len(set(joined)), [everything] * len(set(joined))
    for x, g in zip(order, joined, strict=True):
        plain[g] &= x
        negated[g] &= ~x
    return DNF(tuple(map(Term, plain, negated)))


def fewest_terms(sample: Sample) -> DNF | None:
    """A consistent DNF with as few terms as possible; None if a point has both labels."""
    if set(sample.positives) & set(sample.negatives):
        return None
    return next(dnf for k in count() if (dnf := k_term_dnf(sample, k)) is not None)


def three_node_network(sample: Sample) -> Network | None:
    """A 3-node network with real weights that fits the sample, if there is one."""
    import z3

    from colt_verify.solvers import smt

    units = {"a": sample.n, "b": sample.n, "c": 2}
    names = [f"{unit}{j}" for unit, width in units.items() for j in [*range(width), ""]]  # weights, threshold
    query = [f"(declare-const {name} Real)" for name in names]
    for x, label in sample:
        a, b = (f"(>= (+ 0 0 {' '.join(f'{unit}{j}' for j in ones(x))}) {unit})" for unit in "ab")
        query.append(f"(assert (= {str(label).lower()} (>= (+ (ite {a} c0 0) (ite {b} c1 0)) c)))")
    answer = smt.solve(z3.parse_smt2_string("\n".join(query)), logic="QF_LRA")
    if answer.unsat:
        return None
    if answer.model is None:
        raise OutOfTime
    value = {name: smt.rational(answer.model, z3.Real(name)) for name in names}
    return Network(
        *(
            Threshold(tuple(value[f"{unit}{j}"] for j in range(width)), value[unit])
            for unit, width in units.items()
        )
    )
