"""Decision trees, for exhaustive checks."""

from functools import cache
from itertools import product

from colt_verify.concepts.boolean import Leaf, Split, Tree
from colt_verify.concepts.samples import truth_table


def shape(tree: Tree) -> tuple[int, int]:
    """The number of leaves, and the depth."""
    if isinstance(tree, Leaf):
        return 1, 0
    (s, d), (t, e) = shape(tree.if_zero), shape(tree.if_one)
    return s + t, 1 + max(d, e)


@cache
def smallest_trees(variables: frozenset[int], n: int) -> list[Tree]:
    """For each function of these variables, a tree with the fewest leaves for each depth."""
    trees: list[Tree] = [Leaf(False), Leaf(True)]
    for j in sorted(variables):
        trees += [Split(j, *sides) for sides in product(smallest_trees(variables - {j}, n), repeat=2)]
    by_size = sorted(trees, key=shape, reverse=True)
    return list({(truth_table(tree, n), shape(tree)[1]): tree for tree in by_size}.values())


def trees(variables: frozenset[int], depth: int) -> list[Tree]:
    found: list[Tree] = [Leaf(False), Leaf(True)]
    for j in sorted(variables) if depth else ():
        found += [Split(j, *sides) for sides in product(trees(variables - {j}, depth - 1), repeat=2)]
    return found
