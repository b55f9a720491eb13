"""Right reductions are proved or checked, and wrong ones are refuted on the smallest instance."""

import runpy
from dataclasses import replace
from functools import cache
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from colt_verify import InputError, Problem, Reduction, Sizes, Verdict
from colt_verify.concepts.boolean import DNF
from colt_verify.concepts.graphs import Graph, atlas_graphs
from colt_verify.concepts.samples import ones
from colt_verify.deadline import Deadline
from colt_verify.reducibility.builtin import (
    CLIQUE,
    COLORING,
    GRAPH,
    INDEPENDENT_SET,
    THREE_NODE,
    VERTEX_COVER,
)
from colt_verify.reducibility.symbolic import INTEGER, SET, count, each, if_, upto
from colt_verify.reductions.coloring import COLORING_TO_DNF, graph_sample
from colt_verify.reductions.recodings import DNF_TO_MONOTONE, DUALITY, K_CNF_TO_CONJUNCTION
from colt_verify.reductions.splitting import SPLITTING_TO_NETWORK
from colt_verify.suite.claim import Effort
from colt_verify.suite.discovery import claims_in

EXAMPLES = Path(__file__).parents[2] / "examples"
FORWARD, BACKWARD, SIZE = "forward direction", "backward direction", "size bound"
EQUATION = "equation g(c)(f(x)) = c(x)"
TINY = Sizes(labeled=2, larger=0)


@cache
def example(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))


def run(reduction, **changes):
    return replace(reduction, **changes).check().run(Effort(Deadline.after(120)))


BROKEN = {
    "coloring.dropped-edge": (BACKWARD, "(Graph(n=2, edges=[(0, 1)]), 1)"),
    "coloring.dropped-vertex": (BACKWARD, "(Graph(n=1, edges=[]), 1)"),
    "coloring.only-adjacent-numbers": (BACKWARD, "(Graph(n=3, edges=[(0, 2)]), 1)"),
    "coloring.one-term-more": (BACKWARD, "(Graph(n=1, edges=[]), 1)"),
    "coloring.one-term-less": (FORWARD, "(Graph(n=1, edges=[]), 1)"),
    "coloring.size-forgets-vertices": (SIZE, "(Graph(n=1, edges=[]), 1)"),
    "coloring.term-of-the-class-itself": (FORWARD, "(Graph(n=1, edges=[]), 1)"),
    "coloring.only-the-first-colors": (FORWARD, "(Graph(n=2, edges=[]), 2)"),
    "coloring.assumes-no-negation": (BACKWARD, "(Graph(n=3, edges=[(0, 1)]), 3)"),
    "coloring.third-term-ignored": (BACKWARD, "(Graph(n=3, edges=[]), 3)"),
    "coloring.colors-from-one": (BACKWARD, "(Graph(n=1, edges=[]), 1)"),
    "cover.no-copies": (BACKWARD, "(SetSystem(n=1, sets=[{}, {0}]), 1)"),
    "cover.sets-are-free": (BACKWARD, "(SetSystem(n=0, sets=[{}]), 0)"),
    "cover.trusts-every-conjunction": (BACKWARD, "(SetSystem(n=1, sets=[{0}]), 2)"),
    "cover.negated-variables": (FORWARD, "(SetSystem(n=0, sets=[{}]), 1)"),
    "splitting.no-extra-points": (BACKWARD, "SetSystem(n=2, sets=[{0, 1}])"),
    "splitting.dropped-set": (BACKWARD, "SetSystem(n=2, sets=[{0, 1}])"),
    "splitting.or-gate": (FORWARD, "SetSystem(n=0, sets=[])"),
    "splitting.threshold-one": (FORWARD, "SetSystem(n=0, sets=[])"),
    "splitting.assumes-weight-minus-one": (BACKWARD, "SetSystem(n=2, sets=[{0, 1}])"),
    "dual.labels-kept": (EQUATION, "(1, 1)"),
    "dual.literals-negated": (EQUATION, "(1, 1)"),
    "monotone.shift-by-one-less": (EQUATION, "(1, 1)"),
    "monotone.pull-back-forgets-negations": ("pull-back", "(1, 1)"),
    "k-term.first-clauses-only": (EQUATION, "(2, 2)"),
    "k-term.linear-size": (SIZE, "(1, 1)"),
}


@pytest.mark.parametrize("claim", claims_in(EXAMPLES / "broken_reductions.py"), ids=lambda claim: claim.id)
def test_a_broken_reduction_fails_on_its_smallest_instance(claim):
    result = claim.check.run(Effort())
    case = result.counterexample
    assert result.verdict is Verdict.REFUTED
    assert (case["fails"], case.get("instance", case.get("parameter"))) == BROKEN[claim.id]


