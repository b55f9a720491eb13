"""Greedy algorithms for decision lists and short conjunctions."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise

import z3
from z3 import And, Exists, ForAll, If, Implies, Not, Or

from colt_verify import (
    AllOf,
    Bound,
    Claim,
    Corroborated,
    Derivation,
    Erratum,
    Exhaustive,
    Instance,
    Using,
    Valid,
)
from colt_verify.concepts.boolean import Term, terms
from colt_verify.concepts.samples import Sample, consistent, from_digits, truth_table
from colt_verify.learners import greedy_cover, greedy_list
from colt_verify.learners.arithmetic import total
from colt_verify.learners.batch.elimination import survives
from colt_verify.learners.batch.greedy import cover_steps, qualifies
from colt_verify.learners.bounds import holds_at
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.solver_checks import Implication
from colt_verify.suite.vectors import INDEX, LENGTH, subsets, term, vectors

from ..common.cube import every_sample, everywhere, k_lists, sample_of
from ..common.sets import BOOL, VARIABLE


def some_term_qualifies() -> Implication:
    """In a consistent list, rule first(x) decides the example x. The default is a rule that always fires."""
    remaining, label, narrower = subsets("remaining label narrower")
    (first,), r, e = vectors("first", z3.IntSort()), z3.Int("r"), z3.Const("e", INDEX.sort())
    fires, says = z3.Function("fires", r.sort(), e.sort(), BOOL), z3.Function("says", r.sort(), BOOL)
    earliest = first.decl()(e)
    premises = [
        ForAll([INDEX], And(fires(first, INDEX), label == says(first))),
        ForAll([INDEX, r], Implies(fires(r, INDEX), first <= r)),
        And(remaining.decl()(e), ForAll([INDEX], Implies(remaining, earliest <= first))),
        And(narrower.decl()(e), ForAll([INDEX], Implies(narrower, fires(earliest, INDEX)))),
    ]
    return premises, qualifies(And(remaining, narrower), label == says(earliest))


def a_rule_makes_progress() -> Implication:
    remaining, label, answer, fires = subsets("remaining label answer fires")
    caught, says = And(remaining, fires), z3.Bool("says")
    right = ForAll([INDEX], Or(remaining, answer == label))
    still_right = Or(And(remaining, Not(fires)), If(caught, says, answer) == label)
    return [right, qualifies(caught, label == says)], And(still_right, Exists([INDEX], caught))


def greedy_list_is_complete(order: Callable[[int, int], list[Term]]) -> Check:
    def cases(n: int) -> Iterator[Case]:
        for k in range(1, min(n, 2) + 1):
            candidates = order(n, k)
            yield from ({**case, "k": k, "order": candidates} for case in every_sample(k_lists(n, k), n))

    def holds(sample: Sample, k: int, order: list[Term], exists: bool) -> bool:
        h = greedy_list(sample, k, order)
        return exists if h is not None and consistent(h, sample) else h is None and not exists

    return Corroborated(
        Using(
            ["induction", "counting subsets", "the product rule"],
            "Of the remaining examples take one, e, that a consistent list decides earliest. Its term "
            "qualifies, and so does any narrower term that is true on e, such as one padded to k literals. "
            "Each rule removes an example and labels only rightly, so the list ends and is consistent. "
            "A term of exactly k literals is k of the variables, each with a sign.",
            AllOf(
                Valid(some_term_qualifies, scope="while a consistent list exists, some term qualifies"),
                Valid(
                    a_rule_makes_progress,
                    scope="any qualifying term removes examples and labels them rightly",
                ),
            ),
        ),
        Exhaustive(cases, holds, sizes=range(1, 4), scope="every sample on up to {n} variables, for k ≤ 2"),
    )


def target_covers() -> Implication:
    in_target, v = z3.Function("in_target", VARIABLE, BOOL), z3.Const("v", VARIABLE)
    value = z3.Function("value", VARIABLE, INDEX.sort(), BOOL)(v, INDEX)
    label = ForAll([v], Implies(in_target(v), value))
    return [], Or(label, Exists([v], And(in_target(v), survives(value, label), Not(value))))


def best_covers_its_share(proof: Proof, share: str) -> Expr:
    (covers,), (left, best) = vectors("covers"), z3.Reals("left best")  # one entry for each target variable
    proof.assume(total(covers) >= left, covers <= best)
    proof.termwise("No variable of the target covers more than the best one", total(covers) <= best * LENGTH)
    return left - best <= (1 - term(share, k=LENGTH)) * left


def greedy_cover_is_short(share: str) -> Check:
    def cases(n: int) -> Iterator[Case]:
        for k in range(1, n + 1):
            false = everywhere(n) ^ (true := truth_table(Term((1 << n) - (1 << n - k)), n))
            for seen in (seen for seen in range(1, false + 1) if not seen & true):
                yield {"k": k, "sample": sample_of(n, seen | 1 << (1 << n) - 1, true)}

    @cache
    def is_quick(k: int, left: tuple[int, ...]) -> bool:
        shrinks = all(holds_at(f"b <= (1 - ({share}))*a", a=a, b=b, k=k) for a, b in pairwise(left))
        return shrinks and holds_at("t <= k*ln(m) + 1", t=len(left) - 1, k=k, m=left[0])

    def holds(k: int, sample: Sample) -> bool:
        h, left = greedy_cover(sample), (len(sample.negatives), *(left for _, left in cover_steps(sample)))
        return h is not None and consistent(h, sample) and h.size == len(left) - 1 and is_quick(k, left)

    return Corroborated(
        Using(
            ["the sum rule", "induction"],
            "So the k variables of the target together cover what is left, and t rounds leave at most "
            "m(1 − 1/k)^t negative examples, which is none at t = ⌊k ln m⌋ + 1.",
            AllOf(
                Valid(
                    target_covers, scope="each negative example is covered by a kept variable of the target"
                ),
                Derivation(
                    partial(best_covers_its_share, share=share),
                    scope="the best variable leaves at most 1 − 1/k of the rest",
                ),
                Bound("m*(1-1/k)^t < 1", assume=["k >= 1", "m >= 1", "t > k*ln(m)"], integers="k,m,t"),
            ),
        ),
        Exhaustive(
            cases, holds, sizes=range(1, 4), deep=[4], scope="every set of negatives on up to {n} variables"
        ),
    )


def first_cover(k: int, negatives: str) -> Case:
    sample = Sample.of(k, [((1 << k) - 1, True), *((from_digits(x), False) for x in negatives.split())])
    return {"covered": 1 - Fraction(next(cover_steps(sample))[1], len(sample.negatives))}


CLAIMS = [
    Claim(
        "occam.greedy-list",
        "In any order of scanning, the greedy algorithm finds a consistent $k$-decision list iff one "
        r"exists. For $n \ge k$ it needs only the $2^k\binom{n}{k}$ terms of exactly $k$ literals.",
        greedy_list_is_complete(lambda n, k: [t for t in terms(n, k) if t.size == k][::-1]),
        source="CS228 Ex 6.2, Prop 6.3",
        expected="proved",
        near_miss=greedy_list_is_complete(lambda n, k: [t for t in terms(n, k) if not t.negated]),
    ),
    Claim(
        "occam.greedy-cover.as-printed",
        "If the target has $k$ variables, some variable covers a fraction $1 - 1/k$ of the remaining "
        "negatives.",
        Instance(
            {"k": 3, "negatives": "011 101 110"},
            lambda k, negatives, covered: covered >= 1 - Fraction(1, k),
            measure=first_cover,
            scope="for the target x1 x2 x3, the best variable covers less",
        ),
        source="Kearns",
        expected="false",
        erratum=Erratum("slip", "occam.greedy-cover"),
    ),
    Claim(
        "occam.greedy-cover",
        "If the target has $k$ variables, some variable covers at least $1/k$ of the remaining negatives. "
        r"So the greedy cover of $m \ge 1$ negatives has at most $\lfloor k \ln m \rfloor + 1$ variables.",
        greedy_cover_is_short("1/k"),
        source="Kearns",
        expected="proved",
        near_miss=greedy_cover_is_short("2/(k + 1)"),
    ),
]
