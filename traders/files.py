"""Traders in files of places, and in a whole game's file."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db.models import Count
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from traders.actions import editing
from traders.models import Trader, traders_of
from world.files.columns import TEAMS, Column
from world.files.roles import Files, PointRole, SetUpRows, Values
from world.models import Game

BUY_PERCENT = Column("buy_percent", synonyms="buypercent", header_units="%", unit="%", rare=True)


class Traders(PointRole):
    name = "traders"
    label = _("Traders")
    model = Trader
    columns = {"buy_percent": BUY_PERCENT, "team_ids": TEAMS}
    outdated_by = ("trader.created", "trader.edited", "trader.deleted")

    def why_not(self, values: Values, game: Game, now: datetime) -> str:
        return "" if values.get("name") else gettext("A trader needs a name.")

    def check_count(self, game: Game, count: int) -> None:
        editing.require_room(game, count)


class TraderRows(SetUpRows):
    def check(self, game: Game) -> None:
        editing.require_room(game, 0)
        if traders_of(game).alias(lines=Count("stock")).filter(lines__gt=editing.MOST_LINES).exists():
            raise ValidationError(gettext("A trader sells at most %d different things.") % editing.MOST_LINES)


FILES = Files(places=[Traders()], set_up={Trader: TraderRows()})
