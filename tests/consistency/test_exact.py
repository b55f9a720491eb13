"""Every solver against brute force, with its certificate replayed."""

import json
import math
from functools import cache
from itertools import product

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

from colt_verify.checker.certificate import replay
from colt_verify.concepts.boolean import Parity, Term, terms
from colt_verify.concepts.samples import Sample, bits, consistent, errors, flipped
from colt_verify.consistency import textbook
from colt_verify.consistency.solve import solve
from colt_verify.solvers import sat


@st.composite
def samples(draw, most=5, noisy=False):
    n = draw(st.sampled_from([most, most - 1, *range(most + 1)]))
    rng = draw(st.randoms(use_true_random=True))
    m = rng.randint(0, min(2**n, 40))
    points = rng.choices(range(2**n), k=m + 3) if noisy else rng.sample(range(2**n), m)
    bias = rng.choice([0.3, 0.5, 0.7])
    return Sample.of(n, [(x, rng.random() < bias) for x in points])


def agrees(problem, sample, least, **options):
    """The minimum, and the answers just below and at it."""
    sizes = [None] if problem == "halfspace" else [None, 2] if least == math.inf else [None, least, least - 1]
    for size in (size for size in sizes if size != -1):
        solution = solve(problem, sample, size=size, certify=True, **options)
        assert solution.answered and not solution.trusts
        assert solution.lower <= least <= solution.upper
        if size is not None:
            assert solution.consistent is (least <= size)
        if solution.hypothesis is not None:
            assert errors(solution.hypothesis, sample) == (solution.upper if solution.unit == "errors" else 0)
        replay(json.loads(json.dumps(solution.certificate)))


def plain_minimum(sample):
    """By the textbook encoding, which breaks no symmetry."""
    for k in range(len(sample) + 1):
        if (model := sat.solve(textbook.encode(sample, k))) is not None:
            assert consistent(textbook.decode(model, sample.n, k), sample)
            return k
    return math.inf


@settings(max_examples=100)
@given(samples(7).filter(lambda sample: len(sample) < 26))
def test_dnf(sample):
    agrees("dnf", sample, plain_minimum(sample))


@given(samples(4))
def test_cnf(sample):
    agrees("cnf", sample, plain_minimum(flipped(sample)))


@settings(max_examples=40)
@given(st.randoms(use_true_random=True))
def test_dnf_where_pairs_show_little(rng):
    """With many variables there are few conflicts, so the lazy constraints decide."""
    sample = Sample.of(12, [(x, rng.random() < 0.4) for x in rng.sample(range(2**12), 36)])
    agrees("dnf", sample, plain_minimum(sample))


def tree_errors(sample, depth):
    @cache
    def least(rows, d):
        leaf = min(sum(label for _, label in rows), sum(not label for _, label in rows))
        splits = (
            sum(least(tuple(row for row in rows if row[0] >> j & 1 == value), d - 1) for value in (0, 1))
            for j in range(sample.n if d and leaf else 0)
        )
        return min([leaf, *splits])

    return least(tuple(sample), depth)


@given(samples(6, noisy=True), st.sampled_from([4, 3, 2, 1, 0]))
def test_tree_errors(sample, depth):
    agrees("tree", sample, tree_errors(sample, depth), depth=depth)


@given(samples(6))
def test_tree_depth(sample):
    agrees("tree", sample, next(d for d in range(7) if not tree_errors(sample, d)))


@given(samples(4))
def test_list(sample):
    def fits(k):
        rows = list(sample)
        while pure := [t for t in terms(sample.n, k) if len({label for x, label in rows if t(x)}) == 1]:
            rows = [(x, label) for x, label in rows if not pure[0](x)]
        return not rows

    agrees("list", sample, next(k for k in range(5) if fits(k)))


@settings(max_examples=100)
@given(samples(5, noisy=True))
def test_conjunction(sample):
    candidates = [*terms(sample.n), *[Term(1, 1)] * (sample.n > 0)]
    agrees("conjunction", sample, min(errors(term, sample) for term in candidates))


@given(samples(7, noisy=True))
def test_parity_errors(sample):
    agrees("parity", sample, min(errors(Parity(v), sample) for v in range(2**sample.n)), errors=True)


@given(st.randoms(use_true_random=True))
def test_parity(rng):
    n = rng.randint(0, 10)
    sample = Sample.of(n, [(rng.getrandbits(n), rng.random() < 0.5) for _ in range(rng.randint(0, n + 1))])
    sizes = (v.bit_count() for v in range(2**n) if consistent(Parity(v), sample))
    agrees("parity", sample, min(sizes, default=math.inf))


@given(st.randoms(use_true_random=True))
def test_halfspace(rng):
    n = rng.randint(0, 7)
    sample = Sample.of(
        n, [(rng.getrandbits(n), rng.random() < 0.5) for _ in range(rng.randint(0, 2 * n + 2))]
    )
    weights, theta, solver = z3.RealVector("w", n), z3.Real("theta"), z3.Solver()
    for x, label in sample:
        solver.add(
            (z3.Sum([-theta, *(w for w, b in zip(weights, bits(x, n), strict=True) if b)]) >= 0) == label
        )
    agrees("halfspace", sample, 1 if solver.check() == z3.sat else math.inf)


def test_there_are_104_threshold_functions_of_three_variables():
    tables = product((False, True), repeat=8)
    assert sum(bool(solve("halfspace", Sample.of(3, enumerate(table)))) for table in tables) == 104


@pytest.mark.parametrize("n", [12, 40])
def test_a_halfspace_that_needs_exponential_weights(n):
    """The comparison of two n-bit numbers, on its hardest points; floats cannot tell it from its neighbor."""
    pairs = [(1 << j, (1 << j) - 1) for j in range(n)] + [((1 << j) - 1, 1 << j) for j in range(n)]
    pairs += [(1 << j, 1 << j) for j in range(n)] + [(0, 0)]
    examples = [(a | b << n, a >= b) for a, b in pairs]
    solution = solve("halfspace", Sample.of(2 * n, examples))
    assert max(map(abs, solution.hypothesis.weights)) >= 2 ** (n - 2)
    agrees("halfspace", Sample.of(2 * n, [*examples, (2**n - 1, False)]), math.inf)
