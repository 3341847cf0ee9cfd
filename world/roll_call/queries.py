from collections.abc import Collection
from datetime import UTC, datetime
from typing import NotRequired
from uuid import UUID

from typing_extensions import TypedDict

from world.models import Game, Player

Presence = Player.Presence
ORDER = (Presence.ON_FIELD, Presence.READY, Presence.EXPECTED, Presence.LEFT)
NEVER = datetime.min.replace(tzinfo=UTC)


class RollCallFields(TypedDict):
    signedOut: NotRequired[bool]
    # While "Are you OK?" waits for their answer.
    askedAt: NotRequired[str]


def is_unanswered(player: Player) -> bool:
    return bool(player.asked_at and not player.answered_at and player.presence == Presence.ON_FIELD)


def player_fields(players: Collection[Player]) -> dict[UUID, RollCallFields]:
    fields: dict[UUID, RollCallFields] = {player.pk: {} for player in players}
    for player in players:
        if player.presence == Presence.LEFT:
            fields[player.pk]["signedOut"] = True
        elif player.asked_at and is_unanswered(player):
            fields[player.pk]["askedAt"] = player.asked_at.isoformat()
    return fields


def heard_at(player: Player) -> datetime | None:
    """The last sign of life: from their phone, or at the gate."""
    seen, phone = getattr(player, "last_position", None), getattr(player, "phone", None)
    times = (seen and seen.at, phone and phone.saved_at, player.answered_at, player.presence_at)
    return max(filter(None, times), default=None)


def roll_of(game: Game) -> list[Player]:
    """Those on the field come first, and among them whoever has been silent longest."""

    def place(player: Player) -> tuple[int, datetime, str]:
        silent_since = heard_at(player) if player.presence == Presence.ON_FIELD else None
        return ORDER.index(Presence(player.presence)), silent_since or NEVER, player.name.casefold()

    return sorted(game.players.select_related("team", "last_position", "phone", "details"), key=place)
