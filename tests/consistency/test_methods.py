"""Each method of a portfolio alone: on small samples the quickest would hide the faults of the others."""

from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify.checker.certificate import Invalid
from colt_verify.checker.consistency import problems
from colt_verify.concepts.boolean import Term, terms
from colt_verify.concepts.samples import Sample, errors, ones
from colt_verify.consistency import conjunction, textbook
from colt_verify.consistency.dnf import covers, solve_dnf
from colt_verify.consistency.dnf.fractional import Relaxation, Weights
from colt_verify.consistency.dnf.refinement import Refutation, Subsample, decide
from colt_verify.consistency.dnf.search import Search
from colt_verify.consistency.findings import Question
from colt_verify.consistency.separation import separating_terms
from colt_verify.deadline import NEVER
from colt_verify.solvers import sat

randoms = st.randoms(use_true_random=True)


def finish(steps):
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


def random_sample(rng):
    n = rng.randint(4, 9)
    return Sample.of(
        n, [(x, rng.random() < 0.5) for x in rng.sample(range(2**n), rng.randint(8, 16) + n - 4)]
    )


def graph_sample(rng):
    n = rng.randint(5, 10)
    edges = [1 << u | 1 << v for u, v in combinations(range(n), 2) if rng.random() < 0.5]
    return Sample.of(n, [(1 << v, True) for v in range(n)] + [(edge, False) for edge in edges])


def is_cover(graph, cover):
    accepted = 0
    for term in cover:
        accepted |= graph.positives.accepted(term)
    return accepted == graph.positives.all and not any(map(graph.negatives.accepted, cover))


@pytest.mark.parametrize("make", [random_sample, graph_sample])
@given(randoms)
def test_symmetry_breaking_agrees_with_the_plain_encoding(make, rng):
    sample = make(rng)
    question = Question(sample, certify=True)
    search = Search(question, "term")
    finish(search.find_cliques())
    clique = search.clique[: rng.randint(0, len(search.clique))]
    for k in range(1, 5):
        outcome = finish(decide(search.graph, k, clique, Subsample(), question))
        assert isinstance(outcome, Refutation) == (sat.solve(textbook.encode(sample, k)) is None)
        if isinstance(outcome, Refutation):
            assert problems.DNF.lower_bound(sample, search.sat_bound(k, outcome).evidence(), NEVER) == k + 1
        else:
            assert len(outcome) <= k and is_cover(search.graph, outcome)


@pytest.mark.parametrize("make", [random_sample, graph_sample])
@given(randoms)
def test_weights_are_accepted_exactly_up_to_the_heaviest_term(make, rng):
    sample = make(rng)
    search = Search(Question(sample), "term")
    graph = search.graph
    chosen = rng.sample(range(len(graph.rivals)), min(8, len(graph.rivals)))
    weight = {p: rng.randint(1, 9) for p in chosen}
    groups = (group for size in range(1, 9) for group in combinations(chosen, size))
    fitting = (group for group in groups if not graph.negatives.accepted(graph.positives.box(group)))
    heaviest = max((sum(map(weight.get, group)) for group in fitting), default=0)
    lower = search.weights_bound(Weights(chosen, list(weight.values()), heaviest or 1))
    assert problems.DNF.lower_bound(sample, lower.evidence(), NEVER) == lower.bound
    with pytest.raises(Invalid):
        problems.DNF.lower_bound(sample, lower.evidence() | {"most": heaviest - 1}, NEVER)


@pytest.mark.parametrize("seed", range(4))
def test_the_relaxation_bounds_a_random_function_from_both_sides(seed):
    rng = Random(seed)
    sample = Sample.of(6, [(x, rng.random() < 0.5) for x in range(64)])
    search, least = Search(Question(sample), "term"), solve_dnf(sample).upper
    relaxation = Relaxation(search.graph, search.graph.positives.all, search.cover, rng, NEVER)
    lower = search.weights_bound(finish(relaxation.prove(0)))
    assert problems.DNF.lower_bound(sample, lower.evidence(), NEVER) == lower.bound == least
    assert finish(relaxation.dive(least - 1)) is None
    cover = finish(relaxation.dive(least))
    assert len(cover) == least and is_cover(search.graph, cover)


@given(randoms)
def test_the_conflict_graph_is_the_definition(rng):
    sample = random_sample(rng)
    graph = Search(Question(sample), "term").graph
    for p, x in enumerate(graph.positives.points):
        boxes = (Term(x & y, ~(x | y) % 2**sample.n) for y in graph.positives.points)
        assert list(ones(graph.rivals[p])) == [
            q for q, box in enumerate(boxes) if any(map(box, sample.negatives))
        ]


@given(randoms)
def test_heuristics_give_covers(rng):
    sample = random_sample(rng)
    graph = Search(Question(sample), "term").graph
    start = list(graph.positives.literals)
    for attempts in (
        covers.bottom_up(graph),
        covers.top_down(graph, rng),
        covers.local_search(graph, start, rng),
    ):
        found = [cover for (cover, _), _ in zip(attempts, range(80), strict=False) if cover is not None]
        assert all(is_cover(graph, cover) for cover in found) and (found or len(start) < 2)
    separating = separating_terms(sample.positives, sample.negatives)
    assert not errors(lambda x: any(term(x) for term in separating), sample)


@pytest.mark.parametrize("method", ["cores", "branch_and_bound"])
@given(randoms)
def test_each_method_finds_the_best_conjunction(method, rng):
    n = rng.randint(2, 5)
    rows = [(rng.getrandbits(n), rng.random() < 0.4) for _ in range(rng.randint(4, 14))]
    sample = Sample.of(n, [row for row in rows for _ in range(rng.choice([1, 1, 2, 5]))])
    least = min(errors(term, sample) for term in [*terms(n), Term(1, 1)])
    search = conjunction.Search(Question(sample, certify=True))
    for _ in getattr(search, method)():
        if search.lower.bound >= search.goal:
            break
    assert search.lower.bound == search.goal == least
    assert problems.CONJUNCTION.lower_bound(sample, search.lower.evidence(), NEVER) == least
