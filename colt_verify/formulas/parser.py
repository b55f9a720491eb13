"""Reading formulas, by precedence climbing. All input is consumed, and an error points at its place."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import NoReturn

from colt_verify.errors import InputError
from colt_verify.formulas.syntax import RELATIONS, UNARY, Apply, Fold, Node, Number, Variable, is_proposition

MAX_NESTING = 100

_TOKEN = re.compile(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?|[A-Za-z_]\w*|[<>=!]=|\*\*|\S", re.ASCII)
_POWER = {
    "implies": 1,
    "or": 2,
    "and": 3,
    **dict.fromkeys(RELATIONS, 5),
    "+": 6,
    "-": 6,
    "*": 7,
    "/": 7,
    "^": 9,
}
_SPELLINGS = {"log": "ln", "lg": "log2", "**": "^", "=": "=="}
_ARITY = {**dict.fromkeys(UNARY, 1), "binomial": 2, "min": 2, "max": 2, "if": 3, "sum": 4, "prod": 4}


def parse_claim(text: str) -> Node:
    """A statement about numbers, such as `0 < x and ln(x) <= x - 1`."""
    return _Parser(text).whole(proposition=True)


def parse_term(text: str) -> Node:
    """A numeric expression."""
    return _Parser(text).whole(proposition=False)


def parse_boolean(text: str) -> Node:
    """A formula over propositional variables, such as `x1 and not x2`."""
    return _Parser(text, boolean=True).whole(proposition=True)


@dataclass
class _Parser:
    text: str
    boolean: bool = False
    position: int = 0
    depth: int = 0

    def __post_init__(self) -> None:
        self.tokens = [(_SPELLINGS.get(m[0], m[0]), m.start()) for m in _TOKEN.finditer(self.text)]
        self.tokens.append(("", len(self.text)))

    def peek(self) -> str:
        return self.tokens[self.position][0]

    def take(self) -> str:
        self.position += 1
        return self.tokens[self.position - 1][0]

    def expect(self, token: str) -> None:
        if self.peek() != token:
            self.fail(f"expected {repr(token) if token else 'an operator'}", self.position)
        self.take()

    def fail(self, message: str, position: int) -> NoReturn:
        column = self.tokens[position][1]
        start = max(0, column - 60)
        raise InputError(
            f"{message} at column {column + 1}\n  {self.text[start : column + 40]}\n  {' ' * (column - start)}^"
        )

    def whole(self, proposition: bool) -> Node:
        node = self.operand(0, proposition)
        self.expect("")
        return node

    def sorted(self, node: Node, proposition: bool, start: int) -> Node:
        if is_proposition(node) != proposition and not (self.boolean and isinstance(node, Variable)):
            self.fail(f"expected {'a comparison' if proposition else 'a number'}", start)
        return node

    def operand(self, power: int, proposition: bool) -> Node:
        start = self.position
        return self.sorted(self.expression(power), proposition, start)

    def expression(self, power: int) -> Node:
        start = self.position
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(f"the formula is nested more than {MAX_NESTING} deep", start)
        left = self.atom()
        while _POWER.get(op := self.peek(), -1) > power:
            logical = op in ("and", "or", "implies")
            parts = [self.sorted(left, logical, start)]
            if op in RELATIONS:
                links = []
                while self.peek() in RELATIONS:
                    relation = self.take()
                    parts.append(self.operand(_POWER[op], False))
                    links.append(Apply(relation, tuple(parts[-2:])))
                left = links[0] if len(links) == 1 else Apply("and", tuple(links))
                continue
            while self.peek() == op and (len(parts) == 1 or op in ("and", "or")):
                self.take()
                parts.append(self.operand(_POWER[op] - (op in ("^", "implies")), logical))
            left = Apply(op, tuple(parts))
        self.depth -= 1
        return left

    def atom(self) -> Node:
        start, token = self.position, self.take()
        if token == "(":
            node = self.expression(0)
            self.expect(")")
            return node
        if token == "-":
            return Apply("neg", (self.operand(8, False),))
        if token == "not":
            return Apply("not", (self.operand(4, True),))
        if (token in ("e", "pi") and not self.boolean) or token in ("true", "false"):
            return Apply(token)
        if token in _ARITY:
            return self.call(token, start)
        if re.match(r"\.?[0-9]", token):
            return Number(Fraction(token))
        if not token.isidentifier() or token in _POWER:
            self.fail("expected a number, a name or '('", start)
        return Variable(token)

    def call(self, name: str, start: int) -> Node:
        self.expect("(")
        args = [self.operand(0, name == "if")]
        while self.peek() == ",":
            self.take()
            args.append(self.operand(0, False))
        self.expect(")")
        if len(args) < _ARITY[name] or (len(args) > _ARITY[name] and name not in ("min", "max")):
            self.fail(f"{name} takes {_ARITY[name]} arguments", start)
        if name not in ("sum", "prod"):
            return Apply(name, tuple(args))
        body, index, low, high = args
        if not isinstance(index, Variable):
            self.fail(f"write {name}(body, index, low, high)", start)
        return Fold(name, body, index.name, low, high)
