"""Most benchmarks are too long for CI, and no linter sees the code that they send to a server's shell."""

import re

import pytest
from django.conf import settings

from tests.support.server import ROOT

OURS = "|".join(["game", "world", *settings.BUILT_IN_SYSTEMS])
IMPORT = re.compile(rf"\bfrom (?:{OURS})\b[\w.]* import \w+(?:, \w+)*")


def test_what_the_benchmarks_import_is_there():
    lines = {
        line for path in (ROOT / "benchmarks").rglob("*.py") for line in IMPORT.findall(path.read_text())
    }
    assert lines
    for line in sorted(lines):
        try:
            exec(line, {})
        except ImportError as error:
            pytest.fail(f"{line}: {error}")
