"""Z3, cvc5 and SymPy on a claimed bound. A peer's verdict is taken at its word.

Terms that an SMT solver cannot express (sum, prod, factorial, binomial) become opaque variables: `unsat` is
then still a proof, but `sat` counts as unknown.
"""

import ast
import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import cvc5
import sympy as sp
import z3

Verdict = Literal["proved", "refuted", "unknown"]

ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
RELATIONS = {
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
}  # fmt: skip


@dataclass(frozen=True)
class Claim:
    claim: str
    assume: list[str]
    integers: list[str]


def parse(text: str) -> ast.expr:
    return ast.parse(text.replace("^", "**"), mode="eval").body


def links(text: str) -> Iterator[tuple[ast.expr, str, ast.expr]]:
    """Split a chained comparison into (left, relation, right) triples."""
    node = parse(text)
    if not isinstance(node, ast.Compare):
        raise ValueError(f"not a comparison: {text}")
    terms = [node.left, *node.comparators]
    for left, op, right in zip(terms, node.ops, terms[1:], strict=False):
        yield left, RELATIONS[type(op)], right


SYMPY_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "ln": sp.log, "log2": lambda x: sp.log(x, 2), "exp": sp.exp, "sqrt": sp.sqrt,
    "abs": sp.Abs, "min": sp.Min, "max": sp.Max, "floor": sp.floor, "ceil": sp.ceiling,
    "factorial": sp.factorial, "binomial": sp.binomial,
    "cosh": sp.cosh, "sinh": sp.sinh, "tanh": sp.tanh,
}  # fmt: skip
SYMPY_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.Pow: operator.pow,
}  # fmt: skip


def to_sympy(node: ast.expr, symbol: Callable[[str], Any]) -> Any:
    match node:
        case ast.Constant(value):
            return sp.Rational(str(value))
        case ast.Name(name):
            return {"e": sp.E, "pi": sp.pi}.get(name) or symbol(name)
        case ast.UnaryOp(ast.USub(), operand):
            return -to_sympy(operand, symbol)
        case ast.BinOp(left, op, right):
            return SYMPY_OPERATORS[type(op)](to_sympy(left, symbol), to_sympy(right, symbol))
        case ast.Call(ast.Name("sum" | "prod" as name), [body, ast.Name(index), low, high]):
            dummy = sp.Symbol(index, integer=True)
            term = to_sympy(body, lambda n: dummy if n == index else symbol(n))
            limits = (dummy, to_sympy(low, symbol), to_sympy(high, symbol))
            return (sp.Sum if name == "sum" else sp.Product)(term, limits)
        case ast.Call(ast.Name(name), args):
            return SYMPY_FUNCTIONS[name](*(to_sympy(arg, symbol) for arg in args))
    raise ValueError(f"unsupported syntax: {ast.unparse(node)}")


def numeral(value: Fraction) -> str:
    text = f"{abs(value.numerator)}.0"
    if value.denominator != 1:
        text = f"(/ {text} {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


def rational(node: ast.expr) -> Fraction | None:
    """The value of a node built from numerals alone, else None."""
    if any(isinstance(part, ast.Name) for part in ast.walk(node)):
        return None
    value = to_sympy(node, sp.Symbol)
    return Fraction(int(value.p), int(value.q)) if value.is_Rational else None


