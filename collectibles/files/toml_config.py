"""Reads collectible configs in TOML, keyed or as arrays of tables."""

import re
import tomllib
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from collectibles.files import config_builder as fields
from collectibles.files.config_builder import ConfigBuilder
from collectibles.rules import Config
from world.files.checking import shown
from world.files.text import File, decode

SPAWN = {
    "id": fields.ID,
    "item": fields.ITEM,
    "x": fields.X,
    "y": fields.Y,
    "respawn": fields.RESPAWN,
    "variance": fields.VARIANCE,
    "start_hour": fields.START_HOUR,
    "end_hour": fields.END_HOUR,
    "index": fields.ID,
    "item_id": fields.ITEM,
}
# The same keys in another order, so that a missing one is asked for by this shape's name for it.
SPAWN_TABLE = {"index": fields.ID, "item_id": fields.ITEM} | SPAWN
RULE = {"to": fields.TO, "minutes": fields.MINUTES, "variance": fields.VARIANCE}
RULE_TABLE = {"from": fields.ITEM} | RULE

# The parser's time and memory grow with the square of a dotted key's length.
_DEEP_KEY = re.compile(
    r"""(?:^|[\[{,])[ \t]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){32}""", re.M
)
_STRING_OR_NBSP = re.compile(r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|\xa0""")


def read(file: File) -> Config:
    builder = ConfigBuilder(file.name)
    document = _parse(file)
    if not document:
        # Likelier a failed save than a wish to remove everything.
        builder.report("", _("the file is empty. To remove all that it defined, leave one line: [room]"))
    sections = {"items": _read_items, "evolving": _read_rules, "room": _read_rooms}
    for key, value in document.items():
        if key in sections:
            sections[key](builder, value)
        else:
            builder.unknown_key("", key, sections)
    return builder.build()


def _parse(file: File) -> dict[str, Any]:
    text = _unpasted(decode(file))
    problem = _("it is nested too deeply")
    try:
        if not _DEEP_KEY.search(text):
            return tomllib.loads(text)
    except RecursionError:
        pass
    except ValueError as error:
        problem = str(error)[:200]
    raise ValidationError(_("%(file)s: not valid TOML: %(why)s.") % {"file": file.name, "why": problem})


def _unpasted(text: str) -> str:
    """Without what a web page or a chat adds: code fences, and no-break spaces outside names."""
    text = re.sub(r"(?m)^```\w*$", "", text)
    if "\xa0" not in text:
        return text
    return _STRING_OR_NBSP.sub(lambda match: " " if match[0] == "\xa0" else match[0], text)


def _table(builder: ConfigBuilder, where: str, value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    builder.report(where, _("expected a table of keys, not %(value)s.") % {"value": shown(value)})
    return {}


def _label(value: Any) -> str:
    return shown(value).strip("'")


def _read_items(builder: ConfigBuilder, items: Any) -> None:
    for key, name in _table(builder, "[items]", items).items():
        where = _("item %(item)s") % {"item": _label(key)}
        number = builder.number(where, _("its number"), key, fields.ITEM)
        if number in builder.config.item_names:
            builder.report(where, _("duplicate item."))
        if (name := builder.name(where, name)) and number is not None:
            builder.config.item_names[number] = name


def _read_rules(builder: ConfigBuilder, rules: Any) -> None:
    if isinstance(rules, list):
        for position, rule in enumerate(rules, 1):
            where = _("rule in position %(position)s") % {"position": position}
            if _table(builder, where, rule) is rule:
                if "from" in rule:
                    where = _("rule for item %(item)s") % {"item": _label(rule["from"])}
                values = builder.record(where, rule, RULE_TABLE)
                builder.add_rule(where, values.pop("item"), values)
        return
    for key, rule in _table(builder, "[evolving]", rules).items():
        where = _("rule for item %(item)s") % {"item": _label(key)}
        item = builder.number(where, _("its number"), key, fields.ITEM)
        if _table(builder, where, rule) is rule:
            builder.add_rule(where, item, builder.record(where, rule, RULE))


def _read_rooms(builder: ConfigBuilder, rooms: Any) -> None:
    for key, room in _table(builder, "[room]", rooms).items():
        where = _("room %(room)s") % {"room": _label(key)}
        number = builder.number(where, _("its number"), key, fields.ID)
        if number in builder.config.rooms:
            builder.report(where, _("duplicate room."))
        as_tables = isinstance(room, list)
        name, spawns = ("", room) if as_tables else _read_room(builder, where, room)
        if number is not None:
            builder.config.rooms[number] = name
        for position, spawn in enumerate(spawns, 1):
            place = f"{where}, {_locate(spawn, position)}"
            if _table(builder, place, spawn) is spawn:
                values = builder.record(place, spawn, SPAWN_TABLE if as_tables else SPAWN)
                builder.add_spawn(place, number, values.pop("id"), values)


def _read_room(builder: ConfigBuilder, where: str, room: Any) -> tuple[str, list[Any]]:
    keys = _table(builder, where, room)
    unknown = [key for key in keys if key not in ("name", "spawns")]
    meant = [builder.unknown_key(where, key, ("name", "spawns")) for key in unknown]
    if keys is room and "spawns" not in [*keys, *meant]:
        builder.report(where, _("spawns is missing. For an empty room, write spawns = []."))
    spawns = keys.get("spawns", [])
    if not isinstance(spawns, list):
        builder.report(where, _("spawns must be a list in square brackets."))
        spawns = []
    return builder.name(where, keys.get("name", "")), spawns


def _locate(spawn: Any, position: int) -> str:
    number = spawn.get("id", spawn.get("index")) if isinstance(spawn, dict) else None
    if number is None:
        return _("spawn in position %(position)s") % {"position": position}
    return _("id %(id)s") % {"id": _label(number)}
