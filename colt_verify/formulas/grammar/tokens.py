"""Cutting plain text, Unicode and LaTeX into the same tokens.

A formula is LaTeX if it has a backslash, a dollar sign, `^{` or `_{`. There `em` is two letters, as TeX
prints it; elsewhere it is one name.
"""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, NoReturn

from colt_verify.errors import InputError
from colt_verify.formulas.grammar.spellings import ADVICE, BOOLEAN_SYMBOLS, BRACKETS, SYMBOLS, UNKNOWN
from colt_verify.formulas.names import SPELLINGS, canonical, is_word

MAX_LENGTH = 500_000
MAX_NESTING = 100

_ACCENTS = {"\u0302": "hat", "\u0304": "bar", "\u0305": "bar", "\u0303": "tilde"}
# Letters that nobody means as a product: a function without its backslash, a word, a doubled letter.
_NO_PRODUCT = re.compile(
    r".{4}|ln|lg|log|exp|(.)\1|^(sin|cos|tan|erf|mod|gap|var|opt|OPT|VC|pi|mu|nu|xi)$",
)

_END = "(?![A-Za-z])"
_LATEX = re.compile(r"[\\$]|[\^_]\s*\{")
_SPACE = re.compile(r"[\s\u200b\u2061\u2062\ufeff]*")
_ENVIRONMENT = r"\{(?:equation|displaymath|align|aligned|eqnarray|gather|multline|split)\*?\}"
_LAYOUT = re.compile(
    rf"(?:[\s\u200b\u2061\u2062\ufeff~$]|\\[,;:! ()\[\]]|\\(?:begin|end){_ENVIRONMENT}"
    r"|\\(?:label|tag|hspace)\*?\{[^{}]*\}|\\(?:left|right)\."
    rf"|\\(?:q?quad|displaystyle|textstyle|limits|nolimits|nonumber|notag|enspace|thinspace){_END}"
    r"|\\\\(?:\[[\w.]+\])?(?=\s*(?:&|\\end))|&(?!&))*+"
)
_SIZED = re.compile(rf"\\(?:m?(left|right)|middle|[bB]igg?(?:([lr])|m)?){_END}\s*")
_ANNOTATED = re.compile(  # a relation with its reason above it
    r"\\(?:stackrel|overset|underset)\s*\{(?:[^{}]|\{[^{}]*\})*\}\s*(?:\{\s*(\\[a-z]+|[<>=])\s*\}|(\\[a-z]+|[<>=]))"
)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:(?:\{,\}|\\,)[0-9]{3})+(?![0-9.])")
_DERIVATIVE = re.compile(r"\\[dt]?frac\s*\{d\}\s*\{d\s*(?:[A-Za-z]|\\[a-z]+)\}")
_NUMERAL = re.compile(r"([0-9]+(?:\.[0-9]+|\.(?![.0-9]))?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_SYMBOL = re.compile(r"\\not\s*=|\\[A-Za-z]+|\\.|==>|=/=|[<>=!:]=|=[<>]|<>|//|\*\*|&&|.", re.DOTALL)
_BOOLEAN_SYMBOL = re.compile(r"\|\||[-=]>|!(?!=)|&(?!&)|[|~→]|\\(?:to|rightarrow)" + _END)
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:_+[A-Za-z0-9]+)*|_+[A-Za-z0-9_]+")
_LOGARITHM = re.compile(r"log(?=_)|log(?:2|10)(?=\()")
_RUN = re.compile("[A-Za-z]+")
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_UPRIGHT = re.compile(
    r"\\(?:math(?:rm|it|sf|tt)|operatorname\*?|(text(?:rm|it|sf|sc|tt)?))\s*"
    r"(?:\{\s*([A-Za-z][A-Za-z0-9]*)\s*\}|\s([A-Za-z]))"
    r"|\{\\rm\s+([A-Za-z]+)\s*\}"
)
_SET = re.compile(r"\\math(?:cal|scr|bb|frak)\s*(?:\{\s*([A-Z])\s*\}|\s([A-Z]))|\{\\(?:math)?cal\s+([A-Z])\}")
_GLUED = re.compile("(ln|log|lg|exp|sqrt)([0-9]+)")
_ACCENT = re.compile(rf"\\(?:wide)?(hat|bar|tilde|overline){_END}\s*(\{{)?\s*")
_STAR = re.compile(rf"[\^_](?:\*|\\(?:star|ast){_END}|\{{\s*(?:\*|\\star|\\ast)\s*\}})")
_PRIME = re.compile(rf"['′’]|\^(?:\\prime{_END}|\{{\s*\\prime\s*\}})")
_REALS = re.compile(  # with the sign in its subscript
    r"(?:\\mathbb\s*\{R\}|\\mathbb\s+R|\\R(?![A-Za-z])|ℝ)"
    r"(?:[_^]\{\s*(>|\\geq?|≥)\s*0\s*\}|([_^](?:\{\s*\+|\+)|[⁺₊]))?"
)
_SUM_SIGN = re.compile(r"(Σ|Π|\\Sigma|\\Pi)(?=_[{(]\s*\w+\s*=)")
_ALPHANUMERIC = re.compile("[A-Za-z0-9]+")
_LONE_DIGIT = re.compile("[0-9](?![0-9])")
_ROMAN = re.compile(r"\\rm\s")
_CLOSE = re.compile(r"\s*\}")


