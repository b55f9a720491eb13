"""False theorems, and broken learners, get no proof."""

from fractions import Fraction
from functools import partial

import pytest
import z3

from colt_verify.errors import InputError
from colt_verify.learners.arithmetic import dot, total, where
from colt_verify.learners.online.winnow import Elimination, Winnow1, Winnow2
from colt_verify.proofs import experts
from colt_verify.proofs.boolean import formulas, implicants, lists
from colt_verify.proofs.linear import margins
from colt_verify.proofs.occam.compression import compression
from colt_verify.proofs.occam.greedy import greedy_cover_is_short
from colt_verify.proofs.online import conversions, lower_bounds, winnow1, winnow2
from colt_verify.proofs.online.elimination import literals_run_out
from colt_verify.proofs.pac.elimination import elimination_is_safe
from colt_verify.suite.claim import Effort
from colt_verify.suite.derivation import Derivation
from colt_verify.suite.solver_checks import Valid
from colt_verify.suite.vectors import LENGTH, formula, vectors

(u, v), (a, b) = vectors("u v"), z3.Reals("a b")


def verdict(script):
    return Derivation(script, scope="").run(Effort()).verdict


def counting(invariant, theorem, **changes):
    def script(proof):
        proof.assume(b >= 0)
        proof.induction(
            "", invariant, **{"state": [a], "start": [0], "after": [a + b], "inputs": [b], **changes}
        )
        return theorem

    return script


def doubling(invariant, after=2 * u):
    def script(proof):
        proof.induction("", invariant, state=[u], start=[1], after=[after], inputs=[])
        return invariant

    return script


def test_a_step_may_use_a_sum_of_the_state():
    def script(proof):
        proof.induction(
            "", total(u) == LENGTH, state=[u], start=[1], after=[total(u) * u / LENGTH], inputs=[]
        )
        proof.termwise("", total(total(u) * u / LENGTH) == total(u) / LENGTH * total(u))
        return total(u) >= 1

    assert verdict(script) == "proved"


def test_true_theorems_are_proved():
    assert verdict(lambda p: p.termwise("", 2 * dot(u, v) <= dot(u, u) + dot(v, v))) == "proved"
    assert verdict(counting(a >= 0, a >= 0)) == "proved"


@pytest.mark.parametrize(
    "script",
    [
        lambda p: total(u) >= 0,
        lambda p: p.termwise("", 3 * dot(u, v) <= dot(u, u) + dot(v, v)),
        lambda p: p.termwise("", total(u) * total(v) == dot(u, v)),  # true only in dimension 1
        lambda p: p.within_sum("", u),
        lambda p: p.have("", a / b == a / b),  # no value at b = 0
        lambda p: p.have("", a >= 1, by=[a >= 2]),
        lambda p: p.lemma("ln(x) <= x - 2", "x > 0", x=a),
        lambda p: (p.lemma("x > 0", "ln(x) <= 5", x=a), formula("x > 0 or ln(x) > 5", x=a))[1],
        counting(a >= 1, a >= 1),  # not at the start
        counting(a <= 5, a <= 5),  # not kept
        counting(a == 0 or a >= 1, a >= 1),  # Python's `or` picks one side
        doubling(total(u * u) <= LENGTH),
        doubling(total(u) == LENGTH, after=total(u) * u),
    ],
)
def test_false_steps_are_gaps(script):
    assert verdict(script) == "unknown"


