"""Samples of words, as in Abbadingo (a header, then `LABEL LENGTH SYMBOL...`) or StaMinA (`+ SYMBOL...`)."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from colt_verify.concepts.automata import Word, WordSample, characteristic_sample
from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, read_text

LABELS = {"1": True, "0": False, "-1": None, "?": None}  # None: don't care
SIGNS = {"+": True, "-": False, "−": False, "?": None}
NUMBER = re.compile(r"[0-9]{1,18}")
MOST_TRANSITIONS = 5000  # of a DFA that stands for a sample

Row = tuple[int, list[str]]  # a line's number and fields
Example = tuple[int, Word, bool | None]  # a line's number, word and label


def word_sample(source: Any) -> WordSample:
    """From a file, or from pairs (word, label). A word is a sequence of symbols, or a string of letters."""
    if isinstance(source, str | os.PathLike):
        return read_words(source)
    if isinstance(source, WordSample):
        if strangers := {symbol for word in source.words for symbol in word} - set(source.alphabet):
            raise InputError(f"the symbol {min(strangers)!r} is not in the sample's alphabet")
        return source
    try:
        pairs = source.items() if isinstance(source, Mapping) else source
        examples = [(tuple(map(str, word)), label) for word, label in pairs]
    except (TypeError, ValueError):
        raise InputError("give the sample as a file or as pairs (word, label), like ('abba', True)") from None
    for i, (_, label) in enumerate(examples, 1):
        if label not in (0, 1):
            raise InputError(f"example {i} has the label {label!r}: a label is True, False, 1 or 0")
    return WordSample.of(_alphabet(word for word, _ in examples), examples)


def read_words(path: FilePath) -> WordSample:
    text = read_text(path)
    if re.search(r"^\s*(strict\s+)?digraph\b", text, re.IGNORECASE | re.MULTILINE):
        return _standing_for_automaton(text, path)
    split = ((n, _fields(line)) for n, line in enumerate(text.split("\n"), 1))
    rows = [(n, fields) for n, fields in split if fields and not fields[0].startswith(("#", "//"))]
    start = next((i for i, row in enumerate(rows) if not _is_title(row)), len(rows))
    if start == len(rows):
        raise InputError(f"{path} holds no labeled words: expected lines like '1 3 a b a' or '+ a b a'")
    notes = [f"skipped the title on line {n}: {' '.join(fields)[:60]!r}" for n, fields in rows[:start]]
    examples = (_signed if rows[start][1][0] in SIGNS else _counted)(path, rows[start:])
    known = [(n, word, label) for n, word, label in examples if label is not None]
    if len(known) < len(examples):
        if not known:
            raise InputError(f"no word in {path} has a label: give the training set, not the test set")
        if not any(label is False for _, _, label in known) and any(row[0] == "-1" for _, row in rows):
            raise InputError(
                f'{path} has the labels 1 and -1 only, and -1 means "don\'t care": '
                "write 0 for a rejected word, or delete the lines without a label"
            )
        notes.append(f'left out {len(examples) - len(known)} words whose label is "don\'t care"')
    return WordSample(
        _alphabet(word for _, word, _ in examples),
        tuple(word for _, word, _ in known),
        tuple(label for _, _, label in known),
        tuple(n for n, _, _ in known),
        tuple(notes),
    )


def abbadingo_text(sample: WordSample) -> str:
    """Symbols are written as their positions in the alphabet, as other tools expect."""
    column = {symbol: str(a) for a, symbol in enumerate(sample.alphabet)}
    lines = (
        " ".join([f"{label:d}", str(len(word)), *map(column.__getitem__, word)]) for word, label in sample
    )
    return "\n".join([f"{len(sample)} {len(sample.alphabet)}", *lines]) + "\n"


def _standing_for_automaton(text: str, path: FilePath) -> WordSample:
    from colt_verify.formats.dot import parse_dot

    dfa = parse_dot(text, os.fspath(path))
    if dfa.size * len(dfa.alphabet) > MOST_TRANSITIONS:
        raise InputError(f"{path} has over {MOST_TRANSITIONS:,} transitions, too many to turn into words")
    sample = characteristic_sample(dfa)
    note = f"this is a DFA, so the sample is {len(sample):,} words that determine its language"
    return replace(sample, notes=(note,))


def _fields(line: str) -> list[str]:
    """A comma or semicolon separates only if it follows the first field at once; else it is a symbol."""
    separator = re.match(r"\s*[^\s,;]*([,;])", line)
    return (line.replace(separator[1], " ") if separator else line).split()


def _is_title(row: Row) -> bool:
    """Prose above the data. A line that could be an example with a mistyped label is none."""
    first, *rest = row[1]
    like_symbols = rest and all(len(field) == 1 or field.isdecimal() for field in rest)
    return first[0].isalpha() and len(first) > 1 and not like_symbols


def _signed(path: FilePath, rows: list[Row]) -> list[Example]:
    for n, (sign, *_) in rows:
        if sign not in SIGNS:
            raise InputError(f"{path}, line {n}: expected +, - or ? and a space, found {sign[:40]!r}")
    examples = [(n, tuple(word), SIGNS[sign]) for n, (sign, *word) in rows]
    if all(len(word) <= 1 for _, word, _ in examples):
        for n, word, _ in examples:
            if word and len(word[0]) > 1:
                raise InputError(
                    f"{path}, line {n}: {word[0][:40]!r} may be one symbol or several; put spaces between "
                    "the symbols, or give each word's length as in '1 3 a b a'"
                )
    return examples


def _counted(path: FilePath, rows: list[Row]) -> list[Example]:
    n, first = rows[0]
    header = len(first) == 2 and all(map(NUMBER.fullmatch, first)) and first not in (["0", "0"], ["1", "0"])
    examples = [_example(path, row) for row in rows[header:]]
    if header and int(first[0]) != len(examples):  # a file cut short would give too small a DFA
        raise InputError(
            f"{path}, line {n}: the header announces {first[0]} words, but {len(examples)} follow; "
            "correct the header or delete it"
        )
    if header and len(alphabet := _alphabet(word for _, word, _ in examples)) > int(first[1]):
        raise InputError(
            f"{path}, line {n}: the header announces {first[1]} symbols, but the words use {len(alphabet)} "
            f"({' '.join(alphabet[:12])}); correct the words or the header"
        )
    return examples


def _example(path: FilePath, row: Row) -> Example:
    n, (label, *rest) = row
    if label not in LABELS:
        raise InputError(
            f"{path}, line {n}: the label is {label[:40]!r}; expected 1, 0, or -1 for don't care"
        )
    if not rest or not NUMBER.fullmatch(rest[0]):
        raise InputError(f"{path}, line {n}: expected the word's length after its label, as in '1 3 a b a'")
    if int(rest[0]) != len(rest) - 1:
        raise InputError(
            f"{path}, line {n}: the length is given as {rest[0]}, but {len(rest) - 1} symbols follow; "
            "correct it, and put spaces between the symbols"
        )
    return n, tuple(rest[1:]), LABELS[label]


def _alphabet(words: Iterable[Word]) -> tuple[str, ...]:
    return tuple(sorted({symbol for word in words for symbol in word}, key=lambda s: (len(s), s)))
