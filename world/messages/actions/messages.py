from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.actions.editing import assign, current
from world.engine.lock import locked
from world.messages.models import Message, MessageRead
from world.models import Game, Player
from world.models.events import Recipients


def send_message(
    *,
    game: Game,
    text: str,
    player: Player | None = None,
    team_ids: Iterable[str | UUID] = (),
    urgent: bool = False,
    cease_fire: bool = False,
    planned_id: str = "",
    by: str = "",
) -> Message:
    """To one player, to whoever is in these teams, or with neither to all."""
    teams = sorted(set(map(str, team_ids)))
    if player and teams:
        raise ValidationError({"team_ids": _("A message goes to a player or to teams, not to both.")})
    with locked(game.pk, by=by) as lock:
        message = Message(game=lock.game, at=lock.now, cease_fire=cease_fire, planned_id=planned_id)
        assign(lock, message, {"text": text, "player": player, "team_ids": teams, "urgent": urgent})
        message.save()
        if player or teams:
            lock.emit(
                "message.sent",
                message,
                player=player,
                recipients=Recipients.of_teams(teams) if teams else None,
                notice=text,
                urgent=urgent,
                to=message.addressee(),
            )
        else:
            marks: dict[str, Any] = {"cease_fire": True} if cease_fire else {}
            lock.emit("broadcast.sent", message, notice=text, urgent=urgent, **marks)
    return message


def confirm_message(*, player: Player, message_id: int, age: timedelta | None = None) -> None:
    """It leaves no event: no map changes, and each message to all would bury the GMs' feed."""
    with locked(player.game_id) as lock:
        player = current(lock, player)
        message = Message.for_player(player).get(pk=message_id)
        read_at = max(lock.now - age, message.at) if age else lock.now
        MessageRead.objects.get_or_create(message=message, player=player, defaults={"at": read_at})