class Token(NamedTuple):
    """A `word` is a name of several letters, and a `set` a calligraphic one. `text` is canonical."""

    kind: Literal["number", "name", "word", "set", "symbol"]
    text: str
    start: int
    end: int


def is_latex(text: str) -> bool:
    return bool(_LATEX.search(text))


def refuse(text: str, position: int, cause: str, fix: str = "") -> NoReturn:
    """Raise the error, with the text around `position` and a caret under it."""
    line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
    place = f"line {line}, column {column}" if "\n" in text.strip() else f"column {column}"
    start = max(0, position - 60)
    excerpt = "".join(c if c.isprintable() else " " for c in text[start : position + 40])
    raise InputError(f"{cause} at {place}{fix and ': '}{fix}\n  {excerpt}\n  {' ' * (position - start)}^")


def tokenize(text: str, *, boolean: bool = False, words: Collection[str] = ()) -> list[Token]:
    """The tokens, and an empty one at the end. `words` stay whole even in LaTeX."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    return _Scanner(text, is_latex(text), boolean, words).scan()


def _styled(character: str, style: str) -> bool:
    return character > "\x7f" and unicodedata.decomposition(character).startswith(style)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


@dataclass
class _Scanner:
    text: str
    latex: bool
    boolean: bool
    words: Collection[str]
    position: int = 0
    nesting: int = 0
    tokens: list[Token] = field(default_factory=list)

    def scan(self) -> list[Token]:
        while self.skip():
            self.token(self.position)
        if self.tokens and self.tokens[-1].text in (".", ","):  # the sentence's own
            self.tokens.pop()
        return [*self.tokens, Token("symbol", "", self.position, self.position)]

    def skip(self) -> bool:
        """Pass what only affects the layout. Is anything left?"""
        self.take(_LAYOUT if self.latex and not self.boolean else _SPACE)
        while self.boolean and self.latex and self.ahead() in ("\\", "$"):
            if not ((match := self.take(_LAYOUT)) and match[0]):
                break
            if any(sign in match[0] for sign in "&~"):
                self.fail(match.start(), "'&' and '~' are ambiguous in LaTeX", r"write \land and \neg")
        return self.position < len(self.text)

    def ahead(self) -> str:
        return self.text[self.position : self.position + 1]

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return match

    def take_styled(self, style: str) -> str:
        """A run of Unicode superscripts or subscripts, in ordinary characters."""
        start = self.position
        while _styled(self.ahead(), style):
            self.position += 1
        return _plain(self.text[start : self.position])

    def fail(self, position: int, cause: str, fix: str = "") -> NoReturn:
        refuse(self.text, position, cause, fix)

    def emit(self, start: int, *symbols: str) -> None:
        for symbol in symbols:
            self.nesting += (symbol in BRACKETS) - (symbol in BRACKETS.values())
            if self.nesting > MAX_NESTING:
                self.fail(start, f"brackets are nested more than {MAX_NESTING} deep")
            kind: Literal["number", "symbol"] = "number" if symbol.isdecimal() else "symbol"
            self.tokens.append(Token(kind, symbol, start, self.position))

    def token(self, start: int) -> None:
        if self.latex and (match := self.take(_THOUSANDS)):
            self.emit(start, "".join(filter(str.isdecimal, match[0])))
        elif match := self.take(_NUMERAL):
            if self.latex and match[2] and match[1] != "1":
                self.fail(start, f"{match[0][:20]} is ambiguous in LaTeX", r"write \cdot 10^{...} or \cdot e")
            self.tokens.append(Token("number", match[0], start, self.position))
        elif self.boolean and (match := self.take(_BOOLEAN_SYMBOL)):
            self.emit(start, BOOLEAN_SYMBOLS[match[0]])
        elif self.tokens and self.tokens[-1].text == "in" and (match := self.take(_REALS)):
            if match[2]:
                self.fail(start, "some authors count 0 in this set", "write x > 0 or x >= 0")
            low = ("(" if match[1] == ">" else "[", "0") if match[1] else ("(", "-", r"\infty")
            self.emit(start, *low, ",", r"\infty", ")")
        elif self.latex and self.take(_DERIVATIVE):
            self.fail(start, "this looks like a derivative", r"write it out, or put \cdot after the d")
        elif not self.text[start].isascii() and self.small_print(start):
            pass
        elif match := self.take(_SUM_SIGN):
            self.emit(start, r"\sum" if match[0] in ("Σ", r"\Sigma") else r"\prod")
        elif match := self.take(_LOGARITHM):
            self.emit(start, SYMBOLS[match[0]])
        elif not self.name(start):
            self.symbol(start)

    def small_print(self, start: int) -> bool:
        """Spell out x², log₂ and ½."""
        if _styled(self.ahead(), "<fraction>"):
            top, _, bottom = _plain(self.ahead()).partition("⁄")
            self.position += 1
            self.emit(start, r"\frac", "{", top, "}", "{", bottom or "}", "}")
            return True
        for style, sign in (("<super>", "^"), ("<sub>", "_")):
            if script := self.take_styled(style):
                self.emit(start, sign, "{")
                try:
                    inner = _Scanner(script.replace("ɛ", "ε"), True, False, ()).scan()[:-1]
                except InputError:
                    self.fail(start, "cannot read the small print", f"write it after {sign}")
                self.tokens += [token._replace(start=start, end=self.position) for token in inner]
                self.emit(start, "}")
                return True
        return False

    def symbol(self, start: int) -> None:
        sized = self.take(_SIZED)
        match = self.take(_ANNOTATED) or self.take(_SYMBOL)
        spelling = "".join(match[match.lastindex or 0].split()) if match else ""
        symbol = SYMBOLS.get(spelling)
        if sized and symbol == "|" and (side := sized[1] or sized[2]):
            symbol = rf"\{side[0]}vert"
        if spelling == "." and not sized and not self.skip():
            symbol = "."
        if spelling == "!=" and self.text[start - 1 : start].strip() and self.may_be_factorial():
            self.fail(start, "'!=' is ambiguous here", "put a space before it, or after a factorial")
        if symbol is None:
            shown = spelling[:30] if spelling.isprintable() else ascii(spelling)
            self.fail(start, f"cannot read {shown or 'the end'}", ADVICE.get(spelling, UNKNOWN))
        self.emit(start, symbol)

    def may_be_factorial(self) -> bool:
        """Could the != here, which touches its left side, be the end of n! = ...?"""
        numeral = bool(self.tokens) and self.tokens[-1].kind == "number"
        return not self.boolean and (self.latex or self.ahead().isspace() or numeral or self.counts)

    @cached_property
    def counts(self) -> bool:
        return bool(re.search("!(?!=)|factorial|prod|binom|∏", self.text))

    def name(self, start: int) -> bool:
        """Read a name with its accents, subscripts and primes, or a word of the language."""
        if self.ahead() == "_" and (self.latex or self.text[start - 1 : start].isalnum()):
            return False
        accent = self.take(_ACCENT)
        stem, kind = self.stem()
        if accent and (not stem or stem in SYMBOLS):
            self.fail(start, "an accent belongs on one letter", "give this a plain name")
        if not stem:
            return False
        if stem in SYMBOLS:
            self.emit(start, SYMBOLS[stem])
            return True
        if glued := _GLUED.fullmatch(stem):
            self.fail(start, f"{stem} would be a variable", f"write {glued[1]}({glued[2]})")
        parts = [stem, *self.decorations()]
        if accent:
            if accent[2] and not self.take(_CLOSE):
                self.fail(start, "an accent belongs on one letter", "give this a plain name")
            parts += [accent[1].replace("overline", "bar"), *self.decorations()]
        self.tokens.append(Token(kind, canonical(parts), start, self.position))
        return True

    def stem(self) -> tuple[str, Literal["name", "word", "set"]]:
        start, first = self.position, self.ahead()
        if not first.isascii():
            letter = SPELLINGS.get(first) or SPELLINGS.get(_plain(first), _plain(first))
            if not _RUN.fullmatch(letter) or (len(letter) > 1 and letter not in SPELLINGS):
                return "", "name"
            self.position += 1
            fancy = re.search("SCRIPT|DOUBLE-STRUCK|FRAKTUR|BLACK-LETTER", unicodedata.name(first))
            return letter, "set" if fancy and letter.isupper() else "name"
        if not self.latex or (self.boolean and first.isalpha()):
            match = self.take(_IDENTIFIER)
            return (match[0], "word" if is_word(match[0]) else "name") if match else ("", "name")
        if match := self.take(_SET):
            return match[1] or match[2] or match[3], "set"
        if match := self.take(_UPRIGHT):
            word = match[2] or match[3] or match[4]
            return word, "word" if match[1] and is_word(word) else "name"
        if (match := _COMMAND.match(self.text, start)) and match[1] in SPELLINGS:
            self.position = match.end()
            return match[1], "name"
        return self.letters(), "name"

    def letters(self) -> str:
        """In LaTeX: a known word, or else one letter of a product."""
        start = self.position
        if (match := _IDENTIFIER.match(self.text, start, start + 100)) and match[0] in self.words:
            self.position = match.end()
            return match[0]
        if not (match := _RUN.match(self.text, start)):
            return ""
        run = match[0]
        if run in SYMBOLS or (run in SPELLINGS and len(run) > 2):
            self.position = match.end()
            return run
        if len(run) > 1 and (_NO_PRODUCT.search(run) or self.mixed):
            name = f"\\{run}" if run in SPELLINGS else rf"\mathrm{{{run[:20]}}}"
            fix = f"write {name} for a name, or put spaces between the factors"
            self.fail(start, f"{run[:20]} is ambiguous in LaTeX", fix)
        self.position += 1
        return run[0]

    @cached_property
    def mixed(self) -> bool:
        """Does the LaTeX multiply with *, as plain text does?"""
        return "*" in _STAR.sub("", re.sub(_ENVIRONMENT, "", self.text))

    def decorations(self) -> list[str]:
        parts = []
        while True:
            start, first = self.position, self.ahead()
            if star := self.take(_STAR):
                parts.append("star" if star[0].startswith("^") else "ast")
            elif first == "_":
                self.position += 1
                parts.append(self.subscript(start))
            elif first in _ACCENTS:
                self.position += 1
                parts.append(_ACCENTS[first])
            elif script := self.take_styled("<sub>"):
                if not _ALPHANUMERIC.fullmatch(script := SPELLINGS.get(script, script)):
                    self.fail(start, "a subscript is part of a name", "use only letters and digits")
                parts.append(script)
            elif self.take(_PRIME):
                parts.append("prime")
            else:
                return parts

    def subscript(self, start: int) -> str:
        if self.latex and (digit := self.take(_LONE_DIGIT)):
            return digit[0]
        if self.ahead() != "{":
            piece = self.subscript_piece(start)
            bare = piece == self.text[start + 1 : self.position]
            if self.latex and bare and len(piece) > 1 and piece not in ("min", "max", *SPELLINGS):
                self.fail(start, "the subscript is ambiguous", "put it in braces")
            return piece
        self.position += 1
        self.take(_ROMAN)
        pieces = [self.subscript_piece(start)]
        while not self.take(_CLOSE):
            if self.ahead() == ",":
                self.position += 1
                pieces.append("_")
            pieces.append(self.subscript_piece(start))
        return "".join(pieces)

    def subscript_piece(self, start: int) -> str:
        self.take(_SPACE)
        if match := self.take(_ALPHANUMERIC):
            return match[0]
        if (match := _COMMAND.match(self.text, self.position)) and match[1] in ("min", "max"):
            self.position = match.end()
            return match[1]
        if not (piece := self.stem()[0]):
            self.fail(start, "a subscript is part of a name", "use only letters and digits")
        return SPELLINGS.get(piece, piece)
