"""The command, the limits, and the published answers."""

import math
import random
from itertools import count
from threading import Event

import pytest

from colt_verify.checker.certificate import replay
from colt_verify.concepts.samples import Sample, consistent
from colt_verify.consistency.solve import solve
from colt_verify.deadline import Deadline
from colt_verify.errors import InputError
from colt_verify.formats.graphs import read_graph
from colt_verify.generation.generate import generate
from colt_verify.reductions.coloring import graph_sample

XOR = "rain,cold,label\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"
CHROMATIC_NUMBERS = {
    "myciel3": 4, "myciel5": 6, "queen5_5": 5, "queen6_6": 7, "anna": 11, "games120": 9, "homer": 13,
    "mug88_1": 4, "2-Insertions_3": 4, "4-Insertions_3": 4, "1-FullIns_3": 4, "le450_5a": 5, "DSJC125.1": 5,
    "ash331GPIA": 4, "r125.1": 5,
}  # fmt: skip
TABLES = {  # the fewest terms; the fewest errors of a tree at depths 3 and 4
    "monk1-train.csv": (4, [11, 3]),
    "monk3-train.csv": (10, [17, 8]),
    "tic-tac-toe.csv": (8, [216, 137]),
    "vote.txt": (8, [12, 5]),
    "primary-tumor.csv": (math.inf, [46, 34]),
    "newill.pla": (8, []),
    "xor5.pla": (16, []),
    "Z9sym.pla": (84, []),
}


def test_the_command_and_its_certificate(colt, tmp_path):
    (tmp_path / "xor.csv").write_text(XOR)
    run = colt("solve", "dnf", "xor.csv", "--json", "--certificate", "xor.json")
    assert run.returncode == 0
    assert run.json.items() >= {"consistent": True, "lower": 2, "upper": 2, "trusts": []}.items()
    assert set(run.json["hypothesis"].split(" or ")) == {"(rain and not cold)", "(not rain and cold)"}
    assert colt("check", "xor.json", "--json").json["statement"].endswith(" is 2")
    run = colt("solve", "dnf", "xor.csv", "--size", 1, "--json")
    assert (run.returncode, run.json["consistent"]) == (0, False)
    assert colt("solve", "dnf", "xor.csv", "--certificate", "xor.csv").returncode == 2
    assert (tmp_path / "xor.csv").read_text() == XOR


def test_contradictory_rows_are_named_by_line(colt, tmp_path):
    (tmp_path / "data.csv").write_text(XOR + "\n0,1,0\n")
    run = colt("solve", "tree", "data.csv", "--json")
    assert (run.returncode, run.json["consistent"], run.json["lower"], run.json["upper"]) == (
        0,
        False,
        "inf",
        "inf",
    )
    assert run.json["reason"].endswith("lines 3, 7")


def test_words_go_to_the_dfa_solver():
    assert solve("dfa", [("", True), ("a", False), ("aa", True)]).upper == 2


@pytest.mark.parametrize(
    ("problem", "options"),
    [
        ("dnff", {}),
        ("dnf", {"size": -1}),
        ("dnf", {"size": 1.5}),
        ("dnf", {"depth": 2}),
        ("tree", {"errors": True}),
    ],
)
def test_bad_options(problem, options):
    with pytest.raises(InputError):
        solve(problem, Sample.of(1, [(0, True)]), **options)


@pytest.mark.parametrize("looks", [0, 30])
@pytest.mark.parametrize(
    ("problem", "options"),
    [
        *((problem, {}) for problem in ("dnf", "cnf", "list", "conjunction", "tree")),
        ("tree", {"depth": 5}),
        ("parity", {"errors": True}),
    ],
)
def test_a_stopped_search_gives_certified_bounds(monkeypatch, problem, options, looks):
    """Time runs out after so many looks at the search's clock, and not for the replay."""
    rng = random.Random(0)
    sample = Sample.of(40, [(rng.getrandbits(40), rng.random() < 0.5) for _ in range(300)])
    clock, deadline = count(), Deadline(1e12)
    monkeypatch.setattr(Deadline, "after", lambda seconds: deadline)
    monkeypatch.setattr(Deadline, "passed", property(lambda self: self is deadline and next(clock) >= looks))
    solution = solve(problem, sample, certify=True, **options)
    assert solution.exit_status == 3 and str(solution).startswith("unknown")
    assert solution.lower < solution.upper
    assert solution.unit == "errors" or consistent(solution.hypothesis, sample)
    assert replay(solution.certificate).statement.endswith(f"from {solution.lower} to {solution.upper}")


@pytest.mark.parametrize("name", CHROMATIC_NUMBERS)
def test_published_graphs(shared, name):
    sample = graph_sample(read_graph(shared / f"data/graphs/{name}.col", drop_loops=True))
    solution = solve("dnf", sample, certify=name != "myciel5")
    assert solution.lower == solution.upper == CHROMATIC_NUMBERS[name]


@pytest.mark.parametrize("name", TABLES)
def test_published_tables(shared, name):
    path, label = shared / "data/tables" / name, "first" if name.startswith(("vote", "primary")) else None
    terms, errors = TABLES[name]
    solution = solve("dnf", path, label=label, certify=True)
    assert solution.lower == solution.upper == terms
    for depth, fewest in enumerate(errors, 3):
        solution = solve("tree", path, label=label, depth=depth, certify=True)
        assert solution.lower == solution.upper == fewest


def test_identifiers_would_fit_anything(shared):
    path = shared / "data/tables/monks-1.train"
    with pytest.raises(InputError, match="column ID"):
        solve("dnf", path)
    assert [solve("dnf", path, ignore="ID").upper, solve("dnf", path, keep="ID").upper] == [4, 1]


@pytest.mark.parametrize("problem", ["dnf", "dfa"])
def test_a_search_stopped_from_outside_is_not_true(problem):
    (stop := Event()).set()
    solution = solve(problem, generate(problem, 30).sample, stop=stop)
    assert solution.consistent and solution.lower < solution.upper and not solution
