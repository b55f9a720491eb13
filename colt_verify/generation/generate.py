"""Drawing instances, and writing them with their manifests."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from random import Random
from typing import Any

from colt_verify.concepts.automata import WordSample
from colt_verify.concepts.samples import Sample
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, write_files
from colt_verify.generation.family import Clausal, Family, Instance, require_between
from colt_verify.generation.formats import (
    SAMPLE_WRITERS,
    encoding_name,
    format_of,
    instance_text,
    sample_format,
)
from colt_verify.shown import Shown

FORMAT = "colt-manifest"
VERSION = 1
MOST_COUNT = 10_000
TRIES = 200  # seeds in a row that may be too easy


@dataclass(frozen=True)
class Generated(Shown):
    instance: Instance
    manifest: Mapping[str, Any] = field(repr=False)
    path: Path | None = None  # where it was written

    @property
    def sample(self) -> Sample | WordSample:
        return self.instance.sample

    def __str__(self) -> str:
        m = self.manifest
        text = "{family}, size {size}, seed {seed}, {rows:,} rows. {question} {answer}".format(**m)
        if m["hardness"]:
            text += f"; at least {m['hardness']['conflicts_at_least']:,} conflicts"
        return f"{self.path}: {text}" if self.path else text

    def write(self, path: FilePath, encoding: str | None = None) -> "Generated":
        """Write the instance, its manifest as `path`.json, and its test set if it has one."""
        path, instance = Path(path), self.instance
        form = format_of(path, instance)
        name = encoding_name(instance, form, encoding)
        text = instance_text(instance, form, instance.encodings[name]() if name else None)
        files: dict[FilePath, str] = {path: text}
        test = None
        if instance.test is not None:
            test_form = form if form in SAMPLE_WRITERS else sample_format(instance.test)
            test = Path(f"{path}.test.{'txt' if test_form == 'abbadingo' else test_form}")
            files[test] = SAMPLE_WRITERS[test_form](instance.test)
        file = {"format": form, "encoding": name, "sha256": digest(text), "test": test and test.name}
        manifest = {**self.manifest, "file": file}
        write_files({**files, f"{path}.json": json.dumps(manifest, indent=1) + "\n"})
        return Generated(instance, manifest, path)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _fingerprint(sample: Sample | WordSample) -> str:
    return digest(
        "".join(f"{label:d} {hex(x) if isinstance(x, int) else ' '.join(x)}\n" for x, label in sample)
    )


def generate(
    problem: str,
    size: int,
    answer: str | bool = "yes",
    *,
    seed: int = 0,
    output: FilePath | None = None,
    encoding: str | None = None,
    min_conflicts: int | None = None,
    timeout: float = 600,
    **options: Any,
) -> Generated:
    """An instance of a family, such as "dnf", whose answer is known. It is written to `output`, if given.

    With `min_conflicts`, it is that of the first seed from `seed` on that CaDiCaL does not solve in fewer.
    Raises `OutOfTime` if there is none within the timeout, or within `TRIES` seeds.

    >>> print(generate("dnf", 30, "no"))
    dnf, size 30, seed 0, 105 rows. Is some DNF of at most 3 terms consistent with the sample? no
    """
    deadline = Deadline.after(timeout)
    require_between("seed", seed, 0, 2**64)
    if min_conflicts is not None:
        require_between("min-conflicts", min_conflicts, 1, 2**31 - 1)
    for attempt in range(TRIES):
        drawn = draw(problem, size, answer, seed + attempt, options)
        if output is not None:  # a wrong name is refused before the long measurement
            encoding_name(drawn.instance, format_of(output, drawn.instance), encoding)
        if min_conflicts is not None:
            if not (hardness := _hardness(drawn.instance, min_conflicts, deadline)):
                continue
            drawn = replace(drawn, manifest={**drawn.manifest, "hardness": hardness})
        return drawn if output is None else drawn.write(output, encoding)
    raise OutOfTime(f"{TRIES} instances of size {size} in a row needed fewer conflicts: raise --size")


def generate_set(
    problem: str,
    size: int,
    answer: str | bool = "yes",
    *,
    count: int,
    smallest: int | None = None,
    seed: int = 0,
    output: FilePath | None = None,
    min_conflicts: int | None = None,
    timeout: float = 600,
    each: Callable[[Generated], object] = lambda generated: None,
    **options: Any,
) -> list[Generated]:
    """`count` instances whose sizes rise evenly from `smallest` to `size`, with seeds from `seed` on.

    `smallest` is half of `size`, or all of it with `min_conflicts`. The answer may be "mixed". The files
    are numbered: set.cnf gives set-1.cnf, ... `each` is called on every instance as soon as it is ready.
    """
    family, deadline = family_named(problem), Deadline.after(timeout)
    require_between("count", count, 1, MOST_COUNT)
    require_between("size", size, family.smallest, family.largest)
    if smallest is None:
        smallest = size if min_conflicts else max(family.smallest, (size + 1) // 2)
    require_between("smallest", smallest, family.smallest, size)
    answers = [answer] * count
    if answer == "mixed":
        answers = Random(f"answers {seed}").sample(family.answers * -(-count // len(family.answers)), count)
    done = []
    for i, wanted in enumerate(answers):
        deadline.check()
        generated = generate(
            problem,
            size - (size - smallest) * (count - 1 - i) // max(1, count - 1),
            wanted,
            seed=seed,
            output=output and _numbered(Path(output), i + 1, count),
            min_conflicts=min_conflicts,
            timeout=max(deadline.left, 0.001),
            **options,
        )
        each(generated)
        done.append(generated)
        seed = generated.manifest["seed"] + 1
    return done


def _numbered(path: Path, number: int, count: int) -> Path:
    if path.is_dir():
        raise InputError(f"{path} is a folder: name a file in it, such as {path / 'set.cnf'}")
    return path.with_stem(f"{path.stem}-{number:0{len(str(count))}}")


def family_named(problem: str) -> Family:
    from colt_verify.suite.discovery import registered

    families: dict[str, Family] = registered("families")
    if problem not in families:
        raise InputError(f"there is no family called {problem!r}: use one of {', '.join(families)}")
    return families[problem]


def draw(problem: str, size: int, answer: str | bool, seed: int, options: Mapping[str, Any]) -> Generated:
    family = family_named(problem)
    require_between("size", size, family.smallest, family.largest)
    answer = ("no", "yes")[answer] if isinstance(answer, bool) else str(answer).lower()
    if answer not in family.answers:
        raise InputError(f"--answer is {answer!r}, and {problem} offers {' or '.join(family.answers)}")
    parameters = family.parameters(options)
    instance: Instance = family.build(
        size, answer == "yes", Random(f"{problem} {size} {answer} {seed}"), **parameters
    )
    if answer == "yes" and not (instance.witness and instance.answered_by(instance.witness)):
        raise AssertionError(f"{problem} gave a yes-instance without a valid witness")
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "generator": f"colt-verify {version('colt-verify')}",
        "family": problem,
        "size": size,
        "parameters": parameters,
        "seed": seed,
        "answer": answer,
        "question": instance.question,
        "bound": instance.bound,
        "unit": instance.unit,
        "least": instance.least,
        "rows": len(instance.sample),
        "fingerprint": _fingerprint(instance.sample),
        "witness": instance.witness and instance.witness.shown,
        "theorem": instance.theorem,
        "details": dict(instance.details),
        "hardness": None,
    }
    return Generated(instance, manifest)


def _hardness(instance: Instance, conflicts: int, deadline: Deadline) -> dict[str, Any] | None:
    """The measurement, if CaDiCaL needs so many conflicts."""
    from colt_verify.limits import Stopped, run_limited
    from colt_verify.solvers.sat import conflicts_needed

    name = next(iter(instance.encodings), None)
    if name is None or not isinstance(encoding := instance.encodings[name](), Clausal):
        raise InputError("this family has no CNF to count conflicts in: leave out --min-conflicts")
    deadline.check()
    needed = run_limited(partial(conflicts_needed, encoding.cnf()[1], conflicts), seconds=deadline.left)
    if isinstance(needed, Stopped):
        deadline.check()
        raise OutOfTime(f"the measurement {needed.reason}")
    return (
        {"solver": "CaDiCaL 1.9.5", "encoding": name, "conflicts_at_least": needed}
        if needed >= conflicts
        else None
    )
