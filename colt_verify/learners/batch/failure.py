"""How often a batch learner fails: exactly on a finite domain, and by a seeded experiment beyond."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, product
from math import comb, factorial, lcm, prod
from random import Random
from typing import Any, Literal

from colt_verify.concepts.samples import Sample
from colt_verify.deadline import NEVER, Deadline
from colt_verify.errors import InputError
from colt_verify.learners.binomial import clopper_pearson
from colt_verify.learners.examples import BatchLearner, Concept, label_at, label_of
from colt_verify.learners.parameters import Number, probability, whole

Dependence = Literal["sequence", "multiset", "set"]  # what the learner's output depends on

MOST_SAMPLES = 10**7
MOST_EXAMPLES = 10**6


def uniform(points: Iterable[Any]) -> dict[Any, Fraction]:
    counts = Counter(points)
    total = counts.total()
    return {x: Fraction(count, total) for x, count in counts.items()}


@dataclass(frozen=True)
class Task:
    """A target, and a distribution on finitely many points. With `n`, the points are those of {0,1}^n as
    integers, and the learner is given a `Sample`; otherwise a list of pairs (x, label).
    """

    target: Concept
    distribution: Mapping[Any, Number]
    n: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.distribution, Mapping):
            raise InputError("a distribution maps each point to its probability, as uniform(points) does")
        masses = {x: probability(p, f"the probability of {x}") for x, p in self.distribution.items()}
        if (total := sum(masses.values())) != 1:
            raise InputError(f"the probabilities add up to {total}, not 1: use fractions, or uniform(points)")
        object.__setattr__(self, "distribution", {x: p for x, p in masses.items() if p})

    def label(self, x: Any) -> bool:
        return label_of(self.target(x), "the target's value")

    def sample(self, points: Iterable[Any]) -> Any:
        examples = [(x, self.label(x)) for x in points]
        return examples if self.n is None else Sample.of(self.n, examples)

    def draw(self, m: int, rng: Random) -> Any:
        weights = [float(p) for p in self.distribution.values()]
        return self.sample(rng.choices(list(self.distribution), weights, k=m))

    def error(self, h: Concept) -> Fraction:
        wrong = (p for x, p in self.distribution.items() if label_at(h, x) != self.label(x))
        return Fraction(sum(wrong))


@dataclass(frozen=True)
class SampledTask:
    """Any other task: how to draw one labeled example, and the true error of a hypothesis."""

    example: Callable[[Random], tuple[Any, bool]]
    error: Callable[[Any], Number]

    def draw(self, m: int, rng: Random) -> Any:
        return [self.example(rng) for _ in range(m)]


def _error(task: Task | SampledTask, h: Concept | None) -> Fraction:
    """A learner that gives no hypothesis has error 1."""
    return Fraction(1) if h is None else probability(task.error(h), "an error")


def _sample_size(m: int) -> int:
    if whole(m, "m", 0) > MOST_EXAMPLES:
        raise InputError(f"m is {m:,}: the limit is {MOST_EXAMPLES:,} examples")
    return int(m)


def error_distribution(
    learner: BatchLearner, task: Task, m: int, depends_on: Dependence = "sequence", deadline: Deadline = NEVER
) -> dict[Fraction, Fraction]:
    """The probability of each error that a deterministic learner has after m examples.

    Far fewer samples are run if its output depends only on the "multiset" or the "set" of the examples.
    """
    points, m = list(task.distribution), _sample_size(m)
    masses = [Fraction(p) for p in task.distribution.values()]
    scale = lcm(*(p.denominator for p in masses))
    ways: dict[Fraction, int] = defaultdict(int)
    rng = Random(0)

    def error_after(drawn: Iterable[int]) -> Fraction:
        deadline.check()
        return _error(task, learner(task.sample(points[j] for j in drawn)))

    for count, (drawn, weight) in enumerate(_samples([int(p * scale) for p in masses], m, depends_on)):
        ways[error := error_after(drawn)] += weight
        if (count < 64 or count % 64 == 0) and error_after(_alike(drawn, depends_on, rng)) != error:
            raise InputError(
                f"the learner's error differs on the same {depends_on} of examples: an exact probability "
                f"needs a deterministic function of the {depends_on}; for others, use estimate_failure"
            )
    return {error: Fraction(ways[error], scale**m) for error in sorted(ways)}


def failure_probability(
    learner: BatchLearner,
    task: Task,
    m: int,
    eps: Number,
    depends_on: Dependence = "sequence",
    deadline: Deadline = NEVER,
) -> Fraction:
    """Pr[err > ε] over m examples, exactly."""
    eps = probability(eps, "eps")
    errors = error_distribution(learner, task, m, depends_on, deadline)
    return Fraction(sum(p for error, p in errors.items() if error > eps))


def _samples(weights: Sequence[int], m: int, depends_on: Dependence) -> Iterator[tuple[Sequence[int], int]]:
    """One sample of each kind that the learner can tell apart, and the total weight of that kind."""
    points = range(size := len(weights))
    kinds: dict[str, Callable[[], int]] = {
        "sequence": lambda: size ** min(m, 64),
        "multiset": lambda: comb(size + m - 1, m),
        "set": lambda: sum(comb(size, k) for k in range(min(size, m, 64) + 1)),
    }
    if depends_on not in kinds:
        raise InputError(f"depends_on is {depends_on!r}: use {', '.join(map(repr, kinds))}")
    if kinds[depends_on]() > MOST_SAMPLES:
        raise InputError(
            f"{m} examples from {size} points form over {MOST_SAMPLES:,} {depends_on}s: use "
            "estimate_failure, or depends_on='multiset' or 'set' if the learner ignores order or repeats"
        )
    if depends_on == "sequence":
        for drawn in product(points, repeat=m):
            yield drawn, prod(weights[j] for j in drawn)
    elif depends_on == "multiset":
        for drawn in combinations_with_replacement(points, m):
            orders = factorial(m) // prod(map(factorial, Counter(drawn).values()))
            yield drawn, orders * prod(weights[j] for j in drawn)
    else:
        for k in range(min(m, 1), min(size, m) + 1):
            for seen in combinations(points, k):
                yield (*seen, *seen[:1] * (m - k)), _covering([weights[j] for j in seen], m)


def _alike(drawn: Sequence[int], depends_on: Dependence, rng: Random) -> Sequence[int]:
    """A sample of the same kind, to spot-check what the learner is said to ignore."""
    if depends_on == "set" and (seen := sorted(set(drawn))):
        drawn = rng.choices(seen, k=len(drawn) - len(seen)) + seen
    return drawn if depends_on == "sequence" else drawn[::-1]


def _covering(weights: Iterable[int], m: int) -> int:
    """The weight of the sequences of length m that use each of these points, by inclusion and exclusion."""
    signs = {0: 1}  # by the weight of a subset
    for weight in weights:
        grown = defaultdict(int, {total: -sign for total, sign in signs.items()})
        for total, sign in signs.items():
            grown[total + weight] += sign
        signs = grown
    return int(sum(sign * total**m for total, sign in signs.items()))


@dataclass(frozen=True)
class Estimate:
    """The failures of an experiment, and a Clopper–Pearson interval for their probability."""

    failures: int
    trials: int
    low: Fraction
    high: Fraction
    confidence: Number

    def __str__(self) -> str:
        interval = (
            f"{100 * float(self.confidence):g}% interval [{float(self.low):.3g}, {float(self.high):.3g}]"
        )
        return f"{self.failures} failures in {self.trials} trials, {interval}"


def sampled_errors(
    learner: BatchLearner,
    task: Task | SampledTask,
    m: int,
    trials: int,
    seed: int,
    deadline: Deadline = NEVER,
) -> Iterator[Fraction]:
    m, rng = _sample_size(m), Random(seed)
    for _ in range(whole(trials, "trials")):
        deadline.check()
        yield _error(task, learner(task.draw(m, rng)))


def estimate_failure(
    learner: BatchLearner,
    task: Task | SampledTask,
    m: int,
    eps: Number,
    *,
    trials: int = 1000,
    seed: int = 0,
    confidence: Number = 0.99,
    deadline: Deadline = NEVER,
) -> Estimate:
    """Pr[err > ε] over m examples, by experiment."""
    eps = probability(eps, "eps")
    failures = sum(error > eps for error in sampled_errors(learner, task, m, trials, seed, deadline))
    return Estimate(failures, trials, *clopper_pearson(failures, trials, confidence), confidence)
