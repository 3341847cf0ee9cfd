"""What a GM does to players during and after a game."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from world.actions.clearing import clear
from world.actions.editing import current
from world.actions.inventory import forget_find, free_slot, put_in_bag, remove_from_bag
from world.actions.quests import count_toward_quests
from world.engine import receipts
from world.engine.batches import long_work
from world.engine.lock import locked
from world.models import BagEntry, Game, Item, Job, Player
from world.models.purposes import rows_in_game, whereabouts_models
from world.tracking import positions


def grant_item(*, player: Player, item: Item, by: str = "") -> BagEntry:
    """It counts toward quests, since it usually stands in for a pickup that went wrong."""
    with locked(player.game_id, by=by) as lock:
        player, item = current(lock, player), current(lock, item)
        slot = free_slot(lock, player)
        if slot is None:
            raise ValidationError({"item_id": _("This player's bag is full.")})
        entry = put_in_bag(lock, player, item, slot)
        notice = gettext_noop("A game master has given you an item.")
        lock.emit("bag.granted", item, player=player, entry=entry.pk, to=player.name, notice=notice)
        count_toward_quests(lock, player, item.pk)
    return entry


def take_item(*, player: Player, entry_id: UUID, by: str = "") -> None:
    with locked(player.game_id, by=by) as lock:
        entry = player.bag.get(pk=entry_id)
        forget_find(entry)
        remove_from_bag(lock, player, entry, "bag.taken_away")


def erase_positions(*, game: Game, by: str = "") -> None:
    """Last known positions, and the attempts, jumps and kept answers that tell whereabouts.

    Only rows: `game.backups.erasing` sees to the database's files and the backups.
    """
    with long_work(game.pk, Job(kind=Job.Kind.ERASING), by=by) as work:
        game.jobs.filter(kind=Job.Kind.ERASING, interrupted=True).delete()
        positions.forget(game.players.values_list("pk", flat=True))
        for model in whereabouts_models():
            clear(work, rows_in_game(model, game.pk))
        for part in work.parts(receipts.telling_of(game.pk), _("Deleting")):
            part.update(**receipts.ERASED)
        work.lock.emit("game.positions_erased", game)
