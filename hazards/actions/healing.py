from uuid import UUID

from django.utils.translation import gettext as _

from world.actions.inventory import entry_in, remove_from_bag
from world.actions.playing import turn_of
from world.engine.refusals import Refusal
from world.lives.actions.dying import life_of
from world.lives.models import Life
from world.models import Player

NO_EFFECT = "NO_EFFECT"


def use_item(*, player: Player, slot: int, entry_id: UUID | None = None) -> Life:
    """It is used up, so it is refused where it would be wasted."""
    with turn_of(player) as (lock, player):
        entry, life = entry_in(player, slot, entry_id), life_of(lock, player)
        if not entry.item.heals:
            raise Refusal(NO_EFFECT, _("That does not heal."))
        if life.dose < 1:
            raise Refusal(NO_EFFECT, _("You have no dose to heal."))
        life.dose = max(life.dose - entry.item.heals, 0)
        life.save()
        remove_from_bag(lock, player, entry, "bag.used")
        return life
