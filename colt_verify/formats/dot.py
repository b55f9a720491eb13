"""DFAs in Graphviz's DOT language, as AALpy and LearnLib write them.

An accepting state is a double circle, an edge's label is its symbol, and an unlabeled arrow marks the start.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, NoReturn

from colt_verify.concepts.automata import DFA
from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, read_text

MAX_NESTING = 50
MAX_TRANSITIONS = 100_000_000  # once the missing ones are filled in

_GAP = r"(?:\s+|//[^\n]*|/\*.*?(?:\*/|\Z)|#[^\n]*)*+"
_NAME = r'(?>"(?:[^"\\]++|\\.)*+"|-?(?:\d++\.\d*|\.\d+)|-?\w+)'
_TOKEN = re.compile(rf"{_GAP}({_NAME}|->|--|.|\Z)", re.DOTALL)
# Nearly every statement of a large file has this form, and is read in one step.
_COMMON = re.compile(
    rf"(?!(?i:node|edge|graph|subgraph)\b)(\w++)\s*+(?:->\s*+(\w++)\s*+)?\[((?:\w++={_NAME}[, ]*+)*+)\];\s*+",
    re.DOTALL,
)
_SETTING = re.compile(rf"(\w+)=({_NAME})", re.DOTALL)
_SILENT = ("", "ε", "ϵ", "λ", "&epsilon;")
_INVISIBLE = ("none", "point", "plaintext", "plain")

Attributes = dict[str, str]


def dot_text(dfa: DFA) -> str:
    """One statement per line and one edge per symbol, which is what AALpy reads."""
    for symbol in dfa.alphabet:
        if symbol in _SILENT or _symbols(symbol) != [symbol] or re.search(r'["\\]|./.', symbol):
            raise InputError(f"the symbol {symbol!r} would be misread as a DOT label: rename it")
    names = [f"s{q}" for q in range(dfa.size)]
    shape = ("", ", shape=doublecircle")
    parts = ["".join([f'{s} [label="{s}"{shape[q in dfa.accepting]}];\n' for q, s in enumerate(names)])]
    for i, symbol in enumerate(dfa.alphabet):
        rows, label = zip(names, dfa.delta, strict=True), f' [label="{symbol}"];\n'
        parts.append("".join([f"{s} -> {names[row[i]]}{label}" for s, row in rows]))
    return "".join(
        ["digraph dfa {\n", *parts, '__start0 [label="", shape=none];\n__start0 -> s0 [label=""];\n}\n']
    )


def read_dot(path: FilePath) -> DFA:
    return parse_dot(read_text(path), str(path))


def parse_dot(text: str, source: str = "the DOT text") -> DFA:
    """The DFA that the text draws. Missing transitions lead to one more state, which rejects."""
    graph = _Graph(text, source)
    graph.read()
    marker, start = _start(graph)
    names = [start, *(name for name in graph.nodes if name not in (start, marker))]
    states = {name: q for q, name in enumerate(names)}
    accepting = frozenset(q for name, q in states.items() if _is_accepting(graph.nodes[name]))
    edges = [edge for edge in graph.edges if edge.tail != marker]
    symbols = {label: _symbols(label) for label in {edge.label for edge in edges}}
    _refuse_outputs(graph, edges, bool(accepting))
    alphabet = tuple(sorted({symbol for listed in symbols.values() for symbol in listed}))
    if len(states) * len(alphabet) > MAX_TRANSITIONS:
        raise InputError(f"{source}: the DFA has more than {MAX_TRANSITIONS:,} transitions")
    sink, column = len(states), {symbol: i for i, symbol in enumerate(alphabet)}
    delta = [[sink] * len(alphabet) for _ in range(sink + 1)]
    for tail, head, label, place in edges:
        row, target = delta[states[tail]], states[head]
        for symbol in symbols[label]:
            if symbol in _SILENT:
                graph.fail(f"{tail} -> {head} reads no symbol: in a DFA each edge does", place)
            if row[column[symbol]] not in (sink, target):
                graph.fail(f"{tail} has two edges for {symbol!r}: a DFA has at most one", place)
            row[column[symbol]] = target
    size = sink + any(sink in row for row in delta[:sink])
    return DFA(alphabet, tuple(map(tuple, delta[:size])), accepting)


def _symbols(label: str) -> list[str]:
    return [label] if label == "," else [part.strip() for part in re.split(r",\s*|\\n|\n", label.strip())]


def _unquoted(name: str) -> str:
    return name[1:-1].replace("\\\n", "").replace('\\"', '"') if name[0] == '"' else name


def _settings(listed: str) -> Attributes:
    return {key.lower(): _unquoted(value) for key, value in _SETTING.findall(listed)}


def _label(edge: Attributes) -> str | None:
    """None for an invisible edge, which only guides the layout."""
    return edge.get("label") or (None if "invis" in edge.get("style", "") else "")


def _is_accepting(node: Attributes) -> bool:
    return node.get("shape", "").lower().startswith("double") or node.get("peripheries") == "2"


def _start(graph: "_Graph") -> tuple[str, str]:
    """The node that only marks the start, and the state that it points to."""
    entered = {edge.head for edge in graph.edges}

    def marks(edge: _Edge) -> bool:
        node = graph.nodes[edge.tail]
        hidden = node.get("shape", "").lower() in _INVISIBLE or "invis" in node.get("style", "")
        silent = edge.label.strip().lower() in ("", "start")
        return edge.tail.startswith("__start") or (hidden and silent)

    first = (edge for edge in graph.edges if edge.tail not in entered)
    arrows = list({(edge.tail, edge.head): edge for edge in first if marks(edge)}.values())
    if not arrows:
        raise InputError(f"{graph.source} marks no start state: add a line such as __start0 -> s0;")
    if len(arrows) > 1:
        graph.fail("a second start state: a DFA has one", arrows[1].place)
    return arrows[0].tail, arrows[0].head


def _refuse_outputs(graph: "_Graph", edges: list["_Edge"], accepts: bool) -> None:
    fix = "a DFA has one symbol on each edge, and shape=doublecircle on its accepting states"
    slashed = [edge for edge in edges if "/" in edge.label[1:-1]]
    if slashed and (len(slashed) == len(edges) or not accepts):
        graph.fail(
            f"{slashed[0].label!r} is input/output, so this is a Mealy machine: {fix}", slashed[0].place
        )
    for name, node in graph.nodes.items():
        if not accepts and re.search(r"[|/]", node.get("label", "")):
            raise InputError(f"{graph.source}: {name} has an output, so this is a Moore machine: {fix}")


class _Edge(NamedTuple):
    tail: str
    head: str
    label: str
    place: int


@dataclass
class _Graph:
    """A reader for the grammar at graphviz.org/doc/info/lang.html, without HTML labels."""

    text: str
    source: str
    nodes: dict[str, Attributes] = field(default_factory=dict)
    edges: list[_Edge] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.seek(0)

    def seek(self, place: int) -> None:
        match = _TOKEN.match(self.text, place)
        self.token, self.place = (match[1], match.start(1)) if match else ("", place)

    def fail(self, message: str, place: int) -> NoReturn:
        line = self.text.count("\n", 0, place) + 1
        raise InputError(f"{self.source}, line {line}: {message}")

    def unexpected(self, wanted: str) -> NoReturn:
        found = {"": "the end of the file", "<": "an HTML label"}.get(self.token, repr(self.token[:40]))
        self.fail(f"expected {wanted}, but found {found}", self.place)

    def take(self) -> str:
        token = self.token
        self.seek(self.place + len(token))
        return token

    def accept(self, *words: str) -> bool:
        found = self.token.lower() in words
        if found:
            self.take()
        return found

    def name(self) -> str:
        if not re.fullmatch(_NAME, self.token, re.DOTALL):
            self.unexpected("a name, or a text in quotes")
        return _unquoted(self.take())

    def read(self) -> None:
        self.accept("strict")
        if not self.accept("digraph"):
            self.unexpected("'digraph'")
        self.block({"node": {}, "edge": {}}, 0)
        self.accept(";")
        if self.token:
            self.unexpected("the end of the file")

    def block(self, outer: dict[str, Attributes], depth: int) -> list[str]:
        """Reads `name { statements }`, and gives the nodes named in it."""
        if depth > MAX_NESTING:
            self.fail(f"subgraphs are nested more than {MAX_NESTING} deep", self.place)
        if self.token != "{":
            self.name()
        if not self.accept("{"):
            self.unexpected("'{'")
        defaults, named = dict(outer), []
        while not self.accept("}"):
            if (kind := self.token.lower()) in ("node", "edge", "graph"):
                self.take()
                defaults[kind] = defaults.get(kind, {}) | self.attributes()
            elif not self.accept(";"):
                named += self.common_statements(defaults) or self.statement(defaults, depth)
        return list(dict.fromkeys(named))

    def common_statements(self, defaults: dict[str, Attributes]) -> list[str]:
        place, named, nodes = self.place, list[str](), self.nodes
        labels: dict[str, str | None] = {}
        while match := _COMMON.match(self.text, place):
            tail, head, listed = match.groups()
            nodes.setdefault(tail, defaults["node"])
            if head is None:
                nodes[tail] = nodes[tail] | _settings(listed)
            else:
                nodes.setdefault(head, defaults["node"])
                if listed not in labels:
                    labels[listed] = _label(defaults["edge"] | _settings(listed))
                if (label := labels[listed]) is not None:
                    self.edges.append(_Edge(tail, head, label, place))
            named += tail, head or tail
            place = match.end()
        self.seek(place)
        return named

    def statement(self, defaults: dict[str, Attributes], depth: int) -> list[str]:
        place, ends = self.place, [self.end(defaults, depth)]
        while self.accept("->"):
            ends.append(self.end(defaults, depth))
        attributes = self.attributes()
        if len(ends) == 1:
            for name in ends[0]:
                self.nodes[name] = self.nodes[name] | attributes
        if (label := _label(defaults["edge"] | attributes)) is not None:
            for tails, heads in pairwise(ends):
                if len(self.edges) + len(tails) * len(heads) > len(self.text):
                    self.fail("the subgraphs make too many edges: write them one by one", place)
                self.edges += [_Edge(tail, head, label, place) for tail in tails for head in heads]
        return [name for end in ends for name in end]

    def end(self, defaults: dict[str, Attributes], depth: int) -> list[str]:
        """A subgraph or a list of nodes; none for an assignment such as rankdir=LR."""
        if self.accept("subgraph") or self.token == "{":
            return self.block(defaults, depth + 1)
        names: list[str] = []
        while not names or self.accept(","):
            names.append(self.name())
            if self.accept("="):
                self.name()
                return []
            while self.accept(":"):  # a port
                self.name()
            self.nodes.setdefault(names[-1], defaults["node"])
        return names

    def attributes(self) -> Attributes:
        found = {}
        while self.accept("["):
            while not self.accept("]"):
                key = self.name()
                if not self.accept("="):
                    self.unexpected("'='")
                found[key.lower()] = self.name()
                self.accept(",", ";")
        return found
