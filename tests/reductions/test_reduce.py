"""Each name of `colt reduce`, with its witness maps."""

import networkx as nx
import pytest

from colt_verify import InputError, reduce, solve
from colt_verify.concepts.boolean import CNF, DNF, Clause, Term
from colt_verify.concepts.graphs import atlas_graphs
from colt_verify.concepts.samples import Sample, consistent
from colt_verify.consistency import reference
from colt_verify.consistency.dnf import solve_dnf
from colt_verify.deadline import NEVER
from colt_verify.reductions.coloring import graph_sample

SETS = [{"a", "b"}, {"b", "c"}, {"c", "d"}]


def test_a_graph_is_colored_through_the_solver(colt, tmp_path):
    (tmp_path / "g.txt").write_text("ann bo\nbo cy\ncy ann\ncy di\n")
    assert colt("reduce", "coloring-to-dnf", "g.txt", "-o", "g.csv", "--json").json["examples"] == 8
    (tmp_path / "h.json").write_text(colt("solve", "dnf", "g.csv", "--json").stdout)
    colors = reduce(
        "coloring-to-dnf", tmp_path / "g.txt", tmp_path / "c.csv", backward=tmp_path / "h.json"
    ).value
    assert len({colors["ann"], colors["bo"], colors["cy"]}) == 3 and colors["cy"] != colors["di"]
    assert reduce("coloring-to-dnf", tmp_path / "g.txt", forward=tmp_path / "c.csv").sizes["terms"] == 3


@pytest.mark.parametrize(
    ("name", "colors"), [("myciel3", 4), ("queen5_5", 5), ("mug88_1", 4), ("games120", 9)]
)
def test_published_chromatic_numbers(shared, tmp_path, name, colors):
    reduce("coloring-to-dnf", shared / "data" / "graphs" / f"{name}.col", tmp_path / "g.csv")
    solution = solve("dnf", tmp_path / "g.csv")
    assert solution.lower == solution.upper == colors


def test_the_dnf_solver_gives_the_chromatic_number_on_the_whole_atlas():
    graphs = [graph for n in range(1, 8) for graph in atlas_graphs(n)]
    terms = [solve_dnf(graph_sample(graph), None, NEVER).upper for graph in graphs]
    assert terms == list(map(reference.chromatic_number, graphs))
    assert sum(k <= 3 for k in terms) == 1 + 2 + 4 + 10 + 29 + 119 + 667


def test_set_cover():
    sample = reduce("cover-to-conjunction", SETS).value
    best = reference.fewest_errors(reference.conjunctions(3), sample)
    assert reduce("cover-to-conjunction", SETS, backward=best).value == [1, 3]
    assert reduce("cover-to-conjunction", SETS, forward=[1, 2, 3]).sizes["errors"] == 3


def test_set_splitting(tmp_path):
    sample = reduce("splitting-to-network", SETS).value
    assert consistent(
        reduce("splitting-to-network", SETS, tmp_path / "n.json", forward=["a", "c"]).value, sample
    )
    assert reduce("splitting-to-network", SETS, backward=tmp_path / "n.json").value == ["a", "c"]
    red = reduce("splitting-to-network", SETS, backward=reference.three_node_network(sample)).value
    assert red in (["a", "c"], ["b", "d"])


def test_a_learner_colors_and_fits():
    cycle = nx.cycle_graph(5)
    colors = reduce("coloring-to-learning", cycle, size=3).value
    assert all(colors[u] != colors[v] for u, v in cycle.edges)
    assert reduce("coloring-to-learning", cycle, size=2).value is None
    parity = Sample.of(2, [(x, x in (1, 2)) for x in range(4)])
    assert consistent(reduce("consistency-to-learning", parity, size=2).value, parity)
    assert reduce("consistency-to-learning", parity, size=1).value is None


@pytest.mark.parametrize(
    ("name", "concept", "options"),
    [
        ("k-term-dnf-to-k-cnf", DNF((Term(1, 2), Term(4))), {}),
        ("k-cnf-to-conjunction", CNF((Clause(1, 2), Clause(4))), {"size": 2}),
        ("dnf-to-dual", DNF((Term(1, 2), Term(4))), {}),
        ("dnf-to-monotone-dnf", DNF((Term(1, 2), Term(4))), {}),
    ],
)
def test_a_recoding_there_and_back(tmp_path, name, concept, options):
    sample = Sample.of(3, [(x, concept(x)) for x in range(8)])
    image = reduce(name, sample, **options).value
    assert consistent(reduce(name, sample, tmp_path / "h.txt", forward=concept, **options).value, image)
    assert consistent(reduce(name, sample, backward=tmp_path / "h.txt", **options).value, sample)


@pytest.mark.parametrize(
    ("name", "source", "options", "cause"),
    [
        ("coloring", nx.path_graph(2), {}, "no reduction called"),
        ("coloring-to-dnf", nx.path_graph(2), {"forward": [1, 1]}, "the edge 0 1 has one color"),
        ("coloring-to-dnf", nx.path_graph(2), {"backward": Term()}, "mislabels example 3"),
        ("coloring-to-dnf", nx.empty_graph(20_000), {}, "the limit is"),
        ("coloring-to-dnf", nx.path_graph(2), {"seed": 1}, "has no option seed"),
        ("coloring-to-dnf", nx.path_graph(2), {"output": "g.xlsx"}, "must end in .csv"),
        ("coloring-to-dnf", "g.csv", {"output": "g.csv"}, "is the input file"),
        ("coloring-to-learning", nx.path_graph(2), {}, "needs the option --size"),
        ("coloring-to-learning", nx.path_graph(2), {"size": -1}, "size is -1"),
        ("coloring-to-learning", nx.path_graph(2), {"size": 2, "seed": "x"}, "seed is 'x'"),
        ("coloring-to-learning", nx.path_graph(2), {"size": 2, "learner": "x"}, "learner is 'x'"),
        ("cover-to-conjunction", SETS, {"forward": [1]}, "misses the item c"),
        ("splitting-to-network", SETS, {"forward": ["a"]}, "set 2 has only one color"),
        ("splitting-to-network", [{1}], {}, "fewer than two items"),
    ],
)
def test_bad_input(name, source, options, cause):
    with pytest.raises(InputError, match=cause):
        reduce(name, source, **options)
