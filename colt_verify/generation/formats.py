"""An instance as the text of a file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from colt_verify.concepts.automata import WordSample
from colt_verify.concepts.samples import Sample
from colt_verify.errors import InputError
from colt_verify.formats.abbadingo import abbadingo_text
from colt_verify.formats.cnf import cnf_text, wcnf_text
from colt_verify.formats.files import FilePath
from colt_verify.formats.graphs import dimacs_text
from colt_verify.formats.pla import pla_text
from colt_verify.formats.smtlib import clauses_script
from colt_verify.formats.tables import csv_text
from colt_verify.generation.family import Arithmetic, Encoding, Instance

FORMATS = {
    ".csv": "csv",
    ".pla": "pla",
    ".txt": "abbadingo",
    ".dat": "abbadingo",
    ".a": "abbadingo",
    ".abbadingo": "abbadingo",
    ".cnf": "cnf",
    ".dimacs": "cnf",
    ".wcnf": "wcnf",
    ".smt2": "smt2",
    ".col": "col",
}
FOR_SOLVERS = ("cnf", "wcnf", "smt2")
SAMPLE_WRITERS: dict[str, Callable[[Any], str]] = {
    "csv": csv_text,
    "pla": pla_text,
    "abbadingo": abbadingo_text,
}


def sample_format(sample: Sample | WordSample) -> str:
    return "csv" if isinstance(sample, Sample) else "abbadingo"


def format_of(path: FilePath, instance: Instance) -> str:
    """The format that the extension names; without one, the sample's own."""
    offered = ["csv", "pla"] if isinstance(instance.sample, Sample) else ["abbadingo"]
    offered += FOR_SOLVERS * bool(instance.encodings) + ("col",) * (instance.graph is not None)
    suffix = Path(path).suffix.lower()
    if suffix and FORMATS.get(suffix) not in offered:
        endings = ", ".join(ending for ending, name in FORMATS.items() if name in offered)
        raise InputError(f"{path}: for this family the output's name must end in one of {endings}")
    return FORMATS[suffix] if suffix else offered[0]


def encoding_name(instance: Instance, form: str, name: str | None) -> str | None:
    if form not in FOR_SOLVERS:
        if name is not None:
            raise InputError("--encoding applies to .cnf, .wcnf and .smt2 files only: leave it out")
        return None
    if name is not None and name not in instance.encodings:
        raise InputError(f"there is no encoding called {name!r} here: use {' or '.join(instance.encodings)}")
    return name or next(iter(instance.encodings))


def instance_text(instance: Instance, form: str, encoding: Encoding | None) -> str:
    if encoding is None:
        return (
            dimacs_text(instance.graph)
            if form == "col" and instance.graph
            else SAMPLE_WRITERS[form](instance.sample)
        )
    if isinstance(encoding, Arithmetic):
        if form != "smt2":
            raise InputError("this encoding is over the reals: write it to an .smt2 file")
        return encoding.script
    if form == "wcnf":
        return wcnf_text(encoding.hard, encoding.soft)
    return (cnf_text if form == "cnf" else clauses_script)(*encoding.cnf())
