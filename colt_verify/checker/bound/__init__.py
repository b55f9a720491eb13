"""Replays the certificate of a bound: a proof, a counterexample, or a contradiction in its assumptions.

`obligations` turns the statement into sequents, and `rules` has every way to reduce a sequent to others.
The rest is their arithmetic: normal forms (`expressions`, `factoring`, `normal`), signs (`intervals`,
`context`), `calculus`, `ranges`, the table of `lemmas`, and two kinds of leaf (`polynomial`, `bisection`).
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from flint import ctx as arb_context

from colt_verify.checker.bound.context import context
from colt_verify.checker.bound.expressions import Unsupported
from colt_verify.checker.bound.factoring import is_zero
from colt_verify.checker.bound.intervals import PRECISION
from colt_verify.checker.bound.normal import translate
from colt_verify.checker.bound.obligations import obligations
from colt_verify.checker.bound.rules import Step, infer
from colt_verify.checker.bound.sequents import Sequent
from colt_verify.checker.certificate import Certificate, Established, Invalid, require
from colt_verify.deadline import Deadline
from colt_verify.formulas.evaluate import MAX_TERMS, Undecided, Undefined, truth
from colt_verify.formulas.parser import parse_term
from colt_verify.formulas.statement import Statement, read_statement
from colt_verify.formulas.syntax import Apply, Node, Variable, apply, substitute, variables
from colt_verify.verdicts import Verdict, distinct

Point = Mapping[str, Node]

_SAYS = {
    Verdict.PROVED: "{}",
    Verdict.REFUTED: "it is false that {}",
    Verdict.UNDEFINED: "a term has no value at some point in the claim that {}",
    Verdict.VACUOUS: "the assumptions contradict each other in the claim that {}",
}


def sentence(statement: Statement, verdict: Verdict) -> str:
    return _SAYS[verdict].format(statement)


def statement_in(certificate: Certificate) -> Statement:
    return read_statement(
        str(certificate["claim"]), list(map(str, certificate["assume"])), certificate["int"]
    )


def replay(certificate: Certificate, deadline: Deadline) -> Established:
    statement, verdict = statement_in(certificate), Verdict(certificate["verdict"])
    require(verdict in _SAYS, f"a certificate cannot show that a claim is {verdict}")
    if verdict is Verdict.REFUTED and "proofs" in certificate:
        require(admits(statement, point_in(certificate)), "the point does not meet the assumptions")
    elif verdict in (Verdict.REFUTED, Verdict.UNDEFINED):
        found, _ = verdict_at(statement, point_in(certificate))
        require(found is verdict, f"the point does not show that the claim is {verdict}")
        return Established(sentence(statement, verdict))
    with arb_context.workprec(PRECISION):
        trusts = distinct(_replay_proofs(goals_of(certificate), certificate["proofs"], deadline))
    return Established(sentence(statement, verdict), trusts)


def point_in(certificate: Certificate) -> Point:
    return {name: parse_term(certificate["point"][name]) for name in statement_in(certificate).variables}


def goals_of(certificate: Certificate) -> list[Sequent]:
    verdict = Verdict(certificate["verdict"])
    point = point_in(certificate) if verdict is Verdict.REFUTED else {}
    return goals(statement_in(certificate), verdict, point)


def goals(statement: Statement, verdict: Verdict, point: Point = {}) -> list[Sequent]:  # noqa: B006
    """What to prove for the verdict. A refutation needs a proof only if its sums are too long to add up."""
    if verdict is Verdict.REFUTED:
        statement = Statement(apply("not", substitute(statement.claim, point)))
    elif verdict is Verdict.VACUOUS:
        statement = replace(statement, claim=Apply("false"))
    return [obligation.sequent for obligation in obligations(statement)]


def _replay_proofs(sequents: Sequence[Sequent], proofs: Sequence[Step], deadline: Deadline) -> Iterator[str]:
    """Replay one proof for each sequent, and yield what they trust."""
    require(len(proofs) == len(sequents), f"{len(sequents)} goals have {len(proofs)} proofs")
    for s, step in zip(sequents, proofs, strict=True):
        premises, trusts = infer(s, step, deadline)
        yield from trusts
        yield from _replay_proofs(premises, step.get("then", []), deadline)


def verdict_at(statement: Statement, point: Point, terms: int = MAX_TERMS) -> tuple[Verdict, Node | None]:
    """What one point shows: `refuted`; `undefined`, with the term; `checked` if the claim holds there;
    `vacuous` if an assumption excludes the point; `unknown` if the arithmetic cannot tell.
    """
    if variables(*point.values()):
        raise Invalid("a value of the point is not a constant")
    whole = [apply("==", Variable(n), apply("floor", Variable(n))) for n in sorted(statement.integers)]
    valued = [apply("<=", apply("*", parse_term("0"), value), parse_term("1")) for value in point.values()]
    try:
        try:
            if not truth(apply("and", *valued, *whole, *statement.assumptions), point, vanishes, terms):
                return Verdict.VACUOUS, None
        except Undefined:
            return Verdict.VACUOUS, None
        return Verdict.CHECKED if truth(statement.claim, point, vanishes, terms) else Verdict.REFUTED, None
    except Undefined as error:
        return Verdict.UNDEFINED, error.term
    except Undecided:
        return Verdict.UNKNOWN, None


def admits(statement: Statement, point: Point) -> bool:
    """Does the point meet the assumptions?"""
    return verdict_at(replace(statement, claim=Apply("false")), point)[0] is Verdict.REFUTED


def vanishes(term: Node) -> bool:
    """Is this constant, which is defined, exactly zero?"""
    try:
        with arb_context.workprec(PRECISION):
            return is_zero(translate(context(), term))
    except Unsupported:
        return False
