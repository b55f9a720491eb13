"""Ground truth for query learners: every run, against every target and every choice of counterexamples.

The learner is a black box, so the game tree is walked by running it again from the start. Targets that give
the same answers share one run.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from colt_verify.concepts.samples import ones, point
from colt_verify.deadline import NEVER, Deadline, OutOfTime
from colt_verify.errors import InputError
from colt_verify.learners.examples import Concept, label_of
from colt_verify.learners.queries.teachers import Teacher

QueryLearner = Callable[[Teacher[Any]], Concept]
Kind = Literal["membership", "equivalence"]


@dataclass(frozen=True)
class Query:
    kind: Kind
    asked: Any  # a point, or the points of the domain that a hypothesis accepts
    answer: Any  # a label, or a counterexample, or None for yes

    def __str__(self) -> str:
        if self.kind == "membership":
            return f"MQ({self.asked!r}) = {self.answer:d}"
        answer = "yes" if self.answer is None else repr(self.answer)
        return f"EQ({{{', '.join(map(repr, self.asked))}}}) = {answer}"


@dataclass(frozen=True)
class Dialogue:
    """One dialogue between the learner and an adversary whose answers all agree with `target`."""

    target: Concept
    queries: tuple[Query, ...]
    hypothesis: Concept | None  # None if the learner was stopped at the limit
    correct: bool  # the hypothesis equals the target on the domain

    def count(self, kind: Kind | Literal["all"] = "all") -> int:
        return sum(kind in ("all", query.kind) for query in self.queries)

    def __str__(self) -> str:
        return "; ".join(map(str, self.queries)) or "no query"


@dataclass(frozen=True)
class WorstDialogue:
    """True only if the search finished and the learner found every target: then `queries` is exact."""

    status: Literal["exact", "wrong answer", "over the limit", "out of time"]
    queries: int
    run: Dialogue | None  # attains `queries`; None if time ran out before the first run ended
    runs: int

    def __bool__(self) -> bool:
        return self.status == "exact"

    def __str__(self) -> str:
        headline = {
            "exact": f"the worst of {self.runs:,} runs takes {self.queries} queries",
            "wrong answer": f"the learner returns a wrong hypothesis after {self.queries} queries",
            "over the limit": f"the learner was stopped after {self.queries} queries",
            "out of time": f"out of time: the worst of {self.runs:,} runs takes {self.queries} queries",
        }[self.status]
        if self.run is None:
            return headline
        shown = [*map(str, self.run.queries[:50]), *["..."] * (self.run.count() > 50)]
        return "\n".join([headline, f"target: {self.run.target}", *shown])


class _Stop(BaseException):
    """Ends a run from inside a query, past any `except Exception` of the learner."""


Option = tuple[Query, int]  # an answer, and the mask of the targets that still fit all answers


class _Adversary(Teacher[Any]):
    """Repeats the last option of each entry of `path`, and then extends the path."""

    def __init__(
        self, targets: Sequence[Concept], domain: Sequence[Any], limit: int, deadline: Deadline
    ) -> None:
        self.domain, self.limit, self.deadline = domain, limit, deadline
        self.everything = (1 << len(targets)) - 1
        self.accepting = cache(lambda x: point(label_of(c(x)) for c in targets))  # a mask of targets
        self.path: list[list[Option]] = []

    def play(self, learner: QueryLearner) -> Concept | None:
        self.membership_queries = self.equivalence_queries = 0
        try:
            hypothesis = learner(self)
        except _Stop:
            return None
        if not callable(hypothesis):
            raise InputError(f"the learner returned {hypothesis!r}: return a function of one point")
        self.require(self.asked == len(self.path))
        return hypothesis

    @property
    def asked(self) -> int:
        return self.membership_queries + self.equivalence_queries

    @property
    def alive(self) -> int:
        return self.path[-1][-1][1] if self.path else self.everything

    def member(self, x: Any) -> bool:
        _require_point(x)
        label = self.answer("membership", x, lambda: [(False, ~self.accepting(x)), (True, self.accepting(x))])
        self.membership_queries += 1
        return bool(label)

    def counterexample(self, h: Concept) -> Any:
        def answers() -> list[tuple[Any, int]]:
            return [
                *((x, self.differing(h, [x])) for x in self.domain),
                (None, ~self.differing(h, self.domain)),
            ]

        x = self.answer("equivalence", tuple(x for x in self.domain if label_of(h(x))), answers)
        self.equivalence_queries += 1
        return x

    def differing(self, h: Concept, points: Iterable[Any]) -> int:
        mask = 0
        for x in points:
            mask |= ~self.accepting(x) if label_of(h(x)) else self.accepting(x)
        return mask

    def answer(self, kind: Kind, asked: Any, answers: Callable[[], list[tuple[Any, int]]]) -> Any:
        if self.asked == self.limit or self.deadline.passed:
            raise _Stop
        if self.asked == len(self.path):
            options = [(Query(kind, asked, answer), self.alive & fit) for answer, fit in answers()]
            self.path.append([option for option in reversed(options) if option[1]])
        query = self.path[self.asked][-1][0]
        self.require((query.kind, query.asked) == (kind, asked))
        return query.answer

    def require(self, repeats: bool) -> None:
        if not repeats:
            raise InputError("the learner is not deterministic: seed it, and keep no state between runs")

    def advance(self) -> bool:
        """Move to the next branch of the game tree; False if there is none."""
        while self.path and len(self.path[-1]) == 1:
            self.path.pop()
        if self.path:
            self.path[-1].pop()
        return bool(self.path)


def _require_point(x: object) -> None:
    if x is None or not isinstance(x, Hashable):
        raise InputError(f"{x!r} cannot be a point of the game: use numbers, strings or tuples")


def query_runs(
    learner: QueryLearner,
    targets: Iterable[Concept],
    domain: Iterable[Any],
    limit: int = 10_000,
    deadline: Deadline = NEVER,
) -> Iterator[Dialogue]:
    """Every run of a deterministic learner, each stopped after `limit` queries. Equivalence is judged, and
    counterexamples are chosen, on `domain`. Membership queries may leave it.
    """
    concepts, points = list(targets), list(domain)
    if not concepts or not points or limit < 0:
        raise InputError("give at least one target, at least one point, and a limit of 0 or more queries")
    for x in points:
        _require_point(x)
    adversary = _Adversary(concepts, points, limit, deadline)
    while True:
        h = adversary.play(learner)
        deadline.check()
        wrong = adversary.alive & (-1 if h is None else adversary.differing(h, points))
        queries = tuple(options[-1][0] for options in adversary.path)
        yield Dialogue(concepts[next(ones(wrong or adversary.alive))], queries, h, not wrong)
        if not adversary.advance():
            return


def worst_case_queries(
    learner: QueryLearner,
    targets: Iterable[Concept],
    domain: Iterable[Any],
    *,
    count: Kind | Literal["all"] = "all",
    limit: int = 10_000,
    timeout: float | None = 60,
) -> WorstDialogue:
    """The most queries that a deterministic learner asks, over all targets and all adversaries, with a run
    that attains it; or the first run in which it returns a wrong hypothesis or passes `limit` queries.
    """
    if count not in ("all", "membership", "equivalence"):
        raise InputError(f"count is {count!r}: use 'all', 'membership' or 'equivalence'")
    worst, most, runs = None, 0, 0
    try:
        for run in query_runs(learner, targets, domain, limit, Deadline.after(timeout)):
            runs += 1
            if run.hypothesis is None:
                return WorstDialogue("over the limit", run.count(count), run, runs)
            if not run.correct:
                return WorstDialogue("wrong answer", run.count(count), run, runs)
            if worst is None or run.count(count) > most:
                worst, most = run, run.count(count)
    except OutOfTime:
        return WorstDialogue("out of time", most, worst, runs)
    return WorstDialogue("exact", most, worst, runs)
