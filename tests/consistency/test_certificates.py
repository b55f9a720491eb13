"""Wrong evidence fails, and stored certificates keep opening."""

import copy
import json
from itertools import combinations, product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify.checker import drat
from colt_verify.checker.certificate import Invalid, replay
from colt_verify.checker.consistency import replay as establish
from colt_verify.checker.consistency.problems import problem_named
from colt_verify.checker.consistency.rows import sample_from_json
from colt_verify.consistency.solve import solve
from colt_verify.deadline import NEVER
from colt_verify.solvers import sat

STORED = [
    json.loads(line) for line in (Path(__file__).parent / "certificates.jsonl").read_text().splitlines()
]
EACH = pytest.mark.parametrize(
    "stored", STORED, ids=[f"{c['problem']}-{c['evidence']['method']}" for c in STORED]
)


def places(data, path=()):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield (*path, key)
            yield from places(data[key], (*path, key))


def minimum(problem, sample):
    name, *counts_errors = problem.name.split()
    return solve(name, sample, depth=problem.depth, errors=bool(counts_errors)).upper


@EACH
def test_a_stored_certificate_is_valid_for_its_statement_alone(stored):
    assert replay(stored).statement == stored["statement"]
    renamed = {**stored["sample"], "names": [f"{name}'" for name in stored["sample"]["names"]]}
    for change in {"statement": stored["statement"] + "0"}, {"sample": renamed}, {"evidence": None}:
        with pytest.raises(Invalid):
            replay(stored | change)


@EACH
def test_evidence_shows_nothing_false_about_a_changed_sample(stored):
    problem, original = problem_named(stored["problem"], stored["depth"]), stored["sample"]
    n, labels, points = len(original["names"]), original["labels"], original["points"]
    bound = problem.lower_bound(sample_from_json(original), stored["evidence"], NEVER)
    easier = 0
    for i in range(len(labels)):
        relabeled = labels[:i] + "10"[int(labels[i])] + labels[i + 1 :]
        moved = [*points[:i], f"{int(points[i], 16) ^ 1 << i % n:x}", *points[i + 1 :]]
        for change in {"labels": relabeled}, {"points": moved}:
            sample = sample_from_json(original | change)
            truth = minimum(problem, sample)
            easier += truth < bound
            try:
                shown = problem.lower_bound(sample, stored["evidence"], NEVER)
            except (Invalid, LookupError):
                continue
            assert shown <= truth
    assert easier


@EACH
def test_changed_evidence_never_shows_more(stored):
    problem, sample = problem_named(stored["problem"], stored["depth"]), sample_from_json(stored["sample"])
    truth, rejected = minimum(problem, sample), 0
    for (*path, last), change in product(list(places(stored["evidence"]))[:60], (1, -1, None, "drop")):
        evidence = parent = copy.deepcopy(stored["evidence"])
        for key in path:
            parent = parent[key]
        if change == "drop":
            del parent[last]
        else:
            parent[last] = parent[last] + change if change and isinstance(parent[last], int) else change
        try:
            assert problem.lower_bound(sample, evidence, NEVER) <= truth
        except (Invalid, LookupError, TypeError, ValueError, AttributeError):
            rejected += 1
    assert rejected


def test_a_hypothesis_that_errs_is_rejected():
    stored = STORED[0]
    with pytest.raises(Invalid, match="does not fit"):
        establish(stored | {"hypothesis": stored["hypothesis"][1:]}, NEVER)


def pigeonhole(holes):
    pigeons = [[p * holes + h + 1 for h in range(holes)] for p in range(holes + 1)]
    return pigeons + [[-a, -b] for p, q in combinations(pigeons, 2) for a, b in zip(p, q, strict=True)]


def refutation(clauses):
    with sat.Solver(clauses, proof=True) as solver:
        assert solver.solve() is None
        return "\n".join(solver.proof())


@pytest.mark.parametrize(("holes", "interpreted_seconds"), [(4, 100), (6, 0)])
def test_drat(monkeypatch, holes, interpreted_seconds):
    monkeypatch.setattr(drat, "INTERPRETED_SECONDS", interpreted_seconds)
    clauses = pigeonhole(holes)
    proof = refutation(clauses)
    drat.require_refutation(clauses, proof)
    for i in range(0, len(clauses), holes):  # without any one clause, the formula has a model
        with pytest.raises(Invalid):
            drat.require_refutation(clauses[:i] + clauses[i + 1 :], proof)
    for wrong in "", "0", proof[: len(proof) // 2], "1 x 0", "999 0", "1 d 2 0", "1-2 0", "9" * 30 + " 0":
        with pytest.raises(Invalid):
            drat.require_refutation(clauses, wrong)


clauses = st.lists(st.sampled_from([1, 2, 3, 4, -1, -2, -3, -4]), min_size=1, max_size=4)


@given(st.lists(clauses, min_size=8, max_size=30), st.lists(st.tuples(st.booleans(), clauses), max_size=10))
def test_drat_accepts_only_what_has_no_model(formula, lines):
    if sat.solve(formula) is None:
        drat.require_refutation(formula, refutation(formula))
    else:
        proof = "".join(f"{'d ' * deleted}{' '.join(map(str, clause))} 0\n" for deleted, clause in lines)
        with pytest.raises(Invalid):
            drat.require_refutation(formula, proof + "0")
