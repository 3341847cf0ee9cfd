"""A program written against a release keeps working."""

import json
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

from tests.released import surface
from world.moved import MOVED

RELEASES = sorted(Path(__file__).parent.glob("*/surface.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.parent.name)
def released(request):
    return json.loads(request.param.read_text())


def calls_survive(old, new):
    """Whether every call that suited the old parameters suits the new."""
    (old_order, old_names), (new_order, new_names) = _parsed(old), _parsed(new)
    return (
        new_order[: len(old_order)] == old_order
        and old_names.keys() <= new_names.keys()
        and all(optional or old_names.get(name) is False for name, optional in new_names.items())
    )


def _parsed(parameters):
    """The names that go by position, and for every name whether it may be left out."""
    in_order = [word.rstrip("=") for word in parameters.partition("*")[0].split() if word != "/"]
    optional = {}
    for word in set(parameters.split()) - {"*", "/"}:
        stars = "*" * word.count("*")
        optional[stars or word.rstrip("=")] = bool(stars) or word.endswith("=")
    return in_order, optional


@pytest.mark.parametrize(
    ("new", "survives"),
    [
        ("a b= * c", True),
        ("a= b= more= * c other= **rest", True),
        ("a b * c", False),
        ("a more= b= * c", False),
        ("a * b= c", False),
        ("a b= * c more", False),
        ("a b=", False),
    ],
)
def test_which_changes_break_a_call(new, survives):
    assert calls_survive("a b= * c", new) == survives


def test_every_public_name_is_there_and_takes_what_it_took(released):
    broken = []
    for module, names in released["names"].items():
        owner = import_module(module)
        for name, old in names.items():
            try:
                value = reduce(getattr, name.split("."), owner)
            except AttributeError:
                broken.append(f"{module}.{name} is gone")
                continue
            if old is not None and not calls_survive(old, new := surface.parameters(value)):
                broken.append(f"{module}.{name} took ({old}) and takes ({new})")
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize("listing", surface.LISTS)
def test_nothing_is_missing_from(listing, released):
    assert released[listing.__name__]
    assert set(released[listing.__name__]) - set(listing()) == set()


def test_an_old_path_gives_the_very_module_that_the_new_one_does():
    for old, new in MOVED.items():
        package, _dot, name = old.rpartition(".")
        assert import_module(old) is import_module(new) is getattr(import_module(package), name)
        assert import_module(new).__spec__.name == new
