from fractions import Fraction
from itertools import count, product
from math import comb, inf
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.errors import InputError
from colt_verify.learners.batch.curves import LearningCurve
from colt_verify.learners.batch.failure import (
    SampledTask,
    Task,
    error_distribution,
    estimate_failure,
    uniform,
)
from colt_verify.learners.batch.geometric import Interval, tightest_interval
from colt_verify.learners.binomial import at_least, at_most, clopper_pearson
from colt_verify.learners.online import adversary
from colt_verify.learners.online.adversary import Game, attacks, cube, monotone_disjunctions, worst_case
from colt_verify.learners.online.protocol import Stateful, run
from colt_verify.learners.online.version_space import Halving, Optimal
from colt_verify.learners.online.winnow import Winnow1
from colt_verify.suite.claim import Effort
from colt_verify.suite.discovery import claims_in
from colt_verify.suite.learner_checks import EstimatedFailure, FailureBound, MistakeBound

EFFORT = Effort(Deadline.after(600))
FUNCTIONS = list(product((False, True), repeat=2))
ATOMLESS = SampledTask(lambda rng: (rng.random(), True), lambda h: 1 - (h.high - h.low))


class Automaton:
    def __init__(self, answers, moves):
        self.answers, self.moves = answers, moves

    def start(self):
        return 0

    def predict(self, state, x):
        return self.answers[state][x]

    def update(self, state, x, label):
        return self.moves[4 * state + 2 * x + label]


@given(
    st.lists(st.sampled_from(FUNCTIONS), min_size=3, max_size=3),
    st.lists(st.integers(0, 2), min_size=12, max_size=12),
    st.lists(st.sampled_from(FUNCTIONS), min_size=1, max_size=3),
)
def test_search_agrees_with_dynamic_programming(answers, moves, tables):
    learner = Automaton(answers, moves)
    frontier, most = {(c, 0, 0) for c in tables}, [0]  # the most mistakes, by length
    for _ in range(15):
        frontier = {
            (c, learner.update(s, x, c[x]), made + (answers[s][x] != c[x]))
            for c, s, made in frontier
            for x in (0, 1)
        }
        most.append(max(made for _, _, made in frontier))
    game = Game(learner, [c.__getitem__ for c in tables], [0, 1])
    assert worst_case(game).mistakes == (most[-1] if most[-1] < 3 else inf)
    for _, attack in zip(range(4), attacks(game), strict=False):
        assert len(attack.sequence) == most.index(attack.mistakes)
        assert all(attack.target(x) == label for x, label in attack.sequence)


@pytest.mark.parametrize(("k", "known"), [(1, [0, 1, 3, 3, 4]), (2, [2, 4, 5])])
def test_known_worst_cases_of_winnow(k, known):
    for n, mistakes in enumerate(known, k):
        targets = [c for c in monotone_disjunctions(n, k) if len(c.plain) == k]
        worst = worst_case(Game(Winnow1(n), targets, cube(n)))
        assert worst.mistakes == mistakes
        assert (
            not mistakes
            or len(run(Winnow1(n), *zip(*worst.attack.sequence, strict=True)).mistakes) == mistakes
        )


def test_known_optimal_bounds_for_intervals():
    for n, mistakes in enumerate([1, 2, 2, 3, 3, 4, 4, 4, 5], 1):
        C = [Interval(), *(Interval(a, b) for b in range(n) for a in range(b + 1))]
        assert worst_case(Game(Optimal(C, range(n)), C, range(n))).mistakes == mistakes
        assert n > 6 or 2**mistakes <= 2 ** worst_case(Game(Halving(C), C, range(n))).mistakes <= len(C)


def test_an_object_that_changes_itself():
    class Memory:
        def __init__(self):
            self.positives = set()

        def predict(self, x):
            return 1 if x in self.positives else -1

        def update(self, x, label):
            self.positives |= {x} if label else set()

    assert worst_case(Game(Stateful(Memory), [Interval(1, 3)], range(5))).mistakes == 3


