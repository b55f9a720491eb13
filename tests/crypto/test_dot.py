import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify.concepts.automata import DFA, minimal, words
from colt_verify.errors import InputError
from colt_verify.formats.dot import dot_text, parse_dot, read_dot
from colt_verify.strategies import dfas

ODD = DFA(("a", "b"), ((1, 0), (0, 1)), frozenset({1}))
START = "digraph { __start0 -> p; "


@given(dfas(alphabet=("$", "0", "open door", "{")))
def test_round_trip(dfa):
    assert parse_dot(dot_text(dfa)) == dfa


@pytest.mark.parametrize(
    "text",
    [
        """// in the style of Graphviz's gallery
        DiGraph odd { rankdir=LR; size="8,5"
          node [shape = doublecircle]; q; node [shape = circle]
          "" [shape=none]; "" -> p
          p -> q -> p [label=a]; edge [label="b"]; p -> p; q:n -> q:s /* loops */ }""",
        'digraph{q[peripheries=2];i[shape=point];i->p;{rank=same;p q}p->q[label="a"]q->p[label=a]'
        "p->p[label=b]q->q[label=b]p->q[style=invis]}",
        '# Windows\r\nstrict digraph "x" {\r\n__start0->0\r\n1 [shape="doublecircle" label="a|b"]\r\n'
        "0->1[label=a];1->0[label=a];subgraph s {0->0[label=b];1->1[label=b]}\r\n}\r\n",
    ],
)
def test_dialects(text):
    assert parse_dot(text) == ODD


def test_lists_of_symbols_and_missing_edges():
    dfa = parse_dot(START + r'q [shape=doublecircle]; p -> q [label="a, b\nc"] }')
    assert dfa == DFA(("a", "b", "c"), ((1, 1, 1), (2, 2, 2), (2, 2, 2)), frozenset({1}))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected 'digraph'"),
        ("graph { p -- q }", "expected 'digraph'"),
        ("digraph { p -> q [label=a] }", "no start state"),
        (START + "__start1 -> q }", "second start"),
        (START + "p -> q [label=a]\np -> p [label=a] }", "line 2: p has two edges for 'a'"),
        (START + "p -> q }", "reads no symbol"),
        (START + 'p -> q [label="a/1"] }', "Mealy"),
        (START + 'p [label="p|1"]; p -> p [label=a] }', "Moore"),
        (START + "p -> q [label=<a>] }", "HTML"),
        (START + "p -> q [label=a]", "end of the file"),
        (START + 'p -> q [label="a] }', "text in quotes"),
        (START + "} digraph {}", "expected the end"),
        ("digraph " + "{" * 1000, "nested"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_dot(text)


@given(st.data())
def test_damage_gives_a_dfa_or_a_message(data):
    text = dot_text(ODD)
    at = data.draw(st.integers(0, len(text)))
    damaged = text[:at] + data.draw(st.text('{}[]"->=,;/*\\ s0', max_size=3)) + text[at + 2 :]
    try:
        dfa = parse_dot(damaged)
    except InputError as error:
        assert "the DOT text" in str(error)
    else:
        assert all(len(row) == len(dfa.alphabet) and set(row) <= set(range(dfa.size)) for row in dfa.delta)


@pytest.mark.parametrize("symbol", ["a,b", "a/b", '"', "", " a", "ε"])
def test_a_symbol_that_would_be_misread_is_not_written(symbol):
    with pytest.raises(InputError, match="misread"):
        dot_text(DFA((symbol,), ((0,),), frozenset()))


@pytest.mark.parametrize(
    ("name", "states", "accepted", "rejected"),
    [
        ("aalpy-tomita_3", 5, "100", "10"),
        ("aalpy-simple_abc_dfa", 2, "ca", "ab"),
        ("automatalib-dfa", 4, "ab", "b"),
    ],
)
def test_files_of_other_tools(shared, name, states, accepted, rejected):
    dfa = read_dot(shared / f"data/automata/{name}.dot")
    assert (dfa.size, minimal(dfa).size, dfa(accepted), dfa(rejected)) == (states, states, True, False)


def test_a_mealy_machine_is_refused(shared):
    with pytest.raises(InputError, match=r"line 6: 'a/0' .* Mealy machine"):
        read_dot(shared / "data/automata/aalpy-Angluin_Mealy.dot")


def test_aalpy_loads_what_we_write(tmp_path):
    from aalpy.utils import load_automaton_from_file

    from colt_verify.concepts.formulas import Gate, Literal
    from colt_verify.reductions.crypto.automata import stack_dfa

    dfa = stack_dfa(Gate("xor", Literal(0), Literal(1)), 2)
    (tmp_path / "f.dot").write_text(dot_text(dfa), encoding="utf-8")
    theirs = load_automaton_from_file(tmp_path / "f.dot", "dfa")
    for word in filter(None, words(dfa.alphabet, 7)):
        symbols = [symbol if symbol == "$" else int(symbol) for symbol in word]
        assert theirs.execute_sequence(theirs.initial_state, symbols)[-1] == dfa(word)
