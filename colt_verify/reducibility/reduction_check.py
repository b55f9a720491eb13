"""Verifying a reduction between search problems: exhaustively, then at random, then for all sizes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.reducibility.examiner import BACKWARD, FORWARD, INSTANCE_MAP, SIZE_BOUND, Examiner
from colt_verify.reducibility.faults import Fault, Obligation, concluded, drawn, hunt
from colt_verify.reducibility.problem import Sizes, TooLarge, shapes_of
from colt_verify.reducibility.reduction import Reduction
from colt_verify.reducibility.symbolic.program import Program
from colt_verify.suite.checks import ENUMERATION
from colt_verify.suite.claim import Check, Effort
from colt_verify.verdicts import Result, Verdict

WALK = 8  # random changes to a witness, on each labeled or random instance
LISTED = 300  # candidates to try on each random instance, where there are no such changes
PATIENCE = 5_000  # candidates that solving an instance may take, beyond the labeled sizes


@dataclass(frozen=True)
class PreservesWitnesses(Check):
    reduction: Reduction

    def run(self, effort: Effort) -> Result:
        r = self.reduction
        sizes = r.sizes or r.source.sizes
        if effort.deep:
            sizes = replace(sizes, labeled=sizes.labeled + 1, witnesses=20 * sizes.witnesses)
        walk = WALK if r.target.candidates or r.symbolic else LISTED  # then the walk is all there is
        tested = _exhaust(Examiner(r, effort.deadline, sizes.witnesses, walk), sizes)
        if tested.verdict is Verdict.REFUTED:
            return tested
        if r.source.strategy and sizes.larger and not effort.deadline.passed:
            budget = 0 if r.target.nearby else LISTED

            def examine(instance: Any) -> None:
                Examiner(r, effort.deadline, budget, WALK, PATIENCE).examine(instance)

            try:
                draws = hunt(r.source.strategy(sizes.larger), examine, sizes.draws, effort.deadline)
            except Fault as fault:
                return fault.result("found by Hypothesis, and shrunk")
            tested = drawn(tested, draws, r.source.extent.format(n=sizes.larger))
        if not r.symbolic:
            return tested
        premise = Program(r.source.is_instance, shapes_of(r.source)[:1])
        obligations = _obligations(r, effort.deadline)
        return concluded(tested, obligations, premise, "instances and witnesses", effort.deadline)


def _exhaust(examiner: Examiner, sizes: Sizes) -> Result:
    source, target = examiner.reduction.source, examiner.reduction.target
    answers = [0, 0]
    reached: dict[str, int] = {}
    complete, witnessed = True, False
    for kind, n, instances in _stages(examiner.reduction, sizes):
        if kind != "labeled":
            examiner.walk, examiner.most = 0, PATIENCE
        before = answers.copy()
        try:
            for instance in instances(n):
                examiner.deadline.check()
                yes, every_witness = examiner.examine(instance)
                answers[yes] += 1
                complete &= every_witness
        except Fault as fault:
            smallest = "the smallest failing instance" + " up to isomorphism" * (kind != "labeled")
            return fault.result(smallest + " that was found" * (not complete))
        except TooLarge:
            answers = before
            break
        except OutOfTime:
            advice = "give a longer timeout, or smaller sizes="
            return Result(
                Verdict.UNKNOWN, f"out of time at size {n}, after {sum(answers):,} instances held: {advice}"
            )
        if answers != before:
            reached[kind] = n
            if complete and kind == "labeled":
                reached["witnesses"], witnessed = n, answers[True] > 0
    if not reached:
        return Result(Verdict.UNKNOWN, f"{source.name} lists no instances to check: give it instances=")
    parts = []
    if "labeled" in reached:
        parts.append(f"every labeled instance up to {source.extent.format(n=reached['labeled'])}")
    if "unlabeled" in reached:
        parts.append(f"every instance up to isomorphism up to {source.extent.format(n=reached['unlabeled'])}")
    scope = f"{', and '.join(parts)} ({answers[True]:,} yes, {answers[False]:,} no); the backward map on "
    if not witnessed:
        why = "" if target.candidates else f", since {target.name} has no candidates="
        return Result(Verdict.OBSERVED, f"{scope}some witnesses only{why}")
    if reached["witnesses"] == max(reached.values()):
        return Result(Verdict.CHECKED, f"{scope}{target.candidates_cover}", (ENUMERATION,))
    scope += f"{target.candidates_cover} up to size {reached['witnesses']}, and on some beyond"
    return Result(Verdict.CHECKED, scope, (ENUMERATION,))


def _stages(reduction: Reduction, sizes: Sizes) -> Iterator[tuple[str, int, Callable[[int], Iterable[Any]]]]:
    source = reduction.source
    for n in range(max(sizes.labeled, sizes.unlabeled) + 1):
        if source.instances and n <= sizes.labeled:
            yield "labeled", n, source.instances
        elif source.representatives:
            yield "unlabeled", n, source.representatives


def _obligations(r: Any, deadline: Deadline) -> list[Obligation]:
    examiner = Examiner(r, deadline)
    instance, witness = shapes_of(r.source)
    given, image = r.source.is_instance, r.instance_map
    return [
        Obligation(
            INSTANCE_MAP,
            f"the image is an instance of {r.target.name}",
            Program(lambda x: given(x) & ~r.target.is_instance(image(x)), [instance]),
            examiner.image,
        ),
        Obligation(
            SIZE_BOUND,
            "the image meets the size bound",
            Program(lambda x: given(x) & (r.target.size(image(x)) > r.size_bound(x)), [instance]),
            examiner.image,
        ),
        Obligation(
            FORWARD,
            "the forward map turns each witness of an instance into one of its image",
            Program(
                lambda x, w: given(x) & r.source.solves(x, w) & ~r.target.solves(image(x), r.forward(x, w)),
                [instance, witness],
            ),
            examiner.forward,
        ),
        Obligation(
            BACKWARD,
            "the backward map turns each witness of the image into one of the instance",
            examiner.backward_fails,
            examiner.backward,
        ),
    ]
