"""Certificates of dimensions.

The evidence holds a witness, which shows one bound. For a finite class the other bound is stated only if
`exhaustive` is set, and is then confirmed by enumeration. For a real class it rests on `upper`.
"""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from colt_verify.checker.certificate import Certificate, Established, Invalid, require
from colt_verify.checker.dimension import enumeration, finite
from colt_verify.concepts.classes import built_in
from colt_verify.concepts.finite import FiniteClass, from_sets
from colt_verify.concepts.shapes import RealClass, real_class
from colt_verify.deadline import Deadline, OutOfTime

MEASURES = {
    "vc": "VC dimension",
    "littlestone": "Littlestone dimension",
    "teaching": "teaching dimension",
    "recursive-teaching": "recursive teaching dimension",
    "sq": "SQ dimension",
    "growth": "growth function",
    "rademacher": "empirical Rademacher complexity",
}
ENUMERATION = "exhaustive search"

Evidence = Mapping[str, Any]


def replay(certificate: Certificate, deadline: Deadline) -> Established:
    require(_is_exact([certificate["class"], certificate["evidence"]]), "a number is in floating point")
    cls = _rebuilt(certificate["class"], deadline)
    measure = certificate["measure"]
    relation, trusts = confirm(cls, measure, certificate["evidence"], deadline)
    if "domain" in certificate["class"]:
        from colt_verify.solvers.smt import TRUST

        trusts += (TRUST,)
    return Established(statement(cls.as_json()[0], measure, relation), trusts)


def statement(title: str, measure: str, relation: str) -> str:
    return f"the {MEASURES[measure]} of {title} {relation}"


def between(lower: float, upper: float | None) -> str:
    if lower == upper:
        return f"is {lower}"
    return f"is at least {lower}" + ("" if upper is None else f" and at most {upper}")


def confirm(
    cls: FiniteClass | RealClass, measure: str, evidence: Evidence, deadline: Deadline
) -> tuple[str, tuple[str, ...]]:
    """What the evidence shows of the measure, such as `is at least 4`, and what that trusts."""
    if isinstance(cls, RealClass):
        from colt_verify.checker.dimension import real

        require(measure == "vc", "only the VC dimension is defined here for a real class")
        lower = real.shattered(cls, evidence["points"], evidence["hypotheses"], deadline)
        if evidence["upper"] is None:
            return between(lower, None), ()
        upper, trusts = real.upper_bound(cls, evidence["upper"], deadline)
        return between(lower, upper), trusts
    if measure == "rademacher":
        return f"is {finite.exact_rademacher(cls.matrix)}", (ENUMERATION,)
    shown, improvable = witnessed(cls, measure, evidence, deadline)
    if evidence.get("exhaustive") is not True:
        return f"is {'at most' if 'teaching' in measure else 'at least'} {shown}", ()
    require(not improvable(), "enumeration finds a better witness")
    return f"is {shown}", (ENUMERATION,)


def witnessed(
    cls: FiniteClass, measure: str, evidence: Evidence, deadline: Deadline
) -> tuple[str, Callable[[], bool]]:
    """The value that the witness shows, and the enumeration that looks for a better one."""
    everyone = range(len(cls))
    match measure:
        case "vc":
            d = finite.shattered(cls, evidence["points"], evidence["hypotheses"])
            return str(d), lambda: enumeration.shatters_some(cls, d + 1, deadline)
        case "littlestone":
            d = finite.tree_depth(cls, evidence["tree"], cls.everything)
            return str(d), lambda: enumeration.has_tree(cls, d + 1, deadline)
        case "teaching":
            d = finite.lesson_size(cls, list(enumerate(evidence["sets"])), recursive=False)
            hardest = finite.indices([evidence["hardest"]], len(cls))
            return str(d), lambda: enumeration.teaches_some(cls, hardest, everyone, d - 1, deadline)
        case "recursive-teaching":
            d = finite.lesson_size(cls, evidence["plan"], recursive=True)
            require(stuck := finite.indices(evidence["subclass"], len(cls)), "the subclass is empty")
            return str(d), lambda: enumeration.teaches_some(cls, stuck, stuck, d - 1, deadline)
        case "sq":
            given, m = evidence["correlation"], len(cls.points)
            require(given is None or re.fullmatch(r"\d+(/\d+)?", given), "the correlation is not a fraction")
            level = None if given is None else Fraction(given)
            d = finite.uncorrelated(cls, evidence["concepts"], level)
            require(d, "there is no concept")
            return (
                f"{d}, for correlations up to {'1/d' if level is None else level}",
                lambda: (
                    not finite.gram_bound(d + 1, m, level)
                    and enumeration.has_uncorrelated(cls, d + 1, finite.tolerated(d + 1, m, level), deadline)
                ),
            )
        case "growth":
            sets = evidence["sets"]
            require(
                sets and all(len(s) == m for m, s in enumerate(sets, 1)),
                "the sets are not of sizes 1, 2, ...",
            )
            counts = [finite.labelings(cls, points) for points in sets]
            return f"{', '.join(map(str, counts))} on 1 to {len(sets)} points", lambda: any(
                enumeration.has_more_labelings(cls, m, count, deadline) for m, count in enumerate(counts, 1)
            )
    raise Invalid(f"there is no measure called {measure!r}")


def _is_exact(data: Any) -> bool:
    """One float, even 1.0, would round each fraction that it meets."""
    if isinstance(data, int | str | None):
        return True
    parts = list(data.values()) if isinstance(data, Mapping) else data
    return isinstance(parts, list | tuple) and all(map(_is_exact, parts))


def _rebuilt(data: Evidence, deadline: Deadline) -> FiniteClass | RealClass:
    if "concepts" in data:
        concepts = [finite.indices(concept, len(data["points"])) for concept in data["concepts"]]
        return from_sets(concepts, data["points"], str)
    cls = (
        built_in(data["built-in"], deadline)
        if "built-in" in data
        else real_class(data["formula"], data["point"])
    )
    if "domain" not in data or not isinstance(cls, RealClass):
        return cls
    from colt_verify.checker.dimension import real

    points = list(map(real.vector, data["domain"]))
    require(len(set(points)) == len(points), "the domain repeats a point")
    restriction, complete = real.restricted(cls, points, deadline)
    if not complete:
        raise OutOfTime
    if restriction is None:
        raise Invalid("no hypothesis labels all the points")
    return restriction
