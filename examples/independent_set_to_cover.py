"""Independent set reduces to vertex cover, for all sizes. Run: colt verify independent_set_to_cover.py"""

from colt_verify import Reduction
from colt_verify.reducibility.builtin import INDEPENDENT_SET, VERTEX_COVER
from colt_verify.reducibility.symbolic import count, upto


def instance_map(instance):
    graph, k = instance
    return graph, graph.n - k


def complement(instance, vertices):
    return upto(instance[0].n) - vertices


reduction = Reduction(
    "independent-set-to-vertex-cover",
    INDEPENDENT_SET,
    VERTEX_COVER,
    instance_map=instance_map,
    forward=complement,
    backward=complement,
    size_bound=lambda instance: instance[0].n + count(instance[0].edges),
    symbolic=True,
)
