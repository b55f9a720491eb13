import pytest
from hypothesis import given

from colt_verify.errors import InputError
from colt_verify.formats.abbadingo import abbadingo_text, read_words
from colt_verify.strategies import word_samples

EXPECTED = [((), True), (("a", "b"), False), (("b",), True)]


@pytest.fixture
def read(tmp_path):
    def from_text(text):
        (tmp_path / "words").write_bytes(text.encode())
        return read_words(tmp_path / "words")

    return from_text


@pytest.mark.parametrize(
    "text",
    [
        "3 2\n1 0\n0 2 a b\n1 1 b\n",
        "\ufeff3 2 \r\n1 0 \r\n\r\n0\t2\ta\tb\r\n1 1 b",
        "1 0\n0 2 a b\n1 1 b\n",
        "My words\n# a comment\n3 2\n1 0\n0 2 a b\n1 1 b\n",
        "3;2;;\n1;0;;\n0;2;a;b\n1;1;b;\n",
        "4 2\n1 0\n-1 2 b b\n0 2 a b\n1 1 b\n",
        "+\n- a b\n+ b\n",
        "+ \n- a b\n? a\n+ b\n",
    ],
)
def test_spellings_of_one_sample(read, text):
    assert list(read(text)) == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no labeled words"),
        ("3 2\n1 0\n0 2 a b\n", "announces 3 words, but 2 follow"),
        ("1 1\n0 2 a b\n", "announces 1 symbols"),
        ("1 2\n0 3 a b\n", "line 2: the length is given as 3"),
        ("1 2\n2 1 a\n", "line 2: the label is '2'"),
        ("1 2\n1\n", "line 2: expected the word's length"),
        ("yes 1 a\n0 1 b\n", "line 1: the label is 'yes'"),
        ("2 2\n1 1 a\n-1 1 b\n", "write 0 for a rejected word"),
        ("1 2\n-1 1 a\n", "not the test set"),
        ("+ a\n+b\n", "line 2: expected +"),
        ("+ abba\n- ab\n", "line 1: 'abba' may be one symbol or several"),
        ('digraph g { __start0 -> s0; s0 -> s0 [label="a/0"] }', "Mealy"),
    ],
)
def test_refusals_name_the_cause(read, text, cause):
    with pytest.raises(InputError) as error:
        read(text)
    assert cause in str(error.value)


def test_punctuation_between_spaces_is_a_symbol(read):
    assert read("+ a , b\n- ;\n").words == (("a", ",", "b"), (";",))


def test_words_without_a_label_are_reported(read):
    assert "left out 1 " in read("+ a\n? b\n- b a\n").notes[0]


@given(sample=word_samples().filter(len))
def test_round_trip(tmp_path_factory, sample):
    (path := tmp_path_factory.getbasetemp() / "round-trip").write_text(abbadingo_text(sample))
    again = [(tuple(sample.alphabet[int(a)] for a in word), label) for word, label in read_words(path)]
    assert again == list(sample)


@pytest.mark.parametrize(
    ("name", "words", "empty", "symbols"),
    [
        ("abbadingo-A-train.a", 4456, 1, 2),
        ("flexfringe-16_training.txt.dat", 810, 167, 2),
        ("stamina-10_8_100.txt", 100, 9, 10),
    ],
)
def test_real_files(shared, name, words, empty, symbols):
    sample = read_words(shared / "data" / "automata" / name)
    assert (len(sample), sample.words.count(()), len(sample.alphabet)) == (words, empty, symbols)
