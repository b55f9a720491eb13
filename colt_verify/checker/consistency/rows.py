"""The sample inside a certificate. Evidence names its rows by their positions, from 0."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from colt_verify.checker.certificate import require
from colt_verify.concepts.samples import Sample


def natural(value: Any, below: float = float("inf")) -> int:
    require(type(value) is int and 0 <= value < below, f"{value!r:.40} is out of range")
    return int(value)


def rows_labeled(sample: Sample, rows: Iterable[Any], label: bool) -> list[int]:
    """The points of these rows, which must have this label."""
    checked = [natural(row, len(sample.points)) for row in rows]
    require(all(sample.labels[row] == label for row in checked), f"a row should have label {label:d}")
    return [sample.points[row] for row in checked]


def agreeing(columns: Sequence[int], among: int, x: int, variables: int) -> int:
    """Of the points in the mask `among`, given as `columns`, those that equal x on these variables."""
    while variables and among:
        j = variables.bit_length() - 1
        variables ^= 1 << j
        among = among & columns[j] if x >> j & 1 else among ^ among & columns[j]
    return among


def bit_rows(points: Sequence[int], n: int) -> Any:
    """The points as a numpy matrix of 0 and 1."""
    import numpy as np

    width = n // 8 + 1
    packed = np.frombuffer(b"".join(x.to_bytes(width, "little") for x in points), np.uint8)
    return np.unpackbits(packed.reshape(len(points), width), axis=1, count=n, bitorder="little")


def sample_json(sample: Sample) -> dict[str, Any]:
    return {
        "names": list(sample.names),
        "points": [f"{x:x}" for x in sample.points],
        "labels": "".join("01"[label] for label in sample.labels),
    }


def sample_from_json(data: Mapping[str, Any]) -> Sample:
    names, points = tuple(data["names"]), tuple(int(x, 16) for x in data["points"])
    labels = tuple(bool(["0", "1"].index(label)) for label in data["labels"])
    require(all(isinstance(name, str) for name in names), "a variable's name is not text")
    require(len(points) == len(labels), "the sample needs one label for each point")
    require(not any(x >> len(names) for x in points), "a point has more variables than the sample")
    return Sample(names, points, labels)


def describe(sample: Sample) -> str:
    """Names the sample in a statement, by a hash of all that it holds."""
    digest = hashlib.sha256(json.dumps(sample_json(sample)).encode()).hexdigest()
    return f"the sample of {len(sample)} examples on {sample.n} variables with fingerprint {digest[:32]}"
