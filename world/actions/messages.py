from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import OperationalError
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from django.utils.translation import gettext as _

from world.actions.editing import assign, current
from world.db.transactions import write_transaction
from world.engine.lock import locked
from world.models import Game, LastPosition, Message, MessageRead, Player
from world.models.events import Recipients

# Before it, nothing recorded when a player first opened their PDA.
INBOX_MIGRATION = {"app": "world", "name": "0004_the_day"}


def send_message(
    *,
    game: Game,
    text: str,
    player: Player | None = None,
    team_ids: Iterable[str | UUID] = (),
    urgent: bool = False,
    cease_fire: bool = False,
    by: str = "",
) -> Message:
    """To one player, to whoever is in these teams, or with neither to all."""
    teams = sorted(set(map(str, team_ids)))
    if player and teams:
        raise ValidationError({"team_ids": _("A message goes to a player or to teams, not to both.")})
    with locked(game.pk, by=by) as lock:
        message = Message(game=lock.game, at=lock.now, cease_fire=cease_fire)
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


def open_pda(*, player: Player) -> datetime:
    """When they first opened it, which may be now. It is written only once, so it takes no lock."""
    if player.first_opened_at is None:
        at = _upgrade_played_through(player) or timezone.now()
        row = Player.objects.filter(pk=player.pk)
        try:
            with write_transaction():
                row.filter(first_opened_at=None).update(first_opened_at=at)
                player.first_opened_at = row.values_list("first_opened_at", flat=True).first() or at
        except OperationalError:
            # With a full disk the map can still be shown. The next visit writes this down.
            return at
    return player.first_opened_at


def _upgrade_played_through(player: Player) -> datetime | None:
    """For someone who played before the inbox came, all that was sent since then is new."""
    seen_at = LastPosition.objects.filter(player=player).values_list("at", flat=True).first()
    if seen_at is None:
        return None
    upgrades = MigrationRecorder.Migration.objects.filter(**INBOX_MIGRATION, applied__gt=seen_at)
    return upgrades.values_list("applied", flat=True).first()
