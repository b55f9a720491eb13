"""Random planted k-term DNF, near the number of examples where random labels stop being consistent."""

from itertools import combinations, count, filterfalse
from math import exp, lgamma, log, log1p
from random import Random

from colt_verify.concepts.boolean import DNF, Term
from colt_verify.concepts.samples import Sample, ones, variable_names
from colt_verify.consistency import textbook
from colt_verify.errors import InputError
from colt_verify.generation.family import Candidate, Clausal, Instance, require_between, require_small

from .shuffling import shuffled_rows


def question(k: int) -> str:
    return f"Is some DNF of at most {k} terms consistent with the sample?"


def candidate(dnf: DNF, n: int) -> Candidate:
    return Candidate(dnf, dnf.show(variable_names(n)), len(dnf.terms))


def textbook_encoding(sample: Sample, k: int) -> Clausal:
    """It is soft that some term accepts a positive example."""
    n = sample.n
    require_small(k * n * (len(sample) + len(sample.positives)), "the textbook encoding", "literals")
    hard, soft = [], []
    for clause in textbook.encode(sample, k):
        if clause[0] > 2 * k * n:
            soft.append((1, clause))
        else:
            hard.append(clause)
    variables = textbook.variable_count(sample, k)
    return Clausal(variables, hard, soft, lambda true: candidate(textbook.decode(true, n, k), n))


def build(n: int, yes: bool, rng: Random, *, terms: int = 3, rows: int | None = None) -> Instance:
    """Half of the rows are positive. For no, k + 1 of those need a term each; for yes, they nearly do."""
    k = terms
    require_between("terms", k, 1, min(100, n // 2))
    conflicts = k * (k + 1) // 2
    fewest = 2 * max(k + 1, conflicts)
    if rows is None:  # planted instances are hardest about a third beyond the threshold
        rows = max(fewest, 2 * (4 * k * critical_share(n, k) // 3))
    require_between("rows", rows, fewest, 1_000_000)
    require_small(rows * n, "the sample", "entries")
    accepted, rejected = rows // 2, rows - rows // 2
    weights = _term_lengths(n, max(2, accepted // k), rejected)
    # Short terms would leave too few points to reject.
    length = max(max(weights, key=weights.__getitem__), (2 * k).bit_length())
    planted = DNF(tuple(_random_term(n, length, rng) for _ in range(k)))
    positives = [_point_in(planted.terms[i % k], n, rng) for i in range(k + 1, accepted)]
    clique, negatives = _clique(planted, yes, set(positives), n, rng)
    positives += clique
    taken = set(positives)
    while len(negatives) < rejected:
        if not planted(x := rng.getrandbits(n)) and x not in taken:
            negatives.append(x)
    sample = shuffled_rows(
        Sample.of(n, [(x, True) for x in positives] + [(x, False) for x in negatives]), rng
    )
    row = {x: i for i, (x, label) in enumerate(sample, 1) if label}
    theorem = (
        f"No two of the positive examples {sorted(row[x] for x in clique)} share a term: "
        "the smallest term that accepts two of them accepts a negative example."
    )
    return Instance(
        sample,
        question(k),
        bound=k,
        unit="terms",
        witness=candidate(planted, n) if yes else None,
        theorem=None if yes else theorem,
        encodings={"textbook": lambda: textbook_encoding(sample, k)},
    )


def critical_share(n: int, k: int) -> int:
    """The most positives per term at which a consistent split of random examples is still to be expected."""

    def log_splits(s: int) -> float:
        weights = _term_lengths(n, s, k * s).values()
        top = max(weights)
        fits = top + log(sum(exp(weight - top) for weight in weights))
        return lgamma(k * s + 1) - k * lgamma(s + 1) - lgamma(k + 1) + k * fits

    return next(s for s in count(2) if log_splits(s + 1) < -log(2))


def _term_lengths(n: int, s: int, negatives: int) -> dict[int, float]:
    """The log probability that s random points agree in just L places, and no negative agrees with them."""
    log_agree = (1 - s) * log(2)
    return {
        L: (lgamma(n + 1) - lgamma(L + 1) - lgamma(n - L + 1))
        + (L * log_agree + (n - L) * log1p(-exp(log_agree)))
        + negatives * log1p(-(0.5**L))
        for L in range(1, n + 1)
    }


def _random_term(n: int, length: int, rng: Random) -> Term:
    variables, signs = sum(1 << j for j in rng.sample(range(n), length)), rng.getrandbits(n)
    return Term(variables & signs, variables & ~signs)


def _point_in(term: Term, n: int, rng: Random) -> int:
    return rng.getrandbits(n) & ~term.negated | term.plain


def _clique(planted: DNF, yes: bool, taken: set[int], n: int, rng: Random) -> tuple[list[int], list[int]]:
    """k + 1 positives, and for each pair a negative that agrees with them where they agree.

    Two of them share a planted term. For yes, one bit of their negative is flipped, to put it outside.
    """
    first = planted.terms[0]

    def between(x: int, y: int) -> int:
        return x ^ (x ^ y) & rng.getrandbits(n)

    for attempt in range(1000):
        clique = [_point_in(term, n, rng) for term in (first, *planted.terms)]
        twins, *pairs = combinations(clique, 2)
        negatives = [between(*twins) ^ yes << rng.choice(list(ones(first.plain | first.negated)))]
        for pair in pairs:
            negatives.append(next(filterfalse(planted, (between(*pair) for _ in range(10))), between(*pair)))
        if attempt * len(pairs) < 300 and any(map(planted, negatives[1:])):  # a yes-instance would lose it
            continue
        if yes:
            return clique, list(filterfalse(planted, negatives))
        if {*negatives}.isdisjoint([*clique, *taken]):
            return clique, negatives
    raise InputError(f"{n} variables leave no room for these examples: raise --size, or lower --rows")