class Smt:
    """SMT-LIB text asserting the assumptions and the negated claim."""

    def __init__(self, claim: Claim, peer: Literal["z3", "cvc5"]) -> None:
        self.claim, self.peer = claim, peer
        self.sorts: dict[str, str] = {}
        self.fresh: dict[str, str] = {}
        self.facts: list[str] = []
        self.exact = True
        given = [self.formula(text) for text in claim.assume]
        goal = f"(not {self.formula(claim.claim)})"
        lines = [f"(declare-const {name} {sort})" for name, sort in self.sorts.items()]
        self.text = "\n".join(lines + [f"(assert {f})" for f in [*self.facts, *given, goal]])

    def formula(self, text: str) -> str:
        names = {"==": "=", "!=": "distinct"}
        parts = [f"({names.get(op, op)} {self.term(a)} {self.term(b)})" for a, op, b in links(text)]
        return f"(and true {' '.join(parts)})"

    def define(self, key: str, fact: Callable[[str], str]) -> str:
        """One fresh real per key, constrained by fact."""
        if key not in self.fresh:
            name = self.fresh[key] = f"t_{len(self.fresh)}"
            self.sorts[name] = "Real"
            self.facts.append(fact(name))
        return self.fresh[key]

    def ln(self, x: str) -> str:
        if self.peer == "z3":
            return f"(log {x})"
        return self.define(f"ln {x}", lambda t: f"(= (exp {t}) {x})")

    def root(self, x: str, n: int) -> str:
        return self.define(f"root {n} {x}", lambda t: f"(and (>= {t} 0.0) (= (* {f'{t} ' * n}) {x}))")

    def power(self, base: ast.expr, exponent: ast.expr) -> str:
        if isinstance(base, ast.Name) and base.id == "e":
            return f"(exp {self.term(exponent)})"
        x, k = self.term(base), rational(exponent)
        if k is None:  # a symbolic exponent needs a positive base
            return f"(exp (* {self.term(exponent)} {self.ln(x)}))"
        if k.denominator != 1:
            x = self.root(x, k.denominator)
        product = f"(* 1.0 1.0 {f'{x} ' * abs(k.numerator)})"
        return product if k >= 0 else f"(/ 1.0 {product})"

    def call(self, name: str, args: list[str]) -> str:
        x = args[0]
        up, down = f"(exp {x})", f"(exp (- {x}))"
        match name:
            case "exp":
                return up
            case "ln":
                return self.ln(x)
            case "log2":
                return f"(/ {self.ln(x)} {self.ln('2.0')})"
            case "sqrt":
                return self.root(x, 2)
            case "abs":
                return f"(ite (< {x} 0.0) (- {x}) {x})"
            case "min" | "max":
                for y in args[1:]:
                    x = f"(ite ({'<' if name == 'min' else '>'} {x} {y}) {x} {y})"
                return x
            case "floor":
                return f"(to_real (to_int {x}))"
            case "ceil":
                return f"(- (to_real (to_int (- {x}))))"
            case "cosh" | "sinh" | "tanh" if self.peer == "z3":
                return f"({name} {x})"
            case "cosh" | "sinh":
                return f"(/ ({'+' if name == 'cosh' else '-'} {up} {down}) 2.0)"
            case "tanh":
                return f"(/ (- {up} {down}) (+ {up} {down}))"
        raise ValueError(f"unsupported function: {name}")

    def term(self, node: ast.expr) -> str:
        if (value := rational(node)) is not None:
            return numeral(value)
        match node:
            case ast.Name("e"):
                return "(exp 1.0)"
            case ast.Name("pi"):
                return "pi" if self.peer == "z3" else "real.pi"
            case ast.Name(name):
                whole = name in self.claim.integers
                self.sorts[f"v_{name}"] = "Int" if whole else "Real"
                return f"(to_real v_{name})" if whole else f"v_{name}"
            case ast.UnaryOp(ast.USub(), operand):
                return f"(- {self.term(operand)})"
            case ast.BinOp(left, ast.Pow(), right):
                return self.power(left, right)
            case ast.BinOp(left, op, right):
                return f"({ARITHMETIC[type(op)]} {self.term(left)} {self.term(right)})"
            case ast.Call(ast.Name("sum" | "prod" | "factorial" | "binomial" as name)):
                self.exact = False
                least = {"factorial": "1.0", "binomial": "0.0"}.get(name)
                return self.define(ast.unparse(node), lambda t: f"(>= {t} {least})" if least else "true")
            case ast.Call(ast.Name(name), args):
                return self.call(name, [self.term(arg) for arg in args])
        raise ValueError(f"unsupported syntax: {ast.unparse(node)}")

    def verdict(self, status: str) -> Verdict:
        return "proved" if status == "unsat" else "refuted" if status == "sat" and self.exact else "unknown"


