"""Refuting a quantified formula by its ground instances (after Reynolds, Barbosa and Fontaine, 2018).

Z3 solves the instances so far. Of those that its model violates, the ones with the shallowest terms are
added, and so on. Only instances of the formula are ever asserted, so `unsat` is the formula's.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import z3
from networkx.utils import UnionFind

from colt_verify.deadline import Deadline
from colt_verify.solvers.smt import Expr


@dataclass
class Rule:
    """For all values of the variables, the switch on the `outer` ones implies the body."""

    outer: list[Expr]
    inner: list[Expr]
    switch: Expr = None
    body: Expr = None
    plain: Expr = None  # the body, with the switches of the nested rules off
    terms: list[tuple[Expr, Hashable]] = field(default_factory=list)  # indices in the body, with their kinds
    nested: list["Rule"] = field(default_factory=list)


class Instantiation:
    def __init__(self, formula: Expr) -> None:
        self.kinds = (
            UnionFind()
        )  # of indices: two are of a kind if they can meet in an argument or a comparison
        self.solver = z3.SimpleSolver()
        self.pool: dict[Hashable, dict[int, tuple[Expr, int]]] = defaultdict(dict)  # terms, with their depths
        self.open: list[tuple[Rule, Sequence[Expr], Expr, int, set[Any]]] = []
        top = Rule([], [], switch=z3.BoolVal(True))
        skolemized = z3.Then("simplify", "nnf")(formula).as_expr()
        top.body = self._flatten(skolemized, top, {})
        self._assert(top, [], top.body, 0)

    def refutes(self, deadline: Deadline) -> bool:
        while not deadline.passed:
            self.solver.set(timeout=int(min(deadline.left, 1e6) * 1000) + 1)
            if (status := self.solver.check()) != z3.sat:
                return bool(status == z3.unsat)
            if not (violated := self._violated(self.solver.model())):
                return False
            for instance in violated:
                self._assert(*instance)
        return False

    def _violated(self, model: Any) -> list[tuple[Rule, list[Expr], Expr, int]]:
        choices: dict[Hashable, list[tuple[Expr, int]]] = defaultdict(list)
        for kind, terms in self.pool.items():  # one term for each value
            ordered = sorted(terms.values(), key=lambda term: -term[1])
            choices[kind] = [*{model.eval(t, True).as_long(): (t, depth) for t, depth in ordered}.values()]
        by_depth = defaultdict(list)
        for rule, outer, switch, depth, tried in self.open:
            if z3.is_true(model.eval(switch)):
                for chosen in product(*(choices[self.kinds[x.get_id()]] for x in rule.inner)):
                    if (key := tuple(t.get_id() for t, _ in chosen)) not in tried:
                        values = [*outer, *(t for t, _ in chosen)]
                        by_depth[max(depth, *(d for _, d in chosen))].append((rule, values, tried, key))
        picked = []
        for depth in sorted(by_depth)[:2]:
            picked = [c for c in by_depth[depth] if not z3.is_true(model.eval(_put(c[0].plain, c[0], c[1])))]
            if picked:
                break
        if not picked and by_depth:  # they hold by accident of the model, but they bring new terms
            picked = by_depth[depth := min(by_depth)]
        for _, _, tried, key in picked:
            tried.add(key)
        return [(rule, values, _put(rule.body, rule, values), depth) for rule, values, _, _ in picked]

    def _assert(self, rule: Rule, values: list[Expr], instance: Expr, depth: int) -> None:
        self.solver.add(z3.Implies(_put(rule.switch, rule, values), instance))
        for template, kind in rule.terms:
            term = _put(template, rule, values)
            self.pool[self.kinds[kind]].setdefault(term.get_id(), (term, depth + 1))
        for inner in rule.nested:
            self.open.append((inner, values, _put(inner.switch, rule, values), depth, set()))

    def _flatten(self, term: Any, rule: Rule, seen: dict[int, tuple[Expr, Expr]]) -> Expr:
        """Replace each universal quantifier by a switch, and note the indices."""
        if term.get_id() in seen:
            return seen[term.get_id()][1]
        if z3.is_quantifier(term):
            assert term.is_forall()
            inner = Rule([*rule.outer, *rule.inner], [z3.FreshInt() for _ in range(term.num_vars())])
            inner.switch = z3.FreshFunction(*(x.sort() for x in inner.outer), z3.BoolSort())(*inner.outer)
            inner.body = self._flatten(z3.substitute_vars(term.body(), *inner.inner), inner, {})
            inner.plain = z3.substitute(inner.body, *((n.switch, z3.BoolVal(False)) for n in inner.nested))
            blanks = [(x, z3.IntVal(0)) for x in inner.inner]
            rule.terms += [(t, kind) for t, kind in inner.terms if z3.substitute(t, *blanks).eq(t)]
            rule.nested.append(inner)
            flat = inner.switch
        else:
            head, args = term.decl(), [self._flatten(arg, rule, seen) for arg in term.children()]
            if head.kind() != z3.Z3_OP_UNINTERPRETED:
                flat = term.update(*args) if args else term
                if z3.is_eq(term) and z3.is_int(args[0]):
                    self._meet(rule, str(term.get_id()), *args)
            elif any(term.eq(x) for x in (*rule.outer, *rule.inner)):
                flat = term
            else:  # declared anew, since Z3 keeps its own Skolem functions out of models
                name = f"{head.name()}@{head.get_id()}"
                flat = z3.Function(name, *(arg.sort() for arg in args), term.sort())(*args)
                for i, arg in enumerate(args):
                    self._meet(rule, (name, i), arg)
        seen[term.get_id()] = term, flat
        return flat

    def _meet(self, rule: Rule, kind: Hashable, *indices: Expr) -> None:
        variables = {x.get_id() for x in (*rule.outer, *rule.inner)}
        for index in filter(z3.is_int, indices):
            if index.get_id() in variables:
                self.kinds.union(kind, index.get_id())
                continue
            rule.terms.append((index, kind))
            if index.decl().kind() == z3.Z3_OP_UNINTERPRETED:
                self.kinds.union(kind, index.decl().name())


def _put(term: Expr, rule: Rule, values: Sequence[Expr]) -> Expr:
    return z3.substitute(term, *zip((*rule.outer, *rule.inner), values, strict=True))
