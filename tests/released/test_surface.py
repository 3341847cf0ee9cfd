"""A program written against a release keeps working."""

import json
from importlib import import_module
from pathlib import Path

import pytest

from tests.released import surface
from world.moved import MOVED

RELEASES = sorted(Path(__file__).parent.glob("*/surface.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.parent.name)
def released(request):
    return json.loads(request.param.read_text())


@pytest.mark.parametrize("listing", surface.LISTS)
def test_nothing_is_missing_from(listing, released):
    assert released[listing.__name__]
    assert set(released[listing.__name__]) - set(listing()) == set()


def test_an_old_path_gives_the_very_module_that_the_new_one_does():
    for old, new in MOVED.items():
        package, _dot, name = old.rpartition(".")
        assert import_module(old) is import_module(new) is getattr(import_module(package), name)
        assert import_module(new).__spec__.name == new
