"""Products, powers and atoms."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from colt_verify.formulas.extent import MAX_DIGITS, joined
from colt_verify.formulas.grammar.ambiguity import (
    check_exponent,
    check_juxtaposition,
    check_not_a_call,
    is_one_factor,
)
from colt_verify.formulas.grammar.cursor import Cursor
from colt_verify.formulas.grammar.spellings import BRACKETS, FUNCTIONS
from colt_verify.formulas.syntax import (
    Apply,
    Node,
    Number,
    Variable,
    apply,
    is_proposition,
    number,
    variables,
)

TERM = 5  # the binding power of a relation, which ends a term
CONSTANTS = ("e", "pi")
PARENTHESES = ("(", "[", r"\{", "{")
_ENCLOSING = {"|": "abs", r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
_STARTS_FACTOR = {*BRACKETS, *FUNCTIONS, "|", "√", r"\sqrt", r"\frac", r"\binom", r"\sum", r"\prod"}


@dataclass(frozen=True)
class Definition:
    """An abbreviation, which the parser writes out. Without parameters it is used without brackets."""

    parameters: tuple[str, ...]
    body: Node

    @property
    def free(self) -> set[str]:
        """The variables that mean whatever they mean where the definition is used."""
        return set(variables(self.body)) - set(self.parameters)


Definitions = Mapping[str, Definition]


class Terms(Cursor, ABC):
    def __init__(self, text: str, definitions: Definitions, boolean: bool = False) -> None:
        super().__init__(text, definitions, boolean)
        self.definitions, self.boolean = definitions, boolean
        self.in_bars = False  # would a bare | close an absolute value?
        self.in_arguments = False  # would a comma end an argument?
        self.expanded = 0  # nodes that came from definitions
        self.indices: dict[str, int] = {}  # of the sums written with a sign, and where each begins

    @abstractmethod
    def expression(self, power: int) -> Node:
        """All that binds more tightly than `power`."""

    @abstractmethod
    def applied(self, name: str, start: int) -> Node:
        """A definition, a function or a sum, whose name or sign has just been taken."""

    def sorted(self, node: Node, proposition: bool, start: int) -> Node:
        if is_proposition(node) != proposition and not (self.boolean and isinstance(node, Variable)):
            if proposition:
                self.fail(start, "expected a statement", "compare two sides, as in x <= 1")
            self.fail(start, "expected a number, not a statement", "write if(condition, 1, 0) to count it")
        return node

    def operand(self, power: int, proposition: bool = False) -> Node:
        start = self.position
        return self.sorted(self.expression(power), proposition, start)

    # Products and powers

    def at_factor(self) -> bool:
        """Does another factor follow, with no sign before it?"""
        kind, text, *_ = self.tokens[self.position]
        starts = kind != "symbol" or (text in _STARTS_FACTOR and not (text == "|" and self.in_bars))
        return starts and not self.boolean

    def product(self) -> Node:
        starts = [self.position]
        factors = [("*", self.factor())]
        while (explicit := self.peek() in ("*", "/")) or self.at_factor():
            self.sorted(factors[0][1], False, starts[0])
            if explicit:
                op = self.take()
            else:
                op = "*"
                check_juxtaposition(self, factors[-1][0], starts)
            starts.append(self.position)
            factors.append((op, self.numeric_factor()))
        return joined(factors)

    def numeric_factor(self) -> Node:
        start = self.position
        return self.sorted(self.factor(), False, start)

    def factor(self) -> Node:
        start = self.position
        if self.peek() in ("+", "-"):
            return apply("neg", self.numeric_factor()) if self.take() == "-" else self.numeric_factor()
        node = self.atom()
        if self.accept("!"):
            node = apply("factorial", self.sorted(node, False, start))
        if self.peek() == "_" and self.tokens[self.position - 1].text in (")", "]"):
            node = self.positive_part(self.sorted(node, False, start))
        if self.accept("^"):
            check_exponent(self)
            node = apply("^", self.sorted(node, False, start), self.exponent())
        if self.peek() in ("!", "^"):
            self.fail(self.position, f"this '{self.peek()}' is ambiguous", "put its operand in brackets")
        if self.peek() == "_":
            self.fail(self.position, "a subscript belongs to a name", "put it right after it, as in x_1^2")
        return node

    def positive_part(self, node: Node) -> Node:
        """(x)_+ and [x]_{+}."""
        script = [self.peek(i) for i in range(1, 4)]
        if script[0] != "+" and script != ["{", "+", "}"]:
            return node
        self.position += 2 if script[0] == "+" else 4
        return apply("max", node, number(0))

    def exponent(self) -> Node:
        start, first = self.position, self.tokens[self.position]
        if first.text == "{" or (self.latex and first.text not in ("(", "-")):
            return self.script()
        if first.kind != "symbol" and self.peek(1) == "(" and first.text not in self.definitions:
            self.fail(start + 1, "the end of the exponent is unclear", "put it in brackets, or write *")
        node = self.numeric_factor()
        touching = self.tokens[self.position - 1].end == self.tokens[self.position].start
        if self.at_factor() and first.text != "(" and (touching or first.text == "-"):
            self.fail(self.position, "the end of the exponent is unclear", "put it in brackets, or write *")
        return node

    def script(self) -> Node:
        """What TeX raises or lowers: a group or one token."""
        if self.kind() == "number" and len(self.peek()) > 1:
            self.fail(self.position, "TeX takes only the first digit", "put the number in braces")
        return self.argument()

    def argument(self) -> Node:
        """The argument of a TeX command: a group or one token, so that \\frac12 is a half."""
        start, token = self.position, self.tokens[self.position]
        if token.kind == "number" and len(token.text) > 1 and token.text.isdecimal():
            self.tokens[start] = token._replace(text=token.text[1:], start=token.start + 1)
            return number(int(token.text[0]))
        if token.text == "{":
            return self.sorted(self.group(), False, start)
        if token.kind in ("name", "word") and token.text not in self.definitions:
            return self.symbol(self.take())
        if token.kind == "symbol" and token.text not in (r"\frac", r"\sqrt", r"\binom"):
            self.fail(start, "expected '{'")
        return self.sorted(self.atom(), False, start)

    # Atoms

    def atom(self) -> Node:
        start, kind = self.position, self.kind()
        text = self.peek()
        if text in PARENTHESES and text != "{":
            return self.group()
        if text == "{":
            return self.invisible_group()
        if text in _ENCLOSING:
            return self.enclosed()
        self.take()
        if kind == "number":
            return self.numeral(start)
        if kind == "set":
            self.fail(start, "a set is not a number", "put its size between bars; name anything else plainly")
        if text in self.definitions:
            return self.applied(text, start)
        if kind != "symbol":
            if self.peek() in ("(", "[") and not self.boolean:
                check_not_a_call(self, text, start)
            return self.symbol(text)
        if text in FUNCTIONS:
            return self.applied(text, start)
        if text in ("true", "false"):
            return Apply(text)
        if text in (r"\frac", r"\binom"):
            node = apply("/" if text == r"\frac" else "binomial", self.argument(), self.argument())
            if text == r"\frac" and self.peek() in ("^", "!"):
                self.fail(self.position, f"this '{self.peek()}' is ambiguous", "put the fraction in brackets")
            return node
        if text in (r"\sqrt", "√"):
            return self.root(text)
        if text == r"\infty":
            self.fail(start, "infinity is not a number", "leave out < inf; state a sum for every finite n")
        if text not in (r"\sum", r"\prod"):
            self.fail(start, "expected a number, a name or '('")
        return self.applied(text, start)

    def symbol(self, name: str) -> Node:
        return Apply(name) if name in CONSTANTS and not self.boolean else Variable(name)

    def numeral(self, position: int) -> Node:
        text = self.tokens[position].text
        digits, _, exponent = text.lower().partition("e")
        if len(exponent) > 6 or len(digits) + abs(int(exponent or 0)) > MAX_DIGITS:
            self.fail(position, f"the numeral has more than {MAX_DIGITS:,} digits", "write it as a power")
        return Number(Fraction(Decimal(text)))

    def group(self) -> Node:
        """What stands between a pair of brackets."""
        opening, outer = self.take(), self.in_bars
        self.in_bars = opening == "|"
        start = self.position
        node = self.expression(0)
        if opening == "{" and self.peek() in (r"\over", r"\choose"):
            op = "/" if self.take() == r"\over" else "binomial"
            node = apply(op, self.sorted(node, False, start), self.operand(TERM))
        if self.peek() == ",":
            self.fail(self.position, "a comma is ambiguous", "write 0.5 and 1000; write a base as log_b(x)")
        self.expect(BRACKETS.get(opening, "|"))
        self.in_bars = outer
        return node

    def invisible_group(self) -> Node:
        """TeX does not print braces, so {a+b}^2 shows a + b²."""
        start = self.position
        node = self.group()
        outline = self.outline(start + 1)[0]
        infix = isinstance(node, Apply) and node.op in ("+", "-", "*", "/", "neg")
        if infix and not is_one_factor(outline) and r"\over" not in outline:
            self.fail(start, "braces do not show in print", "use ( and ), or leave them out")
        return node

    def enclosed(self) -> Node:
        start, opening = self.position, self.peek()
        size = self.tokens[start + 1].kind == "set" and self.peek(2) == BRACKETS.get(opening, "|")
        if size and _ENCLOSING[opening] == "abs":
            self.position += 3
            name = self.peek(-2)
            return self.applied(name, start) if name in self.definitions else Variable(name)
        return apply(_ENCLOSING[opening], self.sorted(self.group(), False, start + 1))

    def root(self, sign: str) -> Node:
        start = self.position
        if sign == "√":
            bracketed = self.peek() in PARENTHESES
            node = self.sorted(self.group() if bracketed else self.atom(), False, start)
            if not bracketed and (self.peek() in ("^", "!") or (self.at_factor() and self.peek() != "√")):
                self.fail(self.position, "the end of the root is unclear", "write √(...)")
            return apply("sqrt", node)
        if self.peek() == "[":
            degree = self.sorted(self.group(), False, start)
            return apply("^", self.argument(), apply("/", number(1), degree))
        return apply(
            "sqrt", self.sorted(self.group(), False, start) if self.peek() == "(" else self.argument()
        )
