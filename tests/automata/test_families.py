from collections import Counter
from functools import reduce
from itertools import product
from operator import xor
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify.concepts.boolean import Parity
from colt_verify.concepts.graphs import Graph, is_coloring
from colt_verify.concepts.samples import errors
from colt_verify.consistency.solve import solve
from colt_verify.errors import InputError
from colt_verify.generation.generate import digest, generate
from colt_verify.reductions.generators import FAMILIES
from colt_verify.reductions.generators.coloring import coloring_encoding
from colt_verify.reductions.generators.graphs import klein_grid, mycielski, obstruction, padded
from colt_verify.solvers import sat

ANSWERS = pytest.mark.parametrize("answer", ["yes", "no"])
SMALL = [
    *(("dnf", n, {}) for n in (5, 6, 7, 11, 24, 25, 40)),
    ("dnf", 9, {"terms": 2}),
    ("dnf", 14, {"terms": 5}),
    ("dnf-random", 8, {"terms": 1}),
    ("dnf-random", 16, {}),
    ("dfa", 1, {}),
    ("dfa", 4, {"rows": 30}),
    ("dfa", 3, {"rows": 30, "symbols": 3}),
    ("conjunction", 8, {}),
    ("conjunction", 13, {}),
    ("network", 12, {}),
    ("network", 25, {}),
    ("parity", 1, {}),
    ("parity", 7, {}),
    ("parity", 7, {"noise": 0}),
]


def colorable(graph, k):
    return sat.solve(coloring_encoding(graph, k, []).cnf()[1]) is not None


@ANSWERS
@pytest.mark.parametrize(("problem", "size", "options"), SMALL)
def test_every_encoding_has_the_answer(problem, size, options, answer):
    instance = generate(problem, size, answer, seed=size, **options).instance
    for name, build in instance.encodings.items():
        if name != "weights":
            encoding = build()
            variables, clauses = encoding.cnf()
            clauses = list(clauses)
            assert all(0 < abs(v) <= variables for clause in clauses for v in clause)
            model = sat.solve(clauses)
            assert (model is not None) == (answer == "yes")
            assert model is None or instance.answered_by(encoding.decode(model))


@ANSWERS
@pytest.mark.parametrize(("problem", "size", "options"), [case for case in SMALL if case[0] != "network"])
def test_the_solvers_confirm_the_answer(problem, size, options, answer):
    instance = generate(problem, size, answer, **options).instance
    extra = {"errors": True} if problem == "parity" else {}
    solution = solve(problem.partition("-")[0], instance.sample, **extra)
    assert solution.answered and (solution.upper <= instance.bound) == (answer == "yes")
    assert instance.least in (None, solution.upper)


@pytest.mark.parametrize(("problem", "size", "options"), [*SMALL, ("dnf", 401, {}), ("cube-root", 16, {})])
def test_both_answers_have_one_shape(problem, size, options):
    yes, no = (generate(problem, size, answer, **options) for answer in ("yes", "no"))
    assert len(yes.sample) == len(no.sample)
    assert yes.manifest["witness"] and no.manifest["theorem"]
    assert not yes.manifest["theorem"] and not no.manifest["witness"]
    assert problem == "dfa" or yes.sample.n == no.sample.n == size


@ANSWERS
def test_graphs_of_400_vertices_are_regular_and_triangle_free(answer):
    generated = generate("dnf", 400, answer)
    graph = generated.instance.graph
    neighbors = graph.neighbors()
    assert Counter(mask.bit_count() for mask in neighbors) == {5: 400}
    assert not any(neighbors[u] & neighbors[v] for u, v in graph.edges)
    assert answer == "no" or is_coloring(graph, generated.manifest["details"]["coloring"])


@pytest.mark.parametrize(("length", "other"), list(product(range(3, 9), range(3, 6))))
def test_oddness_is_what_forbids_a_coloring(length, other):
    if length % 2 or other > 3:  # three rows close triangles
        assert colorable(klein_grid(length, other), 3) == (length % 2 == 0)
    assert colorable(mycielski(length, other - 2), 3) == (length % 2 == 0)


def test_an_obstruction_fits_at_every_size():
    for n in [*range(5, 200), 1999, 5000]:
        m = min(5 * n // 2, n * n // 4)
        graph, reason = obstruction(n, m, 3)
        assert graph.n <= n and len(graph.edges) <= m
        assert n < 25 or int(reason.split()[1]) % 2 == 1


@given(st.integers(4, 30), st.integers(2, 3), st.integers(0, 99))
def test_padding_keeps_the_planted_coloring(n, colors, seed):
    classes, m = [v % colors for v in range(n)], min(3 * n // 2, n * n // 4)
    graph = padded(Graph(0, ()), m, classes, Random(seed))
    assert len(graph.edges) == m and is_coloring(graph, classes)


@ANSWERS
def test_parity_has_its_stated_optimum_and_groups(answer):
    generated = generate("parity", 6, answer, rows=40, noise=0.2)
    sample, least = generated.sample, generated.manifest["least"]
    assert min(errors(Parity(mask), sample) for mask in range(64)) == least == 8 + (answer == "no")
    for group in generated.manifest["details"]["odd groups"]:
        assert reduce(xor, (sample.points[i - 1] for i in group)) == 0
        assert sum(sample.labels[i - 1] for i in group) % 2 == 1


@ANSWERS
@pytest.mark.parametrize("bits", [8, 64])
def test_cube_root_labels_follow_from_the_manifest(bits, answer):
    generated = generate("cube-root", bits, answer, rows=30, test=0, bit=2)
    details, sample = generated.manifest["details"], generated.sample
    N, d = int(details["N"]), int(details["d"])
    columns = [sample.names.index(name) for name in details["bits of y"]]
    ys = [sum((x >> column & 1) << j for j, column in enumerate(columns)) for x in sample.points]
    assert N.bit_length() == bits and all(pow(y, 3 * d, N) == y for y in ys)
    assert (tuple(pow(y, d, N) >> 2 & 1 for y in ys) == sample.labels) == (answer == "yes")


@pytest.mark.parametrize(("problem", "size"), [("dfa", 12), ("dfa-formula", 5)])
def test_test_words_are_new_and_labeled_by_the_target(problem, size):
    instance = generate(problem, size).instance
    assert set(instance.test.words).isdisjoint(instance.sample.words)
    assert instance.errors(instance.witness, instance.test) == 0
    assert 0.1 < sum(instance.sample.labels) / len(instance.sample) < 0.9


def test_a_sample_too_sparse_to_separate_the_states_has_no_known_minimum():
    assert generate("dfa", 20, rows=30).instance.least is None
    with pytest.raises(InputError, match="raise --rows"):
        generate("dfa", 20, "no", rows=30)


DIGESTS = {
    "dnf": "5e27c105a7cc37d3",
    "dnf-random": "27dc845e1eea3a42",
    "dfa": "21637e936d6abfc7",
    "dfa-formula": "3e21fcfc3fccb6a3",
    "conjunction": "69cafba4170f60de",
    "network": "4ebfb55b641cda1f",
    "parity": "b4990708953356dc",
    "cube-root": "d1953439fe6b636c",
}


@pytest.mark.parametrize("problem", FAMILIES)
def test_constructions_are_frozen(problem):
    """Stored manifests are graded by building their instance again."""
    cases = product((14, 31), FAMILIES[problem].answers)
    fingerprints = "".join(generate(problem, *case, seed=7).manifest["fingerprint"] for case in cases)
    assert digest(fingerprints)[:16] == DIGESTS[problem]