@pytest.mark.parametrize(
    "script",
    [
        lambda p: p.termwise("", LENGTH <= 1),  # 1 is not a sum
        lambda p: p.termwise("", total(u) != total(u + 1)),
        lambda p: p.termwise("", total(u) >= 0, when=u >= 0),  # one entry says nothing of the sum
        lambda p: p.lemma("k >= 1", "k > 0", integers="k", k=a),
        lambda p: (p.assume(z3.ForAll([a], total(a * u) == a * total(u))), total(u) == 0)[1],
        lambda p: p.have("", a**b == a**b),
        counting(z3.Or(b > 0, a == 0), True),  # an earlier step may have had b > 0
        counting(True, True),
        counting(a >= 0, True, start=[a]),
        lambda p: p.lemma("x + y - x == y", x=1e20, y=1.0),  # false in floats
        lambda p: (p.assume(a**b == 7), a == a)[1],
        lambda p: None,
        counting(a >= 0, True, state=[b]),
        counting(a >= 0, True, after=[a + u * u]),
    ],
)
def test_misused_rules_are_refused(script):
    with pytest.raises(InputError):
        verdict(script)


def test_contradictory_hypotheses_are_vacuous():
    assert verdict(lambda p: (p.assume(u > 1, u < 0), a > b)[1]) == "vacuous"
    assert verdict(lambda p: (p.assume(u >= 0, total(u) < 0), p.within_sum("", u), a > b)[2]) == "vacuous"
    assert Valid(lambda: (iter([a > 0, a < 0]), a > b), scope="").run(Effort()).verdict == "vacuous"


class Lazy(Elimination):
    def correct(self, state, x, label):
        return super().correct(state, x, label)[0], state[1]


class NoDemotion(Winnow2):
    def correct(self, e, x, label):
        return where(x, e + where(label, 1, 0), e)


@pytest.mark.parametrize(
    "script",
    [
        partial(literals_run_out, make=Lazy, bound="n + 1"),
        partial(literals_run_out, make=Elimination, bound="n"),
        partial(winnow1.winnow1_potential, make=winnow1.Stalls),
        partial(winnow1.winnow1_potential, make=winnow1.Backward),
        partial(winnow1.winnow1_potential, make=Winnow1, bound="2*k*ceil(log2(n))"),
        partial(winnow2.winnow2_potential, make=NoDemotion, bound=winnow2.WINNOW2),
        partial(winnow2.winnow2_potential, make=Winnow2, bound=winnow2.WINNOW2.replace("8*", "7*")),
        partial(margins.novikoff, make=margins.OneSided),
        partial(experts.majority, shrink=Fraction(2, 3)),
        partial(experts.hedge, rate="1 - beta^2"),
        partial(experts.hedge, bound="l*ln(1/beta)/(1-beta)"),
        partial(compression, factor=1, extra_bits=0),
    ],
)
def test_the_proof_alone_rejects_a_near_miss(script):
    result = Derivation(script, scope="").run(Effort())
    assert result.verdict == "unknown" and "countermodel" in result.scope


@pytest.mark.parametrize(
    "check",
    [
        Valid(partial(elimination_is_safe, lambda true_on, positives: z3.BoolVal(True)), scope=""),
        formulas.universal(negations=False).proof,
        Valid(partial(formulas.de_morgan_step, {"and": "or", "or": "or"}), scope=""),
        implicants.prime_implicants(monotone_only=False).proof,
        greedy_cover_is_short("2/(k + 1)").proof,
        lists.tree_to_dnf(negations=False).proof,
        conversions.conservative(conversions.Forgetful).proof,
        lower_bounds.vc_lower(excess=1).proof,
    ],
)
def test_first_order_proofs_can_fail(check):
    result = check.run(Effort())
    assert result.verdict == "refuted" or "countermodel" in result.scope


@pytest.mark.parametrize(
    ("invariant", "expected"),
    [(total(u) + total(v) == LENGTH, "proved"), (total(u) == LENGTH, "unknown"), (u >= v, "unknown")],
)
def test_all_parts_of_the_state_step_at_once(invariant, expected):
    def swapping(proof):
        proof.termwise("", total(z3.RealVal(0)) == 0)
        proof.induction("", invariant, state=[u, v], start=[1, 0], after=[v, u], inputs=[])
        return invariant

    assert verdict(swapping) == expected
