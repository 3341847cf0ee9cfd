"""Splits INI text into lines. `configparser` keeps no line numbers, and stops at the first duplicate."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Line(NamedTuple):
    number: int
    # A section's heading, a key with its value, or neither for a line that makes no sense.
    section: str | None = None
    key: str | None = None
    value: str = ""


def lines(text: str) -> Iterator[Line]:
    for number, raw in enumerate(text.split("\n"), 1):
        line = re.split(r"[#;]|//", raw, maxsplit=1)[0].strip()
        if line.startswith("[") and line.endswith("]"):
            yield Line(number, section=line[1:-1].strip())
        elif len(parts := re.split("[=:]", line, maxsplit=1)) == 2:
            yield Line(number, key=parts[0].strip(), value=parts[1].strip().strip("\"'"))
        elif line:
            yield Line(number)


def folded(key: str) -> str:
    """Without letter case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "", key).lower()
