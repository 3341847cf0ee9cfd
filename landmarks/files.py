"""Landmarks in files of places."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from landmarks import actions
from landmarks.models import Landmark
from world.files.columns import TEAMS, Column, Holds
from world.files.roles import Files, PointRole, SetUpRows, Values
from world.models import Game


class Landmarks(PointRole):
    name = "landmarks"
    label = _("Landmarks")
    model = Landmark
    columns = {"symbol": Column("symbol", Holds.TEXT, synonyms="символ", rare=True), "team_ids": TEAMS}
    anywhere = True
    outdated_by = ("landmark.",)

    def values(self, given: Mapping[str, Any], *, preset: str, is_export: bool) -> Values:
        values = super().values(given, preset=preset, is_export=is_export)
        return values | {"symbol": values["symbol"].lower()} if "symbol" in values else values

    def why_not(self, values: Values, game: Game, now: datetime) -> str:
        if not values.get("name"):
            return gettext("A landmark needs a name.")
        if values.get("symbol", Landmark.Symbol.FLAG) not in Landmark.Symbol.values:
            words = {"symbol": values["symbol"], "known": ", ".join(Landmark.Symbol.values)}
            return gettext("There is no symbol “%(symbol)s”. Symbols: %(known)s.") % words
        return ""

    def check_count(self, game: Game, count: int) -> None:
        actions.require_room(game, count)


class LandmarkRows(SetUpRows):
    def check(self, game: Game) -> None:
        actions.require_room(game, 0)


FILES = Files(places=[Landmarks()], set_up={Landmark: LandmarkRows()})
