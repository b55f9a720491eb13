"""The conjunction with the fewest errors, by branch and bound over its literals."""

from collections.abc import Mapping

from colt_verify.checker.consistency.conjunction import MOST_CORES, Kills, Node, literal_kills, root
from colt_verify.checker.consistency.hypotheses import masks
from colt_verify.concepts.boolean import Term
from colt_verify.consistency.findings import SEARCH, Lower, Question


def fewest_errors(question: Question) -> tuple[Lower, Term]:
    kills = literal_kills(question.sample)
    start = best = root(question.sample, kills)
    if start.open:  # a literal and its negation reject everything
        best = min(best, Node.of(start.positives.bit_count(), 0, 0, {}), key=_errors)
    floor = start.bound(min(_errors(best), start.floor + MOST_CORES))
    steps: list[int | list[int]] = []
    stack = [start]
    while stack and not question.deadline.passed and not question.settled(floor, _errors(best)):
        node = stack.pop()
        best = min(best, node, key=_errors)
        goal = _errors(best) if question.size is None else min(_errors(best), question.size + 1)
        step: int | list[int] = 0
        if node.floor < goal and (step := [l for l in node.open if node.too_costly(l, goal)]):
            stack.append(node.without(step))
        elif step := _branch(node) if node.bound(goal) < goal else 0:
            stack += node.without([step]), node.taking(step)
        if question.certify:
            steps.append(step)
    bound, steps = (floor, [0]) if stack else (goal, steps)
    evidence = {"method": "search", "errors": bound, "steps": steps}
    lower = Lower(bound, "a search over the literals", lambda: evidence, (SEARCH,) if not stack else ())
    return lower if bound else Lower(), Term(*masks(_literals(best, kills), question.sample.n))


def _errors(node: Node) -> int:
    return node.lost + node.negatives.bit_count()


def _branch(node: Node) -> int:
    """The most profitable literal among those that reject a negative which few others reject."""
    rejected = [0] * 5  # by more than 0, 1, ... literals
    for _, bad in node.open.values():
        for i in range(4, 0, -1):
            rejected[i] |= rejected[i - 1] & bad
        rejected[0] |= bad
    scarce = next((rejected[0] ^ more for more in rejected[1:] if more != rejected[0]), rejected[0])
    gains = {l: bad.bit_count() - good.bit_count() for l, (good, bad) in node.open.items() if bad & scarce}
    return max(gains, key=gains.__getitem__)


def _literals(node: Node, kills: Mapping[int, Kills]) -> list[int]:
    """A few literals that keep the node's positives, and reject all negatives that such literals can."""
    free = {l: bad for l, (good, bad) in kills.items() if not good & node.positives}
    chosen, left = [], -1
    while free := {l: bad & left for l, bad in free.items() if bad & left}:
        chosen.append(max(free, key=lambda l: free[l].bit_count()))
        left &= ~free[chosen[-1]]
    return chosen
