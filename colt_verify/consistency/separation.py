"""Some consistent DNF, found quickly: the answer of a search that was stopped before it had a better one."""

from collections.abc import Sequence

from colt_verify.concepts.boolean import Term


def separating_terms(positives: Sequence[int], negatives: Sequence[int]) -> list[Term]:
    """The positive leaves of a tree that splits wherever a positive and a negative differ."""
    terms = []
    stack = [(0, 0, positives, negatives)]
    while stack:
        plain, negated, good, bad = stack.pop()
        if good and not bad:
            terms.append(Term(plain, negated))
        elif good:
            bit = 1 << (good[0] ^ bad[0]).bit_length() - 1
            stack.append((plain | bit, negated, [x for x in good if x & bit], [x for x in bad if x & bit]))
            stack.append(
                (plain, negated | bit, [x for x in good if not x & bit], [x for x in bad if not x & bit])
            )
    return terms
