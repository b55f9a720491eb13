"""The user's formulas, moduli and circuits: as text, as files or as data."""

import os
import re
from collections.abc import Mapping
from random import Random
from typing import Any, TypeVar

from colt_verify.concepts.circuits import Circuit
from colt_verify.concepts.formulas import Formula, from_syntax, width
from colt_verify.concepts.samples import variable_names
from colt_verify.errors import InputError
from colt_verify.formats.aiger import MAX_INPUTS, read_aiger
from colt_verify.formats.files import read_text
from colt_verify.formulas import syntax
from colt_verify.formulas.parser import parse_boolean

from .keys import Key, factored, generate_key

T = TypeVar("T")


def chosen(option: str, value: object, choices: Mapping[str, T]) -> T:
    if (name := str(value).lower()) not in choices:
        raise InputError(f"there is no {option} called {value!r}: use {' or '.join(choices)}")
    return choices[name]


def whole(option: str, value: object, least: int, most: int) -> int:
    if not isinstance(value, int) or not least <= value <= most:
        raise InputError(f"{option} is {value!r}: give a whole number from {least:,} to {most:,}")
    return value


def _text(source: Any) -> tuple[str, str]:
    """The text, or the content of the file that it names; and how a message about it begins."""
    source = source if isinstance(source, os.PathLike) else str(source)
    if isinstance(source, os.PathLike) or os.path.exists(source) or re.fullmatch(r"\S+\.[A-Za-z]+", source):
        if not (text := re.sub(r"(?m)^[ \t]*#.*", "", read_text(source)).strip()):
            raise InputError(f"{source} is empty: write the instance in it")
        return text, f"{source}: "
    return source, ""


def named_formula(source: Any, variables: int | str | None = None) -> tuple[Formula, tuple[str, ...]]:
    """`variables` is their number, for x1, ..., xn; or their names in order, between commas."""
    if isinstance(variables, str):
        names = tuple(name.strip() for name in variables.split(","))
        if not all(names) or len(set(names)) < len(names):
            raise InputError(f"variables is {variables!r}: give a number, or distinct names between commas")
    else:
        names = () if variables is None else variable_names(whole("variables", variables, 1, MAX_INPUTS))
    if isinstance(source, Formula):
        if names and len(names) < width(source):
            raise InputError(f"the formula has {width(source)} variables, but only {len(names)} are given")
        return source, names or variable_names(width(source))
    if isinstance(source, syntax.Node):
        return from_syntax(source, names)
    text, place = _text(source)
    try:
        return from_syntax(parse_boolean(text), names)
    except InputError as error:
        raise InputError(f"{place}{error}") from None


def key_of(source: Any, seed: int = 0) -> Key:
    """From a modulus such as 55, its factors such as 5*11, or a size such as bits=32."""
    if isinstance(source, Key):
        return source
    text, place = _text(source)
    number = r"\s*([0-9]{1,700})\s*"
    if match := re.fullmatch(rf"(?i)\s*bits\s*={number}", text):
        return generate_key(int(match[1]), Random(seed))
    if match := re.fullmatch(rf"(?i)(?:\s*N\s*=)?{number}(?:[*x×,;\s]{number})?", text):
        return Key(*sorted(map(int, match.groups()))) if match[2] else factored(int(match[1]))
    raise InputError(f"{place}{text[:40]!r} is no modulus: give N as 55, its factors as 5*11, or bits=32")


def circuit_in(source: Any) -> Circuit:
    return source if isinstance(source, Circuit) else read_aiger(source)
