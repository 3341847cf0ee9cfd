"""Who counts as standing in a point."""

from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from control_points.models import ControlPoint, PointStay
from world.actions.playing import is_barred
from world.engine.lock import Lock
from world.geo.belief import Track
from world.geo.fences import Fence, Region
from world.geo.fixes import Fix
from world.models import Player
from world.tracking.positions import tracks_in

SILENCE = timedelta(seconds=30)


class PointFence(Fence):
    """The whole circle counts, as the map draws it. GPS that has gone poor counts for nothing."""

    def region_of(self, fix: Fix) -> Region | None:
        (circle,) = self.regions
        return circle if fix.is_usable and circle.meters_outside(fix.place) <= 0 else None

    def has_left(self, track: Track, since: datetime) -> bool:
        return not track.believed.fix.is_usable or super().has_left(track, since)


class Present(NamedTuple):
    player: Player
    # Unless they are heard again.
    until: datetime


def in_point(lock: Lock, point: ControlPoint) -> list[Present]:
    """By GPS or by its sign, also those who have fallen silent or cannot fight."""
    stays = PointStay.objects.filter(fence=str(point.pk)).select_related("player")
    players = {stay.player_id: stay.player for stay in stays}
    tracks = tracks_in(lock.game.pk, players) if players else {}
    by_gps = [Present(players[pk], track.believed.at + SILENCE) for pk, track in tracks.items()]
    return by_gps + [Present(hold.player, hold.until) for hold in point.holds.select_related("player")]


def sides_among(lock: Lock, present: list[Present]) -> dict[UUID, datetime]:
    """Each team that has a fighter among them, with the time until which it has."""
    sides: dict[UUID, datetime] = {}
    for player, until in sorted(present, key=lambda one: one.until, reverse=True):
        is_new = player.team_id not in sides and player.token_fingerprint and until > lock.now
        if player.team_id and is_new and not is_barred(lock, player):
            sides[player.team_id] = until
    return sides
