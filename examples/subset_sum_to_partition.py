"""A reduction between problems of your own. Run: colt verify subset_sum_to_partition.py"""

from itertools import compress, product

from colt_verify import Problem, Reduction, Sizes

SUBSET_SUM = Problem(
    "subset sum",  # an instance is (numbers, goal), and a witness has a 0 or a 1 for each number
    solves=lambda x, chosen: len(chosen) == len(x[0]) and sum(compress(x[0], chosen)) == x[1],
    size=lambda x: len(x[0]),
    candidates=lambda x: product((0, 1), repeat=len(x[0])),
    instances=lambda n: ((a, goal) for a in product((1, 2, 3), repeat=n) for goal in range(sum(a) + 1)),
    extent="{n} numbers from 1 to 3",
    sizes=Sizes(labeled=4),
)
PARTITION = Problem(
    "partition",
    solves=lambda a, chosen: len(chosen) == len(a) and 2 * sum(compress(a, chosen)) == sum(a),
    size=len,
    candidates=lambda a: product((0, 1), repeat=len(a)),
)

# The two new numbers cannot share a side, and the first one's side lacks exactly the goal.
reduction = Reduction(
    "subset-sum-to-partition",
    SUBSET_SUM,
    PARTITION,
    instance_map=lambda x: (*x[0], 2 * sum(x[0]) - x[1], sum(x[0]) + x[1]),
    forward=lambda x, chosen: (*chosen, 1, 0),
    backward=lambda x, sides: [side == sides[-2] for side in sides[:-2]],
    size_bound=lambda x: len(x[0]) + 2,
)
