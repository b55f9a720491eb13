"""Rules with no premise."""

from colt_verify.checker.bound import polynomial
from colt_verify.checker.bound.bisection import covered
from colt_verify.checker.bound.rules.inference import Inference, rule
from colt_verify.checker.certificate import require
from colt_verify.deadline import OutOfTime


@rule
def intervals(it: Inference) -> None:
    require(covered(it.s, it.step["boxes"], it.deadline), "the boxes do not settle the goal")


@rule
def arithmetic(it: Inference) -> None:
    from colt_verify.solvers import smt

    text, _ = polynomial.query(it.s, bool(it.step["tangents"]), bool(it.step["integers"]))
    answer = smt.solve_text(text, it.deadline)
    if not answer.unsat and answer.model is None:
        raise OutOfTime
    require(answer.unsat, "the polynomial query has a solution")
    it.trusts.append(smt.TRUST)
