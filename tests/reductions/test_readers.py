"""Graphs, set systems and witnesses, as people save them."""

from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colt_verify import InputError
from colt_verify.concepts.boolean import CNF, DNF, Clause, Term
from colt_verify.concepts.graphs import Graph
from colt_verify.concepts.set_systems import SetSystem
from colt_verify.formats import witnesses
from colt_verify.formats.aiger import read_aiger
from colt_verify.formats.graphs import from_graph6, named_graph, read_graph
from colt_verify.formats.set_systems import named_sets

PAW = Graph(4, ((0, 1), (0, 2), (1, 2), (2, 3)))
NAMES = ("x1", "x2", "x3")
NETWORK = Path(__file__).with_name("data") / "network-v1.json"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("readers") / "input.txt"

    def save(text):
        path.write_bytes(text.encode())
        return path

    return save


GRAPHS = [
    "c a paw\np edge 4 4\ne 1 2\ne 1 3\ne 2 3\ne 3 4\n",
    "\ufeffP COL 4 8\r\nE 1 2\r\nE 1 3\r\n\r\nE 3 2\r\nE 3 4\r\n",
    "Cx\n",
    "# a paw\n1 2\n1\t3\n2 3\n3 4",
    "4 4\n0 1\n0 2\n1 2\n2 3\n",
    "1 2 {}\n1 3 {'weight': 2}\n2 3 {}\n3 4 {}\n",
    "source,target,weight\n1,2,0.5\n1,3,1\n2,3,7\n3,4,2\n",
    "weight,source,target\n9,1,2\n9,1,3\n9,2,3\n9,3,4\n",
    ",source,target\n0,1,2\n1,1,3\n2,2,3\n3,3,4\n",
    "My graph\n\nTarget;Source;Note\na;b;old\na;c;new\nb;c;new\nc;d;old\n",
    "New York,C#\nNew York,Le Mans\nC#,Le Mans\nLe Mans,Oslo\n",
]


@pytest.mark.parametrize("text", GRAPHS)
def test_one_graph_in_many_forms(saved, text):
    assert read_graph(saved(text)) == PAW


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("p edge 3 3\ne 1 2\n", "announces 3 edges but lists 1"),
        ("p edge 3 1\ne 1 4\n", "line 2: the edge 1 4 leaves"),
        ("p edge 3 1\ne 2 2\n", "--drop-loops"),
        ("p edge 99999999999 0\n", "the limit is"),
        ("2 3\n1 2\n1 3\n", "may be an edge or may count"),
        ("1 2 3\n2 3\n3 4\n", "line 1"),  # adjacency lists
        ("a,b\nb,\n", "line 2: expected two vertices"),
        ("Cx\nCx\n", "holds 2 graphs"),
        ("", "is empty"),
    ],
)
def test_bad_graphs(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        named_graph(saved(text))


@pytest.mark.parametrize("n", [0, 1, 5, 62, 63, 70])
def test_graph6_is_read_as_networkx_writes_it(n):
    graph = nx.gnp_random_graph(n, 0.3, seed=n)
    assert from_graph6(nx.to_graph6_bytes(graph).decode()) == Graph.from_networkx(graph)


SYSTEMS = [
    "1 2 3\n3 4\n",
    "\ufeffMy sets\r\n1.0;2.0;3.0\r\n\r\n3.0;4.0;\r\n",
    "sep=;\n1;2;3\n3;4\n",
    "S1: {a, b, c}  # the first\nS2 = {c, d}\n",
]


@pytest.mark.parametrize("text", SYSTEMS)
def test_one_set_system_in_many_forms(saved, text):
    assert named_sets(saved(text)).system == SetSystem(4, (0b0111, 0b1100))


def test_an_empty_set_keeps_its_number(saved):
    assert named_sets(saved("{}\n{1, 2}\n")).system.sets == (0, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,1,0\n0,1,1\n", "not a row of a matrix"),
        ("NaN,2,3\n3,4\n", "line 1: 'NaN' is not a number"),
        ("S1,1,2\nS2,2,3\n", "line 1: '1' is not a word"),
        ("p hs 3 1\n1 2\n", "'p' is not a number"),
        ("# nothing\n", "lists no set"),
    ],
)
def test_bad_set_systems(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        named_sets(saved(text))


COLORINGS = [
    "1 r\n2 g\n3 b\n4 r\n",
    "Colour,Note,Vertex\n1,a,4\n2,b,2\n3,c,3\n1,d,1\n",
    "node;class\n1;r\n2;g\n3;b\n4;r\n",
    "[0, 1, 2, 0]\n",
    "color\n5\n6\n7\n5\n",
]


@pytest.mark.parametrize("text", COLORINGS)
def test_one_coloring_in_many_forms(saved, text):
    assert witnesses.read_coloring(saved(text), [1, 2, 3, 4]) == (0, 1, 2, 0)


@pytest.mark.parametrize("separator", " ,")
def test_a_written_coloring_is_read_back(saved, separator):
    colors = {"New York": 1, "a,b": 2, "c": 1}
    assert witnesses.read_coloring(saved(witnesses.coloring_text(colors, separator)), [*colors]) == (0, 1, 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1 a\n1 b\n2 a\n", "twice"), ("1 a\n2 b\n", "vertex 3 has no color"), ("a\nb\n", "2 colors")],
)
def test_bad_colorings(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        witnesses.read_coloring(saved(text), [1, 2, 3])


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=3))
def test_a_shown_formula_is_read_back(saved, parts):
    dnf, cnf = DNF(tuple(Term(*p) for p in parts)), CNF(tuple(Clause(*p) for p in parts))
    assert witnesses.read_dnf(saved(dnf.show(NAMES)), NAMES) == dnf
    assert witnesses.read_cnf(saved(cnf.show(NAMES)), NAMES) == cnf


def test_a_stored_network_of_version_1():
    network = witnesses.read_network(NETWORK)
    assert network.first.theta == network.second.theta == Fraction(-1, 2)
    assert [network(x) for x in range(4)] == [True, False, False, True]


READERS = [
    (named_graph, GRAPHS),
    (named_sets, SYSTEMS),
    (lambda path: witnesses.read_coloring(path, [1, 2, 3, 4]), COLORINGS),
    (lambda path: witnesses.read_dnf(path, NAMES), ["(x1 and not x2) or x3", '{"hypothesis": "x1 & ~x2"}']),
    (witnesses.read_network, [NETWORK.read_text()]),
    (read_aiger, ["aag 3 2 0 1 1\n2\n4\n6\n6 4 2\n", "aig 3 2 0 1 1\n6\n\x02\x02"]),
]
DAMAGE = st.sampled_from([*'\n\r\t ,;"#-.e019{}[]()²٣\x00', "", "nan", "inf", "1e999", "9" * 30, "9" * 5000])


@settings(max_examples=100)
@given(st.sampled_from(READERS), st.data())
def test_damage_gives_a_value_or_a_message(saved, reader, data):
    read, texts = reader
    text = data.draw(st.sampled_from(texts))
    for at, length, new in data.draw(
        st.lists(st.tuples(st.integers(0, len(text)), st.integers(0, 6), DAMAGE))
    ):
        text = text[:at] + new + text[at + length :]
    with suppress(InputError):
        assert read(saved(text)) is not None
