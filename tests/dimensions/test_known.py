"""The published table of known values, and the traps that go with it."""

import re
from itertools import combinations

import networkx as nx
import pytest

from colt_verify.dimensions.api import dimension

MEASURES = "vc", "littlestone", "teaching", "recursive-teaching"
GRAPHS = {
    "K5": lambda: nx.complete_graph(5),
    "C4": lambda: nx.cycle_graph(4),
    "Petersen graph": nx.petersen_graph,
    "4-cube": lambda: nx.hypercube_graph(4),
    "karate club": nx.karate_club_graph,
}


def subsets(n, *sizes):
    return [set(chosen) for size in sizes for chosen in combinations(range(n), size)]


def rotations(*rows):
    return [list(map(int, row[i:] + row[:i])) for row in rows for i in range(len(row))]


CLASSES = {
    r"One concept.*": lambda: [[0, 1, 1, 0]],
    r"Power set of 4 points": lambda: subsets(4, *range(5)),
    r"Singletons, 8 points": lambda: subsets(8, 1),
    r"Singletons and the empty set.*": lambda: subsets(8, 0, 1),
    r"Thresholds on (\d+).*": "thresholds:n={}".format,
    r"Thresholds of either.*": lambda: [
        [(x >= a) == up for x in range(8)] for a in range(9) for up in (0, 1)
    ],
    r"Intervals on (\d+).*": "intervals:n={}".format,
    r"Sets of size at most 3.*": lambda: subsets(8, *range(4)),
    r"Sets of size exactly 5.*": lambda: subsets(7, 5),
    r"Warmuth.*": lambda: rotations("11000", "11010"),
    r"(.*onomials) n=(\d), with(out)? .*": lambda name, n, out: f"{name}:n={n},false={int(not out)}",
    r"Dictators n=4": lambda: [[x >> j & 1 for x in range(16)] for j in range(4)],
    r"Monotone 2-term DNF n=4": lambda: (
        [[0] * 16] + [[x & a == a or x & b == b for x in range(16)] for a in range(16) for b in range(16)]
    ),
    r"(?:Linear )?(.*) n=(\d).*": "{}:n={}".format,
    r"(?:Closed|Open) neighborhoods, (.*)": lambda name: GRAPHS[name](),
    r"DFAs, (\d) states, (\w+) words .* (\d+)": lambda states, kind, length: (
        f"dfas:states={states},length={length},alphabet={1 if kind == 'unary' else 2}"
    ),
}


def known_rows(shared):
    for line in (shared / "known-dimensions.md").read_text().splitlines():
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        if len(cells) == 9 and cells[1].isdecimal():
            match, build = next((m, f) for p, f in CLASSES.items() if (m := re.fullmatch(p, cells[0])))
            yield cells, build(*match.groups()), {"neighborhoods": "open"} if "Open" in cells[0] else {}


def test_finite_classes(shared):
    rows = list(known_rows(shared))
    assert len(rows) > 55
    for (name, points, concepts, *values, growth, _), cls, options in rows:
        if int(concepts) > 16_000:
            continue
        small = int(concepts) < 100
        for measure, value in zip(MEASURES, values, strict=True):
            if value.isdecimal() and (measure == "vc" or small):
                result = dimension(cls, measure, **options)
                assert (result.lower, result.upper) == (int(value), int(value)), (name, measure)
                assert re.search(rf"\({int(concepts):,} concepts?, {points} points?\)", result.heading), name
        if growth[0].isdecimal() and small:
            counts = list(map(int, growth.split(",")))
            assert dimension(cls, "growth", size=len(counts), **options).values == counts, name


@pytest.mark.parametrize(
    ("name", "value"),
    [("decision-lists:n=4", 9), ("threshold-functions:n=4", 9), ("2-term-dnf:n=4", 8), ("monomials:n=6", 7)],
)
def test_littlestone_dimension_of_larger_classes(name, value):
    assert dimension(name, "littlestone").value == value


@pytest.mark.parametrize(("name", "value"), [("facebook_combined.txt", 6), ("CA-HepPh.txt", 5)])
def test_networks(shared, name, value):
    result = dimension(shared / "data" / "networks" / name)
    assert result.value == value
    assert any("as a header" in note for note in result.notes)


@pytest.mark.parametrize(
    ("name", "concepts", "value"),
    [
        ("monomials:n=1", 4, 2),
        ("monomials:n=1,false=0", 3, 1),
        ("parities:n=5", 32, 5),
        ("2-dnf:n=3", 166, 6),
        ("2-cnf:n=3", 166, 6),
        ("decision-lists:n=3,k=2", 254, 7),
        ("decision-trees:n=3,depth=1", 8, 3),
        ("decision-trees:n=3,depth=3", 256, 8),
        ("threshold-functions:n=4", 1882, 5),
        ("intervals:n=6,k=2", 57, 4),
    ],
)
def test_built_in_counts(name, concepts, value):
    result = dimension(name)
    assert result.value == value
    assert f"({concepts:,} concepts" in result.heading
