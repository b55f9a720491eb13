"""`dimension`: read the class, choose the method, and have the checker accept the witness."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from colt_verify.checker import dimension as checker
from colt_verify.checker.certificate import envelope, require
from colt_verify.concepts.finite import FiniteClass
from colt_verify.concepts.shapes import RealClass, Vector
from colt_verify.deadline import NEVER, Deadline, OutOfTime
from colt_verify.dimensions import inputs, plot
from colt_verify.dimensions.growth import growth
from colt_verify.dimensions.littlestone import littlestone_dimension
from colt_verify.dimensions.rademacher import rademacher
from colt_verify.dimensions.result import Dimension, Found
from colt_verify.dimensions.running import still_compiling
from colt_verify.dimensions.sq import sq_dimension
from colt_verify.dimensions.teaching import recursive_teaching_dimension, teaching_dimension
from colt_verify.dimensions.vc import vc_dimension
from colt_verify.errors import InputError

ENUMERATION_SECONDS = 10  # that a certificate's exhaustive bound may take to replay
COMPILING = "the time ran out while the search was compiled, which is needed once: raise --timeout"

_METHODS: dict[str, Callable[..., Found]] = {
    "vc": vc_dimension,
    "littlestone": littlestone_dimension,
    "teaching": teaching_dimension,
    "recursive-teaching": recursive_teaching_dimension,
    "sq": sq_dimension,
    "growth": growth,
    "rademacher": rademacher,
}
_OPTIONS = {"correlation": "sq", "size": "growth", "seed": "rademacher"}


def dimension(
    concepts: Any,
    measure: str = "vc",
    *,
    point: str | Iterable[Any] | None = None,
    domain: Any = None,
    parameters: Iterable[Any] | None = None,
    neighborhoods: str | None = None,
    correlation: float | Fraction | str | None = None,
    size: int | None = None,
    seed: int | None = None,
    timeout: float | None = 60,
) -> Dimension:
    """Both bounds on a measure of a class, with the reason for each.

    `concepts` is a built-in class, a file, a 0/1 matrix, a collection of sets, a graph, a predicate
    `concepts(parameter, x)` with its `parameters` and `domain`, or a formula whose `point` variables are the
    instance. A `domain` restricts any class to the given points.

    >>> dimension("monomials:n=3").value
    3
    >>> dimension([set(), {1}, {2}, {3}], "teaching").value
    3
    """
    deadline, measure = Deadline.after(timeout), measure.strip().lower().replace("_", "-")
    options = _options(measure, correlation=correlation, size=size, seed=seed)
    try:
        cls = inputs.concept_class(concepts, point, domain, parameters, neighborhoods, deadline)
    except OutOfTime:
        return _nothing(measure, "the class", "time ran out while its concepts were listed")
    if isinstance(cls, FiniteClass):
        return _told(cls, measure, _METHODS[measure](cls, deadline, **options), deadline)
    if domain is not None:
        return _on_points(cls, inputs.real_points(cls, domain), measure, options, deadline)
    if measure != "vc":
        raise InputError(f"{measure} needs finitely many points: give them, as in --domain '0,0; 1,2; 3,1'")
    from colt_verify.dimensions.real import real_vc_dimension

    return _told(cls, measure, real_vc_dimension(cls, deadline), deadline)


def _options(measure: str, **given: Any) -> dict[str, Any]:
    if measure not in _METHODS:
        raise InputError(f"there is no measure called {measure!r}: use {', '.join(_METHODS)}")
    options = {name: value for name, value in given.items() if value is not None}
    for name, value in options.items():
        if _OPTIONS[name] != measure:
            raise InputError(f"--{name} is for --measure {_OPTIONS[name]}: add that, or leave it out")
        options[name] = number = inputs.exact(value, f"the {name}")
        if name == "correlation" and not 0 <= number <= 1:
            raise InputError(f"the correlation is {value}: give a number from 0 to 1")
        if name != "correlation":
            if number < 0 or number.denominator != 1:
                raise InputError(f"the {name} is {value}: give a whole number that is not negative")
            options[name] = int(number)
    return options


def _on_points(
    cls: RealClass, points: list[Vector], measure: str, options: Mapping[str, Any], deadline: Deadline
) -> Dimension:
    from colt_verify.checker.dimension.real import restricted
    from colt_verify.solvers.smt import TRUST

    finite, complete = restricted(cls, points, deadline.within(0.8 * deadline.left))
    if finite is None and complete:
        raise InputError("no value of the parameters gives the formula a value at all the points")
    if finite is None:
        return _nothing(measure, cls.title, "Z3 found no labeling of the points")
    if measure == "growth" and len(points) <= 20:
        options = {"size": len(points), **options}
    found = _METHODS[measure](finite, deadline, **options)
    if complete:
        return _told(finite, measure, replace(found, trusts=(*found.trusts, TRUST)), deadline)
    # Every measure grows with the class, so the labelings that were found give a lower bound.
    why = f"Z3 left open whether there are more than {len(finite):,} labelings"
    details = {key: value for key, value in found.details.items() if key in ("hypotheses", "size")}
    partly = replace(
        found, upper=None, upper_reason=why, evidence=None, details=details, lines=(), estimate=False
    )
    return _told(finite, measure, partly, deadline)


def _nothing(measure: str, title: str, why: str) -> Dimension:
    heading = f"{checker.MEASURES[measure]} of {title}"
    return Dimension(
        0, None, "no measure is negative", why, measure=measure, heading=heading, draw=plot.nothing
    )


def _told(cls: FiniteClass | RealClass, measure: str, found: Found, deadline: Deadline) -> Dimension:
    title = cls.title or "the class"
    if isinstance(cls, FiniteClass):
        n, m = len(cls), len(cls.points)
        title += f" ({n:,} concept{'s' * (n != 1)}, {m:,} point{'s' * (m != 1)})"
        if found.evidence:
            shown = checker.witnessed(cls, measure, found.evidence, NEVER)[0]
            require(str(found.lower) in shown.replace(",", "").split(), "the search's witness is too weak")
    at = f" at {found.details['size']} points" if measure == "growth" else ""
    return Dimension(
        **vars(found),
        measure=measure,
        heading=f"{checker.MEASURES[measure]} of {title}{at}",
        notes=(*cls.notes, COMPILING) if found.lower != found.upper and still_compiling() else cls.notes,
        certify=partial(_certificate, cls, measure, found, min(ENUMERATION_SECONDS, deadline.left)),
        draw=partial(plot.draw, cls, measure, found),
    )


def _certificate(
    cls: FiniteClass | RealClass, measure: str, found: Found, seconds: float
) -> Mapping[str, Any] | None:
    """The second bound of a finite class goes in if the checker's plain enumeration confirms it in time."""
    if (evidence := found.evidence) is None:
        return None
    if isinstance(cls, RealClass):
        relation = checker.between(found.lower, found.upper)
    else:
        relation = checker.confirm(cls, measure, evidence, NEVER)[0]
        if found.lower == found.upper and found.evidence:
            with suppress(OutOfTime, InputError):  # too slow, or too large for a matrix
                relation = checker.confirm(
                    cls, measure, {**evidence, "exhaustive": True}, NEVER.within(seconds)
                )[0]
                evidence = {**evidence, "exhaustive": True}
    title, definition = cls.as_json()
    statement = checker.statement(title, measure, relation)
    return envelope("dimension", statement, measure=measure, evidence=evidence, **{"class": definition})
