"""The kinds of game that a new GM is offered. Each is only a start: all of it can be changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from artifacts.models import ArtifactType
from world.games.actions.games import create_game
from world.items.actions import save_item
from world.models import Game
from world.teams.actions import create_team

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Kind:
    label: StrOrPromise
    text: StrOrPromise
    settings: Values
    items: tuple[tuple[StrOrPromise, Values], ...] = ()
    teams: tuple[tuple[StrOrPromise, str], ...] = ()


FINDS = (
    (_("Crystal"), {"rarity": "common", "value": 100}),
    (_("Fireball"), {"rarity": "rare", "value": 400}),
    (_("Golden sphere"), {"rarity": "legendary", "value": 1500}),
)
KINDS = {
    "hunt": Kind(
        _("An artifact hunt"),
        _("Players search for items by GPS. What they take can come back on a timer."),
        {"options": ["artifacts", "emissions", "quests"], "rank_by": "finds", "hold_seconds": 10},
        FINDS,
    ),
    "domination": Kind(
        _("A domination match"),
        _("Two teams capture places and hold them for points. Those who are hit return after a minute."),
        {
            "options": ["teams", "control-points", "crew"],
            "hit_button": True,
            "return_seconds": 60,
            "loot_items": 0,
            "loot_money_percent": 0,
            "players_see_scoreboard": True,
        },
        teams=((_("Red"), "#d62728"), (_("Blue"), "#1f77b4")),
    ),
    "zone": Kind(
        _("A zone with trade and danger"),
        _("A hunt among anomalies, with traders who buy the finds and sell protection."),
        {
            "options": ["artifacts", "emissions", "quests", "traders", "hazards"],
            "rank_by": "money",
            "currency_name": "RU",
            "starting_money": 200,
            "hold_seconds": 10,
        },
        (
            *FINDS,
            (_("Medkit"), {"value": 40, "heals": 50}),
            (_("Lead vest"), {"value": 150, "resist_percent": 40}),
        ),
    ),
    "tags": Kind(
        _("A tag trail with no GPS"),
        _("Players find and scan printed QR codes, indoors or out."),
        {"options": ["tags"], "players_see_scoreboard": True},
        ((_("Token"), {"value": 10}),),
    ),
}


@transaction.atomic
def create_game_of(kind: Kind, *, by: str, **settings: Any) -> Game:
    game = create_game(by=by, **kind.settings, **settings)
    for name, values in kind.items:
        save_item(item=ArtifactType(game=game), name=str(name), by=by, **values)
    for name, color in kind.teams:
        create_team(game=game, name=str(name), color=color, by=by)
    return game
