"""A message names flags and their words on the command line, and the page's own words on the page."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from game.files.catalogue import catalogue
from game.files.places.planning_choices import role_choices
from game.files.places.vocabulary import SKIP

_on_page = ContextVar("on_page", default=False)

_COLUMNS = {
    SKIP: _("Not used"),
    "name": _("Name"),
    "type": _("Type or NPC"),
    "lat": _("Latitude"),
    "lng": _("Longitude"),
    "latlng": _("Latitude, then longitude"),
    "lnglat": _("Longitude, then latitude"),
    "wkt": _("Outline or point (WKT)"),
    "x": _("Easting (X)"),
    "y": _("Northing (Y)"),
    "utm": _("Whole UTM position"),
    "utm_zone": _("UTM zone"),
    "utm_band": _("UTM band or hemisphere"),
    "mgrs": _("MGRS grid reference"),
    "zonekeeper_role": _("What the row is (from an export)"),
}


@contextmanager
def for_the_page() -> Iterator[None]:
    token = _on_page.set(True)
    try:
        yield
    finally:
        _on_page.reset(token)


def with_flag(advice: str, flag: str) -> str:
    return advice if _on_page.get() else f"{advice} ({flag})"


def column_label(role: str) -> str:
    return str(capfirst(_COLUMNS.get(role) or catalogue().column_labels.get(role, role)))


def column_word(role: str) -> str:
    return _quoted(column_label(role)) if _on_page.get() else role


def role_word(role: str) -> str:
    return _quoted(str(dict(role_choices()).get(role, role))) if _on_page.get() else role


def _quoted(words: str) -> str:
    return _("“%(words)s”") % {"words": words}