def test_a_learner_with_memory_outside_its_state_is_refused():
    class Leaky(Automaton):
        def predict(self, state, x):
            return x in self.answers

        def update(self, state, x, label):
            self.answers.add(x)
            return state

    class Late(Automaton):  # right on its first 500 examples
        def predict(self, state, x):
            self.answers += 1
            return self.answers < 500

    for learner in Leaky(set(), None), Late(0, [0] * 4):
        with pytest.raises(InputError, match="in the state"):
            worst_case(Game(learner, [lambda x: True], [0]))


def test_endless_states_give_no_upper_bound(monkeypatch):
    class Counting(Automaton):
        def predict(self, t, x):
            return t != 300

        def update(self, t, x, label):
            return t + 1

    monkeypatch.setattr(adversary, "MOST_STEPS", 1000)
    game = Game(Counting(None, None), [lambda x: True], [0])
    worst = worst_case(game)
    assert not worst and (worst.lower, worst.upper) == (1, inf)
    with pytest.raises(OutOfTime):
        _ = worst.mistakes
    assert MistakeBound(lambda: game, "1").run(EFFORT).verdict == "unknown"
    assert MistakeBound(lambda: game, "0").run(EFFORT).verdict == "refuted"


def test_a_loop_is_found_though_every_shortest_attack_leaves_it():
    # States 0 and 1 alternate on point 0, and only 0 errs there. Point 1 errs once more, and ends the game.
    learner = Automaton([(False, False), (True, False), (True, True)], [0, 1, 0, 2, 0, 0, 0, 2, 2, 2, 2, 2])
    game = Game(learner, [lambda x: True], [1, 0])
    assert worst_case(game).mistakes == inf
    assert MistakeBound(lambda: game, "10^100").run(EFFORT).verdict == "refuted"


def test_mistake_bounds_are_compared_exactly():
    def verdict(bound):
        check = MistakeBound(
            lambda n: Game(Winnow1(n), monotone_disjunctions(n, 1), cube(n)), bound, values={"n": 4}
        )
        return check.run(EFFORT).verdict

    assert [verdict(b) for b in ("lg(2*n)", "lg(2*n) - 10^(-30)", "1/(n - 4)")] == [
        "checked",
        "refuted",
        "undefined",
    ]
    with pytest.raises(InputError, match="uses k"):
        verdict("k")


def test_the_example_refutes_a_wrong_winnow_and_draws():
    figure = pytest.importorskip("matplotlib.figure").Figure
    claims = claims_in(Path(__file__).parents[2] / "examples" / "my_learner.py")
    results = [claim.check.run(EFFORT) for claim in claims]
    assert [result.verdict for result in results] == ["checked", "refuted", "checked"]
    assert results[1].counterexample["sequence"].count("→") == 6  # one more than the 5 that are allowed
    for claim, lines in (claims[0], 4), (claims[2], 3):
        claim.picture(canvas := figure())
        assert len(canvas.axes[0].lines) == lines


@given(st.integers(0, 12), st.fractions(0, 1, max_denominator=9), st.integers(-1, 13))
def test_binomial_tails(m, p, k):
    masses = [comb(m, i) * p**i * (1 - p) ** (m - i) for i in range(m + 1)]
    assert at_most(m, p, k) == sum(masses[: k + 1]) and at_least(m, p, k + 1) == sum(masses[k + 1 :])


@pytest.mark.parametrize(("k", "m"), [(0, 1), (0, 50), (7, 50), (50, 50), (300, 1000)])
def test_clopper_pearson_agrees_with_scipy(k, m):
    from scipy.stats import binomtest

    low, high = clopper_pearson(k, m, 0.95)
    assert (low, high) == pytest.approx(tuple(binomtest(k, m).proportion_ci(0.95)), abs=1e-8)
    assert k == m or at_most(m, high, k) <= Fraction(1, 40)
    assert k == 0 or at_least(m, low, k) <= Fraction(1, 40)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=4).filter(any), st.integers(0, 4))
