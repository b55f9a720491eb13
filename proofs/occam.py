"""Occam's razor: a consistent hypothesis from a small class generalizes."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise, product
from math import factorial

import z3
from z3 import And, Bools, Consts, Exists, ForAll, If, Implies, Not, Or

from colt_verify.concepts.boolean import DNF, Term, terms
from colt_verify.concepts.samples import Hypothesis, Sample, consistent, from_digits, truth_table
from colt_verify.learners import LearningCurve
from colt_verify.learners.arithmetic import total
from colt_verify.learners.batch.elimination import eliminate, survives
from colt_verify.learners.batch.failure import Task, failure_probability, uniform
from colt_verify.learners.batch.greedy import cover_steps, greedy_cover, greedy_list, qualifies
from colt_verify.learners.bounds import holds_at, rounded
from colt_verify.solvers.smt import Expr
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Case, Corroborated, Exhaustive, Instance, Using
from colt_verify.suite.claim import Check, Claim, Erratum
from colt_verify.suite.derivation import Derivation, Proof
from colt_verify.suite.learner_checks import FailureBound
from colt_verify.suite.solver_checks import Implication, Valid
from colt_verify.suite.vectors import INDEX, LENGTH, formula, subsets, term, vectors

from .boolean import BOOL, NONE, POINT, VARIABLE, satisfies
from .cube import every_sample, everywhere, k_lists, sample_of, tables

RANGES = ["0 < eps < 1", "0 < delta < 1"]
BETAS = [Fraction(0), Fraction(1, 2), Fraction(99, 100)]
HALF = ["0 < eps < 1", "0 < delta <= 1/2"]


def by_occam(*bounds: Check) -> Check:
    return Using(
        ["independence", "the union bound"],
        "A hypothesis with error at least ε fits m independent examples with probability at most (1 − "
        "ε)^m, so one of H such hypotheses does with probability at most H(1 − ε)^m.",
        AllOf(*bounds),
    )


def enough(examples: str, hypotheses: str, *assume: str, integers: str) -> Check:
    """So many examples make it unlikely that a bad one among so many hypotheses is consistent."""
    return by_occam(
        Bound(
            f"({hypotheses})*(1-eps)^m <= delta",
            assume=[*RANGES, *assume, f"m >= {examples}"],
            integers=f"m,{integers}",
        )
    )


def memorize(sample: Sample) -> DNF:
    """The DNF that lists the positive examples. On the target 1 it is the worst consistent learner."""
    return DNF(tuple(Term(x, (1 << sample.n) - 1 ^ x) for x in dict.fromkeys(sample.positives)))


def all_positive(n: int) -> Task:
    return Task(lambda x: True, uniform(range(1 << n)), n)


def finite_class(examples: str) -> Check:
    in_bits = Bound(
        "(log2(H) + log2(1/delta))/(log2(e)*eps) == (ln(H) + ln(1/delta))/eps", assume=[*RANGES, "H >= 1"]
    )
    small = {"H": [16], "eps": ["1/5", "1/2"], "delta": ["1/100", "1/2"]}
    return Corroborated(
        AllOf(enough(examples, "H", "H >= 1", integers="H"), in_bits),
        FailureBound(memorize, all_positive(2), examples, depends_on="set", values=small),
    )


def some_is_at_most_all(proof: Proof) -> Expr:
    bad, fits = subsets("bad fits")  # one entry for each hypothesis
    proof.within_sum("One hypothesis that is bad and fits counts toward their number", And(bad, fits))
    return Implies(And(bad, fits), total(And(bad, fits)) >= 1)


def error_shells(extra: int = 0) -> Check:
    masses = [Fraction(k, 10) for k in (1, 2, 3, 4)]

    def classes(m: int) -> Iterator[Case]:  # a hypothesis is the set of the points where it errs
        return (
            {"m": m, "H": H, "eps": Fraction(3, 10)} for H in product(range(1, 16, 2), range(2, 16, 3), [12])
        )

    def holds(m: int, H: Sequence[int], eps: Fraction) -> bool:
        task = Task(lambda x: False, dict(enumerate(masses)))
        errors = {h: error for h in H if (error := task.error(lambda x: h >> x & 1)) >= eps}  # noqa: B023

        def unlucky(sample: Sequence[tuple[int, bool]]) -> Hypothesis:  # errs everywhere if a bad h fits
            some_fits = any(all(not h >> x & 1 for x, _ in sample) for h in errors)
            return lambda x: some_fits

        bound = sum((1 - error) ** (m + extra) for error in errors.values())
        return failure_probability(unlucky, task, m, 0, "set") <= bound

    return Corroborated(
        Using(
            ["linearity of expectation", "independence"],
            "Take expectations over the sample: h fits it with probability (1 − err h)^m.",
            Derivation(
                some_is_at_most_all, scope="on every sample, 1[some bad h fits] ≤ Σ over bad h of 1[h fits]"
            ),
        ),
        Exhaustive(
            classes, holds, sizes=[1, 2, 5], scope="classes of 3 hypotheses on 4 points, up to m = {n}"
        ),
    )


def compression(proof: Proof, factor: int, extra_bits: int) -> Expr:
    """A class of 2^(a·m^β + extra_bits) hypotheses, and m ≥ ((factor·a/ε)·ln(1/δ))^(1/(1−β))."""
    at = dict(zip(names := ["a", "beta", "eps", "delta", "m"], z3.Reals(names), strict=True))
    A, b = term(f"({factor}*a/eps)*ln(1/delta)", **at), term("a*m^beta", **at)
    large = "m >= A^(1/(1-beta))"
    proof.assume(*(formula(text, A=A, **at) for text in [*HALF, "a >= 1", "0 <= beta < 1", "m > 0", large]))
    proof.lemma("2*ln(1/delta) >= 1", "0 < delta <= 1/2", **at)
    proof.lemma("m >= A*m^beta and m^beta >= 1", "A >= 1", "0 <= beta < 1", large, A=A, **at)
    proof.have("The sample outgrows the hypotheses", formula("A >= 1", A=A))
    enough = f"eps*m >= {factor}*b*ln(1/delta)"
    proof.have(f"With b = a·m^β, {enough}", formula(f"b >= 1 and {enough}", b=b, **at))
    return proof.lemma(f"2^(b + {extra_bits})*(1-eps)^m <= delta", *HALF, "b >= 1", enough, b=b, **at).arg(1)


def compression_learns(factor: int, extra_bits: int = 0) -> Check:
    size = f"(({factor}*a/eps)*ln(1/delta))^(1/(1-beta))"
    bits = f"a*m^beta + {extra_bits}".removesuffix(" + 0")
    return Corroborated(
        by_occam(
            Derivation(
                partial(compression, factor=factor, extra_bits=extra_bits),
                scope=f"2^({bits})*(1-eps)^m <= delta for all a >= 1, 0 <= beta < 1, delta <= 1/2 and m >= "
                f"{size}",
            )
        ),
        Exhaustive(
            lambda a: (
                {"a": a, "beta": beta, "eps": Fraction(1, 10), "delta": Fraction(1, 2)} for beta in BETAS
            ),
            lambda **at: holds_at(
                f"({bits})*ln(2) + m*ln(1-eps) <= ln(delta)", **at, m=rounded("ceil", size, at)
            ),
            sizes=[1, 2],
            scope="the least such m, for a up to {n} and beta = 0, 1/2 and 0.99",
        ),
    )


def memorized(n: int, m: int) -> Case:
    h = memorize(all_positive(n).sample(range(m)))  # distinct points are its best case
    return {"size": sum(term.size for term in h.terms), "error": all_positive(n).error(h)}


def terms_are_distinct() -> Implication:
    plain, negated, plain2, negated2, x = Consts("plain negated plain2 negated2 x", POINT)
    probes = plain, plain2, z3.SetComplement(negated), z3.SetComplement(negated2)
    agree = And(*(satisfies(p, plain, negated) == satisfies(p, plain2, negated2) for p in probes))
    satisfiable = z3.SetIntersect(plain, negated) == NONE
    return [], And(
        If(satisfiable, satisfies(plain, plain, negated), Not(satisfies(x, plain, negated))),
        Implies(And(satisfiable, agree), And(plain == plain2, negated == negated2)),
    )


def nothing_is_dropped() -> Implication:
    value, positive = subsets("value positive")
    return [ForAll([INDEX], Not(positive))], And(survives(value, positive), survives(Not(value), positive))


def conjunctions(count: str) -> Check:
    def outputs(n: int) -> int:  # elimination's, from no positive example or from two
        pairs = ([(x, True), (y, True)] for x in range(1 << n) for y in range(x + 1))
        return len(tables((eliminate(Sample.of(n, pair)) for pair in ([], *pairs)), n))

    return Corroborated(
        AllOf(
            Using(
                ["the product rule"],
                "Each variable is plain, negated or absent, which gives 3^n terms.",
                Valid(
                    terms_are_distinct,
                    scope="distinct satisfiable terms differ, and all others are constant 0",
                ),
            ),
            Valid(nothing_is_dropped, scope="without positives, elimination keeps both x and ¬x"),
            enough(f"(ln({count}) + ln(1/delta))/eps", "3^n + 1", "n >= 1", integers="n"),
        ),
        Exhaustive(
            lambda n: [{"n": n, "outputs": outputs(n)}],
            partial(holds_at, f"outputs == {count}"),
            sizes=range(1, 6),
            deep=[6],
            scope="the functions that elimination outputs, counted up to n = {n}",
        ),
    )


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


def list_restricts() -> Implication:
    """Where the first rule's literal is false, a later rule on its variable is void or is a default."""
    x, v = z3.Const("x", POINT), z3.Const("v", VARIABLE)
    first, sign, label, rest = Bools("first sign label rest")
    return [x[v] != first], If(x[v] == sign, label, rest) == If(sign == first, rest, label)


