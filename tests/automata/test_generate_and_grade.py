import json
import re
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest
import z3
from aalpy.learning_algs import run_RPNI
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

from colt_verify.deadline import OutOfTime
from colt_verify.errors import InputError
from colt_verify.formats import cnf, smtlib
from colt_verify.formats.abbadingo import read_words
from colt_verify.formats.graphs import read_graph
from colt_verify.formats.samples import boolean_sample
from colt_verify.generation.generate import generate, generate_set
from colt_verify.generation.grade import grade

DATA = Path(__file__).parent / "data"
ANSWERS = pytest.mark.parametrize("answer", ["yes", "no"])
CASES = [
    ("dnf", 30, {}),
    ("dnf", 12, {"encoding": "textbook"}),
    ("dnf-random", 12, {}),
    ("dfa", 3, {"rows": 20}),
    ("conjunction", 10, {}),
    ("network", 14, {}),
    ("parity", 5, {}),
]


@pytest.fixture
def graded(tmp_path):
    def run(path, output):
        (tmp_path / "output").write_text(output)
        return grade(path, tmp_path / "output")

    return run


@ANSWERS
@pytest.mark.parametrize(("problem", "size", "options"), CASES)
def test_cadical_is_graded_correct(program, graded, tmp_path, problem, size, options, answer):
    path = generate(problem, size, answer, output=tmp_path / "a.cnf", **options).path
    run = subprocess.run([program("cadical"), "--strict", path], capture_output=True, text=True)
    assert run.returncode == {"yes": 10, "no": 20}[answer]
    result = graded(path, run.stdout)
    assert result and (result.hypothesis is None) == (answer == "no")


@ANSWERS
@pytest.mark.parametrize(("problem", "size", "options"), [*CASES, ("network", 12, {"encoding": "weights"})])
def test_z3_is_graded_correct(graded, tmp_path, problem, size, options, answer):
    path = generate(problem, size, answer, output=tmp_path / "a.smt2", **options).path
    solver = z3.Solver()
    solver.from_file(str(path))
    status = solver.check()
    assert status == {"yes": z3.sat, "no": z3.unsat}[answer]
    assert graded(path, f"sat\n({solver.model().sexpr()})" if status == z3.sat else "unsat")


@ANSWERS
@pytest.mark.parametrize(("problem", "size", "options"), CASES)
def test_maxsat_optimum_is_graded_correct(graded, tmp_path, problem, size, options, answer):
    generated = generate(problem, size, answer, output=tmp_path / "a.wcnf", **options)
    with RC2(WCNF(from_file=str(generated.path))) as solver:
        bits = "".join("01"[v > 0] for v in solver.compute())
        if generated.instance.unit == "errors":
            assert solver.cost == generated.instance.least
        else:
            assert (solver.cost == 0) == (answer == "yes")
    known = answer == "yes" or generated.instance.unit == "errors"
    assert graded(generated.path, f"s OPTIMUM FOUND\nv {bits}\n").correct is (known or None)


def test_aalpy_learns_from_the_file_and_its_dfa_is_graded(tmp_path):
    path = generate("dfa", 4, rows=200, output=tmp_path / "a.txt").path
    rows = [line.split() for line in path.read_text().splitlines()[1:]]
    data = [(tuple(row[2:]), row[0] == "1") for row in rows]
    run_RPNI(data, "dfa", print_info=False).save(str(tmp_path / "learned"))
    result = grade(path, tmp_path / "learned.dot")
    assert result and (result.size, result.test_errors, result.test_rows) == (4, 0, 200)


@pytest.mark.parametrize(
    ("answer", "suffix", "output", "correct"),
    [
        ("yes", "cnf", "s UNSATISFIABLE", False),
        ("yes", "cnf", "s SATISFIABLE\nv 1 4 7 0", False),
        ("yes", "cnf", "s SATISFIABLE", None),
        ("yes", "cnf", "s UNKNOWN", None),
        ("no", "cnf", "s SATISFIABLE", False),
        ("no", "cnf", "SAT\n1 -2 0", False),
        ("no", "cnf", "UNSAT", True),
        ("no", "wcnf", "s UNSATISFIABLE", False),
        ("no", "wcnf", "s SATISFIABLE\nv 1001", None),
        ("yes", "wcnf", "s OPTIMUM FOUND\nv 1001", False),
        ("no", "wcnf", "s OPTIMUM FOUND\nv 1001", None),
        ("yes", "smt2", "sat\n((define-fun v1 () Bool true))", False),
        ("yes", "smt2", "unknown", None),
    ],
)
def test_wrong_and_missing_answers(graded, tmp_path, answer, suffix, output, correct):
    path = generate("dnf", 12, answer, output=tmp_path / f"a.{suffix}").path
    assert graded(path, output).correct is correct


def test_a_false_optimum_is_wrong(graded, tmp_path):
    path = generate("conjunction", 10, "no", output=tmp_path / "a.wcnf").path
    result = graded(path, "s OPTIMUM FOUND\nv 1111111111")
    assert result.correct is False and result.errors == 10


@pytest.mark.parametrize("output", ["", "hello", "s SATISFIABLE\nv 1 -1 0", "s SAT\ns UNSAT", "v 1 x 0"])
def test_unreadable_output_is_refused(output):
    with pytest.raises(InputError):
        cnf.parse_output(output, "output")


