"""A numerical test of the labels, independent of the prover: `python -m benchmarks.bounds.labels FILE...`

A false claim must fail at its witness. A true one must hold, and every claim must have a value, at random
points of many scales that crowd toward the ends of the assumed range. This is evidence, not proof.
"""

import operator
import sys
from random import Random

from mpmath import mp

from benchmarks.bounds import rows
from colt_verify.formulas.parser import parse_claim
from colt_verify.formulas.syntax import Apply, Fold, Number, Variable, conjuncts, subterms, variables

DIGITS = 120
LARGEST = 1e60
TIE = mp.mpf(10) ** -100  # a smaller relative difference counts as equality
OPERATIONS = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow,
    "neg": operator.neg, "abs": abs, "min": min, "max": max, "log2": lambda x: mp.log(x, 2),
    "e": lambda: +mp.e, "pi": lambda: +mp.pi, "and": lambda *parts: all(parts),
    "if": lambda condition, a, b: a if condition else b,
}  # fmt: skip
SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}


def value(node, point):
    if isinstance(node, Number):
        return mp.mpf(node.value.numerator) / node.value.denominator
    if isinstance(node, Variable):
        return point[node.name]
    if isinstance(node, Fold):
        indices = range(int(value(node.low, point)), int(value(node.high, point)) + 1)
        terms = [value(node.body, {**point, node.index: mp.mpf(i)}) for i in indices]
        return mp.fsum(terms) if node.op == "sum" else mp.fprod(terms)
    match node:
        case Apply("ln", (Apply("+", (Number(1), x)),)) if (small := value(x, point)) > -1:
            return mp.log1p(small)
    args = [value(arg, point) for arg in node.args]
    if node.op in SIGNS:
        a, b = args
        return (0 if abs(a - b) <= TIE * max(abs(a), abs(b)) else mp.sign(a - b)) in SIGNS[node.op]
    if node.op == "exp" and abs(args[0]) > LARGEST**4:
        raise OverflowError
    result = (OPERATIONS.get(node.op) or getattr(mp, node.op))(*args)
    if isinstance(result, mp.mpc) or not mp.isfinite(result):
        raise ArithmeticError(node.op)
    return result


def ends(name, facts, point):
    """The range that the facts give a variable, in terms of those already drawn."""
    low, high = -mp.inf, mp.inf
    for fact in facts:
        for sign, (side, other) in ((1, fact.args), (-1, fact.args[::-1])):
            if side == Variable(name) and set(variables(other)) <= set(point):
                if -sign not in SIGNS[fact.op]:
                    low = max(low, value(other, point))
                if sign not in SIGNS[fact.op]:
                    high = min(high, value(other, point))
    return low, high


def draw(rng, low, high, integer, decades):
    step = mp.mpf(10) ** (rng.uniform(-1, 1) * rng.choice([0.5, 1, 2, decades])) * (rng.random() > 0.25)
    if mp.isfinite(high - low):
        step = (high - low) * step / (1 + step)
    from_low = mp.isfinite(low) and (mp.isinf(high) or rng.random() < 0.5)
    x = low + step if from_low else high - step if mp.isfinite(high) else rng.choice([-1, 1]) * step
    if abs(x) > LARGEST:
        raise ArithmeticError("too large to evaluate")
    return (mp.ceil(x) if from_low else mp.floor(x)) if integer else x


@mp.workdps(DIGITS)
def doubt(row, trials):
    """Why the row's label is in doubt; None if it is not."""
    claim = parse_claim(row["claim"])
    facts = [fact for text in row["assume"] for fact in conjuncts(parse_claim(text))]
    if not row["truth"]:
        point = {name: mp.mpf(text) for name, text in row["witness"].items()}
        admitted = all(value(fact, point) for fact in facts) and all(mp.isint(point[n]) for n in row["int"])
        if not admitted or value(claim, point):
            return "the witness is no counterexample"
    rng, admitted = Random(0), 0
    decades = 2 if any(isinstance(part, Fold) for part in subterms(claim)) else 12
    defined = [fact.args[0].name for fact in facts if fact.op == "==" and isinstance(fact.args[0], Variable)]
    for _ in range(trials):
        point = {}
        try:
            for name in sorted(variables(*facts, claim), key=lambda name: name in defined):
                point[name] = draw(rng, *ends(name, facts, point), name in row["int"], decades)
            if not all(value(fact, point) for fact in facts):
                continue
        except ArithmeticError:
            continue
        admitted += 1
        try:
            if not value(claim, point) and row["truth"]:
                return f"fails at {mp.nstr(list(point.items()))}"
        except OverflowError:
            admitted -= 1
        except ArithmeticError:
            return f"has no value at {mp.nstr(list(point.items()))}"
    return None if admitted >= trials // 20 else f"only {admitted} points met the assumptions"


if __name__ == "__main__":
    for row in (row for path in sys.argv[1:] for row in rows(path)):
        if reason := doubt(row, trials=600 if row["truth"] else 100):
            print(f"{row['id']}: {reason}")
