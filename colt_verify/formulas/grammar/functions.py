"""Functions, definitions, and sums and products with limits."""

from colt_verify.errors import InputError
from colt_verify.formulas.extent import MAX_SIZE, TOO_LARGE, checked_size
from colt_verify.formulas.grammar.ambiguity import is_one_factor
from colt_verify.formulas.grammar.spellings import BRACKETS, FUNCTIONS
from colt_verify.formulas.grammar.terms import PARENTHESES, Terms
from colt_verify.formulas.names import pieces
from colt_verify.formulas.syntax import Apply, Fold, Node, Variable, apply, number, substitute, variables

_ARITY = {**dict.fromkeys(FUNCTIONS, 1), "binomial": 2, "min": 2, "max": 2, "if": 3, "sum": 4, "prod": 4}
_NEEDS_NO_BRACKETS = ("ln", "log2", "log10", "exp", "cosh", "sinh", "tanh")


class Functions(Terms):
    def applied(self, name: str, start: int) -> Node:
        if name in self.definitions:
            return self.defined(name, start)
        return self.call(name, start) if name in FUNCTIONS else self.big_operator(name[1:], start)

    def arguments(self, name: str, count: int, start: int) -> list[Node]:
        if self.peek() not in PARENTHESES:
            self.fail(self.position, f"expected '(' after {name}", f"write {name}(...) with its arguments")
        closing, outer = BRACKETS[self.take()], (self.in_bars, self.in_arguments)
        self.in_bars, self.in_arguments = False, True
        args = [self.operand(0, name == "if")]
        while self.accept(","):
            args.append(self.operand(0))
        self.expect(closing)
        self.in_bars, self.in_arguments = outer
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
        if self.peek() in PARENTHESES:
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
        if self.kind() == "number" and (self.peek(1) in PARENTHESES or not self.latex):
            return self.atom()
        return self.script()

    def big_operator(self, op: str, start: int) -> Node:
        """\\sum_{i=a}^{b} or \\sum_{a \\le i \\le b}. Its body runs to the next + or -."""
        high = self.script() if self.accept("^") else None
        limits = self.limits() if self.accept("_") and self.peek() in ("{", "(") else None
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

    def limits(self) -> Node:
        """What stands below the sign, where i \\in [n] is 1 <= i <= n."""
        texts = [self.peek(i) for i in range(7)]
        if self.kind(1) != "name" or texts[2:4] + texts[5:] != ["in", "[", "]", "}"]:
            return self.group()
        index = Variable(texts[1])
        self.position += 3
        high = self.sorted(self.group(), False, self.position)
        self.take()
        return apply("and", apply("<=", number(1), index), apply("<=", index, high))

    def fold(self, op: str, body: Node, index: str, low: Node, high: Node, start: int) -> Node:
        checked_size(body)
        for name in variables(body):
            if any(index == s or (len(s) == 2 and index in s) for s in pieces(name)[1]):
                cause = f"{name} would be one number, not a sequence, in the {op}"
                self.fail(start, cause, f"write the term as a formula in {index}")
        return Fold(op, body, index, low, high)