def list_count(count: str) -> Check:
    recurrence = f"4*(n+1)*({count}) <= {count.replace('(n)', '(n+1)').replace('^n', '^(n+1)')}"
    return Corroborated(
        AllOf(
            Using(
                ["induction", "the product rule"],
                "One variable has 4 functions. A list on n + 1 variables is one of 4(n + 1) first rules, "
                "and on the other half of the cube a list on the other n variables.",
                AllOf(
                    Valid(
                        list_restricts,
                        scope="a 1-DL restricted to half of the cube needs no rule on that variable",
                    ),
                    Bound(f"{recurrence} and (n == 1 implies {count} >= 4)", assume=["n >= 1"], integers="n"),
                ),
            ),
            enough("(n*ln(4*n) + ln(1/delta))/eps", count, "n >= 1", integers="n"),
        ),
        Exhaustive(
            lambda n: [{"n": n, "functions": len(k_lists(n, 1))}],
            partial(holds_at, f"functions <= {count}"),
            sizes=range(1, 6),
            scope="the 1-decision lists, counted up to n = {n}",
        ),
    )


def target_covers() -> Implication:
    in_target, v = z3.Function("in_target", VARIABLE, BOOL), z3.Const("v", VARIABLE)
    value = z3.Function("value", VARIABLE, INDEX.sort(), BOOL)(v, INDEX)
    label = ForAll([v], Implies(in_target(v), value))
    return [], Or(label, Exists([v], And(in_target(v), survives(value, label), Not(value))))


