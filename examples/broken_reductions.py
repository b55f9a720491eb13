"""Reductions with one mistake each. `colt verify broken_reductions.py` refutes them all."""

from dataclasses import replace

from colt_verify.concepts.boolean import CNF, DNF, Clause, Term, Threshold
from colt_verify.concepts.graphs import Graph
from colt_verify.concepts.samples import Sample, point
from colt_verify.reducibility.builtin import SAMPLE, SET_SYSTEM
from colt_verify.reducibility.symbolic import count, each, upto
from colt_verify.reductions.coloring import COLORING_TO_DNF as COLORING
from colt_verify.reductions.coloring import graph_sample
from colt_verify.reductions.recodings import DNF_TO_MONOTONE, DUALITY, K_TERM_TO_K_CNF, distributed
from colt_verify.reductions.set_cover import COVER_TO_CONJUNCTION as COVER
from colt_verify.reductions.set_cover import cover_sample
from colt_verify.reductions.splitting import SPLITTING_TO_NETWORK as SPLITTING

CLAIMS = []


def broken(name, reduction, symbolic=False, **mistake):
    claim = replace(reduction, name=name, symbolic=symbolic, **mistake).as_claim()
    CLAIMS.append(replace(claim, expected="false"))


def keeping(sample, keep):
    return Sample.of(sample.n, [(x, label) for i, (x, label) in enumerate(sample) if keep(i, x, label)])


def with_same_k(change):
    return lambda instance: (change(instance[0]), instance[1])


def colors_by(rule):
    """Vertex v gets the first term for which `rule(term, v)` holds."""
    return lambda instance, dnf: [
        next(c for c, term in enumerate(dnf.terms) if rule(term, v)) for v in range(instance[0].n)
    ]


def with_unit(network, **change):
    return replace(network, first=replace(network.first, **change))


broken(
    "coloring.dropped-edge",
    COLORING,
    instance_map=with_same_k(lambda g: graph_sample(Graph(g.n, g.edges[1:]))),
)
broken(
    "coloring.dropped-vertex",
    COLORING,
    instance_map=with_same_k(lambda g: keeping(graph_sample(g), lambda i, x, label: i != g.n - 1)),
)
broken(
    "coloring.only-adjacent-numbers",  # shows only when the vertices come in an unlucky order
    COLORING,
    instance_map=with_same_k(
        lambda g: graph_sample(Graph(g.n, tuple(e for e in g.edges if e[1] == e[0] + 1)))
    ),
)
broken("coloring.one-term-more", COLORING, instance_map=lambda x: (graph_sample(x[0]), x[1] + 1))
broken("coloring.one-term-less", COLORING, instance_map=lambda x: (graph_sample(x[0]), max(x[1] - 1, 0)))
broken("coloring.size-forgets-vertices", COLORING, size_bound=lambda x: len(x[0].edges))
broken(
    "coloring.term-of-the-class-itself",
    COLORING,
    forward=lambda x, colors: DNF(tuple(Term(point(c == color for c in colors)) for color in set(colors))),
)
broken(
    "coloring.only-the-first-colors",  # right on every solver's witness, which uses no color out of turn
    COLORING,
    forward=lambda x, colors: COLORING.forward((x[0], len(set(colors))), colors),
)
broken(
    "coloring.assumes-no-negation",  # right on the witnesses that the forward map makes
    COLORING,
    backward=colors_by(lambda term, v: not term.plain >> v & 1),
)
broken(
    "coloring.third-term-ignored",
    COLORING,
    backward=lambda x, dnf: COLORING.backward(x, DNF(dnf.terms[:2])),
)
broken(
    "coloring.colors-from-one", COLORING, backward=lambda x, dnf: [c + 1 for c in COLORING.backward(x, dnf)]
)

broken(
    "cover.no-copies",
    COVER,
    instance_map=with_same_k(lambda s: Sample.of(len(s.sets), dict.fromkeys(cover_sample(s)))),
)
broken(
    "cover.sets-are-free",
    COVER,
    instance_map=with_same_k(
        lambda s: keeping(cover_sample(s), lambda i, x, label: not label or x.bit_count() == len(s.sets))
    ),
)
broken("cover.trusts-every-conjunction", COVER, backward=lambda x, term: term.plain)
broken("cover.negated-variables", COVER, forward=lambda x, cover: Term(0, cover))

broken(
    "splitting.no-extra-points",
    SPLITTING,
    instance_map=lambda s: SAMPLE(s.n + 3, [set()] + s.sets, each(upto(s.n), lambda i: {i})),  # noqa: RUF005
    symbolic=True,
)
broken(
    "splitting.dropped-set",
    SPLITTING,
    instance_map=lambda s: SPLITTING.instance_map(
        SET_SYSTEM(s.n, each(upto(count(s.sets) - 1), lambda j: s.sets[j]))
    ),
    symbolic=True,
)
broken(
    "splitting.or-gate",
    SPLITTING,
    forward=lambda s, red: replace(SPLITTING.forward(s, red), output=Threshold((1, 1), 1)),
)
broken(
    "splitting.threshold-one",
    SPLITTING,
    forward=lambda s, red: with_unit(SPLITTING.forward(s, red), theta=1),
)
broken(
    "splitting.assumes-weight-minus-one",  # right on the witnesses that the forward map makes
    SPLITTING,
    backward=lambda s, network: point(w == -1 for w in network.first.weights[: s.n]),
)

broken("dual.labels-kept", DUALITY, flips_labels=False)
broken(
    "dual.literals-negated",
    DUALITY,
    concept_map=lambda p, dnf: CNF(tuple(Clause(t.negated, t.plain) for t in dnf.terms)),
)
broken(
    "monotone.shift-by-one-less", DNF_TO_MONOTONE, example_map=lambda p, x: x | (~x % 2 ** p[0]) << p[0] - 1
)
broken("monotone.pull-back-forgets-negations", DNF_TO_MONOTONE, hypothesis_map=lambda p, dnf: dnf)
broken(
    "k-term.first-clauses-only",
    K_TERM_TO_K_CNF,
    concept_map=lambda p, dnf: CNF(distributed(dnf).clauses[:2]),
)
broken("k-term.linear-size", K_TERM_TO_K_CNF, size_bound=lambda p, terms: max(1, p[0] * terms))
