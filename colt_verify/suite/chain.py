"""A calculation a <= b <= c, checked step by step."""

from collections.abc import Iterator
from dataclasses import replace

from colt_verify.formulas.printer import show
from colt_verify.formulas.syntax import conjuncts, variables
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.claim import Effort
from colt_verify.verdicts import Result, weakest


class Chain(Bound):
    """As `Bound`, with each link of the claim decided apart, so that the first step that fails is named."""

    def links(self) -> Iterator[Bound]:
        whole = self.statement
        for link in conjuncts(whole.claim):
            used = variables(link, *whole.assumptions)
            yield Bound(link, whole.assumptions, [name for name in used if name in whole.integers])

    def run(self, effort: Effort) -> Result:
        links = list(self.links())
        results: list[Result] = []
        for link in links:
            share = effort.deadline.left / min(2, len(links) - len(results))  # leave time for later steps
            results.append(link.run(replace(effort, deadline=effort.deadline.within(share))))
            if results[-1].verdict.exit_status == 1:
                break
        lines: list[str] = []
        for number, (link, result) in enumerate(zip(links, results, strict=False), 1):
            lines.append(f"Step {number}, {show(link.claim)}, is {result.verdict}.")
            lines += result.steps if all(results) or not result else ()
        if all(results):
            scope = f"in {len(links)} step{'s' * (len(links) > 1)}, {self.statement}"
            return replace(weakest(results), scope=scope, steps=tuple(lines), certificate=None)
        number, worst = min(enumerate(results, 1), key=lambda step: step[1].verdict.strength)
        return replace(worst, scope=f"step {number} of {len(links)}: {worst.scope}", steps=tuple(lines))
