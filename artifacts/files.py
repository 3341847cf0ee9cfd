"""Artifacts in files of places."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.utils.functional import lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from artifacts import rules
from artifacts.actions import importing
from artifacts.models import Artifact, Emission, State, Timing
from world.actions.importing import NewSpawn
from world.engine.lock import Lock
from world.files.columns import DELAY, EXPIRES_AT, PHASE, RADIUS, STARTS_AT, TEAMS, Column, Holds
from world.files.roles import UNDATED, Files, PointRole, Preset, SetUpRows, Values
from world.geo.geometry import Place
from world.models import Game


def _preset(numbers: Mapping[str, int]) -> Preset:
    label = lazy(lambda: gettext("%(delay_minutes)s min, within %(radius_meters)s m") % numbers, str)()
    return Preset(label, {f"respawn_{name}": numbers[name] for name in ("delay_minutes", "radius_meters")})


class Artifacts(PointRole):
    name = "artifacts"
    label = _("Artifacts")
    model = Artifact
    type_field = "defined_type"
    position_fields = ("original_latitude", "original_longitude")
    columns = {
        "respawn_delay_minutes": DELAY,
        "respawn_radius_meters": RADIUS,
        "respawn_enabled": Column("respawn_enabled", Holds.FLAG, implied_by=DELAY.name),
        "max_respawns": Column("max_respawns", unit="x", rare=True),
        "starts_at": STARTS_AT,
        "expires_at": EXPIRES_AT,
        "team_ids": TEAMS,
        "phase": PHASE,
    }
    presets = {name: _preset(numbers) for name, numbers in rules.DEFAULTS["presets"].items()}
    preset_help = _("For artifacts that give none.")
    progress_label = _("Placing artifacts")
    may_ignore_teams = True
    outdated_by = ("artifact.created", "artifact.edited", "artifact.deleted")

    def values(self, given: Mapping[str, Any], *, preset: str, is_export: bool) -> Values:
        values = super().values(given, preset=preset, is_export=is_export)
        if "respawn_delay_minutes" in values:
            values.setdefault("respawn_enabled", True)
        if is_export and "starts_at" in values:
            # In our own export, a start with no end never ends; elsewhere it ends with the event.
            values.setdefault("expires_at", None)
        return values

    def why_not(self, values: Values, game: Game, now: datetime) -> str:
        if not values.keys() & {"starts_at", "expires_at"}:
            return ""
        start = values.get("starts_at") or rules.default_start(now, game.opens_at)
        has_ended = rules.has_ended(values.get("expires_at", game.ends_at), start)
        return gettext("The end must come after the start.") if has_ended else ""

    def moves_by_itself(self, row: Artifact, place: Place) -> bool:
        return row.state in (State.RESPAWNING, State.SCHEDULED, State.DORMANT) and place != row.origin

    def ensure_types(self, lock: Lock, names: set[str]) -> Mapping[str, Any]:
        return importing.ensure_types(lock, names)

    def add(self, lock: Lock, wanted: Sequence[NewSpawn]) -> None:
        importing.add_artifacts(lock, wanted)

    def exported(self, row: Artifact) -> dict[str, Any]:
        settings = super().exported(row)
        if row.timing == Timing.EVENT:
            settings["starts_at"] = settings["expires_at"] = None
        elif row.expires_at and row.starts_at >= row.expires_at:
            # An artifact can be ended at a time before its start, but a new one cannot be made so.
            settings["starts_at"] = row.expires_at - timedelta(seconds=1)
        return settings


class ArtifactRows(SetUpRows):
    def exported(self, row: Artifact) -> Values:
        values: Values = {"type": row.defined_type_id}
        if row.timing == Timing.EXACT:
            return values
        end = None if row.timing == Timing.EVENT else row.expires_at
        undated_end = UNDATED + (end - row.starts_at - row.held_up_for) if end else None
        return values | {"starts_at": UNDATED, "expires_at": undated_end}

    def complete(self, row: Artifact) -> None:
        row.defined_type_id = row.type_id


class EmissionRows(SetUpRows):
    def exported(self, row: Emission) -> Values | None:
        return None if row.improvised else {}


FILES = Files(places=[Artifacts()], set_up={Artifact: ArtifactRows(), Emission: EmissionRows()})
