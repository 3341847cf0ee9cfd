"""Reads an older server's room files and evolution rules."""

import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from django.utils.translation import gettext as _

from collectibles import rules
from collectibles.files import config_builder as fields
from collectibles.files import ini
from collectibles.files.config_builder import ConfigBuilder
from collectibles.rules import Config
from world.files.checking import Number, nearest, shown
from world.files.text import File, decode
from world.models.items import NUMBERS

SECTION = "collectibles"
SPAWN = {
    "original id": fields.ITEM,
    "x": fields.X,
    "y": fields.Y,
    "respawn": fields.RESPAWN,
    "varspawn": fields.VARIANCE,
    "id": Number("lies_as", NUMBERS, whole=True),
    "avail": Number("available", (0, 1), whole=True),
    "cur-spawn": Number("due_in_minutes", rules.MINUTES),
}
RULE = {"next": fields.TO, "minutes": fields.MINUTES, "varminutes": fields.VARIANCE}

_SWITCHES = {"true": "1", "yes": "1", "on": "1", "false": "0", "no": "0", "off": "0"}


def read_room(file: File) -> Config:
    builder = ConfigBuilder(file.name)
    stem = PurePath(file.name).stem
    room = int(stem) if re.fullmatch("[0-9]{1,10}", stem) and int(stem) <= NUMBERS[1] else None
    if room is None:
        builder.report("", _("name the file after its room's number, as in 100.default."))
    else:
        builder.config.rooms[room] = None
    for number, lines in _lines_by_spawn(builder, decode(file)).items():
        where = _("room %(room)s, id %(id)s") % {"room": stem, "id": number}
        values = _record(builder, where, lines, SPAWN)
        if values.pop("available", 1):
            values.pop("due_in_minutes", None)
        else:
            values = {"due_in_minutes": 0} | values | {"lies_as": None}
        builder.add_spawn(where, room, number, values)
    return builder.build()


def read_rules(file: File) -> Config:
    builder = ConfigBuilder(file.name)
    sections: list[tuple[ini.Line, list[ini.Line]]] = []
    for line in ini.lines(decode(file)):
        if line.section is not None:
            sections.append((line, []))
        elif sections and line.key:
            sections[-1][1].append(line)
        else:
            builder.report(_at(line), _("expected an item such as [20], then lines such as Next=58."))
    if not sections:
        builder.report("", _("the file holds no evolution rules."))
    for heading, lines in sections:
        where = _("rule for item %(item)s") % {"item": shown(heading.section).strip("'")}
        place = f"{where}, {_at(heading)}"
        item = builder.number(place, _("its number"), heading.section, fields.ITEM)
        builder.add_rule(place, item, _record(builder, where, lines, RULE))
    return builder.build()


def _lines_by_spawn(builder: ConfigBuilder, text: str) -> dict[int, list[ini.Line]]:
    spawns: dict[int, list[ini.Line]] = {}
    section = None
    for line in ini.lines(text):
        # Skipping a spawn's lines in silence would remove the spawn, so strays are errors.
        if line.section is not None:
            section = ini.folded(line.section)
            if section != SECTION and nearest(section, [SECTION], cutoff=0.85):
                builder.report(_at(line), _("unknown section. Did you mean [Collectibles]?"))
        elif section is None:
            builder.report(_at(line), _("expected a section such as [Collectibles] first."))
            section = SECTION
        elif section == SECTION:
            match = re.fullmatch(r"([0-9]{1,10})(?![0-9])(.+)", line.key or "")
            if match and int(match[1]) <= NUMBERS[1]:
                spawns.setdefault(int(match[1]), []).append(line._replace(key=match[2].strip()))
            else:
                builder.report(_at(line), _("expected a spawn's id, a key and a value, as in 1 x=196."))
    if section is None:
        builder.report("", _("the file is empty. To remove its spawns, leave one line: [Collectibles]"))
    return spawns


def _record(
    builder: ConfigBuilder, where: str, lines: list[ini.Line], known: Mapping[str, Number]
) -> dict[str, Any]:
    spellings = {ini.folded(key): key for key in known}
    given: dict[str, str] = {}
    places = {}
    for line in lines:
        key = spellings.get(ini.folded(line.key or ""), line.key or "")
        place = f"{where}, {_at(line)}"
        if key in given:
            builder.report(place, _("duplicate key %(key)s.") % {"key": shown(key)})
        else:
            given[key] = _SWITCHES.get(line.value.lower(), line.value) if key == "avail" else line.value
            places[key] = place
    return builder.record(where, given, known, places)


def _at(line: ini.Line) -> str:
    return _("line %(line)s") % {"line": line.number}
