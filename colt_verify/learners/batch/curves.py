"""A learning curve beside a claimed bound."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, write_file
from colt_verify.learners.batch.failure import SampledTask, Task, sampled_errors
from colt_verify.learners.bounds import approximately
from colt_verify.learners.examples import BatchLearner
from colt_verify.learners.parameters import Number, probability


class CurvePoint(NamedTuple):
    m: int
    mean: float
    quantile: float  # the error that all but a fraction δ of the trials stay within
    bound: float


@dataclass(frozen=True)
class LearningCurve:
    """The error after m examples, by seeded experiment. Nothing runs until it is read or drawn, and
    calling it on a matplotlib Figure draws it, so it serves as a claim's `picture`.
    """

    learner: BatchLearner
    task: Task | SampledTask
    bound: str  # the error claimed with probability 1 − δ: a formula in m and delta
    _: KW_ONLY
    sizes: Sequence[int]
    delta: Number = 0.05
    trials: int = 200
    seed: int = 0

    def points(self) -> list[CurvePoint]:
        points = []
        for m in self.sizes:
            errors = sorted(sampled_errors(self.learner, self.task, m, self.trials, self.seed))
            quantile = errors[max(0, ceil((1 - probability(self.delta, "delta")) * self.trials) - 1)]
            bound = approximately(self.bound, {"m": m, "delta": self.delta})
            points.append(CurvePoint(m, sum(map(float, errors)) / self.trials, float(quantile), bound))
        return points

    def __call__(self, figure: Any) -> None:
        sizes, means, quantiles, bounds = zip(*self.points(), strict=True)
        axes = figure.subplots()
        axes.plot(sizes, bounds, "--", color="black", label=f"claimed: {self.bound}")
        axes.plot(sizes, quantiles, "o-", label=f"measured, with delta = {self.delta}")
        axes.plot(sizes, means, ".:", label=f"mean of {self.trials} trials")
        axes.set(
            xlabel="examples m", ylabel="error", ylim=(0, min(1.02, 1.05 * max(bounds + quantiles)) or 1)
        )
        axes.legend()

    def save(self, path: FilePath) -> None:
        """As SVG, PDF or PNG, by the file's extension."""
        if (kind := Path(path).suffix.lower()[1:]) not in ("svg", "pdf", "png"):
            raise InputError(f"{path}: a picture's name ends in .svg, .pdf or .png")
        try:
            from matplotlib.figure import Figure
        except ImportError:
            raise InputError("pictures need matplotlib: pip install matplotlib") from None
        self(figure := Figure(layout="constrained"))
        figure.savefig(image := BytesIO(), format=kind)
        write_file(path, image.getvalue())
