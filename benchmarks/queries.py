"""Learning automata beside AALpy, boosting beside scikit-learn, and the fast Fourier transform."""

import random
import time

import aalpy
import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sympy.discrete.transforms import fwht

from benchmarks.measure import table
from colt_verify.concepts.automata import DFA, difference
from colt_verify.learners import adaboost, dfa_teacher, learn_dfa, walsh_hadamard

# States, symbols, accepting states, and the target in seconds.
TARGETS = [
    (2000, 2, 1000, 0.8),
    (20_000, 2, 10_000, None),
    (300, 10, 150, None),
    (1000, 2, 100, None),
    (100, 2, 1, None),
    (10, 2, 5, None),
]
LARGEST_FOR_PEER = 2000


def clocked(function, *arguments, **options):
    began = time.process_time()
    return function(*arguments, **options), time.process_time() - began


def random_dfa(n, alphabet, accepting):
    """Each state is reached by a random free transition of an earlier one. The others go anywhere."""
    rng = random.Random(n)
    delta, free = [[rng.randrange(n) for _ in alphabet] for _ in range(n)], []
    for q in range(1, n):
        free += [(q - 1, i) for i in range(len(alphabet))]
        source, i = free.pop(rng.randrange(len(free)))
        delta[source][i] = q
    return DFA(tuple(alphabet), tuple(map(tuple, delta)), frozenset(rng.sample(range(n), accepting)))


def for_aalpy(dfa):
    states = [aalpy.DfaState(f"q{q}", q in dfa.accepting) for q in range(dfa.size)]
    for state, row in zip(states, dfa.delta, strict=True):
        state.transitions = {a: states[q] for a, q in zip(dfa.alphabet, row, strict=True)}
    return aalpy.Dfa(states[0], states)


def automata_row(n, k, accepting, goal):
    alphabet = list("abcdefghij"[:k])
    teacher = dfa_teacher(target := random_dfa(n, alphabet, accepting))
    learned, ours = clocked(learn_dfa, teacher, alphabet)
    assert difference(learned, target) is None
    row = [f"{n:,} / {k} / {accepting:,}", f"{goal} s" if goal else "", f"{ours:.3f} s"]
    row.append(f"{teacher.membership_queries:,} + {teacher.equivalence_queries}")
    if n > LARGEST_FOR_PEER:
        return [*row, "not run", "", ""]
    sul = aalpy.AutomatonSUL(model := for_aalpy(target))
    oracle = aalpy.PerfectKnowledgeEqOracle(alphabet, sul, model)
    (_, counts), theirs = clocked(
        aalpy.run_Lstar, alphabet, sul, oracle, "dfa", return_data=True, print_level=0
    )
    return [
        *row,
        f"{theirs:.3f} s",
        f"{counts['queries_learning']:,} + {counts['learning_rounds']}",
        f"{theirs / ours:.1f}×",
    ]


def boosting_row(m, n, rounds):
    X = np.random.default_rng(m).standard_normal((2 * m, n))
    y = X[:, :10].sum(axis=1) > 0
    ours, our_time = clocked(adaboost, X[:m], y[:m], rounds)
    theirs, their_time = clocked(AdaBoostClassifier(n_estimators=rounds).fit, X[:m], y[:m])
    errors = [np.mean(predict(X[m:]) != y[m:]) for predict in (ours, theirs.predict)]
    return [
        f"AdaBoost, {m:,} × {n}, {rounds} rounds",
        f"{our_time:.2f} s, test error {errors[0]:.3f}",
        f"scikit-learn: {their_time:.2f} s, test error {errors[1]:.3f}",
        f"{their_time / our_time:.0f}×",
    ]


def transform_row(n):
    values = np.random.default_rng(n).choice([-1, 1], 1 << n).tolist()
    (ours, our_time), (theirs, their_time) = clocked(walsh_hadamard, values), clocked(fwht, values)
    assert ours.tolist() == theirs
    return [
        f"exact transform, {n} variables",
        f"{our_time:.3f} s",
        f"SymPy: {their_time:.2f} s",
        f"{their_time / our_time:.0f}×",
    ]


def section():
    automata = table(
        ["States / symbols / accepting", "Target", "Ours", "Queries", "AALpy's L*", "Queries", "Speedup"],
        [automata_row(*case) for case in TARGETS],
    )
    others = table(
        ["Job", "Ours", "Peer", "Speedup"],
        [boosting_row(1000, 20, 200), boosting_row(20_000, 50, 50), transform_row(17)],
    )
    return f"""## Query learners and boosting

CPU time of one call, the teacher's time included. The targets are random, with all states reachable, and both
teachers give shortest counterexamples. Queries are distinct membership queries + equivalence queries.
A query of ours returns one label; one of AALpy's also returns the labels of all prefixes.

{automata}

Both boosters use stumps: ours of least error, scikit-learn's of least Gini impurity.

{others}
"""
