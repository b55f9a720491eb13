"""Networks of two linear threshold units that feed a third."""

from dataclasses import dataclass

from colt_verify.concepts.boolean import Threshold


@dataclass(frozen=True)
class Network:
    first: Threshold
    second: Threshold
    output: Threshold  # of two inputs

    def __call__(self, x: int) -> bool:
        return self.output(self.first(x) | self.second(x) << 1)
