"""Claims that link learning to consistency."""

from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import Any

from colt_verify.concepts.boolean import Term
from colt_verify.concepts.graphs import Graph, atlas_graphs, is_coloring
from colt_verify.concepts.samples import Sample
from colt_verify.consistency import reference
from colt_verify.learners.batch.elimination import eliminate
from colt_verify.learners.pac import Learner, occam_learner, solve_by_learning
from colt_verify.reducibility.symbolic import (
    SET,
    ForAll,
    ListOf,
    empty,
    implies,
    least,
    some,
    where,
)
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Case, Corroborated, Experiment, Instance, Using
from colt_verify.suite.claim import Check, Claim, Erratum

from ..coloring import COLORING_TO_DNF, graph_sample
from ..learning import color_by_learning, dnf_learner
from .graphs import SAME_OPTIMUM, on_graphs

RP = ("RP ≠ NP",)
DELTA = Fraction(1, 4)


def learner_colors(learner: Learner[int, Any], n: int) -> Experiment:
    def measure(rng: Random) -> Case:
        graphs = [graph for size in range(1, n + 1) for graph in atlas_graphs(size)]
        runs = [(g, color_by_learning(learner, g, 3, rng, DELTA), reference.coloring(g, 3)) for g in graphs]
        return {
            "colorable": sum(truth is not None for _, _, truth in runs),
            "colored": sum(colors is not None for _, colors, _ in runs),
            "wrong": sum(c is not None and not (is_coloring(g, c) and max(c) < 3) for g, c, _ in runs),
        }

    return Experiment(
        measure,
        lambda colorable, colored, wrong: colored >= (1 - DELTA) * colorable and not wrong,
        scope=f"a learner of 3-term DNF colors the graphs on up to {n} vertices",
    )


def consistency_colors(graph: Graph) -> bool:
    if (dnf := reference.k_term_dnf(graph_sample(graph), 3)) is None:
        return reference.coloring(graph, 3) is None
    return COLORING_TO_DNF.source.solves((graph, 3), COLORING_TO_DNF.backward((graph, 3), dnf))


def accurate_means_consistent(eps: str) -> Check:
    return Bound(
        f"mistakes/m <= {eps} implies mistakes == 0",
        assume=["0 <= mistakes <= m", "m >= 1"],
        integers="mistakes,m",
    )


def occam(examples: str) -> Check:
    assume = ["0 < eps < 1", "0 < delta < 1", "H >= 1", f"m >= {examples}"]
    return Bound("H*(1-eps)^m <= delta", assume=assume, integers="m,H")


OCCAM = Using(
    ["independence", "the union bound"],
    "A hypothesis of error above ε fits m examples with probability at most (1−ε)^m, and there are H = 2^s "
    "descriptions of s bits. So whatever returns a consistent one is a learner.",
    occam("ln(H/delta)/eps"),
)

LEARNER_SOLVES = Using(
    [],
    "If a concept fits S, then the uniform distribution on S is a legal input, so with probability 1−δ the "
    "learner ends in time with error at most ε, and so with no mistake on S. The answer is yes only if the "
    "hypothesis fits, which is tested.",
    accurate_means_consistent("1/(2*m)"),
)


def monotone_learner_finds_what_fits(positive: int, negative: int) -> bool:
    sample = Sample.of(1, [(positive, True), (negative, False)])
    if reference.first_consistent(reference.conjunctions(1), sample) is None:
        return True
    learner = occam_learner(lambda drawn: Term(eliminate(drawn).plain), lambda n, eps, delta: 64)
    return solve_by_learning(learner, sample, Random(0)) is not None


def lazy_learning(choose: Callable[[Any], Any]) -> ForAll:
    """A concept is the set of its positive points, and the stored sample is the hypothesis."""

    def statement(concepts: Any, positives: Any, negatives: Any) -> Any:
        fitting = where(concepts, lambda c: (positives <= c) & empty(negatives & c))
        predicted = concepts[choose(fitting)]
        in_class = some(concepts, lambda c: c == predicted)
        return implies(~empty(fitting), in_class & (positives <= predicted) & empty(negatives & predicted))

    return ForAll(
        [ListOf(SET), SET, SET],
        statement,
        scope="all classes and samples: the predictions are those of one consistent concept",
    )


CLAIMS = [
    Claim(
        "hardness.consistency.as-printed",
        "A learner of $F$ by $H$ finds a consistent hypothesis whenever $H$ contains one.",
        Instance(
            {"positive": 0, "negative": 1},
            monotone_learner_finds_what_fits,
            scope="elimination learns monotone conjunctions by conjunctions, yet misses ¬x1, which fits",
        ),
        source="Kearns",
        expected="false",
        erratum=Erratum("missing condition", "hardness.consistency"),
    ),
    Claim(
        "hardness.consistency",
        r"Run a learner of $F$ by $H$ on the uniform distribution over $S$ with $\epsilon = 1/(2|S|)$, and "
        r"accept iff its hypothesis fits $S$. This accepts with probability at least $1-\delta$ if a "
        "member of $F$ fits, and never if no member of $H$ does. Conversely, a consistency solver with "
        "short outputs is a learner.",
        Corroborated(AllOf(LEARNER_SOLVES, OCCAM), learner_colors(dnf_learner(3), 5)),
        source="CS228 §4.2; Kearns",
        expected="proved",
        near_miss=accurate_means_consistent("1/m"),
    ),
    Claim(
        "hardness.three-term-dnf",
        r"For $k \ge 3$, $k$-term DNF cannot be learned by $k$-term DNF in polynomial time. Checked here: "
        "a proper learner finds a consistent DNF, and that DNF colors the graph.",
        Corroborated(
            Using(
                ["NP-completeness of coloring (Karp)"],
                "S_G has n + |E| examples of n bits. So a proper learner would decide k-colorability in "
                "randomized polynomial time, and never wrongly say yes.",
                AllOf(SAME_OPTIMUM, LEARNER_SOLVES, on_graphs(consistency_colors, 5)),
            ),
            learner_colors(dnf_learner(3), 5),
        ),
        source="CS228 Prop 5.1; Kearns",
        expected="checked",
        assumes=RP,
        near_miss=learner_colors(
            lambda oracle, n, eps, delta: dnf_learner(3)(oracle, n, Fraction(2 * n), delta), 5
        ),
    ),
    Claim(
        "hardness.evaluability",
        "If hypotheses need not be evaluated efficiently, every class with short descriptions is learnable: "
        "store the sample, and predict by the first concept that fits it.",
        AllOf(lazy_learning(least), OCCAM),
        source="Kearns",
        expected="proved",
        near_miss=lazy_learning(lambda fitting: 0),
    ),
]
