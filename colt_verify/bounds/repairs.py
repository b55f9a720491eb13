"""Small changes that turn a failed claim into a proved one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

from colt_verify.bounds.deciding import search, search_against
from colt_verify.bounds.refuting import simple_points
from colt_verify.checker.bound import Point, point_in, statement_in, verdict_at
from colt_verify.checker.bound.obligations import conditions
from colt_verify.checker.certificate import Certificate, Invalid, replay
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.formulas.printer import show
from colt_verify.formulas.statement import Statement
from colt_verify.formulas.syntax import Apply, Node, Number, Variable, apply, number, variables
from colt_verify.verdicts import Verdict

_FAILURES = (Verdict.REFUTED, Verdict.UNDEFINED)


def repair(certificate: Certificate, deadline: Deadline) -> str | None:
    """The first small change that the checker accepts a proof of, given the certificate of a failure."""
    statement = statement_in(certificate)
    points = [point_in(certificate)]
    with suppress(OutOfTime, Invalid):
        for changed, description in _changes(statement, points[0]):
            deadline.check()
            if any(verdict_at(changed, point)[0] in _FAILURES for point in points) or _is_narrow(
                changed, statement
            ):
                continue
            if found := search_against(changed, deadline, rounds=1).certificate:
                points.append(point_in(found))
            elif (found := search(changed, deadline).certificate) and found["verdict"] == Verdict.PROVED:
                replay(found, deadline.within(1))
                return description
    return None


def _is_narrow(changed: Statement, statement: Statement) -> bool:
    """Does a new assumption leave one of its variables a single simple value, or none?"""
    names = variables(*changed.assumptions[len(statement.assumptions) :])
    if not names:
        return False
    relevant = tuple(given for given in changed.assumptions if set(variables(given)) <= set(names))
    alone = Statement(Apply("true"), relevant, statement.integers.intersection(names))
    admitted = [point for point in simple_points(alone, 40) if verdict_at(alone, point)[0] is Verdict.CHECKED]
    return any(len({point[name] for point in admitted}) < 3 for name in names)


def _changes(statement: Statement, point: Point) -> Iterator[tuple[Statement, str]]:
    claim, assumptions = statement.claim, statement.assumptions

    def assuming(extra: Node) -> tuple[Statement, str]:
        return replace(statement, assumptions=(*assumptions, extra)), f"it is proved if also {show(extra)}"

    def claiming(other: Node) -> tuple[Statement, str]:
        return replace(statement, claim=other), f"{show(other)} is proved"

    _, undefined = verdict_at(statement, point)
    needs = list(conditions(claim, (), (), statement.variables))
    whole = [need.requirement for need in needs if need.requirement.op == "==" and not need.indices]
    if undefined and (counts := set(variables(*whole)) - statement.integers):
        described = f"it is proved with --int {','.join(sorted(counts))}"
        yield replace(statement, integers=statement.integers | counts), described
    for need in needs:
        if need.term == undefined and not need.indices:
            yield assuming(need.requirement)
    if isinstance(claim, Apply) and claim.op in ("<", ">"):
        yield claiming(Apply(f"{claim.op}=", claim.args))
    yield from map(claiming, _with_other_constants(claim, rounded=True))
    names = [Variable(name) for name in statement.variables]
    for relation, ends in ((">=", (0, 1, 2, 3, 4, 5, 10)), ("<=", (1, Fraction(1, 2), Fraction(1, 4)))):
        yield from (assuming(apply(relation, x, number(end))) for end in ends for x in names)
    yield from (assuming(apply(">=", x, y)) for x, y in permutations(names[:4], 2))
    for i, given in enumerate(assumptions):
        if isinstance(given, Apply) and given.op in (">=", ">") and variables(given.args[1]):
            stronger = apply(given.op, given.args[0], apply("*", number(2), given.args[1]))
            changed = replace(statement, assumptions=(*assumptions[:i], stronger, *assumptions[i + 1 :]))
            yield changed, f"it is proved if {show(stronger)}"
    yield from map(claiming, _with_other_constants(claim, rounded=False))


def _with_other_constants(node: Node, rounded: bool) -> Iterator[Node]:
    """With one decimal moved to a short neighbor, or one factor moved by 1 or by a factor of 2."""
    if isinstance(node, Number) and node.value > 0 and (node.value.denominator > 1) == rounded:
        q = node.value
        units = [Fraction(1, 10**k) for k in (3, 2, 1, 0) if k == 0 or q.denominator > 10 ** (k - 1)]
        near = [end for unit in units for end in (q // unit * unit + unit, -(-q // unit) * unit - unit)]
        yield from (Number(other) for other in dict.fromkeys([*near, 2 * q, q / 2]) if other > 0)
    elif isinstance(node, Apply):
        for i, arg in enumerate(node.args):
            if rounded or node.op in ("*", "/") or not isinstance(arg, Number):
                for other in _with_other_constants(arg, rounded):
                    yield Apply(node.op, (*node.args[:i], other, *node.args[i + 1 :]))
