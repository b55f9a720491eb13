"""Every concept of a built-in finite class, as a map from its truth table to a description.

Bit x of a table is the label of point x. Each function takes a `Budget`, which ends a long enumeration.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations, product

from colt_verify.concepts import boolean
from colt_verify.concepts.automata import DFA, words
from colt_verify.concepts.samples import ones, truth_table, variable_names
from colt_verify.deadline import Deadline
from colt_verify.errors import InputError

MOST_CONCEPTS = 500_000
WEIGHTS = {1: 1, 2: 1, 3: 2, 4: 3, 5: 5}  # integer weights up to these give every threshold function (Muroga)

Tables = dict[int, str]


@dataclass(frozen=True)
class Budget:
    points: int
    deadline: Deadline

    def check(self, concepts: int) -> None:
        most = min(MOST_CONCEPTS, (1 << 27) // self.points)
        if concepts > most:
            raise InputError(f"the class has more than {most:,} concepts: choose smaller parameters")
        self.deadline.check()


def _terms(budget: Budget, n: int, k: int | None = None, monotone: bool = False) -> Tables:
    everything, names, found = (1 << (1 << n)) - 1, variable_names(n), {}
    variables = [truth_table(boolean.Term(1 << j), n) for j in range(n)]
    for term in (boolean.Term(plain) for plain in range(1 << n)) if monotone else boolean.terms(n, k):
        table = everything
        for j in ones(term.plain | term.negated):
            table &= variables[j] if term.plain >> j & 1 else ~variables[j]
        found[table] = term.show(names)
        budget.check(len(found))
    return found


def _closure(
    budget: Budget, start: Tables, moves: Callable[[int], Iterable[tuple[int, str]]], rounds: int = -1
) -> Tables:
    """All that is reached from `start` in so many moves. A move gives a table, and text to put in front."""
    found, fresh = dict(start), list(start)
    while fresh and rounds:
        rounds, known = rounds - 1, len(found)
        for table in fresh:
            for new, text in moves(table):
                if new not in found:
                    found[new] = text + found[table]
            budget.check(len(found))
        fresh = list(found)[known:]
    return found


def _disjunctions(budget: Budget, terms: Tables, most: int = -1) -> Tables:
    parts = [(table, f"({text}) or ") for table, text in terms.items()]
    found = _closure(budget, {0: "false"}, lambda f: [(f | term, text) for term, text in parts], most)
    return {table: text.removesuffix(" or false") for table, text in found.items()}


def monomials(budget: Budget, n: int, false: int) -> Tables:
    budget.check(3**n)
    return _terms(budget, n) | ({0: "false"} if false else {})


def monotone_monomials(budget: Budget, n: int, false: int) -> Tables:
    return _terms(budget, n, monotone=True) | ({0: "false"} if false else {})


def parities(budget: Budget, n: int) -> Tables:
    parts = [(truth_table(boolean.Term(1 << j), n), f"x{j + 1} xor ") for j in reversed(range(n))]
    found = _closure(budget, {0: "false"}, lambda f: [(f ^ variable, text) for variable, text in parts])
    return {table: text.removesuffix(" xor false") for table, text in found.items()}


def k_dnf(budget: Budget, n: int, k: int) -> Tables:
    return _disjunctions(budget, _terms(budget, n, k))


def k_cnf(budget: Budget, n: int, k: int) -> Tables:
    everything, names = (1 << (1 << n)) - 1, variable_names(n)
    parts = [(truth_table(clause, n), f"({clause.show(names)}) and ") for clause in boolean.clauses(n, k)]
    found = _closure(budget, {everything: "true"}, lambda f: [(f & clause, text) for clause, text in parts])
    return {table: text.removesuffix(" and true") for table, text in found.items()}


def k_term_dnf(budget: Budget, n: int, k: int) -> Tables:
    return _disjunctions(budget, _terms(budget, n), k)


def monotone_functions(budget: Budget, n: int) -> Tables:
    return _disjunctions(budget, _terms(budget, n, monotone=True))


def decision_lists(budget: Budget, n: int, k: int) -> Tables:
    rules = [
        (~term, term * label, f"if {text} then {label} else ")
        for term, text in _terms(budget, n, k).items()
        for label in (0, 1)
    ]
    constants = {0: "0", (1 << (1 << n)) - 1: "1"}
    return _closure(budget, constants, lambda f: [(f & rest | value, text) for rest, value, text in rules])


def decision_trees(budget: Budget, n: int, depth: int) -> Tables:
    found = {0: "0", (1 << (1 << n)) - 1: "1"}
    for _ in range(min(depth, n)):
        subtrees = dict(found)
        for j in range(n):
            x = truth_table(boolean.Term(1 << j), n)
            halves = [{table & side: text for table, text in reversed(subtrees.items())} for side in (x, ~x)]
            budget.check(len(halves[0]) * len(halves[1]))
            for (one, yes), (zero, no) in product(halves[0].items(), halves[1].items()):
                found.setdefault(one | zero, f"if(x{j + 1}, {yes}, {no})")
            budget.check(len(found))
    return found


def threshold_functions(budget: Budget, n: int) -> Tables:
    if n not in WEIGHTS:
        raise InputError(
            f"threshold functions are listed for n up to {max(WEIGHTS)}: at 6 there are 15 million"
        )
    found: dict[int, tuple[tuple[int, ...], int]] = {0: ((0,) * n, 1)}
    for weights in sorted(product(range(WEIGHTS[n] + 1), repeat=n), key=sum):
        sums, levels, table = [0], [0] * (sum(weights) + 1), 0
        for weight in weights:
            sums += [total + weight for total in sums]
        for x, total in enumerate(sums):
            levels[total] |= 1 << x
        for theta in reversed(range(len(levels))):
            table |= levels[theta]
            found.setdefault(table, (weights, theta))
    for j in range(n):  # negating a variable negates its weight
        budget.check(len(found))
        x, shift = truth_table(boolean.Term(1 << j), n), 1 << j
        for table, (w, theta) in list(found.items()):
            negated = (table & x) >> shift | (table & ~x) << shift
            found.setdefault(negated, ((*w[:j], -w[j], *w[j + 1 :]), theta - w[j]))
    form = " + ".join(f"{{}}*{name}" for name in variable_names(n)) + " >= {}"
    return {table: form.format(*w, theta) for table, (w, theta) in found.items()}


def dfas(budget: Budget, states: int, length: int, alphabet: int) -> Tables:
    """State q > 0 is first reached before q + 1, which leaves out only renamings and unreachable states."""
    symbols, found = tuple("0123456789"[:alphabet]), dict[int, str]()
    count = len(list(words(symbols, length)))
    stack: list[tuple[int, ...]] = [()]
    while stack:
        moves = stack.pop()
        reached = max(moves, default=0) + 1
        if len(moves) < reached * alphabet:
            stack += [(*moves, q) for q in reversed(range(min(reached + 1, states)))]
            continue
        delta = tuple(moves[q * alphabet : (q + 1) * alphabet] for q in range(reached))
        ends, ending_in, tables = [0], [0] * reached, [0]
        for word in range(count):  # words are numbered breadth first
            ends += delta[ends[word]]
            ending_in[ends[word]] |= 1 << word
        for part in ending_in:
            budget.check(len(tables))
            tables += [table | part for table in tables]
        for accepting, table in enumerate(tables):
            if table not in found:
                found[table] = DFA(symbols, delta, frozenset(ones(accepting))).show()
        budget.check(len(found))
    return found


def thresholds(budget: Budget, n: int) -> Tables:
    budget.check(n + 1)
    return {(1 << n) - (1 << a): f"x >= {a + 1}" for a in range(n + 1)}


def intervals(budget: Budget, n: int, k: int) -> Tables:
    found = {}
    for count in range(min(k, n) + 1):
        for ends in combinations(range(n + 1), 2 * count):
            runs = list(zip(ends[::2], ends[1::2], strict=True))
            text = " or ".join(f"{a + 1} <= x <= {b}" for a, b in runs)
            found[sum((1 << b) - (1 << a) for a, b in runs)] = text or "false"
            budget.check(len(found))
    return found