@pytest.mark.parametrize(
    ("text", "value"),
    [("3.0", 3), ("(- 2)", -2), ("(/ 1.0 4.0)", 0.25), ("(- (/ 1.0 4.0))", -0.25), ("(/ (- 1) 4)", -0.25)],
)
def test_reals_of_z3_and_cvc5(text, value):
    assert smtlib.parse_output(f"sat\n(\n(define-fun a () Real\n {text})\n)", "").reals == {
        "a": Fraction(value)
    }


def test_files_hold_the_instance_and_nothing_about_it(tmp_path):
    generated = generate("dnf", 30, "no", seed=987654)
    for suffix in ("csv", "pla", "col", "cnf", "wcnf", "smt2"):
        text = generated.write(tmp_path / f"a.{suffix}").path.read_text()
        assert not re.search(r"987654|\b(no|yes|unsat|klein)\b", text, re.IGNORECASE)
    assert boolean_sample(tmp_path / "a.csv").sample == generated.sample
    assert set(boolean_sample(tmp_path / "a.pla").sample) == set(generated.sample)
    assert read_graph(tmp_path / "a.col") == generated.instance.graph
    words = generate("dfa", 5, output=tmp_path / "a.txt")
    assert read_words(words.path) == words.sample
    assert read_words(tmp_path / words.manifest["file"]["test"]) == words.instance.test


def test_a_stored_manifest_is_still_graded():
    assert grade(DATA / "first.cnf.json", DATA / "first.model")


def test_a_changed_file_or_manifest_is_refused(graded, tmp_path):
    generated = generate("dnf", 12, output=tmp_path / "a.cnf")
    generated.path.write_text("p cnf 0 0\n")
    with pytest.raises(InputError, match="not the file"):
        graded(generated.path, "UNSAT")
    for change in ({"answer": "no"}, {"version": 2}, {"file": None}, {"parameters": {"output": "b"}}):
        (tmp_path / "b.json").write_text(json.dumps({**generated.manifest, **change}))
        with pytest.raises(InputError):
            graded(tmp_path / "b.json", "UNSAT")


def test_a_set_is_graded_in_size_and_each_member_can_be_made_alone(tmp_path):
    members = generate_set("dnf", 60, "mixed", count=4, seed=5, output=tmp_path / "set.cnf")
    assert [(m.path.name, m.manifest["size"]) for m in members] == [
        (f"set-{i + 1}.cnf", 30 + 10 * i) for i in range(4)
    ]
    assert sorted(m.manifest["answer"] for m in members) == ["no", "no", "yes", "yes"]
    last = members[-1].manifest
    assert generate("dnf", 60, last["answer"], seed=last["seed"]).sample == members[-1].sample


def test_min_conflicts_skips_easy_seeds(monkeypatch):
    from colt_verify.solvers.sat import conflicts_needed

    def conflicts(seed):
        return conflicts_needed(
            generate("dnf", 80, seed=seed).instance.encodings["coloring"]().cnf()[1], 10**6
        )

    wanted = conflicts(0) + 1
    kept = generate("dnf", 80, min_conflicts=wanted).manifest
    assert kept["seed"] == next(seed for seed in range(99) if conflicts(seed) >= wanted) > 0
    monkeypatch.setattr("colt_verify.generation.generate.TRIES", 2)
    with pytest.raises(OutOfTime):
        generate("dnf", 12, min_conflicts=10**6)


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("dnff", 9), {}, "use one of dnf"),
        (("dnf", 3), {}, "from 5 to"),
        (("dnf", 10**9), {}, "from 5 to"),
        (("dnf", 9, "maybe"), {}, "yes or no"),
        (("dnf", 9), {"noise": 0.1}, "takes terms"),
        (("dnf", 9), {"terms": 8}, "--terms"),
        (("dnf", 9), {"seed": 1.5}, "--seed"),
        (("dnf", 9), {"output": "a.txt"}, ".csv"),
        (("dnf", 9), {"output": "a.csv", "encoding": "coloring"}, "--encoding"),
        (("dnf", 9), {"output": "a.cnf", "encoding": "best"}, "coloring or textbook"),
        (("dnf", 4000), {"output": "a.cnf", "encoding": "textbook"}, "the limit is"),
        (("network", 12), {"output": "a.cnf", "encoding": "weights"}, ".smt2"),
        (("parity", 9), {"noise": 0.5}, "--noise"),
        (("cube-root", 16), {"min_conflicts": 5}, "no CNF"),
    ],
)
def test_bad_requests_write_nothing(tmp_path, monkeypatch, arguments, options, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=cause):
        generate(*arguments, **options)
    assert not list(tmp_path.iterdir())


def test_commands(colt, tmp_path):
    run = colt("generate", "dnf", "--size", 30, "--answer", "no", "--seed", 3, "-o", "a.cnf", "--json")
    assert run.json == json.loads((tmp_path / "a.cnf.json").read_text())
    assert generate("dnf", 30, "no", seed=3, output=tmp_path / "b.cnf").manifest == run.json
    (tmp_path / "output").write_text("s SATISFIABLE\n")
    run = colt("grade", "a.cnf", "output", "--json")
    assert (run.returncode, run.json["correct"]) == (1, False)