def run_z3(claim: Claim) -> Verdict:
    problem, solver = Smt(claim, "z3"), z3.Solver()
    solver.from_string(problem.text)
    return problem.verdict(str(solver.check()))


def run_cvc5(claim: Claim) -> Verdict:
    problem, solver = Smt(claim, "cvc5"), cvc5.Solver(cvc5.TermManager())
    solver.setOption("nl-ext-tplanes", "true")
    transcendental = "(exp " in problem.text or "real.pi" in problem.text
    logic = "ALL" if transcendental or claim.integers or "to_int" in problem.text else "QF_NRA"
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic {logic})\n{problem.text}", "claim")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    return problem.verdict(str(solver.checkSat()))


def sympy_relations(claim: Claim) -> tuple[list[Any], list[Any]]:
    """Assumptions and goals, over symbols that carry the signs the assumptions state."""
    flags: dict[str, dict[str, bool]] = {}
    for left, op, right in (link for text in claim.assume for link in links(text)):
        low, high = (right, left) if op in (">", ">=") else (left, right)
        if op in ("==", "!=") or not isinstance(high, ast.Name):
            continue
        bound = to_sympy(low, lambda n: sp.Symbol(n, real=True, **flags.get(n, {})))
        if bound.is_nonnegative:
            strict = bound.is_positive or op in ("<", ">")
            flags.setdefault(high.id, {})["positive" if strict else "nonnegative"] = True

    def symbol(name: str) -> Any:
        kind = "integer" if name in claim.integers else "real"
        return sp.Symbol(name, **{kind: True}, **flags.get(name, {}))

    def relations(text: str) -> list[Any]:
        return [sp.Rel(to_sympy(a, symbol), to_sympy(b, symbol), op) for a, op, b in links(text)]

    return [r for text in claim.assume for r in relations(text)], relations(claim.claim)


def by_simplify(goal: Any, given: list[Any]) -> bool | None:
    decided = sp.Rel(sp.simplify((goal.lhs - goal.rhs).doit()), 0, goal.rel_op)
    return bool(decided) if decided in (sp.true, sp.false) else None


def by_ask(goal: Any, given: list[Any]) -> bool | None:
    answer = sp.ask(goal, sp.And(*given))
    return None if answer is None else bool(answer)


def by_solveset(goal: Any, given: list[Any]) -> bool | None:
    (x,) = sp.And(goal, *given).free_symbols  # one variable only
    t = sp.Dummy(real=True)
    domain = sp.Interval(0, sp.oo, bool(x.is_positive)) if x.is_nonnegative else sp.S.Reals
    for fact in given:
        domain &= sp.solveset(fact.subs(x, t), t, sp.S.Reals)
    failures = sp.solveset(sp.Not(goal).subs(x, t), t, domain)
    if x.is_integer:
        failures &= sp.S.Integers
    return None if failures.has(sp.ConditionSet) else failures.is_empty


def run_sympy(claim: Claim) -> Verdict:
    given, goals = sympy_relations(claim)

    def decide(goal: Any) -> bool | None:
        if goal in (sp.true, sp.false):
            return bool(goal)
        for method in (by_simplify, by_ask, by_solveset):
            with suppress(Exception):  # SymPy signals "cannot" with many exception types
                if (holds := method(goal, given)) is not None:
                    return holds
        return None

    outcomes = list(map(decide, goals))
    return "refuted" if False in outcomes else "proved" if all(outcomes) else "unknown"


PEERS = {"Z3": run_z3, "cvc5": run_cvc5, "SymPy": run_sympy}