def test_files_of_users(colt):
    names = ["independent_set_to_cover", "subset_sum_to_partition", "conjunction_to_halfspace"]
    files = [EXAMPLES / f"{name}.py" for name in names]
    assert all(len(file.read_text().splitlines()) <= 35 for file in files)
    done = colt("verify", *files, "--json")
    assert [result["verdict"] for result in done.json["results"]] == ["proved", "checked", "checked"]
    assert done.returncode == 0


def test_sat_to_clique_needs_its_test_for_contradiction():
    file = example("sat_to_clique")

    def careless(x):
        V = file["vertices"](x)
        edges = [(u, v) for v in range(len(V)) for u in range(v) if V[u][0] != V[v][0]]
        return Graph.of(len(V), edges), len(x[1].clauses)

    assert run(file["reduction"], sizes=TINY).verdict is Verdict.CHECKED
    result = run(file["reduction"], instance_map=careless)
    assert "a no-instance maps to a yes-instance" in result.scope
    assert result.counterexample["instance"] == "(1, (x1) and (not x1))"


def test_a_bug_that_isomorphism_hides():
    def without_first_edge(x):  # if it is 0–1 and another follows; the atlas has no such graph this small
        graph, k = x
        return graph_sample(Graph(graph.n, graph.edges[graph.edges == ((0, 1), (1, 2)) :])), k

    plain = replace(COLORING_TO_DNF, symbolic=False, instance_map=without_first_edge)
    hidden = run(plain, sizes=Sizes(labeled=2, unlabeled=3, larger=0, witnesses=500))
    assert hidden.verdict is Verdict.CHECKED
    assert "labeled instance up to 2 vertices" in hidden.scope and "isomorphism up to 3" in hidden.scope
    assert (
        run(plain, sizes=Sizes(labeled=3, witnesses=500)).counterexample["instance"]
        == "(Graph(n=3, edges=[(0, 1), (1, 2)]), 2)"
    )


def test_a_backward_map_meets_every_contradictory_term():
    def backward(x, dnf):
        return [] if any(t.plain & t.negated == 2 for t in dnf.terms) else COLORING_TO_DNF.backward(x, dnf)

    result = run(COLORING_TO_DNF, symbolic=False, backward=backward)
    assert "x2 and not x2" in result.counterexample["witness of the image"]


def test_one_query_covers_every_real_witness():
    def backward(system, network):  # wrong only for a weight that no solver would choose
        return if_(network.first.weights[0] == 1234, set(), SPLITTING_TO_NETWORK.backward(system, network))

    result = run(SPLITTING_TO_NETWORK, backward=backward)
    assert result.counterexample["instance"] == "SetSystem(n=2, sets=[{0, 1}])"
    assert "1234" in result.counterexample["witness of the image"]


def test_sampled_witnesses_are_only_observed():
    result = run(SPLITTING_TO_NETWORK, symbolic=False, target=replace(THREE_NODE, shapes=None), sizes=TINY)
    assert result.verdict is Verdict.OBSERVED


def test_hypothesis_finds_and_shrinks_a_larger_bug():
    def forward(x, colors):
        return COLORING_TO_DNF.forward(x, colors) if x[0].n < 8 else DNF(())

    result = run(COLORING_TO_DNF, symbolic=False, forward=forward, sizes=Sizes(labeled=1, larger=10))
    assert "Hypothesis" in result.scope
    assert result.counterexample["instance"] == "(Graph(n=8, edges=[]), 1)"


def test_z3_finds_a_bug_beyond_every_test():
    def instance_map(x):
        return x[0], x[0].n - x[1] - if_((x[0].n >= 50) & (x[1] < 9), 1, 0)

    result = run(example("independent_set_to_cover")["reduction"], instance_map=instance_map, sizes=TINY)
    assert result.verdict is Verdict.REFUTED
    assert result.counterexample["instance"] == "(Graph(n=50, edges=[]), 0)"


def test_what_z3_cannot_encode_is_only_checked():
    def instance_map(x):
        return GRAPH(x[0].n, x[0].edges), each([x[0].n - x[1]], lambda k: k, only=lambda k: k == k)[0]

    result = run(example("independent_set_to_cover")["reduction"], instance_map=instance_map, sizes=TINY)
    assert result.verdict is Verdict.CHECKED and "not proved" in result.scope


def identity(problem, **changes):
    same = {"instance_map": lambda x: x, "forward": lambda x, w: w, "backward": lambda x, w: w}
    return Reduction("identity", problem, problem, **{**same, "size_bound": problem.size, **changes})


