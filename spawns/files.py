"""NPC points in files of places."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from spawns.actions import importing
from spawns.models import SpawnPoint
from world.actions.importing import NewSpawn
from world.engine.lock import Lock
from world.files.columns import DELAY, ENABLED, PHASE, SECONDS, TEAMS, Column, Holds
from world.files.roles import Files, PointRole, Values


class NpcPoints(PointRole):
    name = "npcs"
    label = _("NPC points")
    model = SpawnPoint
    type_field = "template"
    columns = {
        "respawn_seconds": Column("respawn_seconds", unit=SECONDS),
        "respawn_jitter_seconds": Column("respawn_jitter_seconds", unit=SECONDS),
        "played_by_actor": Column("played_by_actor", Holds.FLAG),
        "enabled": ENABLED,
        "team_ids": TEAMS,
        "phase": PHASE,
    }
    also_reads = (DELAY,)
    plural = "NPC points"
    progress_label = _("Placing NPC points")
    may_ignore_teams = True
    outdated_by = ("npc.point_",)

    def values(self, given: Mapping[str, Any], *, preset: str, is_export: bool) -> Values:
        values = super().values(given, preset=preset, is_export=is_export)
        if DELAY.name in given:
            # In floating point, 4.1 minutes are a hair under 246 seconds.
            seconds = round(given[DELAY.name] * 60, 6)
            values.setdefault("respawn_seconds", int(seconds) if seconds == int(seconds) else seconds)
        return values

    def notes(self, given: Collection[str]) -> Iterator[str]:
        if DELAY.name in given:
            yield gettext("The delay is read as minutes until an NPC's respawn.")

    def ensure_types(self, lock: Lock, names: set[str]) -> Mapping[str, Any]:
        return importing.ensure_templates(lock, names)

    def add(self, lock: Lock, wanted: Sequence[NewSpawn]) -> None:
        importing.add_points(lock, wanted)


FILES = Files(places=[NpcPoints()])
