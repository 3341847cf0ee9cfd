"""A key is the player's id and a signature of their card. It is stored nowhere, and ends with the card."""

import re
from datetime import datetime
from uuid import UUID

from django.utils.crypto import constant_time_compare

from trackers.models import Tracker
from world.access import tokens
from world.models import Game, Player

KEY = re.compile("([0-9a-f]{32})[a-z2-7]{32}")


def key_of(player: Player) -> str:
    return player.pk.hex + tokens.derive_token("tracker", player.token_fingerprint)


def player_with(key: str, now: datetime) -> Player | None:
    """None once the key has ended."""
    shape = KEY.fullmatch(key)
    admitted = Player.objects.select_related("game").exclude(token_fingerprint="")
    player = admitted.filter(pk=UUID(shape[1])).first() if shape else None
    if player and constant_time_compare(key, key_of(player)) and _takes_points(player.game, now):
        return player
    return None


def _takes_points(game: Game, now: datetime) -> bool:
    return not game.over_since(now) or game.is_provisional(now)


def last_point_at(player: Player) -> datetime | None:
    return Tracker.objects.filter(player=player).values_list("newest_at", flat=True).first()
