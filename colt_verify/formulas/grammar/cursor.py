"""A position in the tokens of a formula."""

from collections.abc import Collection
from typing import NoReturn

from colt_verify.formulas.grammar.spellings import BRACKETS
from colt_verify.formulas.grammar.tokens import is_latex, refuse, tokenize
from colt_verify.formulas.syntax import RELATIONS


class Cursor:
    def __init__(self, text: str, defined_names: Collection[str], boolean: bool) -> None:
        self.text, self.defined_names, self.latex = text, defined_names, is_latex(text)
        self.tokens = tokenize(text, boolean=boolean, words=defined_names)
        self.position = 0
        self.first_relation = next(i for i, token in enumerate(self.tokens) if token.text in (*RELATIONS, ""))

    def peek(self, offset: int = 0) -> str:
        return self.tokens[min(self.position + offset, len(self.tokens) - 1)].text

    def kind(self, offset: int = 0) -> str:
        return self.tokens[min(self.position + offset, len(self.tokens) - 1)].kind

    def take(self) -> str:
        text = self.tokens[self.position].text
        self.position += bool(text)
        return text

    def accept(self, symbol: str) -> bool:
        return self.peek() == symbol and bool(self.take())

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            self.fail(self.position, f"expected '{symbol}'")

    def fail(self, position: int, cause: str, fix: str = "") -> NoReturn:
        refuse(self.text, self.tokens[position].start, cause, fix)

    def spelling(self, position: int) -> str:
        return self.text[self.tokens[position].start : self.tokens[position].end]

    def gap(self, position: int) -> str:
        """The space and the layout before a token."""
        return self.text[self.tokens[position - 1].end : self.tokens[position].start]

    def outline(self, start: int, stop: int | None = None) -> tuple[list[str], int]:
        """The tokens from `start` to the end of their bracket, and where that is. An inner bracket is ()."""
        depth, texts, end = 0, [], start
        for end in range(start, stop or len(self.tokens)):
            text = self.tokens[end].text
            depth += (text in BRACKETS) - (text in BRACKETS.values())
            if depth < 0:
                break
            if depth == 0:
                texts.append("()" if text in BRACKETS.values() else text)
        return texts, end
