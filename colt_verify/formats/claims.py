"""Files of bounds: TOML for people, and JSON Lines for programs. docs/claims.md describes both."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, read_text
from colt_verify.formulas.grammar.terms import Definition
from colt_verify.formulas.grammar.tokens import tokenize
from colt_verify.formulas.latex import typeset
from colt_verify.formulas.parser import (
    parse_assumption,
    parse_claim,
    parse_definition,
    parse_name,
    refuse_mixed_spellings,
)
from colt_verify.formulas.syntax import RELATIONS, Apply, Node, variables
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.chain import Chain
from colt_verify.suite.claim import EXPECTATIONS, Claim, Erratum

VERSION = 1

_FILE_KEYS = ("version", "define", "assume", "int", "claims")
_CLAIM_KEYS = ("claim", "steps", "assume", "int", "expected", "statement", "source", "repair")
_LINE_KEYS = ("version", "id", "truth", *_CLAIM_KEYS)
_SYNONYMS = {"expect": "expected", "integers": "int", "assumptions": "assume", "definitions": "define"}
# What is left of \frac, \beta, \tau, \rho or \nu between double quotes.
_EATEN_BACKSLASH = re.compile(
    r"[\b\f]|\t(au|heta|imes|anh|ext|frac|ilde)|\r(ho|ight|ceil|floor|vert)|\n(u|eq|eg|e(?= ))(?![A-Za-z])"
)
_QUOTING = "LaTeX goes in 'single quotes' in TOML, and needs doubled backslashes in JSON"

Table = dict[str, Any]


@dataclass
class _Shared:
    """What a file declares for all its claims."""

    definitions: dict[str, Definition] = field(default_factory=dict)
    assumptions: list[Node] = field(default_factory=list)
    integers: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # formulas with variables of the claims, as typed


def read_claims(path: FilePath) -> list[Claim]:
    """The claims of a .toml or .jsonl file. Every formula is read now, so that a slip stops the run early."""
    text = read_text(path)
    with _at(str(path)):
        try:
            claims = list(_from_lines(text) if Path(path).suffix.lower() == ".jsonl" else _from_toml(text))
        except RecursionError:
            raise InputError("the data is nested too deeply") from None
        names = {claim.id for claim in claims}
        for claim in claims:
            if claim.erratum and claim.erratum.repair not in names:
                raise InputError(f"claim {claim.id}: its repair, {claim.erratum.repair}, is not in the file")
    return claims


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _from_toml(text: str) -> Iterator[Claim]:
    try:
        document = tomllib.loads(text, parse_float=str)  # decimals stay exact
    except ValueError as error:
        raise InputError(f"not valid TOML: {error}" + f"; {_QUOTING}" * ("\\" in str(error))) from None
    _require_version(document)
    document = _table(document, _FILE_KEYS, "; a claim begins with [claims.NAME]")
    assumptions = _texts(document, "assume")
    shared = _Shared(integers=_integers(document), texts=list(assumptions))
    definitions = document.get("define", {})
    if not isinstance(definitions, dict):
        raise InputError('definitions go under [define], as in "kl(p, q)" = "..."')
    for head in definitions:
        with _at(f"definition of {head}"):
            name, definition = parse_definition(head, _text(definitions, head), shared.definitions)
            if name in shared.definitions or any(name in d.free for d in shared.definitions.values()):
                raise InputError(f"{name} is defined or used above: define it once, before its first use")
            if name in definition.free:
                raise InputError("a definition cannot use itself")
            shared.definitions[name] = definition
            shared.texts += [_text(definitions, head)] if definition.free else []
    with _at("assume"):
        shared.assumptions = [
            part for text in assumptions for part in _separate(parse_assumption(text, shared.definitions))
        ]
    for name, table in _named_tables(document.get("claims", {}), ()):
        with _at(f"claim {name}"):
            yield _claim(name, _table(table, _CLAIM_KEYS), shared)


def _named_tables(table: Any, names: tuple[str, ...]) -> Iterator[tuple[str, Table]]:
    """TOML reads [claims.lemma-3.1] as tables within tables; the name is put together again."""
    if not isinstance(table, dict) or (not names and not all(isinstance(v, dict) for v in table.values())):
        raise InputError("each claim begins with a line [claims.NAME]")
    own = {key: value for key, value in table.items() if not isinstance(value, dict)}
    if own or (names and not table):
        yield ".".join(names), own
    for key, value in table.items():
        if key not in own:
            yield from _named_tables(value, (*names, key))


def _from_lines(text: str) -> Iterator[Claim]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        with _at(f"line {number}"):
            try:
                pairs = json.loads(line, object_pairs_hook=_distinct_keys)
            except ValueError as error:
                cause = str(error).replace("line 1 ", "")
                fix = _QUOTING if "escape" in cause else "write one JSON object on each line"
                raise InputError(f"not valid JSON ({cause}): {fix}") from None
            if not isinstance(pairs, dict):
                raise InputError('write one JSON object on each line, such as {"claim": "x^2 >= 0"}')
            # Other keys are the user's own, unless they look like slips.
            slips = {key: v for key, v in pairs.items() if _nearest(key, (*_LINE_KEYS, *_SYNONYMS), 0.75)}
            row = _table({key: value for key, value in slips.items() if value is not None}, _LINE_KEYS)
            _require_version(row)
            if "truth" in row:
                if "expected" in row:
                    raise InputError("give truth or expected, not both")
                row["expected"] = row["truth"]
            yield _claim(_text(row, "id").strip() or f"line-{number}", row, _Shared())


def _distinct_keys(pairs: Sequence[tuple[str, Any]]) -> Table:
    if len(table := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return table


def _require_version(table: Table) -> None:
    if str(version := table.get("version", VERSION)) not in (str(VERSION), f"{VERSION}.0"):
        raise InputError(
            f"this is format version {version}, and this release reads {VERSION}: upgrade colt-verify"
        )


def _nearest(key: str, keys: Sequence[str], cutoff: float) -> list[str]:
    word = key.strip().lower()
    return [word] if word in keys else get_close_matches(word, keys, 1, cutoff)


def _table(table: Table, keys: Sequence[str], advice: str = "") -> Table:
    """The table under its standard keys. A key that was passed over could change a verdict."""
    standard: Table = {}
    for key, value in table.items():
        name = _SYNONYMS.get(word := key.strip().lower(), word)
        if name not in keys:
            raise InputError(f"unknown key '{key}': the keys are {', '.join(keys)}{advice}")
        if name in standard:
            raise InputError(f"{name} is given twice")
        standard[name] = value
    return standard


def _text(table: Mapping[str, Any], key: str) -> str:
    value = table.get(key, "")
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{key} must be text in quotes")
    text = str(value)
    if eaten := _EATEN_BACKSLASH.search(text):
        raise InputError(f"in {key}, {json.dumps(eaten[0])} was read as a control character: {_QUOTING}")
    return text.encode(errors="replace").decode()  # JSON can hold half a surrogate pair


def _texts(table: Table, key: str) -> list[str]:
    """One text, or a list of them."""
    items = value if isinstance(value := table.get(key, []), list) else [value]
    return [text for item in items if (text := _text({key: item}, key)).strip()]


def _integers(table: Table) -> list[str]:
    with _at("int"):
        return [parse_name(name) for text in _texts(table, "int") for name in text.split(",") if name.strip()]


def _claim(name: str, table: Table, shared: _Shared) -> Claim:
    if ("claim" in table) == ("steps" in table):
        raise InputError("give either claim or steps")
    text = _text(table, "claim") if "claim" in table else _chain_text(_texts(table, "steps"), shared)
    claim, texts = parse_claim(text, shared.definitions), _texts(table, "assume")
    with _at("assume"):
        own = [parse_assumption(assumption, shared.definitions) for assumption in texts]
    refuse_mixed_spellings([text, *texts, *shared.texts], shared.definitions)
    assumptions = (*_bearing_on(variables(claim, *own), shared.assumptions), *own)
    integers = [name for name in variables(claim, *assumptions) if name in shared.integers]
    check = (Bound if "claim" in table else Chain)(claim, assumptions, (*integers, *_integers(table)))
    reading, repair = typeset(check.statement), _text(table, "repair")
    return Claim(
        name,
        _text(table, "statement") or reading,
        check,
        source=_text(table, "source"),
        expected=_expectation(table.get("expected", not repair)),
        erratum=Erratum("wrong", repair) if repair else None,
    )


def _chain_text(steps: Sequence[str], shared: _Shared) -> str:
    for number, step in enumerate(steps[1:], 2):
        with _at(f"line {number} of steps"):
            if tokenize(step, words=shared.definitions)[0].text not in RELATIONS:
                raise InputError('it must begin with a relation, as in ["a", "<= b", "== c"]')
    return "\n".join(steps)


def _separate(assumption: Node) -> list[Node]:
    """The parts of `x > 0, y > 0`, so that a claim about x alone is not tied to y."""
    parts = assumption.args if isinstance(assumption, Apply) and assumption.op == "and" else ()
    apart = sum(len(variables(part)) for part in parts) == len(variables(assumption))
    return list(parts) if parts and apart and all(map(variables, parts)) else [assumption]


def _bearing_on(names: Sequence[str], assumptions: Sequence[Node]) -> list[Node]:
    """The assumptions that are linked to these variables, directly or through one another."""
    linked, mentions = set(names), [set(variables(assumption)) for assumption in assumptions]
    while more := {name for used in mentions if used & linked for name in used} - linked:
        linked |= more
    return [a for a, used in zip(assumptions, mentions, strict=True) if used <= linked]


def _expectation(value: Any) -> str:
    word = str(value).strip().lower()
    if word not in ("true", *EXPECTATIONS):
        raise InputError(f"cannot expect '{value}': use {', '.join(EXPECTATIONS)}")
    return "holds" if word == "true" else word