def test_the_three_enumerations_agree(weights, m):
    task = Task(Interval(1, 3), {x: Fraction(w, sum(weights)) for x, w in enumerate(weights)})
    laws = [error_distribution(tightest_interval, task, m, kind) for kind in ("sequence", "multiset", "set")]
    assert laws[0] == laws[1] == laws[2] and sum(laws[0].values()) == 1


def test_order_matters_by_default():
    task = Task(lambda x: x == 1, {0: 0.1, 1: 0.9})
    law = error_distribution(lambda examples: lambda x: examples[0][1], task, 3)
    assert law == {Fraction(1, 10): Fraction(9, 10), Fraction(9, 10): Fraction(1, 10)}


def test_estimate_covers_the_known_failure_probability():
    estimate = estimate_failure(tightest_interval, ATOMLESS, 10, 0.2)
    assert estimate.low < 0.8**10 + 2 * 0.8**9 < estimate.high < estimate.low + 0.1
    assert estimate == estimate_failure(tightest_interval, ATOMLESS, 10, 0.2)


def test_an_experiment_is_only_evidence():
    def result(examples, trials):
        values = {"eps": 0.2, "delta": 0.1}
        return EstimatedFailure(tightest_interval, lambda: ATOMLESS, examples, trials, values=values).run(
            EFFORT
        )

    assert result("(2/eps)*ln(2/delta)", 200).verdict == "observed"
    for outcome, cause in (result("1/eps", 200), "disagrees"), (result("100", 5), "more trials"):
        assert outcome.verdict == "unknown" and cause in outcome.scope


def test_failure_bound_is_sharp():
    def verdict(delta):  # three examples miss one of two points with probability 1/4
        task = Task(Interval(0, 1), uniform([0, 1]))
        return (
            FailureBound(tightest_interval, lambda: task, "3", values={"eps": 0.4, "delta": delta})
            .run(EFFORT)
            .verdict
        )

    assert (verdict(0.25), verdict(0.2499)) == ("checked", "refuted")


def test_a_learner_that_tosses_coins_has_no_exact_probability():
    calls = count()
    with pytest.raises(InputError, match="deterministic"):
        error_distribution(lambda _: Interval(0, next(calls) // 3), Task(Interval(0, 1), uniform([0, 1])), 1)


def test_a_false_declaration_is_caught():
    task = Task(lambda x: x == 1, {0: 0.1, 1: 0.9})
    for kind in "multiset", "set":
        with pytest.raises(InputError, match=kind):
            error_distribution(lambda examples: lambda x: examples[0][1], task, 3, kind)


def test_learning_curve(tmp_path):
    pytest.importorskip("matplotlib")
    curve = LearningCurve(tightest_interval, ATOMLESS, "(2/m)*ln(2/delta)", sizes=[20, 80])
    for m, mean, quantile, bound in curve.points():
        assert mean == pytest.approx(2 / (m + 1), rel=0.2) and mean < quantile < bound
    curve.save(tmp_path / "curve.svg")
    assert "<svg" in (tmp_path / "curve.svg").read_text()


def test_no_hypothesis_is_a_failure():
    assert error_distribution(lambda examples: None, Task(Interval(), uniform([0])), 1) == {1: 1}


def test_limits_are_refused_at_once():
    with pytest.raises(InputError, match="estimate_failure"):
        error_distribution(tightest_interval, Task(Interval(), uniform(range(10))), 10**6)
    with pytest.raises(InputError, match="the limit is"):
        error_distribution(tightest_interval, Task(Interval(), uniform([0])), 10**9)
    with pytest.raises(InputError, match="add up to 9/10"):
        Task(Interval(), {0: 0.5, 1: 0.4})
