"""Conjunctions from set cover and networks from set splitting, both over the literals of a formula."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from random import Random

from colt_verify.concepts.boolean import Term, Threshold
from colt_verify.concepts.samples import Sample, ones, transpose, variable_names
from colt_verify.concepts.set_systems import SetSystem
from colt_verify.concepts.three_node import Network
from colt_verify.formats.smtlib import applied, script
from colt_verify.generation.family import Arithmetic, Candidate, Clausal, Instance

from ..set_cover import cover_sample
from ..splitting import SPLITTING_TO_NETWORK, splitting_sample
from .shuffling import permutation, shuffled_rows
from .xor_systems import CONTRADICTION, xor_formula


def conjunction(n: int, yes: bool, rng: Random) -> Instance:
    """A set for each literal, an item for each clause and each variable: a cover by n/2 sets is a model."""
    v = n // 2
    clauses, planted = xor_formula(v, yes, rng)
    column = _places(v, n, rng)  # with n odd, one set stays empty
    items = [_mask(column[x] for x in clause) for clause in [*clauses, *_pairs(v)]]
    rng.shuffle(items)
    system = SetSystem(len(items), tuple(transpose(items, n)))

    def candidate(chosen: Iterable[int]) -> Candidate:
        term = Term(_mask(chosen))
        return Candidate(term, term.show(variable_names(n)))

    def cover_encoding() -> Clausal:
        """Variable j chooses the j-th set."""
        covered = [[j + 1 for j in ones(holders)] for holders in items]
        unused = [(1, [-j - 1]) for j in range(n)]
        return Clausal(n, covered, unused, lambda true: candidate(j for j in range(n) if j + 1 in true), v)

    theorem = (
        f"A conjunction with at most {v} errors gives a cover by {v} sets (hardness.set-cover), which would "
        f"solve a linear system over GF(2) {CONTRADICTION}."
    )
    return Instance(
        shuffled_rows(cover_sample(system), rng),
        f"Does some conjunction make at most {v} errors on the sample?",
        bound=v,
        unit="errors",
        least=v + (not yes),
        witness=candidate(column[x] for x in planted) if yes else None,
        theorem=None if yes else theorem,
        encodings={"cover": cover_encoding},
    )


def network(n: int, yes: bool, rng: Random) -> Instance:
    """An item for each literal, and one that stands for false: splitting all sets satisfies the formula."""
    m, v = n - 3, (n - 4) // 2
    clauses, planted = xor_formula(v, yes, rng)
    item = _places(v, m, rng)  # literal 0 is false; with n odd, one item is in no set
    sets = [[item[x] for x in members] for members in chain(([*c, 0] for c in clauses), _pairs(v))]
    system = SetSystem.of(m, rng.sample(sets, len(sets)))
    place = permutation(n, rng)  # the reduction's three variables are the last ones
    rows = ((_mask(place[j] for j in ones(x)), label) for x, label in splitting_sample(system))
    sample = shuffled_rows(Sample.of(n, rows), rng)

    def candidate(red: Iterable[int]) -> Candidate:
        net = SPLITTING_TO_NETWORK.forward(system, _mask(red))
        first, second = (
            Threshold(tuple(w for _, w in sorted(zip(place, unit.weights, strict=True))), unit.theta)
            for unit in (net.first, net.second)
        )
        return _network(Network(first, second, net.output), sample.names)

    def splitting_encoding() -> Clausal:
        """Variable i makes the i-th item red. The first is, by symmetry."""
        split = [(1, [sign * (i + 1) for i in ones(members)]) for members in system.sets for sign in (1, -1)]
        return Clausal(m, [[1]], split, lambda true: candidate(i for i in range(m) if i + 1 in true))

    theorem = (
        "A network that fits splits a system of sets (hardness.three-node), which would solve a linear "
        f"system over GF(2) {CONTRADICTION}."
    )
    return Instance(
        sample,
        "Is some network of two threshold units that feed a third consistent with the sample?",
        witness=candidate(item[x] for x in planted) if yes else None,
        theorem=None if yes else theorem,
        encodings={"splitting": splitting_encoding, "weights": lambda: weight_encoding(sample)},
    )


def weight_encoding(sample: Sample) -> Arithmetic:
    """The hidden units are a1 x1 + ... >= a0 and b1 x1 + ... >= b0, and the output c1 h1 + c2 h2 >= c0."""
    widths = {"a": sample.n, "b": sample.n, "c": 2}

    def fires(unit: str, terms: Iterable[str]) -> str:
        return f"(>= {applied('+', terms, '0.0')} {unit}0)"

    def fits(x: int, label: bool) -> str:
        hidden = (fires(unit, (f"{unit}{j + 1}" for j in ones(x))) for unit in "ab")
        output = fires("c", (f"(ite {h} c{i} 0.0)" for i, h in enumerate(hidden, 1)))
        return output if label else f"(not {output})"

    def decode(values: Mapping[str, Fraction]) -> Candidate:
        units = (
            Threshold(tuple(values.get(f"{unit}{j + 1}", 0) for j in range(n)), values.get(f"{unit}0", 0))
            for unit, n in widths.items()
        )
        return _network(Network(*units), sample.names)

    names = (f"{unit}{j}" for unit, n in widths.items() for j in range(n + 1))
    return Arithmetic(script("QF_LRA", "Real", names, (fits(x, label) for x, label in sample)), decode)


def _network(net: Network, names: Sequence[str]) -> Candidate:
    hidden = f"h1 = [{net.first.show(names)}] and h2 = [{net.second.show(names)}]"
    return Candidate(net, f"{net.output.show(['h1', 'h2'])}, where {hidden}")


def _places(v: int, n: int, rng: Random) -> dict[int, int]:
    """Distinct random places among n for the literals of v variables, and for 0 if there is room."""
    return dict(zip([*chain(*_pairs(v)), 0], permutation(n, rng), strict=False))


def _pairs(v: int) -> list[list[int]]:
    return [[x, -x] for x in range(1, v + 1)]


def _mask(positions: Iterable[int]) -> int:
    return sum(1 << j for j in positions)
