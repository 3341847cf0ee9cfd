"""The last release, from git, so that a figure can be measured beside it in the same run."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.server import ROOT, Server

RELEASED = "bc0e05b"
# The values of `released`, in the order in which they are measured, with their names in a report.
VERSIONS = {True: "1.1.0", False: "now"}


@contextmanager
def server_of(*, released: bool, env: dict | None = None) -> Iterator[Server]:
    """With an empty data folder, and not yet started."""
    with ExitStack() as stack:
        root = ROOT
        if released:
            root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            archive = subprocess.run(["git", "archive", RELEASED], cwd=ROOT, check=True, capture_output=True)
            subprocess.run(["tar", "-x"], cwd=root, input=archive.stdout, check=True)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        program = (sys.executable, str(root / "manage.py"))
        yield stack.enter_context(Server(folder, env, program=program, cwd=root))
