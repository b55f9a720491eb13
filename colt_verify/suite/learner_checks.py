"""Checks that run a learner as ground truth for a claimed bound.

Each takes `values`, which lists the values of each parameter, and tries every combination. A function
that builds a game or tasks is given the parameters that it names. Bounds are formulas in the parameters.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from inspect import signature
from itertools import product
from typing import Any

from colt_verify.deadline import OutOfTime
from colt_verify.errors import InputError
from colt_verify.formulas.printer import show
from colt_verify.learners.batch.failure import (
    Dependence,
    SampledTask,
    Task,
    estimate_failure,
    failure_probability,
)
from colt_verify.learners.bounds import NoValue, approximately, rounded
from colt_verify.learners.examples import BatchLearner
from colt_verify.learners.online.adversary import Game, attacks, worst_case
from colt_verify.learners.parameters import probability
from colt_verify.suite.checks import ENUMERATION, Case, shown
from colt_verify.suite.claim import Check, Effort
from colt_verify.verdicts import Result, Verdict

LONGEST = 1000  # mistakes; beyond, a loop is shown and not written out

Values = Mapping[str, Any]  # for each parameter: a number, or several


@dataclass(frozen=True)
class _OverValues(Check):
    _: KW_ONLY
    values: Values = field(default_factory=dict)
    deep: Values = field(default_factory=dict)  # replaces some of the values, for --deep

    def __post_init__(self) -> None:
        for name in ("values", "deep"):
            listed = {
                k: (v,) if isinstance(v, str) or not isinstance(v, Iterable) else tuple(v)
                for k, v in getattr(self, name).items()
            }
            object.__setattr__(self, name, listed)

    def run(self, effort: Effort) -> Result:
        values = {**self.values, **(self.deep if effort.deep else {})}
        scope = " and ".join(f"{name} in {{{', '.join(map(str, v))}}}" for name, v in values.items())
        notes: list[str] = []
        for case in _cases(values):
            try:
                for outcome in self.outcomes(case, effort):
                    if isinstance(outcome, Result):
                        return outcome
                    notes.append(outcome)
            except OutOfTime:
                left = f"the search did not end{_at(case)}"
                return Result(Verdict.UNKNOWN, f"{left}; {len(notes)} earlier instances held")
            except NoValue as error:
                term = {**shown(case), "term": show(error.term)}
                return Result(
                    error.verdict, f"the bound could not be evaluated{_at(case)}", counterexample=term
                )
        if not notes:
            return Result(Verdict.VACUOUS, "there is no instance to check")
        return self.success(
            f"{scope and ', for '}{scope} ({len(notes):,} instance{'s' * (len(notes) > 1)})",
            tuple(notes[:40]),
        )

    def outcomes(self, case: Case, effort: Effort) -> Iterator[Result | str]:
        """For each instance at these values: a note if the bound holds, and otherwise the result."""
        raise NotImplementedError

    def success(self, where: str, notes: tuple[str, ...]) -> Result:
        raise NotImplementedError


@dataclass(frozen=True)
class MistakeBound(_OverValues):
    """No target and no sequence forces more than `bound` mistakes: `checked`, or `refuted` by a shortest
    sequence for the first values that fail.
    """

    game: Game | Callable[..., Game]
    bound: str

    def outcomes(self, case: Case, effort: Effort) -> Iterator[Result | str]:
        allowed = rounded("floor", self.bound, case)
        for attack in attacks(_call(self.game, case), effort.deadline):
            if attack.mistakes > allowed:
                scope = f"{attack.mistakes} mistakes exceed {self.bound}, and no shorter sequence does"
            elif attack.loop and allowed > LONGEST:
                scope = f"repeating examples {attack.loop.start + 1} to {attack.loop.stop} exceeds any bound"
            else:
                continue
            found = {"target": attack.target_name, "sequence": attack.shown, "mistakes": attack.mistakes}
            example = shown({**case, **found, "allowed": allowed})
            yield Result(Verdict.REFUTED, scope + _at(case), counterexample=example)
        yield f"The worst case{_at(case)} is {attack.mistakes}, and the bound allows {allowed}."

    def success(self, where: str, notes: tuple[str, ...]) -> Result:
        scope = f"at most {self.bound} mistakes on every target and sequence{where}"
        return Result(Verdict.CHECKED, scope, (ENUMERATION,), steps=notes)

    def draw(self, figure: Any) -> None:
        """The worst case and the bound, against the first parameter: a claim's `picture`."""
        axes, (name, *others) = figure.subplots(), self.values
        for rest in _cases({other: self.values[other] for other in others}):
            sizes = list(self.values[name])
            cases = [{name: size, **rest} for size in sizes]
            worst = [worst_case(_call(self.game, case), timeout=30).lower for case in cases]
            (line,) = axes.plot(sizes, worst, "o-", label=f"worst case{_at(rest)}")
            bounds = [approximately(self.bound, case) for case in cases]
            axes.plot(sizes, bounds, "--", color=line.get_color(), label=f"{self.bound}{_at(rest)}")
        axes.set(xlabel=name, ylabel="mistakes", xticks=[float(size) for size in sizes])
        axes.legend()


