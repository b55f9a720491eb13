"""What `colt reduce` and `colt list` offer, by name."""

from colt_verify.reducibility.converter import Converter

from .commands import graphs, samples, sets
from .crypto import commands as crypto

REDUCTIONS: dict[str, Converter] = (
    graphs.REDUCTIONS | sets.REDUCTIONS | samples.REDUCTIONS | crypto.REDUCTIONS
)
