"""Pins and revealed players. Each is a thing for one team, so `game.pda.sight` keeps it from the others."""

from collections.abc import Collection, Iterator
from datetime import timedelta
from typing import Any, NotRequired
from uuid import UUID, uuid5

from django.db.models import Q
from django.utils import timezone
from typing_extensions import TypedDict

from world.command.models import Pin
from world.command.queries import as_text, is_running, running_reveals
from world.engine.things import Marker, Thing
from world.geo.geometry import Place, to_vector
from world.models import Player
from world.tracking import positions

# They look the same from anywhere. Any sight at all keeps the detector and quests off them.
SIGHT_METERS = 10
OLDEST_SHOWN = timedelta(minutes=10)
NO_TEAM_COLOR = "#ff6b6b"


class CommandFields(TypedDict):
    endsAt: NotRequired[str]
    # Of a pin.
    author: NotRequired[str]
    # Of a revealed player.
    teamName: NotRequired[str | None]
    seenAt: NotRequired[str]


def pins(game_id: int, ids: Collection[str] | None) -> Iterator[Thing]:
    rows = Pin.objects.filter(game_id=game_id).select_related("game", "team")
    for pin in filter(is_running, rows if ids is None else rows.filter(pk__in=ids)):
        looks = {"name": pin.text, "color": pin.team.color, "author": pin.author}
        yield _thing("pin", pin.pk, "pin", pin.place, str(pin.team_id), **looks, endsAt=as_text(pin.timer_at))


def revealed(game_id: int, ids: Collection[str] | None) -> Iterator[Thing]:
    """Always all of them. None while the game stands still, since a reveal's time does too."""
    reveals, now = running_reveals(game_id), timezone.now()
    if not reveals or (game := reveals[0].game).standing_since(now):
        return
    named = Q(pk__in=[one.player_id for one in reveals]) | Q(team__in=[one.team_id for one in reveals])
    players = Player.objects.filter(named, game=game).exclude(token_fingerprint="").select_related("team")
    places = positions.believed_places([player.pk for player in players])
    for player in players:
        if player.pk not in places or now - places[player.pk][0] > OLDEST_SHOWN:
            continue
        at, latitude, longitude = places[player.pk]
        # To the metre and the half minute, so that someone who lies still costs the phones little.
        place = Place(round(latitude, 5), round(longitude, 5))
        looks = {
            "name": player.name,
            "color": player.team.color if player.team else NO_TEAM_COLOR,
            "teamName": player.team.name if player.team else None,
            "seenAt": as_text(at.replace(second=at.second // 30 * 30, microsecond=0)),
        }
        ends = {team: one.timer_at for one in reveals if one.shows(player) for team in one.to_team_ids}
        for team, end in ends.items():
            if not (game.teammates_on_map and team == str(player.team_id)):
                yield _thing(
                    "reveal", uuid5(player.pk, team), "revealed", place, team, **looks, endsAt=as_text(end)
                )


def _thing(subject: str, key: UUID, kind: str, place: Place, team: str, **fields: Any) -> Thing:
    plain = {"id": str(key), "kind": kind, "state": "", "radiusMeters": 0, "tooltip": ""}
    marker = Marker({**plain, **place._asdict(), **fields})
    return Thing((subject, marker.id), key, to_vector(place), marker, marker, SIGHT_METERS, frozenset([team]))
