"""The claims about the hardness of proper learning, and about recodings."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import Any

from colt_verify.concepts.boolean import Term
from colt_verify.concepts.graphs import Graph, atlas_graphs, is_coloring
from colt_verify.concepts.samples import Sample, consistent, errors, ones
from colt_verify.concepts.set_systems import SetSystem, coverings
from colt_verify.consistency import reference
from colt_verify.learners.elimination import eliminate
from colt_verify.learners.pac import Learner, occam_learner, solve_by_learning
from colt_verify.reducibility import Sizes
from colt_verify.reducibility.builtin import COLORING, DNF, GRAPH, K_TERM_DNF, SET_COVER
from colt_verify.reducibility.symbolic import (
    INTEGER,
    SET,
    ForAll,
    ListOf,
    empty,
    every,
    implies,
    least,
    some,
    where,
)
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Case, Corroborated, Exhaustive, Experiment, Instance, Using
from colt_verify.suite.claim import Check, Claim, Erratum

from .coloring import COLORING_TO_DNF, graph_sample
from .learning import color_by_learning, dnf_learner
from .pictures import graph_beside_sample
from .set_cover import COVER_TO_CONJUNCTION, cover_of, cover_sample
from .splitting import SPLITTING_TO_NETWORK

RP = ("RP ≠ NP",)
DELTA = Fraction(1, 4)


def on_graphs(holds: Callable[[Graph], bool], n: int = 6) -> Exhaustive:
    return Exhaustive(
        lambda n: ({"graph": graph} for graph in atlas_graphs(n)),
        lambda graph: holds(graph),
        sizes=range(n + 1),
        deep=range(n + 1, 8),
        scope="every graph on up to {n} vertices, up to isomorphism",
    )


def fewest_terms(sample: Sample) -> int | None:
    dnf = reference.fewest_terms(sample)
    return dnf and len(dnf.terms)


def without_last_edge(instance: Any) -> Any:
    graph, k = instance
    return graph_sample(Graph(graph.n, graph.edges[:-1])), k


def sample_of(graph: Any) -> Any:
    return COLORING_TO_DNF.instance_map((graph, 0))[0]


def terms_are_colors(graph: Any, k: Any, colors: Any, ell: Any, dnf: Any) -> Any:
    """One sample serves for all k and ℓ."""
    r, sample = COLORING_TO_DNF, sample_of(graph)
    return implies(
        COLORING.is_instance((graph, k)),
        implies(
            COLORING.solves((graph, k), colors), K_TERM_DNF.solves((sample, k), r.forward((graph, k), colors))
        )
        & implies(
            K_TERM_DNF.solves((sample, ell), dnf), COLORING.solves((graph, ell), r.backward((graph, k), dnf))
        ),
    )


SAME_OPTIMUM = ForAll(
    [GRAPH, INTEGER, ListOf(INTEGER), INTEGER, DNF],
    terms_are_colors,
    scope="all graphs and all k and ℓ: k colors give k terms, and ℓ terms give ℓ colors",
)


def negations_can_go(graph: Any, k: Any, colors: Any) -> Any:
    return every(COLORING_TO_DNF.forward((graph, k), colors).terms, lambda term: empty(term.negated))


def round_trip_is_monotone(graph: Graph, spare: int = 0) -> bool:
    """A least DNF, sent to a coloring and back, has no negation and `spare` fewer terms."""
    r, sample = COLORING_TO_DNF, graph_sample(graph)
    dnf = reference.fewest_terms(sample)
    assert dnf is not None
    k = len(dnf.terms)
    again = r.forward((graph, k), r.backward((graph, k), dnf))
    return (
        consistent(again, sample)
        and len(again.terms) <= k - spare
        and not any(t.negated for t in again.terms)
    )


def has_monotone_form(formula: Term) -> bool:
    """On one variable, the DNFs without negation are false, true and x1."""
    return any(all(formula(x) == h(x) for x in (0, 1)) for h in (lambda x: False, Term(), Term(1)))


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


def monotone_learner_fits(sample: Sample) -> bool:
    learner = occam_learner(lambda drawn: Term(eliminate(drawn).plain), lambda n, eps, delta: 64)
    return solve_by_learning(learner, sample, Random(0)) is not None


def set_systems(size: int) -> Iterator[Case]:
    shapes = [(n, m) for n in range(size + 1) for m in range(size + 1) if size in (n, m)]
    return ({"system": system} for n, m in shapes for system in coverings(n, m))


def errors_count_sets(system: SetSystem, sample_map: Callable[[SetSystem], Sample] = cover_sample) -> bool:
    sample, m = sample_map(system), len(system.sets)
    costs = {term: errors(term, sample) for term in reference.conjunctions(m)}
    for term, cost in costs.items():
        uncovered = sum(not any(system.sets[j] >> i & 1 for j in ones(term.plain)) for i in range(system.n))
        if cost < m + 1 if term.negated else cost != term.size + (m + 1) * uncovered:
            return False
        if not SET_COVER.solves((system, cost), cover_of(system, term)):
            return False
    return min(costs.values()) == next(k for k in range(m + 1) if SET_COVER.witness((system, k)) is not None)


def cover_costs(holds: Callable[[SetSystem], bool]) -> Exhaustive:
    return Exhaustive(
        set_systems, holds, sizes=range(4), scope="every conjunction, for up to {n} items and {n} sets"
    )


def without_repeats(system: SetSystem) -> Sample:
    return Sample.of(len(system.sets), dict.fromkeys(cover_sample(system)))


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


def without_gadget(system: SetSystem) -> Sample:
    sample = SPLITTING_TO_NETWORK.instance_map(system)
    return Sample.of(sample.n, ((x, label) for x, label in sample if not x >> system.n))


CLAIMS = [
    Claim(
        "hardness.coloring",
        "For every $k$, a graph $G$ is $k$-colorable iff some $k$-term DNF, with or without negations, is "
        "consistent with its sample $S_G$. A coloring and a DNF each yield the other.",
        replace(COLORING_TO_DNF, sizes=Sizes(labeled=4, unlabeled=7, larger=10, witnesses=3000)).check(),
        source="CS228 §5.1; Kearns",
        expected="proved",
        near_miss=replace(COLORING_TO_DNF, instance_map=without_last_edge, symbolic=False).check(),
        picture=graph_beside_sample,
    ),
    Claim(
        "hardness.approximate-coloring",
        r"The fewest terms of a DNF consistent with $S_G$ is the chromatic number of $G$. So whoever finds "
        r"$\ell \ge k$ terms when $k$ suffice also colors each $k$-colorable graph with $\ell$ colors.",
        Corroborated(
            SAME_OPTIMUM, on_graphs(lambda g: fewest_terms(graph_sample(g)) == reference.chromatic_number(g))
        ),
        source="Kearns",
        expected="proved",
        near_miss=on_graphs(
            lambda g: (
                (fewest_terms(graph_sample(g)) or 0) <= max(map(int.bit_count, g.neighbors()), default=0)
            )
        ),
    ),
    Claim(
        "boolean.negation-free.as-printed",
        "Every 3-term DNF is equivalent to one without negations.",
        Instance({"formula": Term(0, 1)}, has_monotone_form, scope="¬x1 has no DNF without negation"),
        source="CS228 §5.1 note",
        expected="false",
        erratum=Erratum("missing condition", "boolean.negation-free"),
    ),
    Claim(
        "boolean.negation-free",
        "On the sample $S_G$ of a graph, a consistent $k$-term DNF exists iff one without negations does.",
        Corroborated(
            Using(
                [],
                "Send the DNF to a k-coloring, and that coloring to a k-term DNF, which has no negation.",
                AllOf(
                    SAME_OPTIMUM,
                    ForAll(
                        [GRAPH, INTEGER, ListOf(INTEGER)],
                        negations_can_go,
                        scope="a coloring's DNF has no negation",
                    ),
                ),
            ),
            on_graphs(round_trip_is_monotone),
        ),
        source="CS228 §5.1",
        expected="proved",
        near_miss=on_graphs(lambda graph: not graph.n or round_trip_is_monotone(graph, spare=1)),
    ),
    Claim(
        "hardness.consistency.as-printed",
        "A learner of $F$ by $H$ finds a consistent hypothesis whenever $H$ contains one.",
        Instance(
            {"sample": Sample.of(1, [(0, True), (1, False)]), "fitting": Term(0, 1)},
            lambda sample, fitting: monotone_learner_fits(sample) or not consistent(fitting, sample),
            scope="elimination learns monotone conjunctions by conjunctions, yet misses ¬x1, which fits",
        ),
        source="Kearns",
        expected="false",
        erratum=Erratum("missing condition", "hardness.consistency"),
    ),
    Claim(
        "hardness.consistency",
        r"Run a learner of $F$ by $H$ on the uniform distribution over $S$ with $\epsilon = 1/(2|S|)$, and accept "
        r"iff its hypothesis fits $S$. This accepts with probability at least $1-\delta$ if a member of $F$ fits, "
        "and never if no member of $H$ does. Conversely, a consistency solver with short outputs is a learner.",
        Corroborated(AllOf(LEARNER_SOLVES, OCCAM), learner_colors(dnf_learner(3), 5)),
        source="CS228 §4.2; Kearns",
        expected="proved",
        near_miss=accurate_means_consistent("1/m"),
    ),
    Claim(
        "hardness.three-term-dnf",
        r"For $k \ge 3$, $k$-term DNF cannot be learned by $k$-term DNF in polynomial time.",
        Corroborated(
            Using(
                ["NP-completeness of coloring (Karp)"],
                "S_G has n + |E| examples of n bits. So a proper learner would decide k-colorability in "
                "randomized polynomial time, and never wrongly say yes.",
                AllOf(SAME_OPTIMUM, LEARNER_SOLVES),
            ),
            learner_colors(dnf_learner(3), 5),
        ),
        source="CS228 Prop 5.1; Kearns",
        expected="proved",
        assumes=RP,
        near_miss=learner_colors(
            lambda oracle, n, eps, delta: dnf_learner(3)(oracle, n, Fraction(2 * n), delta), 5
        ),
    ),
    Claim(
        "hardness.set-cover",
        "The fewest errors of a conjunction on the cover sample is the size of the least cover. With $n$ sets, "
        "a conjunction without negations errs once for each variable and $n+1$ times for each uncovered item, "
        "and a negation costs at least $n+1$. So $t$ errors yield a cover of at most $t$ sets.",
        AllOf(
            replace(COVER_TO_CONJUNCTION, sizes=Sizes(labeled=2, larger=5)).check(),
            cover_costs(errors_count_sets),
        ),
        source="Kearns",
        expected="checked",
        near_miss=cover_costs(lambda system: errors_count_sets(system, without_repeats)),
    ),
    Claim(
        "hardness.three-node",
        "A network of three threshold units, with real weights, fits the splitting sample of a set system iff "
        "the system can be split. So training such a network is NP-complete.",
        Using(
            ["NP-completeness of set splitting (Lovász)", "short solutions of linear programs"],
            "The sample has polynomial size, so training is NP-hard. It is in NP: given each unit's output on "
            "each example, the weights solve linear inequalities.",
            replace(SPLITTING_TO_NETWORK, sizes=Sizes(labeled=3, larger=5)).check(),
        ),
        source="CS228 §5.1 note; Blum and Rivest",
        expected="proved",
        near_miss=replace(SPLITTING_TO_NETWORK, instance_map=without_gadget, symbolic=False).check(),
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
