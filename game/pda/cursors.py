"""A cursor is the tags of what a client holds, joined.

An event's number could not say which markers have gone, nor survive a restored backup or a change of
sides. Tags depend on nothing but the present, so any process can resume from them at any time.
"""

import re
from collections.abc import Mapping

from world.engine.things import TAG_LENGTH, Marker, Thing, encode

Cursor = frozenset[str]

NOTHING: Cursor = frozenset()
# A tag that has gone costs about a third of the bytes of a marker that is sent again.
GONE_PER_KEPT = 3


def read_cursor(text: str) -> Cursor:
    return frozenset(re.findall("." * TAG_LENGTH, text))


def tagged(thing: Thing, marker: Marker) -> str:
    return marker.json_of_circle if marker is thing.circle else marker.json_with_tag


def markers_since(cursor: Cursor, present: Mapping[str, str]) -> str:
    """The JSON fields `markers` and, unless the client is too far behind to resume, `gone`."""
    gone = cursor.difference(present)
    if cursor and len(gone) <= GONE_PER_KEPT * (len(cursor) - len(gone)):
        new = ",".join([text for tag, text in present.items() if tag not in cursor])
        return f'"gone":{encode(list(gone))},"markers":[{new}]'
    return f'"markers":[{",".join(present.values())}]'
