"""One pass of each learner over 100,000 examples of 100 features, and the exact tools."""

import time
import warnings
from functools import partial

import numpy as np
from sklearn.linear_model import Perceptron as PeerPerceptron
from sklearn.svm import SVC

from colt_verify.learners import (
    Elimination,
    Game,
    Hedge,
    Perceptron,
    WeightedMajority,
    Winnow1,
    Winnow2,
    cube,
    eliminate,
    maximum_margin,
    monotone_disjunctions,
    run,
    worst_case,
)

from .measure import table

M, N = 100_000, 100


def seconds(job, repeats=3):
    def once():
        began = time.perf_counter()
        job()
        return time.perf_counter() - began

    return min(once() for _ in range(repeats))


def row(name, ours, peer=None, target="2 s", repeats=3):
    mine, theirs = seconds(ours, repeats), peer and seconds(peer, repeats)
    return name, target, f"{mine:.3f} s", *((f"{theirs:.3f} s", f"{theirs / mine:.2f}") if peer else ("", ""))


def passes(kind, bits, bit_labels, reals, real_labels):
    peer = PeerPerceptron(fit_intercept=False, shuffle=False, max_iter=1, tol=None)
    yield row(
        f"Perceptron, {kind}",
        lambda: run(Perceptron(N), reals, real_labels),
        lambda: peer.fit(reals, real_labels),
    )
    for learner in Elimination(N), Winnow1(N), Winnow2(N, 2, N), WeightedMajority(N):
        target = "" if isinstance(learner, WeightedMajority) else "2 s"
        yield row(f"{type(learner).__name__}, {kind}", partial(run, learner, bits, bit_labels), target=target)


def section():
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(1)
    bits, reals, losses = (rng.random((M, N)) < 0.1).astype(int), rng.normal(size=(M, N)), rng.random((M, N))
    union, side, coins = bits[:, :5].any(axis=1), reals @ rng.normal(size=N) > 0, rng.random(M) < 0.5
    X = reals[:2000, :20]
    y = X @ rng.normal(size=20) > 0
    mirrored = np.vstack([X, -X]), np.concatenate([y, ~y])  # so the peer's offset is 0
    game = Game(Winnow1(5), monotone_disjunctions(5, 2), cube(5))
    rows = [
        *passes("separable", bits, union, reals, side),
        *passes("random labels", bits, coins, reals, coins),
        row("Batch elimination", lambda: eliminate((bits, ~union))),
        row("Hedge", lambda: Hedge(N, 0.9).run(losses)),
        row(
            "Maximum margin, 4,000 × 20",
            lambda: maximum_margin(*mirrored),
            lambda: SVC(kernel="linear", C=1e6).fit(*mirrored),
            target="",
            repeats=1,
        ),
        row("Maximum margin", lambda: maximum_margin(reals, side), target="", repeats=1),
        row("Exact worst case of Winnow1, n = 5, k = 2", lambda: worst_case(game), target="", repeats=1),
    ]
    return f"""## Learners

Seeded data of {M:,} examples and {N} features, unless stated. Times are those of the Python call, with its
checks of the input; a pass is the best of three. With random labels half of all examples are mistakes. The
peer is scikit-learn, whose support vector machine is approximate where ours is exact.

{table(["Job", "Target", "Ours", "Peer", "Peer / ours"], rows)}
"""
