from hypothesis import find, given
from hypothesis import strategies as st

from colt_verify import strategies
from colt_verify.concepts.automata import minimal
from colt_verify.concepts.graphs import Graph
from colt_verify.concepts.samples import consistent


@given(strategies.graphs(min_vertices=2, max_vertices=6))
def test_graphs_are_in_normal_form(graph):
    assert 2 <= graph.n <= 6 and graph == Graph.of(graph.n, graph.edges)


@given(st.data())
def test_samples_agree_with_their_targets(data):
    dnf, dfa = data.draw(strategies.dnfs(4)), data.draw(strategies.dfas(alphabet="abc"))
    assert consistent(dnf, data.draw(strategies.samples(min_variables=4, target=dnf)))
    assert all(dfa(word) == label for word, label in data.draw(strategies.word_samples(target=dfa)))


def test_examples_shrink():
    assert find(strategies.dfas(), lambda dfa: minimal(dfa).size > 1).size == 2
    assert (
        len(find(strategies.samples(contradictory=True), lambda s: set(s.positives) & set(s.negatives))) == 2
    )
