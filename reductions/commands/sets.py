"""Set cover to conjunctions, and set splitting to 3-node networks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from colt_verify.concepts.samples import errors, ones, variable_names
from colt_verify.errors import InputError
from colt_verify.formats import witnesses
from colt_verify.formats.set_systems import NamedSets, named_sets
from colt_verify.reducibility.converter import Converter, Reduced

from ..set_cover import COVER_TO_CONJUNCTION, cover_of, cover_sample
from ..splitting import SPLITTING_TO_NETWORK, splitting_sample
from .common import reduced_formula, reduced_sample, require_fit, require_room, variables_for


def _chosen(mask: int, names: Sequence[Any], notes: Sequence[str], **sizes: int) -> Reduced:
    formats = {".txt": lambda chosen: " ".join(map(str, chosen)) + "\n"}
    return Reduced([names[i] for i in ones(mask)], sizes, formats, tuple(notes))


def _covering(source: Any) -> NamedSets:
    named = named_sets(source)
    n, m = named.system.n, len(named.system.sets)
    require_room((m + 1) * (n + 2), m)
    if not COVER_TO_CONJUNCTION.source.is_instance((named.system, 0)):
        raise InputError("the sets do not cover the items: put each item in a set")
    return named


def conjunction_sample(source: Any) -> Reduced:
    named = _covering(source)
    return reduced_sample(
        cover_sample(named.system), named.notes, items=named.system.n, sets=len(named.system.sets)
    )


def conjunction_of_cover(source: Any, cover: Any) -> Reduced:
    named = _covering(source)
    system, m = named.system, len(named.system.sets)
    chosen = witnesses.read_choice(cover, [str(j + 1) for j in range(m)], "set number")
    for i, name in enumerate(named.names):
        if not any(system.sets[j] >> i & 1 for j in ones(chosen)):
            raise InputError(f"the cover is no witness: it misses the item {name}")
    term = COVER_TO_CONJUNCTION.forward((system, m), chosen)
    sizes = {"sets": chosen.bit_count(), "errors": errors(term, cover_sample(system))}
    return reduced_formula(term, variable_names(m), named.notes, **sizes)


def cover_of_conjunction(source: Any, hypothesis: Any) -> Reduced:
    named = _covering(source)
    system, m = named.system, len(named.system.sets)
    term = witnesses.read_term(hypothesis, variable_names(m))
    cover = cover_of(system, term)
    return _chosen(
        cover, range(1, m + 1), named.notes, errors=errors(term, cover_sample(system)), sets=cover.bit_count()
    )


def _splittable(source: Any) -> NamedSets:
    named = named_sets(source)
    require_room(named.system.n + len(named.system.sets), named.system.n)
    for number, items in enumerate(named.system.sets, 1):
        if items.bit_count() < 2:
            raise InputError(f"set {number} has fewer than two items, so it cannot be split: remove it")
    return named


def network_sample(source: Any) -> Reduced:
    named = _splittable(source)
    sample = replace(splitting_sample(named.system), names=(*variables_for(named.names), "y1", "y2", "y3"))
    return reduced_sample(sample, named.notes, items=named.system.n, sets=len(named.system.sets))


def network_of_splitting(source: Any, items: Any) -> Reduced:
    named = _splittable(source)
    red = witnesses.read_choice(items, named.names, "item")
    for number, members in enumerate(named.system.sets, 1):
        if members & red in (0, members):
            raise InputError(f"the splitting is no witness: set {number} has only one color")
    network = SPLITTING_TO_NETWORK.forward(named.system, red)
    return Reduced(network, {"inputs": named.system.n + 3}, {".json": witnesses.network_text}, named.notes)


def splitting_of_network(source: Any, weights: Any) -> Reduced:
    named, network = _splittable(source), witnesses.read_network(weights)
    n = named.system.n
    if [len(unit.weights) for unit in vars(network).values()] != [n + 3, n + 3, 2]:
        raise InputError(f"the network needs {n + 3} weights in each hidden unit, and 2 in the output")
    require_fit(network, splitting_sample(named.system))
    red = SPLITTING_TO_NETWORK.backward(named.system, network)
    return _chosen(
        red, named.names, named.notes, first_color=red.bit_count(), second_color=n - red.bit_count()
    )


REDUCTIONS = {
    "cover-to-conjunction": Converter(
        "Sets to a sample on which the fewest errors of a conjunction are the size of the least cover.",
        conjunction_sample,
        forward=conjunction_of_cover,
        backward=cover_of_conjunction,
    ),
    "splitting-to-network": Converter(
        "Sets to a sample that a 3-node network fits iff two colors can split each of them.",
        network_sample,
        forward=network_of_splitting,
        backward=splitting_of_network,
        reduction=SPLITTING_TO_NETWORK,
    ),
}
