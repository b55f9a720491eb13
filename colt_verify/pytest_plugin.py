"""Claim files as tests. Every pytest run imports this module, so the engine is imported only when needed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from colt_verify.suite.claim import Claim

_SIGNS_OF_CLAIMS = (rb"(?im)^[^#\w\n]*\[\s*claims\s*\.", rb"(?im)^[ \t]*(claim|steps)\s*=")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("colt_files", "patterns of further claim files", type="args")
    parser.addini("colt_timeout", "seconds for each claim", default="60")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "colt: a claim from a claim file")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    suffix = file_path.suffix.lower()
    if suffix not in (".toml", ".jsonl", ".py"):
        return None
    wanted = (
        any(map(file_path.match, ["*.claims.jsonl", *parent.config.getini("colt_files")]))
        or (suffix == ".jsonl" and parent.session.isinitpath(file_path))
        or (suffix == ".toml" and _holds_claims(file_path))
    )
    return ClaimFile.from_parent(parent, path=file_path) if wanted else None


def _holds_claims(path: Path) -> bool:
    """Judged by its looks, so that a claim file with a slip is reported and not passed over."""
    try:
        content = path.read_bytes()
    except OSError:
        return False
    return all(re.search(sign, content) for sign in _SIGNS_OF_CLAIMS)


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from colt_verify.errors import InputError
        from colt_verify.suite.discovery import claims_in, selected

        try:
            claims = selected(claims_in(self.path), ())
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for claim in claims:
            yield ClaimItem.from_parent(self, name=claim.id, claim=claim)


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: "Claim", **arguments: Any) -> None:
        super().__init__(**arguments)
        self.claim = claim
        self.add_marker("colt")
        self.add_marker(pytest.mark.filterwarnings("ignore:This process .* is multi-threaded"))

    def runtest(self) -> None:
        from colt_verify.report.text import result_lines
        from colt_verify.suite.runner import verify

        report = verify(self.claim, jobs=1, timeout=float(self.config.getini("colt_timeout")))
        if report.unfinished:
            raise KeyboardInterrupt
        (outcome,) = report
        self.user_properties.append(("verdict", outcome.result.verdict.value))
        if not outcome:
            headline = f"expected {self.claim.expected}, but the verdict is {outcome.result.verdict}"
            pytest.fail("\n".join([headline, *result_lines(outcome.result)]), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"claim {self.name}"
