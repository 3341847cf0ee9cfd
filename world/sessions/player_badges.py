"""A badge says who a player is, to a marshal or a trader. Unlike their card, it signs nobody in."""

import re
from uuid import UUID

from django.utils.crypto import constant_time_compare

from world.access import tokens
from world.models import Player

SEAL_LENGTH = 12
_BADGE = re.compile(rf"(?:.*#player=)?([0-9a-f]{{32}})([a-z2-7]{{{SEAL_LENGTH}}})")
_CARD = re.compile(r".*/join/([^/?#]+)/?")


def badge_of(player: Player) -> str:
    """Sealed, since teammates know a player's id. A new card makes the old badge void."""
    seal = tokens.derive_token("badge", f"{player.pk}{player.token_fingerprint}")
    return f"{player.pk.hex}{seal[:SEAL_LENGTH]}"


def badge_path(player: Player) -> str:
    """What its QR code holds. A camera app that follows it finds only the front page."""
    return f"/#player={badge_of(player)}"


def is_badge(shown: str) -> bool:
    """Whatever else identifies a player is their card, which only they hold."""
    return bool(_BADGE.fullmatch(shown.strip()))


def identify(game_id: int, shown: str) -> Player | None:
    """By their badge, their card's QR code, or the code printed on it. Nobody whose access has ended."""
    players, shown = Player.objects.filter(game_id=game_id).exclude(token_fingerprint=""), shown.strip()
    if badge := _BADGE.fullmatch(shown):
        player = players.filter(pk=UUID(badge[1])).first()
        return player if player and constant_time_compare(badge_of(player), badge[1] + badge[2]) else None
    if card := _CARD.fullmatch(shown):
        return players.filter(token_fingerprint=tokens.fingerprint(card[1])).first()
    return players.filter(code_fingerprint=tokens.code_fingerprint(shown)).first()
