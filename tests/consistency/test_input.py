import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify.concepts.samples import Sample
from colt_verify.errors import InputError
from colt_verify.formats.pla import parse_pla, pla_text
from colt_verify.formats.samples import boolean_sample
from colt_verify.formats.tables import csv_text, parse_table

CLEAN = "a,b,label\n1,0,1\n0,1,0\n1,1,1\n"
SAMPLE = Sample(("a", "b"), (1, 2, 3), (True, False, True))


@pytest.fixture
def read(tmp_path):
    def run(text, name="data.csv", **options):
        (tmp_path / name).write_bytes(text.encode())
        return boolean_sample(tmp_path / name, **options)

    return run


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(",", separator) for separator in (",", ";", "\t", "|", " ", "   ", ", ", " ; ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",\n", ",,\n,,,,\n")),
        *(top + CLEAN for top in ("\ufeff", "Results, 2024\n\n", "Results,,\n", "# a comment\n", "sep=,\n")),
        "My own small table\n" + CLEAN.replace(",", " "),
        "a,b,LABEL\nTRUE,no,+\nfalse,Yes,-\nTrue,yes,+",
        "a;b;Class_1\n1,0;0,0;+1\n0,0;1,0;-1\n1,0;1,0;1",
        '"y","a","b"\n"1","1","0"\n"0","0","1"\n"1","1","1"',
        "|a|b|target|\n|1|0|1|\n|0|1|0|\n|1|1|1|",
    ],
)
def test_a_table_as_people_save_it(read, text):
    assert read(text).sample == SAMPLE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a,b,label\n", "no examples"),
        ("1,0,1\n0,1,0\n", "--label first or --label last"),
        ("n,y,y\ny,n,n\n", "no header"),
        ("a,b,c\n1,0,1\n", "none of the columns a, b, c"),
        ("class_0,class_1,a\n1,0,1\n", "any of the columns class_0, class_1"),
        ("a,a,label\n1,0,1\n", "two columns are named a"),
        (CLEAN + "\n1,1\n", "line 6: most rows have 3 values, but this one has 2"),
        (CLEAN + "1,,1\n", "line 5: column b is empty"),
        (CLEAN + "1,NaN,1\n", "line 5: column b holds NaN among 0s and 1s"),
        (CLEAN + "1,1,?\n", r"line 5: the label is \?"),
        (CLEAN + "1,1,2\n", "line 5: the label is 2.*--positive"),
        (CLEAN + "1,1,-1\n", "holds -1, 0, 1"),
        ("id,a,label\n7,0,1\n8,0,0\n9,1,0\n", "column id has 3 different values.*--ignore id.*--keep id"),
        (",a,label\n0,0,1\n1,0,0\n2,1,0\n", "column column1"),
        ("a,label\n1.5,1\n1.5,1\n2.5,0\n", "a measurement"),
        ("a,label\nRed,1\nred,1\nred,0\n", "Red, red, which may be one value"),
        ("a,label\nbig,1\nbig.,1\nbig,0\n", "big, big., which may be one value"),
        ("a,label\n2,1\n2,1\n4,0\nabout 4,0\n", "line 5: column a holds a single about 4 among numbers"),
        ("a,label\nred,1\nred,1\n#REF!,0\n", "line 4: column a holds #REF!, which marks a missing value"),
        ("a,label\n2,1\nN/A,1\nN/A,0\n", "line 3: column a holds N/A, which marks a missing value"),
        ("x,label\n010,1\n010,1\n110,0\n", "strings of bits"),
        ('label,a\n1,x\n0,"x\n1,x\n', "opens on line 3 never closes"),
        ("p edge 2 1\ne 1 2\n", "is a graph"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("room", [50_000, 14, 20])
@pytest.mark.parametrize("spelling", [("0", "1"), ("False", "True"), ("-1", "1"), ("0.0", '"1"')])
def test_a_long_table_is_packed_or_not_alike(read, monkeypatch, spelling, room):
    monkeypatch.setattr("colt_verify.formats.packing.MOST_CODES", room)
    rows = [(i % 2, i % 3 % 2, i % 7 % 2) for i in range(500)]
    text = "a,b,label,,,,,,\n" + "".join(",".join(spelling[bit] for bit in row) + ",,,,,,\n" for row in rows)
    for table in text, text.replace(",,,,,,", ""):
        assert list(read(table).sample) == [(a + 2 * b, y) for a, b, y in rows]


def test_options_choose_columns(read):
    text = "kind,color,id\ncat,red,a\ndog,red,b\nfish,blue,c\n"
    reading = read(text, label="first", positive="Dog", ignore=["ID"])
    assert reading.sample == Sample(("color=blue", "color=red"), (2, 2, 1), (False, True, False))
    assert reading.notes == ("column color is encoded one-hot: color=blue, color=red",)
    assert read(text, label="kind", positive="cat", keep=["last"]).sample.n == 5
    assert read("1 1 0\n0 0 1\n1 1 1\n", label="first").sample.points == SAMPLE.points
    assert read("0,1,2\n1,0,1\n0,1,0\n1,1,1\n", label="last").sample.points == SAMPLE.points
    assert read("x,y,label\n1,0,0\n").sample.labels == (False,)


def test_arrays():
    rows = [[1, 0], [0, 1], [1, 1]]
    for data in (rows, [1, 0, 1]), (np.array(rows, bool), np.array([1, -1, 1])):
        assert list(boolean_sample(data).sample) == list(SAMPLE)
    for wrong in ([[2, 0]], [1]), (rows, [1]), 5, Sample(("a",), (2,), (True,)):
        with pytest.raises(InputError):
            boolean_sample(wrong)


names = st.lists(st.text("ab1 ,;|\"'=+-@#", min_size=1, max_size=4), max_size=4, unique=True).filter(
    lambda names: all(name == " ".join(name.split()) for name in names)
)


@given(names, st.lists(st.tuples(st.integers(0, 15), st.booleans()), min_size=1, max_size=4, unique=True))
def test_writers_round_trip_and_names_stay_text(names, rows):
    rows = list({x % 2 ** len(names): label for x, label in rows}.items())
    sample = Sample(tuple(names), *zip(*rows, strict=True))
    assert parse_table(csv_text(sample), "text").sample == sample
    assert not any(cell[0] in "=+-@" for cell in next(csv.reader(io.StringIO(csv_text(sample)))))
    assert list(parse_pla(pla_text(sample), "text").sample) == rows


@pytest.mark.parametrize(
    ("kind", "positives", "negatives"),
    [("f", [1, 3], [0, 2]), ("fd", [1], [0, 2]), ("fr", [1, 3], [0]), ("dr", [1, 2], [0]), ("fdr", [1], [0])],
)
def test_pla_types(read, kind, positives, negatives):
    sample = read(f"# f\n.i 2\n.o 2\n.ob f g\n.type {kind}\n1-|01\n1 1 0-\n00 10\n.e\n", label="g").sample
    assert (sorted(sample.positives), sorted(sample.negatives)) == (positives, negatives)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (".i 2\n.o 2\n11 10\n", "2 outputs: choose with --label"),
        (".i 2\n.o 1\n1x 1\n", "line 3: expected 2 inputs"),
        (".i 40\n.o 1\n", r"2\^40 points"),
        (".i 40\n.o 1\n.type fr\n" + "-" * 40 + " 1\n", "too many points"),
        (".i 1\n.o 1\n.phase 0\n", ".phase is not supported"),
        (".i 1\n.o 1\n.e\n1 1\n", "goes on after"),
        (".i 2\n.o 1\n.ilb a\n", "2 different names"),
    ],
)
def test_a_bad_pla_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, "f.pla")


@given(st.text('01-,; \n"#.iolabe', max_size=40), st.sampled_from([None, "last"]))
def test_no_text_crashes_a_reader(text, label):
    for parse, start in (parse_table, ""), (parse_table, "a,label\n"), (parse_pla, ".i 2\n.o 1\n"):
        try:
            sample = parse(start + text, "text", label=label).sample
        except InputError:
            continue
        assert len(sample.points) == len(sample.labels) and not any(x >> sample.n for x in sample.points)
