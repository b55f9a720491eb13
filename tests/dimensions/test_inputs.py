"""Every form in which a class may come, what is refused, and the command."""

import io
from contextlib import suppress

import networkx as nx
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from colt_verify import InputError, dimension
from colt_verify.concepts.classes import read_name
from colt_verify.formats.matrices import read_matrix

ROWS = [[0, 0, 1], [0, 1, 1], [1, 0, 0], [1, 1, 0], [1, 1, 1]]
CSV = "0,0,1\n0,1,1\n1,0,0\n1,1,0\n1,1,1\n"


def saved(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8", newline="")
    return folder / name


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "a,b,c\n" + CSV,
        "0,1,2\n" + CSV,
        "\ufeffMy class\r\n\r\n" + ("a,b,c\n" + CSV).replace(",", ";").replace("\n", "\r\n"),
        CSV.replace(",", ""),
        CSV.replace(",", " ").replace("0", "-1"),
        CSV.replace("0", "FALSE").replace("1", "True"),
        CSV.replace("0", "0.000e+00").replace("1", "1.000e+00"),
        ",a,b,c\n" + "".join(f"{i},{line}\n" for i, line in enumerate(CSV.split())),
        "".join(f"h{i},{line}\n" for i, line in enumerate(CSV.split())),
    ],
)
def test_spellings_of_a_matrix(tmp_path, text):
    assert read_matrix(saved(tmp_path, "m.csv", text)).matrix.tolist() == ROWS


def test_forms_of_one_class(tmp_path):
    np.save(tmp_path / "m.npy", ROWS)
    sets = [{x for x in range(3) if row[x]} for row in ROWS]
    results = [
        *map(dimension, [ROWS, np.array(ROWS, bool), sets, dict(zip("abcde", sets, strict=True))]),
        *map(dimension, [tmp_path / "m.npy", saved(tmp_path, "m.txt", CSV.replace(",", " "))]),
        dimension(lambda c, x: ROWS[c][x], domain=range(3), parameters=range(5)),
        dimension([row.__getitem__ for row in ROWS], domain=range(3)),
    ]
    for result in results:
        assert result.value == 2 and result.witness in ([0, 1], [1, 2])
        assert "5 concepts, 3 points" in result.heading


EDGES = list(nx.petersen_graph().edges)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.txt", "".join(f"{u} {v}\n" for u, v in EDGES)),
        ("g.txt", "15 10\n" + "".join(f"{u} {v}\n" for u, v in EDGES)),
        ("g.csv", "source,target\n" + "".join(f"{u},{v}\n" for u, v in EDGES)),
        ("g.col", "p edge 10 15\n" + "".join(f"e {u + 1} {v + 1}\n" for u, v in EDGES)),
        ("g.g6", "IheA@GUAo\n"),
    ],
)
def test_forms_of_a_graph(tmp_path, name, text):
    path = saved(tmp_path, name, text)
    closed = dimension(path, "littlestone")
    assert (closed.value, dimension(path, "littlestone", neighborhoods="open").value) == (3, 2)
    assert any("as a header" in note for note in closed.notes) == text.startswith("15 10")


def test_forms_of_a_domain(tmp_path):
    table = saved(tmp_path, "p.csv", "name;Y;X\np;0;0\nq;1;1\nr;2;2.0\n")
    for domain in "0,0; 1,1; 2,2", "(0, 0), (1, 1), (2, 2)", table, np.arange(3)[:, None] * [1, 1]:
        assert dimension("half-planes", "growth", domain=domain).values == [2, 4, 6]
    assert dimension("monomials:n=3", domain="000, 111").value == 2


def test_a_sympy_formula():
    x, a, b = sympy.symbols("x a b")
    assert dimension(sympy.And(a <= x, x <= b), point=x).value == 2


def test_conventions_are_stated():
    assert "false is a monomial if false=1" in str(dimension("monomials:n=1"))
    assert "1 of 3 repeat" in str(dimension([[0, 1], [0, 1], [1, 1]]))


@pytest.mark.parametrize(
    ("concepts", "options", "message"),
    [
        ([], {}, "empty"),
        ([[0, 1], [1]], {}, "differ in length"),
        ([[0, 2]], {}, r"2 at \[0, 1\]"),
        (3, {}, "not a class"),
        ("monomails:n=3", {}, "did you mean monomials"),
        ("monomials", {}, "needs n"),
        ("monomials:n=30", {}, "more than 4,096 points"),
        ("monomials:n=2", {"measure": "depth"}, "no measure"),
        ("monomials:n=2", {"correlation": 0}, "is for --measure sq"),
        ("monomials:n=2", {"domain": 5}, "the points themselves"),
        ("x > a", {}, "needs --point"),
        ("x > a", {"point": "y"}, "names y"),
        ("sum(sum(sum(a*x, i, 1, 60), j, 1, 60), k, 1, 60) > 0", {"point": "x"}, "over 10,000 parts"),
        ("discs", {"measure": "teaching"}, "finitely many points"),
        ("discs", {"domain": "1,2,3"}, "2 coordinates"),
        (max, {"domain": [1], "parameters": []}, "empty"),
    ],
)
def test_bad_input(concepts, options, message):
    with pytest.raises(InputError, match=message):
        dimension(concepts, **options)


@pytest.mark.parametrize(
    ("text", "message"),
    [("0,1\n1\n0,0\n", "line 2"), ("0,1,1,0\n1,2,0,0\n", "line 2, column 2"), ("0,1\n1,2\n", "edge list")],
)
def test_bad_file(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        dimension(saved(tmp_path, "m.csv", text))


@settings(max_examples=100)
@given(st.text('0011,,\n\n ;a2-".#', max_size=30), st.sampled_from(["m.csv", "m.txt", "m.npy"]))
def test_any_file_is_read_or_refused(tmp_path_factory, text, name):
    with suppress(InputError):
        assert dimension(saved(tmp_path_factory.getbasetemp(), name, text))


@given(st.sampled_from(["dfas", "2-dnf", "boxes", ""]), st.text(":,=nkd 019-²", max_size=9))
def test_any_name_is_read_or_refused(name, rest):
    with suppress(InputError):
        assert all(0 <= value <= 4096 for value in read_name(name + rest)[1].values())


def test_pictures():
    dimension("half-planes").draw(figure := Figure())
    filled = [(axes.collections[-1].get_facecolors()[:, 0] < 1).tolist() for axes in figure.axes]
    assert filled == [[bool(labeling >> i & 1) for i in range(3)] for labeling in range(8)]
    dimension("intervals:n=4", "growth").draw(figure := Figure())
    assert list(figure.axes[0].lines[-1].get_ydata()) == [2, 4, 7, 11]
    dimension([{"$\\x$"}, set()]).draw(figure := Figure())  # a name stays text
    figure.savefig(io.BytesIO(), format="svg")
    with pytest.raises(InputError, match=r"\.png"):
        dimension(ROWS).plot("picture.doc")


def test_command(colt, tmp_path):
    run = colt(
        "dimension", "a <= x <= b", "--point", "x", "--certificate", "c.json", "--plot", "p.svg", "--json"
    )
    assert (run.returncode, run.json["lower"], run.json["upper"], len(run.json["witness"])) == (0, 2, 2, 2)
    assert "<svg" in (tmp_path / "p.svg").read_text()
    assert colt("check", "c.json", "--json").json["statement"].endswith("is 2")
    saved(tmp_path, "m.csv", CSV)
    assert colt("dimension", "m.csv", "--certificate", "m.csv").returncode == 2
    assert (tmp_path / "m.csv").read_text() == CSV
