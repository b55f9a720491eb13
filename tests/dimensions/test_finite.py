"""Each search against the definition, by brute force."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product
from unittest.mock import patch

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colt_verify import dimension
from colt_verify.checker.certificate import replay
from colt_verify.checker.dimension.enumeration import shatters_some
from colt_verify.concepts.finite import from_matrix, unpacked
from colt_verify.deadline import NEVER
from colt_verify.dimensions import growth, littlestone, symmetry, vc, vc_kernels
from colt_verify.kernels import compiled


@st.composite
def classes(draw, points=6, concepts=14):
    n = draw(st.integers(1, points))
    return n, sorted(draw(st.sets(st.integers(0, (1 << n) - 1), min_size=1, max_size=concepts)))


@st.composite
def symmetric_classes(draw):
    """A few concepts, closed under one or two permutations."""
    n = draw(st.integers(4, 7))
    generators = draw(st.lists(st.permutations(range(n)), min_size=1, max_size=2))
    concepts = draw(st.lists(st.integers(0, (1 << n) - 1), min_size=2, max_size=4, unique=True))
    for c in concepts:
        concepts += {sum((c >> x & 1) << g[x] for x in range(n)) for g in generators} - set(concepts)
    return n, sorted(concepts)


def traces(concepts, points):
    return len({c & points for c in concepts})


def brute_vc(n, concepts):
    return max(s.bit_count() for s in range(1 << n) if traces(concepts, s) == 1 << s.bit_count())


def brute_growth(n, concepts):
    return [max(traces(concepts, s) for s in range(1 << n) if s.bit_count() == m) for m in range(1, n + 1)]


def brute_littlestone(n, concepts):
    @cache
    def depth(space):
        halves = ([tuple(c for c in space if c >> x & 1 == label) for label in (0, 1)] for x in range(n))
        return max((1 + min(map(depth, pair)) for pair in halves if all(pair)), default=0)

    return depth(tuple(concepts))


def lesson(n, c, concepts):
    return min(
        s.bit_count() for s in range(1 << n) if all((c ^ other) & s for other in concepts if other != c)
    )


def brute_teaching(n, concepts):
    return max(lesson(n, c, concepts) for c in concepts)


def brute_recursive(n, concepts):
    size, easiest = min((lesson(n, c, concepts), c) for c in concepts)
    rest = [c for c in concepts if c != easiest]
    return max(size, brute_recursive(n, rest)) if rest else 0


def brute_sq(n, concepts, level=None):
    return max(
        d
        for d in range(1, len(concepts) + 1)
        for some in combinations(concepts, d)
        if all(
            abs(n - 2 * (a ^ b).bit_count()) <= n * (Fraction(1, d) if level is None else level)
            for a, b in combinations(some, 2)
        )
    )


BRUTE = {
    "vc": brute_vc,
    "littlestone": brute_littlestone,
    "teaching": brute_teaching,
    "recursive-teaching": brute_recursive,
    "sq": brute_sq,
}


@pytest.mark.parametrize("measure", BRUTE)
@given(data=st.data())
def test_measure_is_as_defined_and_certified(measure, data):
    n, concepts = data.draw(classes(concepts=9 if measure == "sq" else 24))
    result, value = dimension(unpacked(concepts, n), measure), BRUTE[measure](n, concepts)
    assert (result.lower, result.upper) == (value, value)
    assert f") is {value}" in replay(result.certificate).statement


@given(classes(concepts=8), st.fractions(0, 1, max_denominator=6))
def test_sq_dimension_at_a_given_correlation(cls, level):
    n, concepts = cls
    assert dimension(unpacked(concepts, n), "sq", correlation=level).value == brute_sq(n, concepts, level)


@pytest.mark.parametrize("at_once", [0, growth.AT_ONCE])
@given(cls=classes(concepts=24) | symmetric_classes())
def test_growth(at_once, cls):
    n, concepts = cls
    with patch.object(growth, "AT_ONCE", at_once):
        result = dimension(unpacked(concepts, n), "growth", size=n)
    assert result.values == brute_growth(n, concepts)
    assert all(a <= b for a, b in zip(result.values, result.details["sauer_shelah"], strict=True))


@pytest.mark.parametrize("n", [32, 33, 64])
def test_growth_reads_the_last_bit_of_a_word(n):
    assert dimension(unpacked([0, 1, 2, 1 << n - 1, 1 << n - 2], n), "growth", size=n).values[:5] == [
        2,
        3,
        4,
        5,
        5,
    ]
    cls = from_matrix(unpacked([0, 1 << n - 1, 1 << n - 2], n), range(n), str)
    assert growth._best_of_all(cls, 2).tolist() == [3, n - 2, n - 1]


@given(classes())
def test_rademacher_complexity(cls):
    n, concepts = cls
    best = [max(n - 2 * (c ^ signs).bit_count() for c in concepts) for signs in range(1 << n)]
    assert dimension(unpacked(concepts, n), "rademacher").details["exact"] == str(Fraction(sum(best), n << n))


def test_rademacher_interval_holds_the_value():
    """The two constants have E|σ_1 + ... + σ_m|/m, which is C(m, m/2)/2^m."""
    result = dimension([[0] * 30, [1] * 30], "rademacher")
    assert result.lower < 155117520 / 2**30 < result.upper < result.lower + 0.01
    assert result.exit_status == 0 and result.value is None and result.certificate is None


@given(symmetric_classes(), st.integers(1, 3))
def test_cases_cover_every_set_up_to_symmetry(cls, depth):
    n, concepts = cls
    generators = symmetry.symmetries(from_matrix(unpacked(concepts, n), range(n), str), NEVER)
    for g in generators:
        assert sorted(sum((c >> x & 1) << int(g[x]) for x in range(n)) for c in concepts) == concepts
    covered = [
        frozenset([*chosen, *more])
        for chosen, allowed in symmetry.cases(generators, np.ones(n, bool), depth)
        for more in combinations(np.flatnonzero(allowed).tolist(), depth + 1 - len(chosen))
    ]
    for points in covered:
        covered += {frozenset(g[list(points)].tolist()) for g in generators} - set(covered)
    assert set(covered) == set(map(frozenset, combinations(range(n), depth + 1)))


@given(symmetric_classes())
def test_vc_dimension_with_symmetry(cls):
    n, concepts = cls
    with patch.object(vc, "TINY", 0):
        assert dimension(unpacked(concepts, n)).value == brute_vc(n, concepts)


@given(symmetric_classes())
def test_littlestone_dimension_with_symmetry(cls):
    n, concepts = cls
    with patch.object(littlestone, "SYMMETRIC_FROM", 1):
        assert dimension(unpacked(concepts, n), "littlestone").value == brute_littlestone(n, concepts)


def test_a_few_twins_do_not_split_the_search():
    swaps = [np.r_[0:i, i + 1, i, i + 2 : 200] for i in range(0, 20, 2)]
    assert len(list(symmetry.cases(swaps, np.ones(200, bool), 4))) == 1


@settings(max_examples=100)
@given(st.integers(0, 2**32), st.integers(6, 7), st.integers(22, 34))
def test_dealing_and_packing_lose_no_planted_set(seed, d, n):
    """With so few concepts to spare, hardly any other set is shattered."""
    rng = np.random.default_rng(seed)
    rows = 2**d + 2 ** (d - 1)
    matrix, planted = rng.random((n, rows)) < 0.5, [0, *rng.choice(range(1, n), d - 1, replace=False)]
    matrix[planted, : 1 << d] = unpacked(range(1 << d), d).T
    padded = np.pad(rng.permutation(matrix, axis=1), ((0, 0), (0, -rows % 64)))
    columns = np.ascontiguousarray(np.packbits(padded, axis=1, bitorder="little")).view(np.uint64)
    found = compiled(vc_kernels.extend)(columns, rows, 1, d, np.zeros(2, np.uint8))
    assert len(np.unique(matrix[found], axis=1).T) == 1 << d


@pytest.mark.parametrize(("seed", "density"), list(product(range(2), (0.15, 0.3, 0.5))))
def test_compiled_search_agrees_with_the_checker(seed, density):
    matrix = np.random.default_rng(seed).random((1600 if density < 0.2 else 800, 24 - 2 * seed)) < density
    d = dimension(matrix).value
    assert not shatters_some(from_matrix(matrix, range(matrix.shape[1]), str), d + 1, NEVER)


@given(st.integers(1, 8), st.floats(0, 1), st.integers(0, 999), st.sampled_from(["closed", "open"]))
def test_neighborhoods(n, p, seed, kind):
    graph = nx.gnp_random_graph(n, p, seed)
    concepts = {sum(1 << u for u in graph[v]) | (kind == "closed") << v for v in graph}
    assert dimension(graph, neighborhoods=kind).value == brute_vc(n, concepts)


@pytest.mark.parametrize("measure", [*BRUTE, "growth"])
def test_a_timeout_leaves_true_bounds(measure):
    matrix = np.random.default_rng(0).random((60, 12)) < 0.4
    options = {"size": 6} if measure == "growth" else {}
    hurried, patient = (dimension(matrix, measure, timeout=t, **options) for t in (1e-6, None))
    assert hurried.lower <= patient.value <= hurried.upper
    assert hurried.exit_status == 3 and not hurried and "time ran out" in hurried.upper_reason


def test_a_timeout_stops_a_compiled_search():
    result = dimension(np.random.default_rng(0).random((4000, 300)) < 0.5, timeout=0.3)
    assert 8 <= result.lower < result.upper == 11


@given(classes(), st.integers(1, 40))
def test_the_greedy_set_is_shattered(cls, entries):
    n, concepts = cls
    matrix = unpacked(concepts, n)
    with patch.object(vc, "GREEDY_ENTRIES", entries):
        points = vc.greedy(from_matrix(matrix, range(n), str), np.arange(n))
    assert len({tuple(row) for row in matrix[:, points]}) == 1 << len(points)


def test_a_timeout_before_the_compiler_is_done_says_so(colt, tmp_path, monkeypatch):
    np.save(tmp_path / "class.npy", np.random.default_rng(0).random((4000, 150)) < 0.5)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "empty"))
    run = colt("dimension", "class.npy", "--timeout", 3)
    assert run.returncode == 3 and "while the search was compiled" in run.stdout
    assert "between 9 and 11" in run.stdout
