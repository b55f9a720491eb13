import pytest

from colt_verify.concepts.automata import DFA
from colt_verify.concepts.formulas import Gate, Literal
from colt_verify.concepts.samples import Sample
from colt_verify.errors import InputError
from colt_verify.formats.abbadingo import read_words
from colt_verify.formats.aiger import read_aiger
from colt_verify.formats.dot import read_dot
from colt_verify.reducibility.converter import reduce
from colt_verify.reductions.crypto.keys import Key, expansion

KEY = Key(5, 11)
FORMULA = "(a or b) and not c"


def test_formula_to_dfa_from_the_command_line(colt, tmp_path):
    (tmp_path / "f.txt").write_bytes(b"\xef\xbb\xbf# a formula\r\n(a or b)\r\n and not c\r\n\r\n")
    run = colt("reduce", "formula-to-dfa", "f.txt", "-o", "f.dot", "--option", "construction=stack", "--json")
    dfa = read_dot(tmp_path / "f.dot")
    assert (run.json["leaves"], run.json["states"]) == (3, dfa.size)
    assert dfa("010$" * 3) and not dfa("011$" * 3)


def test_a_sample_goes_forward_by_its_column_names(tmp_path):
    (tmp_path / "s.csv").write_text("c,b,a,label\n0,0,1,1\n1,0,1,0\n")
    reduce("formula-to-dfa", FORMULA, tmp_path / "words.txt", forward=tmp_path / "s.csv", size=4)
    assert list(read_words(tmp_path / "words.txt")) == [(tuple("1002" * 4), True), (tuple("1012" * 4), False)]


def test_a_hypothesis_comes_back_with_its_error():
    right = reduce("formula-to-dfa", FORMULA).value
    assert reduce("formula-to-dfa", FORMULA, backward=right).sizes["exact"] == 1
    wrong = reduce("formula-to-dfa", "(a or b and a) and not c").value
    learned = DFA(("0", "1", "2"), wrong.delta, wrong.accepting)
    back = reduce("formula-to-dfa", FORMULA, backward=learned, size=4)
    assert (back.sizes["exact"], back.notes) == (0, ("the hypothesis errs at a=0, b=1, c=0",))


def test_xor_takes_the_stack():
    assert "stack" in reduce("formula-to-dfa", Gate("xor", Literal(0), Literal(1))).notes[0]


@pytest.mark.parametrize("source", ["55", "5*11", " N = 11 x 5", 55, KEY])
def test_ways_to_give_a_modulus(source, tmp_path):
    reduce("cube-root-to-circuit", source, tmp_path / "root.aig")
    assert read_aiger(tmp_path / "root.aig").evaluate(range(55)) == list(map(KEY.root, range(55)))


def test_expansions_forward_and_circuits_back():
    tree = {"construction": "tree"}
    sample = reduce("cube-root-to-circuit", 55, forward=Sample.of(6, [(7, True)]), **tree).value
    assert list(sample) == [(expansion(7, 55), True)]
    circuit = reduce("cube-root-to-circuit", 55, bit=2, **tree).value
    back = reduce("cube-root-to-circuit", 55, backward=circuit, **tree).value
    assert back.evaluate(range(55)) == [KEY.root(y) >> 2 & 1 for y in range(55)]


def test_circuit_to_formula_and_back(tmp_path):
    circuit, formula = tmp_path / "xor.aag", tmp_path / "xor.txt"
    circuit.write_text("aag 5 2 0 1 3\n2\n4\n10\n6 2 4\n8 3 5\n10 7 9\n")
    assert reduce("circuit-to-formula", circuit, formula).sizes["leaves"] == 4
    assert reduce("circuit-to-formula", circuit, backward=formula).sizes["exact"] == 1
    assert reduce("circuit-to-formula", circuit, backward="x1 or x2").sizes["exact"] == 0


def test_a_huge_formula_is_measured_but_not_written(tmp_path):
    circuit = reduce("cube-root-to-circuit", 55, bit=0).value
    assert 100 < reduce("circuit-to-formula", circuit).sizes["leaves_log2"] <= circuit.depth
    with pytest.raises(InputError, match="leave out -o"):
        reduce("circuit-to-formula", circuit, tmp_path / "f.txt")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "source", "options", "cause"),
    [
        ("formula-to-dfa", "missing.txt", {}, "cannot read"),
        ("formula-to-dfa", "a and", {}, "expected"),
        ("formula-to-dfa", FORMULA, {"size": 2}, "from 3"),
        ("formula-to-dfa", FORMULA, {"construction": "heap"}, "short-circuit or stack"),
        ("formula-to-dfa", FORMULA, {"variables": "a,b"}, "uses c"),
        ("formula-to-dfa", FORMULA, {"variables": "a,a,b,c"}, "distinct"),
        ("formula-to-dfa", FORMULA, {"forward": Sample(("a", "b", "d"), (), ())}, "name them a, b, c"),
        ("formula-to-dfa", FORMULA, {"backward": DFA(("0", "1"), ((0, 0),), frozenset())}, "alphabet"),
        ("cube-root-to-circuit", "fifty", {}, "no modulus"),
        ("cube-root-to-circuit", "5*9", {}, "9 is not prime"),
        ("cube-root-to-circuit", "bits=2", {}, "from 3"),
        ("cube-root-to-circuit", "bits=65", {}, "at most 64"),
        ("cube-root-to-circuit", "55", {"bit": 6}, "from 0 to 5"),
        ("cube-root-to-circuit", "55", {"forward": Sample.of(5, [])}, "5 variables"),
    ],
)
def test_bad_input(name, source, options, cause):
    with pytest.raises(InputError, match=cause):
        reduce(name, source, **options)
