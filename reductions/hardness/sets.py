"""Claims about set cover and set splitting."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from colt_verify.concepts.samples import Sample, errors, ones
from colt_verify.concepts.set_systems import SetSystem, coverings
from colt_verify.consistency import reference
from colt_verify.reducibility import Sizes
from colt_verify.reducibility.builtin import SET_COVER
from colt_verify.suite.checks import AllOf, Case, Exhaustive, Using
from colt_verify.suite.claim import Claim

from ..set_cover import COVER_TO_CONJUNCTION, cover_of, cover_sample
from ..splitting import SPLITTING_TO_NETWORK


def set_systems(size: int) -> Iterator[Case]:
    shapes = [(n, m) for n in range(size + 1) for m in range(size + 1) if size in (n, m)]
    return ({"system": system} for n, m in shapes for system in coverings(n, m))


def errors_count_sets(system: SetSystem, sample_map: Callable[[SetSystem], Sample] = cover_sample) -> bool:
    sample, m = sample_map(system), len(system.sets)
    costs = {term: errors(term, sample) for term in reference.conjunctions(m)}
    for term, cost in costs.items():
        uncovered = sum(not any(system.sets[j] >> i & 1 for j in ones(term.plain)) for i in range(system.n))
        if cost < m + 1 if term.negated else cost != term.size + (m + 1) * uncovered:
            return False
        if not SET_COVER.solves((system, cost), cover_of(system, term)):
            return False
    return min(costs.values()) == next(k for k in range(m + 1) if SET_COVER.witness((system, k)) is not None)


def cover_costs(holds: Callable[[SetSystem], bool]) -> Exhaustive:
    return Exhaustive(
        set_systems, holds, sizes=range(4), scope="every conjunction, for up to {n} items and {n} sets"
    )


def without_repeats(system: SetSystem) -> Sample:
    return Sample.of(len(system.sets), dict.fromkeys(cover_sample(system)))


def without_gadget(system: SetSystem) -> Sample:
    sample = SPLITTING_TO_NETWORK.instance_map(system)
    return Sample.of(sample.n, ((x, label) for x, label in sample if not x >> system.n))


CLAIMS = [
    Claim(
        "hardness.set-cover",
        "The fewest errors of a conjunction on the cover sample is the size of the least cover. With $n$ "
        "sets, a conjunction without negations errs once for each variable and $n+1$ times for each "
        "uncovered item, and a negation costs at least $n+1$. So $t$ errors yield a cover of at most $t$ "
        "sets.",
        AllOf(
            replace(COVER_TO_CONJUNCTION, sizes=Sizes(labeled=2, larger=5, draws=20)).check(),
            cover_costs(errors_count_sets),
        ),
        source="Kearns",
        expected="checked",
        near_miss=cover_costs(lambda system: errors_count_sets(system, without_repeats)),
    ),
    Claim(
        "hardness.three-node",
        "A network of three threshold units, with real weights, fits the splitting sample of a set system "
        "iff the system can be split. So training such a network is NP-complete.",
        Using(
            ["NP-completeness of set splitting (Lovász)", "short solutions of linear programs"],
            "The sample has polynomial size, so training is NP-hard. It is in NP: given each unit's "
            "output on each example, the weights solve linear inequalities.",
            replace(
                SPLITTING_TO_NETWORK, sizes=Sizes(labeled=3, larger=5, draws=10, witnesses=50_000)
            ).check(),
        ),
        source="CS228 §5.1 note; Blum and Rivest",
        expected="proved",
        near_miss=replace(SPLITTING_TO_NETWORK, instance_map=without_gadget, symbolic=False).check(),
    ),
]
