"""Rewrite docs/benchmarks.md: every section, or those named on the command line.

A section is a module whose `section()` returns Markdown that begins with a second-level heading.
"""

import os
import platform
import re
import sys
from importlib import import_module
from pathlib import Path

from colt_verify.formats.files import write_file

SECTIONS = (
    "bounds",
    "suite",
    "reductions",
    "circuits",
    "dimensions",
    "generators",
    "consistency",
    "automata",
    "learners",
    "queries",
)
PAGE = Path(__file__).resolve().parents[1] / "docs" / "benchmarks.md"
INTRO = f"""# Benchmarks

`make benchmarks` regenerates this page, and `python -m benchmarks NAME...` some of its sections
({", ".join(SECTIONS)}).
Measured on {os.cpu_count()} shared {platform.machine()} cores with Python {platform.python_version()}.
Times vary between runs, so compare the figures of one table, which come from one run.
"""

for name in sys.argv[1:] or SECTIONS:
    text = import_module(f"benchmarks.{name}").section()
    parts = re.split(r"<!-- (\w+) -->", PAGE.read_text()) if PAGE.exists() else []
    sections = {**dict(zip(parts[1::2], parts[2::2], strict=True)), name: text}
    write_file(
        PAGE,
        INTRO
        + "".join(f"\n<!-- {key} -->\n{sections[key].strip()}\n" for key in SECTIONS if key in sections),
    )