PROPER_SUBSET = Problem(
    "proper subset",
    shapes=(INTEGER, SET),
    solves=lambda n, S: (upto(n) >= S) & (count(S) < n),
    size=lambda n: n,
)


def test_a_symbolic_problem_needs_no_list_of_instances():
    assert run(identity(PROPER_SUBSET, symbolic=True)).verdict is Verdict.PROVED
    result = run(identity(PROPER_SUBSET, symbolic=True), forward=lambda n, S: S | {0})
    assert (result.counterexample["instance"], result.counterexample["witness"]) == ("1", "{}")
    assert run(identity(PROPER_SUBSET)).verdict is Verdict.UNKNOWN


def test_a_problem_without_instances_is_vacuous():
    impossible = replace(PROPER_SUBSET, is_instance=lambda n: (n > 1) & (n < 1))
    assert run(identity(impossible, symbolic=True)).verdict is Verdict.VACUOUS


def test_a_map_cannot_alter_the_instance_that_it_is_judged_by():
    has_zero = Problem(
        "finding a zero",
        solves=lambda xs, i: xs[i] == 0,
        size=len,
        candidates=lambda xs: range(len(xs)),
        instances=lambda n: [[1] * n, [0] * n],
    )

    def clear(xs):
        xs[:] = [0] * len(xs)
        return xs

    assert run(identity(has_zero)).verdict is Verdict.CHECKED
    assert run(identity(has_zero, instance_map=clear)).counterexample["instance"] == "[1]"


@pytest.mark.parametrize("form", [list, np.array, iter, lambda colors: dict(enumerate(colors))])
def test_a_witness_may_come_in_any_natural_form(form):
    assert run(identity(COLORING, backward=lambda x, colors: form(colors), sizes=TINY))


def test_a_problem_without_a_solver_is_checked_as_far_as_its_candidates_allow(monkeypatch):
    monkeypatch.setattr("colt_verify.reducibility.reduction_check.PATIENCE", 8)
    slow = replace(INDEPENDENT_SET, solve=None, sizes=Sizes(labeled=2, unlabeled=7, larger=0))
    assert "isomorphism up to 3 vertices, with k ≤ n (20 yes, 5 no)" in run(identity(slow)).scope


def test_a_wrong_solver_makes_no_verdict():
    with pytest.raises(InputError, match="misses a witness"):
        run(identity(COLORING), target=replace(COLORING, solve=lambda x: None))


def test_reductions_compose():
    cover = example("independent_set_to_cover")["reduction"]

    def complement(x):
        return Graph.from_networkx(nx.complement(_networkx(x[0]))), x[1]

    first = Reduction(
        "clique-to-independent-set",
        CLIQUE,
        INDEPENDENT_SET,
        instance_map=complement,
        forward=lambda x, S: set(ones(S)),
        backward=lambda x, S: S,
        size_bound=lambda x: x[0].n ** 2,
        sizes=Sizes(labeled=3, larger=0),
    )
    assert run(first.then(cover)).verdict is Verdict.CHECKED
    assert run(replace(first, instance_map=lambda x: x).then(cover)).verdict is Verdict.REFUTED
    back = replace(cover, source=VERTEX_COVER, target=INDEPENDENT_SET)
    assert run(cover.then(back), sizes=TINY).verdict is Verdict.PROVED
    with pytest.raises(InputError, match="ends at vertex cover, but"):
        cover.then(cover)


def test_prediction_reductions_compose():
    assert run(DUALITY.then(K_CNF_TO_CONJUNCTION), larger=0).verdict is Verdict.CHECKED
    careless = replace(DUALITY, flips_labels=False).then(K_CNF_TO_CONJUNCTION)
    assert run(careless).verdict is Verdict.REFUTED


def test_z3_finds_a_larger_bug_in_a_recoding():
    def example_map(p, x):
        return DNF_TO_MONOTONE.example_map(p, x) - if_(p[0] > 3, {3}, set())

    result = run(DNF_TO_MONOTONE, example_map=example_map, sizes=[1], larger=0)
    assert "found by Z3" in result.scope and result.counterexample["parameter"] == "(4, 1)"


def _networkx(graph):
    drawn = nx.empty_graph(graph.n)
    drawn.add_edges_from(graph.edges)
    return drawn


@pytest.mark.parametrize("problem", [CLIQUE, INDEPENDENT_SET, VERTEX_COVER, COLORING], ids=lambda p: p.name)
def test_a_solver_agrees_with_brute_force(problem):
    for graph in atlas_graphs(5):
        answers = []
        for x in problem.of_graph(graph, None):
            answers.append(problem.solve(x) is not None)
            assert answers[-1] == any(problem.solves(x, w) for w in problem.candidates(x))
        assert answers.count(True) == 1
