"""A program written against a release keeps working."""

import json
from pathlib import Path

import pytest

from tests.released import surface

RELEASES = sorted(Path(__file__).parent.glob("*/surface.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.parent.name)
def released(request):
    return json.loads(request.param.read_text())


@pytest.mark.parametrize("listing", surface.LISTS)
def test_nothing_is_missing_from(listing, released):
    assert released[listing.__name__]
    # The core makes up the names of its own sweeps, and no doc shows them.
    made_up = ("world.tasks.sweep_", "hazards.tasks.sweep_life")
    assert {name for name in released[listing.__name__] if not name.startswith(made_up)} <= set(listing())
