"""Check your own learners: `colt verify examples/my_learner.py`."""

from colt_verify import Claim, FailureBound, MistakeBound
from colt_verify.learners import Game, LearningCurve, Task, cube, monotone_disjunctions, uniform


class Winnow:
    """An online learner has three methods, and keeps all that it remembers in its state."""

    def __init__(self, n):
        self.n = n

    def start(self):
        return [1] * self.n

    def predict(self, w, x):
        return sum(weight for weight, on in zip(w, x, strict=True) if on) >= self.n

    def update(self, w, x, label):
        if self.predict(w, x) == label:
            return w
        return [weight * self.factor(on, label) for weight, on in zip(w, x, strict=True)]

    def factor(self, on, label):
        return (2 if label else 0) if on else 1


class Greedy(Winnow):
    """A promotion also zeroes the features that are off, which is wrong."""

    def factor(self, on, label):
        return (2 if on else 0) if label else super().factor(on, label)


def littlestone_bound(learner):
    return MistakeBound(
        lambda n, k: Game(learner(n), monotone_disjunctions(n, k), cube(n)),
        "2*k*ceil(lg(n)) + 1",
        values={"n": range(1, 5), "k": [1, 2]},
    )


def least_positive(examples):
    """A batch learner maps pairs (x, label) to a hypothesis. This one learns thresholds."""
    lowest = min((x for x, label in examples if label), default=None)
    return lambda x: lowest is not None and x >= lowest


def thresholds():
    return [Task(lambda x, t=t: x >= t, uniform(range(8))) for t in range(9)]


CLAIMS = [
    Claim(
        "winnow",
        r"Winnow makes at most $2k\lceil\lg n\rceil + 1$ mistakes.",
        littlestone_bound(Winnow),
        picture=littlestone_bound(Winnow).draw,
    ),
    Claim("greedy-winnow", "So does the greedy variant.", littlestone_bound(Greedy), expected="false"),
    Claim(
        "thresholds",
        r"Thresholds are learned from $\ln(1/\delta)/\epsilon$ examples.",
        FailureBound(
            least_positive,
            thresholds,
            "ln(1/delta)/eps",
            depends_on="set",
            values={"eps": [0.1, 0.2], "delta": [0.05]},
        ),
        picture=LearningCurve(
            least_positive,
            Task(lambda x: x >= 30, uniform(range(100))),
            "ln(1/delta)/m",
            sizes=[5, 10, 20, 40, 80],
        ),
    ),
]
