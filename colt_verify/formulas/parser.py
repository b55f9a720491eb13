"""Reading formulas in plain text, Unicode and LaTeX, by precedence climbing.

All input is consumed. Notation with two readings in print, such as 1/2m or \\ln 2m, is refused with a
pointer to its place.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from colt_verify.errors import InputError
from colt_verify.formulas.ambiguity import (
    check_juxtaposition,
    check_not_a_call,
    check_spellings,
    is_one_factor,
)
from colt_verify.formulas.cursor import Cursor
from colt_verify.formulas.extent import MAX_DIGITS, MAX_SIZE, TOO_DEEP, TOO_LARGE, checked_size, joined
from colt_verify.formulas.names import pieces
from colt_verify.formulas.syntax import (
    RELATIONS,
    Apply,
    Fold,
    Node,
    Number,
    Variable,
    apply,
    is_proposition,
    number,
    substitute,
    variables,
)
from colt_verify.formulas.tokens import BRACKETS, FUNCTIONS, tokenize

_POWER = {"implies": 1, "or": 2, "and": 3, **dict.fromkeys((*RELATIONS, "in"), 5), "+": 6, "-": 6}
_NOT, _TERM = 4, 5
_ARITY = {**dict.fromkeys(FUNCTIONS, 1), "binomial": 2, "min": 2, "max": 2, "if": 3, "sum": 4, "prod": 4}
_CONSTANTS = ("e", "pi")
_PARENTHESES = ("(", "[", r"\{", "{")
_ENCLOSING = {"|": "abs", r"\lvert": "abs", r"\lfloor": "floor", r"\lceil": "ceil"}
_STARTS_FACTOR = {*BRACKETS, *FUNCTIONS, "|", "√", r"\sqrt", r"\frac", r"\binom", r"\sum", r"\prod"}
_NEEDS_NO_BRACKETS = ("ln", "log2", "log10", "exp", "cosh", "sinh", "tanh")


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


def parse_claim(text: str, definitions: Definitions | None = None) -> Node:
    """A statement about numbers, such as `0 < x and ln(x) <= x - 1`."""
    return _Parser(text, definitions or {}).whole(proposition=True)


def parse_term(text: str, definitions: Definitions | None = None) -> Node:
    """A numeric expression."""
    return _Parser(text, definitions or {}).whole(proposition=False)


def parse_boolean(text: str) -> Node:
    """A formula over propositional variables, such as `x1 and not x2`."""
    return _Parser(text, {}, boolean=True).whole(proposition=True)


def parse_name(text: str) -> str:
    r"""The canonical name of a variable in any spelling.

    >>> parse_name(r"\varepsilon_0"), parse_name("δ"), parse_name(r"|\mathcal{H}|")
    ('epsilon_0', 'delta', 'H')
    """
    tokens = tokenize(text)[:-1]
    if len(tokens) == 3 and (tokens[0].text, tokens[2].text) in (("|", "|"), (r"\lvert", r"\rvert")):
        tokens = tokens[1:2]
    if len(tokens) != 1 or tokens[0].kind in ("number", "symbol") or tokens[0].text in _CONSTANTS:
        raise InputError(f"'{text[:60]}' is not the name of a variable: give one such as m or \\epsilon")
    return tokens[0].text


def parse_definition(head: str, body: str, definitions: Definitions) -> tuple[str, Definition]:
    """The name and the meaning of `head`, such as `kl(p, q)`. The body may use earlier definitions."""
    name, bracket, rest = head.strip().partition("(")
    parameters = tuple(map(parse_name, rest.removesuffix(")").split(","))) if bracket else ()
    if (bracket and not rest.endswith(")")) or len(set(parameters)) < len(parameters):
        raise InputError("write the name with its distinct parameters, as in kl(p, q)")
    visible = {key: value for key, value in definitions.items() if key not in parameters}
    return parse_name(name), Definition(parameters, _Parser(body, visible).whole(proposition=None))


def refuse_mixed_spellings(texts: Iterable[str], defined: Iterable[str] = ()) -> None:
    """Refuse formulas, read together, in which a name is probably another spelling of others:
    `eps` beside `\\epsilon`, or `dk` beside `d` and `k` when some of the input is typeset.
    """
    known = set(defined)
    check_spellings([(text, tokenize(text, words=known)) for text in texts], known)


class _Parser(Cursor):
    def __init__(self, text: str, definitions: Definitions, boolean: bool = False) -> None:
        super().__init__(text, definitions, boolean)
        self.definitions, self.boolean = definitions, boolean
        self.in_bars = False  # would a bare | close an absolute value?
        self.expanded = 0  # nodes that came from definitions
        self.indices: dict[str, int] = {}  # of the sums written with a sign, and where each begins

    # Statements and sums

    def whole(self, proposition: bool | None) -> Node:
        try:
            node = self.expression(0)
        except RecursionError:
            raise InputError(TOO_DEEP) from None
        if self.peek() == ",":
            self.fail(self.position, "a comma is ambiguous", "join statements with 'and'; write 0.5 and 1000")
        if self.peek():
            unopened = self.peek() in BRACKETS.values()
            self.fail(self.position, "this bracket was never opened" if unopened else "expected an operator")
        checked_size(node)
        if not self.boolean:
            self.check_names(node)
        return node if proposition is None else self.sorted(node, proposition, 0)

    def check_names(self, node: Node) -> None:
        check_spellings([(self.text, self.tokens)], self.definitions)
        for name in variables(node) if self.indices else ():
            if name in self.indices:
                cause = f"{name} is also used outside the sum or product that begins"
                self.fail(self.indices[name], cause, "put its body in brackets, or rename the index")
        sizes = {token.text for token in self.tokens if token.kind == "set"}
        for position, (kind, name, *_) in enumerate(self.tokens):
            if kind == "name" and name in sizes:
                self.fail(position, f"{name} is also the name of a size", "rename one of them")

    def sorted(self, node: Node, proposition: bool, start: int) -> Node:
        if is_proposition(node) != proposition and not (self.boolean and isinstance(node, Variable)):
            if proposition:
                self.fail(start, "expected a statement", "compare two sides, as in x <= 1")
            self.fail(start, "expected a number, not a statement")
        return node

    def operand(self, power: int, proposition: bool = False) -> Node:
        start = self.position
        return self.sorted(self.expression(power), proposition, start)

    def expression(self, power: int) -> Node:
        start = self.position
        if self.accept("not"):
            left: Node = apply("not", self.operand(_NOT, True))
        elif power < _TERM and self.at_membership():
            left = self.membership()
        else:
            left = self.product()
        while _POWER.get(op := self.peek(), -1) > power:
            left = self.sorted(left, _POWER[op] < _NOT, start)
            if op == "in":
                left = self.interval([left])
            elif op in RELATIONS:
                links = []
                while self.peek() in RELATIONS:
                    links.append(apply(self.take(), left, left := self.operand(_TERM)))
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

    def at_membership(self) -> bool:
        """Is this the start of `x, y in ...`, outside the arguments of a function?"""
        if self.position and self.tokens[self.position - 1].text not in _POWER:
            return False
        offset = 1
        while self.peek(offset) == ",":
            offset += 2
        return offset > 1 and self.peek(offset) == "in"

    def membership(self) -> Node:
        members = [self.numeric_factor()]
        while self.accept(","):
            members.append(self.numeric_factor())
        return self.interval(members)

    def interval(self, members: list[Node]) -> Node:
        self.expect("in")
        if self.peek() not in ("(", "["):
            self.fail(self.position, "expected an interval such as (0, 1]", "declare integers with --int")
        above = "<" if self.take() == "(" else "<="
        unbounded = (self.peek(), self.peek(1)) == ("-", r"\infty")
        self.position += 2 * unbounded
        low = None if unbounded else self.operand(_TERM)
        self.expect(",")
        self.accept("+")
        high = None if self.accept(r"\infty") else self.operand(_TERM)
        if self.peek() not in (")", "]"):
            self.fail(self.position, "expected ')' or ']'")
        below = "<" if self.take() == ")" else "<="
        ranges = ([(above, low, x), (below, x, high)] for x in members)
        return _conjunction(
            [_conjunction([apply(op, a, b) for op, a, b in ends if a and b]) for ends in ranges]
        )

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
        if self.accept("^"):
            node = apply("^", self.sorted(node, False, start), self.exponent())
        if self.peek() in ("!", "^"):
            self.fail(self.position, f"this '{self.peek()}' is ambiguous", "put its operand in brackets")
        return node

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
        if self.tokens[self.position].kind == "number" and len(self.peek()) > 1:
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
        start, kind = self.position, self.tokens[self.position].kind
        text = self.peek()
        if text in _PARENTHESES and text != "{":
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
            return self.defined(text, start)
        if kind != "symbol":
            if self.peek() == "(" and not self.boolean:
                check_not_a_call(self, text, start)
            return self.symbol(text)
        if text in FUNCTIONS:
            return self.call(text, start)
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
            self.fail(start, "infinity is not a number", "state the claim for every finite n")
        if text not in (r"\sum", r"\prod"):
            self.fail(start, "expected a number, a name or '('")
        return self.big_operator(text[1:], start)

    def symbol(self, name: str) -> Node:
        return Apply(name) if name in _CONSTANTS and not self.boolean else Variable(name)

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
            node = apply(op, self.sorted(node, False, start), self.operand(_TERM))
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
            return self.defined(name, start) if name in self.definitions else Variable(name)
        return apply(_ENCLOSING[opening], self.sorted(self.group(), False, start + 1))

    def root(self, sign: str) -> Node:
        start = self.position
        if sign == "√":
            bracketed = self.peek() in _PARENTHESES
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

    # Functions

    def arguments(self, name: str, count: int, start: int) -> list[Node]:
        if self.peek() not in _PARENTHESES:
            self.fail(self.position, f"expected '(' after {name}")
        closing, outer = BRACKETS[self.take()], self.in_bars
        self.in_bars = False
        args = [self.operand(0, name == "if")]
        while self.accept(","):
            args.append(self.operand(0))
        self.expect(closing)
        self.in_bars = outer
        if len(args) < count or (len(args) > count and name not in ("min", "max")):
            more = " or more" * (name in ("min", "max"))
            self.fail(start, f"{name} takes {count}{more} argument{'s' * (count > 1)}, not {len(args)}")
        return args

    def defined(self, name: str, start: int) -> Node:
        definition = self.definitions[name]
        count = len(definition.parameters)
        args = self.arguments(name, count, start) if count else []
        self.expanded += checked_size(definition.body) + sum(map(checked_size, args))
        if self.expanded > 10 * MAX_SIZE:
            raise InputError(TOO_LARGE)
        return substitute(definition.body, dict(zip(definition.parameters, args, strict=True)))

    def call(self, name: str, start: int) -> Node:
        if name in _NEEDS_NO_BRACKETS:
            return self.elementary(name, start)
        args = self.arguments(name, _ARITY[name], start)
        if name not in ("sum", "prod"):
            return Apply(name, tuple(args))
        body, index, low, high = args
        if not isinstance(index, Variable):
            self.fail(start, "the index is not a variable", f"write {name}(body, index, low, high)")
        return self.fold(name, body, index.name, low, high, start)

    def elementary(self, name: str, start: int) -> Node:
        """ln x, \\log_2 m, \\ln^2(x): a function of one argument, with or without brackets."""
        base: Node | None = number(10) if name == "log10" else None
        power = None
        while self.peek() in ("_", "^"):
            if self.peek() == "_" and name == "ln" and base is None:
                self.take()
                base = self.base()
            elif self.peek() == "^" and power is None and self.peek(1 + (self.peek(1) == "{")) not in "(-":
                self.take()
                power = self.script()
            else:
                self.fail(
                    self.position, f"this '{self.peek()}' is ambiguous", f"write {name}(x)^k for a power"
                )
        if self.peek() in _PARENTHESES:
            inside = self.position + 1
            x = self.sorted(self.group(), False, inside)
            if self.peek() in ("^", "!") and (power or self.spelling(start).startswith("\\")):
                self.fail(self.position, f"this '{self.peek()}' is ambiguous", "write (f(x))^k or f(x^k)")
        else:
            x = self.numeric_factor()
            if self.peek() == "/" or (self.at_factor() and self.peek() not in _NEEDS_NO_BRACKETS):
                self.fail(
                    self.position, f"the end of the argument of {name} is unclear", "put it in brackets"
                )
        if base is None or base == Apply("e"):
            node = apply(name, x)
        else:
            node = apply("log2", x) if base == number(2) else apply("/", apply("ln", x), apply("ln", base))
        return apply("^", node, power) if power else node

    def base(self) -> Node:
        if self.tokens[self.position].kind == "number" and (self.peek(1) in _PARENTHESES or not self.latex):
            return self.atom()
        return self.script()

    def big_operator(self, op: str, start: int) -> Node:
        """\\sum_{i=a}^{b} or \\sum_{a \\le i \\le b}. Its body runs to the next + or -."""
        high = self.script() if self.accept("^") else None
        limits = self.group() if self.accept("_") and self.peek() in ("{", "(") else None
        if high is None and self.accept("^"):
            high = self.group() if self.peek() == "(" else self.script()
        match limits, high:
            case Apply("==", (Variable(index), low)), top if top:
                high = self.sorted(top, False, start)
            case Apply(
                "and", (Apply("<=", (low, Variable(index))), Apply("<=", (Variable(same), top)))
            ), None if same == index:
                high = top
            case _:
                self.fail(start, "expected an index and two limits", rf"write \{op}_{{i=1}}^{{n}}")
        first = self.position
        body = self.sorted(self.product(), False, first)
        checked_size(body)
        separable = op == "sum" and self.tokens[start - 1].text not in ("/", *FUNCTIONS)
        if not separable and isinstance(body, Apply) and body.op in ("*", "/"):
            whole = is_one_factor(self.outline(first, self.position)[0])
            if not whole and index not in variables(body.args[1]):
                self.fail(start, f"the end of this {op} is unclear", "put its body in brackets")
        self.indices[index] = start
        return self.fold(op, body, index, low, high, start)

    def fold(self, op: str, body: Node, index: str, low: Node, high: Node, start: int) -> Node:
        checked_size(body)
        for name in variables(body):
            if any(index == s or (len(s) == 2 and index in s) for s in pieces(name)[1]):
                cause = f"{name} would be one number, not a sequence, in the {op}"
                self.fail(start, cause, f"write the term as a formula in {index}")
        return Fold(op, body, index, low, high)


def _conjunction(links: Sequence[Node]) -> Node:
    return links[0] if len(links) == 1 else apply("and" if links else "true", *links)