def best_covers_its_share(proof: Proof) -> Expr:
    (covers,), (left, best) = vectors("covers"), z3.Reals("left best")  # one entry for each target variable
    proof.assume(total(covers) >= left, covers <= best)
    proof.termwise("No variable of the target covers more than the best one", total(covers) <= best * LENGTH)
    return left - best <= (1 - 1 / LENGTH) * left


def greedy_cover_is_short(share: Callable[[int], Fraction]) -> Check:
    def cases(n: int) -> Iterator[Case]:
        for k in range(1, n + 1):
            false = everywhere(n) ^ (true := truth_table(Term((1 << n) - (1 << n - k)), n))
            for seen in (seen for seen in range(1, false + 1) if not seen & true):
                yield {"k": k, "sample": sample_of(n, seen | 1 << (1 << n) - 1, true)}

    def holds(k: int, sample: Sample) -> bool:
        left = [len(sample.negatives), *(left for _, left in cover_steps(sample))]
        h, most = greedy_cover(sample), rounded("floor", "k*ln(m) + 1", {"k": k, "m": left[0]})
        shrinks = all(after <= (1 - share(k)) * before for before, after in pairwise(left))
        return h is not None and consistent(h, sample) and h.size <= most and shrinks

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
                    best_covers_its_share, scope="the best variable leaves at most 1 − 1/k of the rest"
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
        "occam.finite",
        r"Fix $H$ before sampling. Some $h \in H$ with error at least $\epsilon$ fits $m$ examples with "
        r"probability at most $|H|(1-\epsilon)^m$, which is at most $\delta$ once "
        r"$m \ge (\ln|H| + \ln(1/\delta))/\epsilon$. In bits, that is "
        r"$(\lg|H| + \lg(1/\delta))/(B\epsilon)$ with $B = \lg e$.",
        finite_class("(ln(H) + ln(1/delta))/eps"),
        source="CS228 Thm 5.2; Kearns",
        expected="proved",
        near_miss=finite_class("ln(1/delta)/eps"),
    ),
    Claim(
        "occam.error-shells",
        r"Some $h \in H$ with error at least $\epsilon$ fits $m$ examples with probability at most the sum "
        r"of $(1 - \mathrm{err}(h))^m$ over those $h$.",
        error_shells(),
        source="Kearns",
        expected="proved",
        near_miss=error_shells(extra=1),
    ),
    Claim(
        "occam.sample-size.as-printed",
        r"If $|H| = 2^a$ with $a = n^\alpha$, then $(a/\epsilon)\log(1/\delta)$ examples suffice, for every "
        r"$\delta$ up to 1.",
        FailureBound(
            memorize,
            all_positive(3),
            "(a/eps)*log2(1/delta)",
            depends_on="set",
            values={"a": [8], "eps": ["1/4"], "delta": ["9/10"]},
        ),
        source="Kearns",
        expected="false",
        erratum=Erratum("missing condition", "occam.sample-size"),
    ),
    Claim(
        "occam.sample-size",
        r"Compression implies learning. If $\lg|H_m| \le a m^\beta$ with $a \ge 1$ and $0 \le \beta < 1$, "
        r"and $\delta \le 1/2$, then $m \ge ((2a/\epsilon)\ln(1/\delta))^{1/(1-\beta)}$ gives "
        r"$|H_m|(1-\epsilon)^m \le \delta$.",
        compression_learns(factor=2),
        source="Kearns",
        expected="proved",
        near_miss=compression_learns(factor=1),
    ),
    Claim(
        "occam.compression.as-printed",
        "Finding a consistent hypothesis of size $m^{99}$ is enough to learn.",
        Instance(
            {"n": 10, "m": 20},
            lambda n, m, size, error: size > m**99 or error <= Fraction(1, 2),
            measure=memorized,
            scope="for the target 1 under the uniform distribution, the DNF that lists the sample is that "
            "small, yet errs at least this much; n ≥ lg m + 2 defeats any m",
        ),
        source="CS228 §5.2",
        expected="false",
        erratum=Erratum("slip", "occam.compression"),
    ),
    Claim(
        "occam.compression",
        "Finding consistent hypotheses of $a m^{0.99}$ bits, with $a$ polynomial in $n$ and the target's "
        "size, is PAC learning: there are fewer than $2^{a m^{0.99} + 1}$ of them, so for "
        r"$\delta \le 1/2$, $((4a/\epsilon)\ln(1/\delta))^{100}$ examples suffice.",
        compression_learns(factor=4, extra_bits=1),
        source="CS228 §5.2",
        expected="proved",
        near_miss=compression_learns(factor=1, extra_bits=1),
    ),
    Claim(
        "occam.conjunctions",
        "There are $3^n$ satisfiable conjunctions, and the constant 0, which elimination can output. So "
        r"$(\ln(3^n+1) + \ln(1/\delta))/\epsilon$ examples suffice.",
        conjunctions("3^n + 1"),
        source="CS228 §5.3",
        expected="proved",
        near_miss=conjunctions("3^n"),
        picture=LearningCurve(
            eliminate,
            Task(Term(0b01, 0b10), uniform(range(64)), 6),
            "(ln(3^6 + 1) + ln(1/delta))/m",
            sizes=[10, 15, 20, 30, 40, 60],
            trials=100,
        ),
    ),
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
        "occam.list-count.as-printed",
        r"There are exactly $n! \cdot 4^n$ 1-decision lists.",
        Instance(
            {"n": 2},
            lambda n, functions, claimed: functions == claimed,
            measure=lambda n: {"functions": len(k_lists(n, 1)), "claimed": factorial(n) * 4**n},
            scope="fewer functions arise than claimed",
        ),
        source="CS228 Prop 6.4",
        expected="false",
        erratum=Erratum("slip", "occam.list-count"),
    ),
    Claim(
        "occam.list-count",
        r"At most $n! \cdot 4^n$ functions are 1-decision lists, so $(n\ln(4n) + \ln(1/\delta))/\epsilon$ "
        "examples suffice.",
        list_count("factorial(n)*4^n"),
        source="CS228 Prop 6.4",
        expected="proved",
        near_miss=list_count("factorial(n)*2^n"),
        picture=LearningCurve(
            partial(greedy_list, k=1),
            Task(lambda x: (x & -x).bit_length() % 2 == 1, uniform(range(64)), 6),  # is the first 1 odd?
            "(6*ln(24) + ln(1/delta))/m",
            sizes=[10, 20, 40, 80, 160],
            trials=100,
        ),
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
        greedy_cover_is_short(lambda k: Fraction(1, k)),
        source="Kearns",
        expected="proved",
        near_miss=greedy_cover_is_short(lambda k: Fraction(1, max(1, k - 1))),
    ),
]