@dataclass(frozen=True)
class _SampleSize(_OverValues):
    learner: BatchLearner
    tasks: Any  # one task, several, or a function that gives them
    examples: str  # rounded up; it may use eps and delta, which `values` must list

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.tasks, Iterator):  # it is read once for each combination of values
            object.__setattr__(self, "tasks", tuple(self.tasks))

    def instances(self, case: Case) -> Iterator[tuple[Any, int, Fraction, Fraction]]:
        if not {"eps", "delta"} <= set(case):
            raise InputError("values must list eps and delta, as in values={'eps': [0.1], 'delta': [0.05]}")
        m, tasks = max(0, rounded("ceil", self.examples, case)), _call(self.tasks, case)
        for task in [tasks] if isinstance(tasks, Task | SampledTask) else tasks:
            yield task, m, probability(case["eps"], "eps"), probability(case["delta"], "delta")


@dataclass(frozen=True)
class FailureBound(_SampleSize):
    """With this many examples Pr[err > ε] ≤ δ, computed exactly on each task: `checked` or `refuted`."""

    depends_on: Dependence = "sequence"

    def outcomes(self, case: Case, effort: Effort) -> Iterator[Result | str]:
        for task, m, eps, delta in self.instances(case):
            if not isinstance(task, Task):
                raise InputError(
                    "an exact probability needs a Task on finitely many points: use EstimatedFailure"
                )
            failure = failure_probability(self.learner, task, m, eps, self.depends_on, effort.deadline)
            note = (
                f"with {m} examples{_at(case)}, the error exceeds eps with probability {float(failure):.4g}"
            )
            if failure > delta:
                masses = ", ".join(
                    f"{x} → {task.label(x):d} with mass {p}" for x, p in task.distribution.items()
                )
                exact = failure if failure.denominator < 10**40 else f"{float(failure):.15g} (rounded)"
                found = shown({**case, "examples": m, "task": masses, "failure probability": exact})
                yield Result(Verdict.REFUTED, note, self.trusts, counterexample=found)
            yield f"W{note[1:]}."

    @property
    def trusts(self) -> tuple[str, ...]:
        declared = f"the learner's output depends only on the {self.depends_on} of its examples"
        return (ENUMERATION, declared)

    def success(self, where: str, notes: tuple[str, ...]) -> Result:
        scope = f"the exact failure probability with {self.examples} examples is at most delta{where}"
        return Result(Verdict.CHECKED, scope, self.trusts, steps=notes)


@dataclass(frozen=True)
class EstimatedFailure(_SampleSize):
    """The same by experiment: `observed` if each Clopper–Pearson interval lies below δ, or else `unknown`."""

    trials: int = 1000
    seed: int = 0
    confidence: float = 0.99

    def outcomes(self, case: Case, effort: Effort) -> Iterator[Result | str]:
        options: Case = {"trials": self.trials, "seed": self.seed, "confidence": self.confidence}
        for task, m, eps, delta in self.instances(case):
            estimate = estimate_failure(self.learner, task, m, eps, **options, deadline=effort.deadline)
            note = f"{m} examples{_at(case)} gave {estimate}"
            if estimate.high > delta:
                cause = "the experiment disagrees" if estimate.low > delta else "more trials are needed"
                yield Result(Verdict.UNKNOWN, f"{cause}: {note}")
            yield f"{note}."

    def success(self, where: str, notes: tuple[str, ...]) -> Result:
        scope = f"{self.examples} examples fail less often than delta{where}"
        return Result(
            Verdict.OBSERVED, f"in {self.trials:,} trials with seed {self.seed}, {scope}", steps=notes
        )


def _cases(values: Values) -> Iterator[Case]:
    return (dict(zip(values, chosen, strict=True)) for chosen in product(*values.values()))


def _at(case: Case) -> str:
    return f" at {', '.join(f'{name} = {value}' for name, value in case.items())}" if case else ""


def _call(build: Any, case: Case) -> Any:
    if not callable(build):
        return build
    wanted = signature(build).parameters.values()
    if missing := [
        p.name for p in wanted if p.default is p.empty and p.name not in case and p.kind < p.VAR_KEYWORD
    ]:
        raise InputError(
            f"values gives nothing for {', '.join(missing)}: add it, as in {{'{missing[0]}': [1, 2]}}"
        )
    if any(p.kind is p.VAR_KEYWORD for p in wanted):
        return build(**case)
    return build(**{p.name: case[p.name] for p in wanted if p.name in case})
