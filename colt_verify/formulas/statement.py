"""A bound as a whole: a claim, its assumptions, and which variables are integers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from colt_verify.errors import InputError
from colt_verify.formulas.parser import parse_assumption, parse_claim, parse_name, refuse_mixed_spellings
from colt_verify.formulas.printer import show
from colt_verify.formulas.syntax import Node, is_proposition, variables

Formula = Any  # text, a syntax tree or a SymPy expression


@dataclass(frozen=True)
class Statement:
    claim: Node
    assumptions: tuple[Node, ...] = ()
    integers: frozenset[str] = frozenset()

    @property
    def variables(self) -> tuple[str, ...]:
        return variables(self.claim, *self.assumptions)

    def __str__(self) -> str:
        integers = [name for name in self.variables if name in self.integers]
        reals = [name for name in self.variables if name not in self.integers]
        kinds = [
            f"{kind} {', '.join(names)}" for kind, names in (("real", reals), ("integer", integers)) if names
        ]
        scope = [f"for all {' and '.join(kinds)}"] if kinds else []
        scope += [f"with {', '.join(map(show, self.assumptions))}"] if self.assumptions else []
        return f"{' '.join(scope)}: {show(self.claim)}" if scope else show(self.claim)

    def as_json(self) -> dict[str, Any]:
        return {
            "claim": show(self.claim),
            "assume": list(map(show, self.assumptions)),
            "int": sorted(self.integers),
        }


def read_statement(
    claim: Formula, assume: Iterable[Formula] = (), integers: str | Iterable[str] = ()
) -> Statement:
    """`integers` is a list of names, or one text such as "m,d"."""
    formulas = [claim, *_several(assume)]
    listed = map(str, _several(integers))
    names = {parse_name(name.strip()) for text in listed for name in text.split(",") if name.strip()}
    nodes: list[Node] = []
    implied: list[Node] = []
    for formula in formulas:
        if isinstance(formula, str):
            nodes.append((parse_assumption if nodes else parse_claim)(formula))
        elif isinstance(formula, Node):
            nodes.append(formula)
        else:
            from colt_verify.formulas.from_sympy import from_sympy, known_to_sympy

            nodes.append(from_sympy(formula))
            known = known_to_sympy(formula)
            names |= set(known.integers)
            implied += known.assumptions
        if not is_proposition(nodes[-1]):
            raise InputError(f"{show(nodes[-1])} is a number: a claim or an assumption compares numbers")
    refuse_mixed_spellings(formula for formula in formulas if isinstance(formula, str))
    if unused := names - set(variables(*nodes)):
        raise InputError(
            f"{', '.join(sorted(unused))} is declared an integer, but the variables are: "
            f"{', '.join(variables(*nodes)) or 'none'}"
        )
    return Statement(nodes[0], tuple(dict.fromkeys(implied + nodes[1:])), frozenset(names))


def _several(given: Any) -> Iterable[Any]:
    return given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
