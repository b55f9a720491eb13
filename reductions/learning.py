"""A PAC learner solves consistency problems, and so it colors graphs."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import ceil, log
from random import Random

from colt_verify.concepts.boolean import DNF
from colt_verify.concepts.graphs import Graph
from colt_verify.concepts.samples import Sample
from colt_verify.consistency import reference
from colt_verify.learners.pac import Learner, occam_learner, solve_by_learning

from .coloring import COLORING_TO_DNF, graph_sample


def dnf_examples(k: int, n: int, eps: Fraction, delta: Fraction) -> int:
    """Occam's bound for k-term DNF, of which there are at most (3^n + 1)^k."""
    return ceil((k * log(3**n + 1) + log(1 / delta)) / eps)


def dnf_learner(
    k: int, solver: Callable[[Sample, int], DNF | None] = reference.k_term_dnf
) -> Learner[int, DNF]:
    """A proper learner of k-term DNF. It searches, and so takes exponential time."""

    def fit(drawn: Sample) -> DNF:
        return solver(Sample.of(drawn.n, dict.fromkeys(drawn)), k) or DNF(())

    return occam_learner(fit, partial(dnf_examples, k))


def color_by_learning(
    learner: Learner[int, DNF], graph: Graph, k: int, rng: Random, delta: Fraction = Fraction(1, 2)
) -> tuple[int, ...] | None:
    """A k-coloring, from a proper learner of k-term DNF. None is wrong with probability at most δ."""
    dnf = solve_by_learning(learner, graph_sample(graph), rng, delta=delta) if graph.n else DNF(())
    if dnf is None or len(dnf.terms) > k:
        return None
    colors: tuple[int, ...] = COLORING_TO_DNF.backward((graph, k), dnf)
    return colors
