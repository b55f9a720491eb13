"""Grading a solver's answer to a generated instance."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from colt_verify.concepts.automata import WordSample
from colt_verify.errors import InputError
from colt_verify.formats import cnf, smtlib
from colt_verify.formats.files import FilePath, read_text
from colt_verify.generation.family import Arithmetic, Candidate, Encoding, Instance
from colt_verify.generation.generate import FORMAT, VERSION, digest, draw
from colt_verify.shown import Shown


@dataclass(frozen=True)
class Grade(Shown):
    """True only if the solver's answer is right."""

    correct: bool | None  # None: the solver did not settle the question
    answer: str  # the right one
    reason: str
    hypothesis: str | None = None
    size: int | None = None
    errors: int | None = None  # on the sample
    test_errors: int | None = None
    test_rows: int | None = None

    def __bool__(self) -> bool:
        return self.correct is True

    @property
    def exit_status(self) -> int:
        return {True: 0, False: 1, None: 3}[self.correct]

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        verdict = {True: "correct", False: "wrong", None: "unknown"}[self.correct]
        lines = [f"{verdict}: {self.reason}"]
        if self.hypothesis is not None:
            lines += [f"hypothesis: {self.hypothesis}", f"errors on the sample: {self.errors}"]
        if self.test_rows is not None:
            lines.append(f"errors on the test set: {self.test_errors} of {self.test_rows}")
        return "\n".join(lines)


def grade(instance: FilePath, model: FilePath) -> Grade:
    """Decode what a solver printed for a generated file, and replay it on the sample.

    `instance` is that file or its manifest. For a sample of words, `model` may also be a DFA in DOT.
    """
    path = Path(instance if Path(instance).suffix.lower() == ".json" else f"{instance}.json")
    answer, form, built, encoding, sha256 = _rebuilt(path)
    if path != Path(instance) and digest(read_text(instance)) != sha256:
        raise InputError(f"{instance} is not the file that {path} describes: generate it again")
    if isinstance(built.sample, WordSample) and Path(model).suffix.lower() in (".dot", ".gv"):
        return _replayed(built, answer, _automaton(model, built.sample), "sat")
    if encoding is None:
        raise InputError(
            f"{instance} is no input for a SAT or SMT solver: generate a .cnf, .wcnf or .smt2 file"
        )
    output = (smtlib if form == "smt2" else cnf).parse_output(read_text(model), model)
    if output.status == "unsat":
        if form == "wcnf":
            return Grade(False, answer, "the solver says unsatisfiable, but the hard clauses have a model")
        return Grade(answer == "no", answer, f"the solver says no, and the answer is {answer}")
    if output.true is None:
        if output.status == "unknown":
            return Grade(None, answer, "the solver gave no answer")
        if answer == "no" and form != "wcnf":
            return Grade(False, answer, "the solver says yes, and the answer is no")
        return Grade(None, answer, "the solver gave no model: have it print one")
    candidate = (
        encoding.decode(output.reals) if isinstance(encoding, Arithmetic) else encoding.decode(output.true)
    )
    settled = output.status == "optimum" if form == "wcnf" else output.status != "unknown"
    return _replayed(
        built, answer, candidate, ("optimum" if form == "wcnf" else "sat") if settled else "unknown"
    )


def _replayed(instance: Instance, answer: str, candidate: Candidate, status: str) -> Grade:
    """The grade of a hypothesis that is offered as a solution ("sat"), as an "optimum", or as neither."""
    errors, enough = instance.errors(candidate), instance.answered_by(candidate)
    if enough and answer == "no":
        raise AssertionError("this hypothesis answers a no-instance, so its generator is wrong")
    correct: bool | None
    if status == "optimum" and instance.unit == "errors" and instance.least is not None:
        correct, reason = errors == instance.least, f"the fewest errors are {instance.least}"
    elif enough:
        correct, reason = True, "the hypothesis shows that the answer is yes"
    elif status == "optimum" and answer == "yes":
        correct, reason = False, "the hypothesis is no optimum, for the answer is yes"
    elif status == "optimum":
        correct, reason = None, "the answer is indeed no, but the optimum of this instance is not known"
    else:
        correct = False if status == "sat" else None
        wrong = errors and instance.unit != "errors"
        reason = "the hypothesis " + (
            "does not fit the sample" if wrong else f"has more than {instance.bound} {instance.unit}"
        )
    test = (instance.errors(candidate, instance.test), len(instance.test)) if instance.test else (None, None)
    return Grade(correct, answer, reason, candidate.shown, candidate.size, errors, *test)


def _automaton(path: FilePath, sample: WordSample) -> Candidate:
    """Files write a symbol as its position in the alphabet."""
    from colt_verify.concepts.automata import minimal
    from colt_verify.formats.dot import read_dot

    dfa = minimal(read_dot(path))
    written = {symbol: str(a) for a, symbol in enumerate(sample.alphabet)}
    if missing := [symbol for symbol in written.values() if symbol not in dfa.alphabet]:
        raise InputError(f"{path} has no transition on the symbol {missing[0]}")
    return Candidate(lambda word: dfa(map(written.__getitem__, word)), dfa.show(), dfa.size)


def _rebuilt(path: Path) -> tuple[str, str, Instance, Encoding | None, str]:
    """The answer, format, instance, encoding and the file's digest that a manifest describes."""
    source = read_text(path)
    try:
        m: Mapping[str, Any] = json.loads(source)
        if m["format"] != FORMAT:
            raise ValueError
        if m["version"] != VERSION:
            raise InputError(
                f"{path} has format version {m['version']!r}, and this release reads version {VERSION}: "
                "upgrade colt-verify"
            )
        drawn = draw(m["family"], m["size"], m["answer"], m["seed"], m["parameters"])
        form, name, expected = m["file"]["format"], m["file"]["encoding"], m["file"]["sha256"]
        encoding = drawn.instance.encodings[name]() if name else None
        unchanged = drawn.manifest["fingerprint"] == m["fingerprint"]
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path} is not a manifest that `colt generate` wrote") from None
    if not unchanged:
        raise InputError(f"{path} was edited: its parameters no longer give the sample that it describes")
    return drawn.manifest["answer"], form, drawn.instance, encoding, expected
