"""Hazards in files of places."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from hazards.actions import hazards
from hazards.models import Hazard
from world.engine.lock import Lock
from world.files.columns import SECONDS, TEAMS, Column, Holds
from world.files.outline_roles import OutlineRole
from world.files.roles import Files, SetUpRows
from world.models import Game


class Hazards(OutlineRole):
    model = Hazard
    # Common words are read as text, so that they never spoil a file of something else.
    columns = {
        "kind": Column("kind", Holds.TEXT, rare=True),
        "anomaly_type": Column("anomaly_type", Holds.TEXT, rare=True),
        "dose_per_minute": Column("dose_per_minute", synonyms="dose dosis доза", rare=True),
        "visible": Column("visible", Holds.TEXT, synonyms="sichtbar видима", rare=True),
        "wait_seconds": Column("wait_seconds", unit=SECONDS, rare=True),
        "team_ids": TEAMS,
    }
    kind_field = "kind"
    outdated_by = ("hazard.",)

    def __init__(self, name: str, label: StrOrPromise, **fixed: Any) -> None:
        self.name, self.label, self.fixed = name, label, fixed

    def values(self, given: Mapping[str, Any]) -> dict[str, Any]:
        values = super().values(given)
        kind = values.get("kind", "").lower()
        if kind not in Hazard.Kind.values:
            raise ValidationError({"kind": gettext("It must be anomaly, shelter or base.")})
        return values | {"kind": kind}

    def complete(self, row: Hazard) -> None:
        row.name = row.name or str(row.get_kind_display())

    def check_count(self, game: Game, count: int) -> None:
        hazards.require_room(game, count)

    def add(self, lock: Lock, rows: Sequence[Hazard]) -> None:
        hazards.add_imported(lock, rows)


class HazardRows(SetUpRows):
    def check(self, game: Game) -> None:
        hazards.require_room(game, 0)


FILES = Files(
    outlines=[
        Hazards("anomalies", _("Anomalies"), kind=Hazard.Kind.ANOMALY),
        Hazards("shelters", _("Shelters"), kind=Hazard.Kind.SHELTER),
        Hazards("bases", _("Bases"), kind=Hazard.Kind.BASE),
        Hazards("hazards", _("Hazards, by their “kind” column")),
    ],
    set_up={Hazard: HazardRows()},
)
