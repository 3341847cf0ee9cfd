from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from world.actions.areas import require_allowed
from world.actions.editing import assign, current
from world.actions.inventory import put_in_bag, require_free_slot
from world.actions.playing import attempt_by
from world.actions.quests import count_toward_quests
from world.engine.lock import Lock, locked
from world.engine.refusals import Refusal
from world.engine.timers import only_if_due
from world.geo.fixes import Fix, require_in_reach
from world.models import Player

from . import rules
from .models import Crate


def settle(lock: Lock, crate: Crate) -> None:
    """A new crate, also one in a clone, starts its timer here."""
    crate.lands_at = crate.lands_at or rules.landing_time(lock.timer_now, crate.delay_minutes)
    if crate.state == Crate.State.FALLING and crate.lands_at <= lock.timer_now:
        crate.state = Crate.State.LANDED
        lock.emit("crate.landed", crate)
    crate.set_deadlines(timer=crate.lands_at if crate.state == Crate.State.FALLING else None)
    crate.save()


def save_crate(*, crate: Crate, by: str = "", **values: Any) -> Crate:
    with locked(crate.game_id, by=by) as lock:
        crate = crate if crate._state.adding else current(lock, crate)
        assign(lock, crate, values)
        require_allowed(lock, crate.place)
        lock.emit("crate.saved", crate)
        settle(lock, crate)
    return crate


def delete_crate(*, crate: Crate) -> None:
    with locked(crate.game_id) as lock:
        lock.emit("crate.deleted", crate)
        crate.delete()


def land_now(*, crate: Crate, by: str = "") -> None:
    with locked(crate.game_id, by=by) as lock:
        crate = current(lock, crate)
        crate.lands_at = lock.timer_now
        settle(lock, crate)


def open_crate(*, player: Player, crate_id: UUID, fix: Fix) -> Crate:
    with attempt_by(player, "open crate", fix) as (lock, player, attempt):
        crate = Crate.objects.get(game=lock.game, pk=crate_id)
        only_if_due(settle)(lock, crate)
        attempt.aim(crate, fix, crate.place)
        if crate.state != Crate.State.LANDED:
            raise Refusal("NO_CRATE", _("There is no crate to open here."))
        require_in_reach(lock.game, fix, crate.place)
        entry = put_in_bag(lock, player, crate.item, require_free_slot(lock, player))
        crate.state = Crate.State.OPENED
        crate.save()
        lock.emit("crate.opened", crate, player=player, entry=entry.pk)
        count_toward_quests(lock, player, crate.item_id)
    return crate
