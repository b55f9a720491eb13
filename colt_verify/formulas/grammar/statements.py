"""Sums, relations and logic, by precedence climbing."""

from collections.abc import Sequence

from colt_verify.errors import InputError
from colt_verify.formulas.extent import TOO_DEEP, checked_size, joined
from colt_verify.formulas.grammar.ambiguity import check_spellings
from colt_verify.formulas.grammar.functions import Functions
from colt_verify.formulas.grammar.spellings import BRACKETS
from colt_verify.formulas.grammar.terms import TERM
from colt_verify.formulas.syntax import RELATIONS, Apply, Node, apply, is_proposition, variables

_POWER = {"implies": 1, "or": 2, "and": 3, **dict.fromkeys((*RELATIONS, "in"), TERM), "+": 6, "-": 6}
_NOT = 4
_COMPARISONS = (*RELATIONS, "in")
_BELOW = ("<", "<=")
_COMMAS = "write 'and', or give each condition with --assume; write 0.5 and 1000"
_INTEGERS = "declare integers with --int, and assume their range, as in n >= 1"


class Statements(Functions):
    def whole(self, proposition: bool | None, *, listed: bool = False) -> Node:
        """All of the text. If it is `listed`, commas may stand between statements."""
        try:
            node = self.listing() if listed else self.expression(0)
        except RecursionError:
            raise InputError(TOO_DEEP) from None
        if self.peek() == ",":
            self.fail(
                self.position,
                "a comma is ambiguous",
                _COMMAS,
            )
        if self.peek():
            unopened = self.peek() in BRACKETS.values()
            self.fail(self.position, "this bracket was never opened" if unopened else "expected an operator")
        checked_size(node)
        if not self.boolean:
            self.check_names(node)
        return node if proposition is None else self.sorted(node, proposition, 0)

    def listing(self) -> Node:
        """x > 0, y > 0. In a <= b, c <= d the comma could also list b and c, so that is refused."""
        parts = [self.operand(0, True)]
        while self.peek() == ",":
            comma = self.position
            self.take()
            decimal = self.kind(-2) == self.kind() == "number" and not self.gap(self.position)
            spelled_out = self.accept("and")
            parts.append(self.operand(0, True))
            last, first = _end(parts[-2], -1), _end(parts[-1], 0)
            if decimal or (variables(last) and variables(first) and last != first and not spelled_out):
                self.fail(comma, "a comma is ambiguous", _COMMAS)
        return _conjunction(parts)

    def check_names(self, node: Node) -> None:
        check_spellings([(self.text, self.tokens)], self.definitions, whole=False)
        for name in variables(node) if self.indices else ():
            if name in self.indices:
                cause = f"{name} is also used outside the sum or product that begins"
                self.fail(self.indices[name], cause, "put its body in brackets, or rename the index")
        sizes = {token.text for token in self.tokens if token.kind == "set"}
        for position, (kind, name, *_) in enumerate(self.tokens):
            if kind == "name" and name in sizes:
                self.fail(position, f"{name} is also the name of a size", "rename one of them")

    def expression(self, power: int) -> Node:
        start, numeral = self.position, self.kind() == "number"
        if self.accept("not"):
            left: Node = apply("not", self.operand(_NOT, True))
        elif power < TERM and self.at_list(0, _COMPARISONS):
            left = self.compared(self.names())
        elif power < TERM and numeral and self.peek(1) in _BELOW and self.at_list(2, _BELOW):
            left = self.shared_range()
        else:
            left = self.product()
        while _POWER.get(op := self.peek(), -1) > power:
            left = self.sorted(left, _POWER[op] < _NOT, start)
            if op == "in":
                left = self.interval([left])
            elif op in RELATIONS:
                links = []
                while self.peek() in RELATIONS:
                    links.append(apply(self.take(), left, left := self.operand(TERM)))
                left = _conjunction(links)
            elif op in "+-":
                terms = [("+", left)]
                while self.peek() in ("+", "-"):
                    terms.append((self.take(), self.operand(_POWER[op])))
                left = joined(terms)
            else:
                parts = [left]
                while self.accept(op):
                    parts.append(self.operand(_POWER[op] - (op == "implies"), True))
                left = apply(op, *parts)
        return left

    # Several variables at once

    def at_list(self, first: int, before: tuple[str, ...]) -> bool:
        """Do several names with commas stand `first` tokens on, outside the arguments of a function?"""
        if self.boolean or self.in_arguments:
            return False
        last = first
        while self.kind(last) in ("name", "word") and self.peek(last + 1) == ",":
            last += 2
        return last > first and self.kind(last) in ("name", "word") and self.peek(last + 1) in before

    def names(self) -> list[Node]:
        members = [self.numeric_factor()]
        while self.accept(","):
            members.append(self.numeric_factor())
        return members

    def compared(self, members: list[Node]) -> Node:
        """m, n >= 1 and x, y in (0, 1)."""
        if self.peek() == "in":
            return self.interval(members)
        op, bound = self.take(), self.operand(TERM)
        if self.peek() in RELATIONS:
            self.fail(self.position, "a chain after a list is ambiguous", "join its links with 'and'")
        return _conjunction([apply(op, member, bound) for member in members])

    def shared_range(self) -> Node:
        """0 < x, y < 1, between two constants."""
        low, above = self.numeric_factor(), self.take()
        members = self.names()
        below, high = self.take(), self.operand(TERM)
        if self.peek() in RELATIONS or variables(high):
            self.fail(self.position, "the list in this chain is ambiguous", "join its parts with 'and'")
        return _conjunction([apply("and", apply(above, low, x), apply(below, x, high)) for x in members])

    def interval(self, members: list[Node]) -> Node:
        self.expect("in")
        if self.peek() == r"\{":
            values = self.arguments("min", 1, self.position)
            return _conjunction([_joined("or", [apply("==", x, value) for value in values]) for x in members])
        if self.peek() not in ("(", "["):
            self.fail(self.position, "expected an interval such as (0, 1]", _INTEGERS)
        above = "<" if self.take() == "(" else "<="
        unbounded = (self.peek(), self.peek(1)) == ("-", r"\infty")
        self.position += 2 * unbounded
        low = None if unbounded else self.operand(TERM)
        if not self.accept(","):
            self.fail(self.position, "expected an interval such as (0, 1]", _INTEGERS)
        self.accept("+")
        high = None if self.accept(r"\infty") else self.operand(TERM)
        if self.peek() not in (")", "]"):
            self.fail(self.position, "expected ')' or ']'")
        below = "<" if self.take() == ")" else "<="
        ranges = ([(above, low, x), (below, x, high)] for x in members)
        return _conjunction(
            [_conjunction([apply(op, a, b) for op, a, b in ends if a and b]) for ends in ranges]
        )


def _joined(op: str, parts: Sequence[Node]) -> Node:
    return parts[0] if len(parts) == 1 else apply(op, *parts)


def _conjunction(links: Sequence[Node]) -> Node:
    return _joined("and", links) if links else apply("true")


def _end(statement: Node, side: int) -> Node:
    """The first term of a statement, or with side -1 its last."""
    while isinstance(statement, Apply) and is_proposition(statement) and statement.args:
        statement = statement.args[side]
    return statement
