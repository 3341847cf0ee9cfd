from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.actions.editing import assign, current
from world.actions.playing import GATE, turn_of
from world.engine.lock import Lock, locked
from world.engine.refusals import Code, Refusal
from world.messages.models import Message, MessageRead, Reply
from world.models import Game, Player
from world.models.events import Recipients

MOST_REPLIES = 10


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


def send_from(lock: Lock, sender: Player, text: str) -> Message:
    """To the sender's own team, dated when it was written."""
    at = lock.happened_at or lock.now
    message = Message(game=lock.game, at=at, sender_id=sender.pk, sender_name=sender.name)
    assign(lock, message, {"text": text, "team_ids": [str(sender.team_id)]})
    message.save()
    MessageRead.objects.create(message=message, player=sender, at=at)
    team = Recipients.of_teams(message.team_ids)
    lock.emit(
        "message.sent", message, recipients=team, notice=text, to=message.addressee(), sender=sender.name
    )
    return message


def reply_to(*, player: Player, message_id: int, text: str, age: timedelta | None = None) -> None:
    """Nothing bars it, since it is no move in the game. It also confirms the message."""
    with turn_of(player, despite=GATE, age=age) as (lock, player):
        message = Message.for_player(player).get(pk=message_id)
        if message.sender_id:
            raise Refusal(Code.NOT_AVAILABLE, _("Only a game master's message can be answered."))
        if message.replies.filter(player=player).count() >= MOST_REPLIES:
            raise Refusal(
                Code.NOT_AVAILABLE, _("You have answered this message %d times already.") % MOST_REPLIES
            )
        reply = Reply(message=message, player=player, at=max(lock.happened_at or lock.now, message.at))
        assign(lock, reply, {"text": text})
        reply.save()
        MessageRead.objects.get_or_create(message=message, player=player, defaults={"at": reply.at})
        lock.emit("message.answered", reply, player=player)


def confirm_message(*, player: Player, message_id: int, age: timedelta | None = None) -> None:
    """It leaves no event: no map changes, and each message to all would bury the GMs' feed."""
    with locked(player.game_id) as lock:
        player = current(lock, player)
        message = Message.for_player(player).get(pk=message_id)
        read_at = max(lock.now - age, message.at) if age else lock.now
        MessageRead.objects.get_or_create(message=message, player=player, defaults={"at": read_at})
