from collections.abc import Iterator
from functools import cache

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from world.engine.panels import PlayerFields
from world.lives import snapshot
from world.lives.actions.returning import bases_of
from world.lives.models import DEAD, WOUNDED, Life
from world.lives.snapshot import has_death
from world.models import Event
from world.surfaces.console import Console, Layer, Row, milliseconds, row
from world.surfaces.pda import Pda


def out_of_play_and_spared(lives: QuerySet[Life]) -> Iterator[Row]:
    bases = cache(lambda game_id: {base.key: base.name for base in bases_of(game_id)})
    for life in lives.filter(DEAD | WOUNDED | Q(spared_at__isnull=False)).select_related("player", "game"):
        yield row(
            life,
            state="wounded" if life.wounded_at else "spared" if life.alive else "dead",
            diedAt=milliseconds(life.died_at),
            playerId=str(life.player_id),
            cause=life.cause,
            reason=life.spared_reason or Life.Doubt.SILENT,
            answer=life.spared_answer,
            timerAt=milliseconds(life.timer_at),
            base=bases(life.game_id).get(life.base_key) if life.base_key else None,
            livesLeft=life.lives_left(life.game.lives),
        )


def _death(event: Event) -> str:
    return f"{event.label}: {Life.Cause(event.data['cause']).label}"


def _treatment(event: Event) -> str:
    return " → ".join(filter(None, (event.data.get("medic"), event.label)))


def _loot(event: Event) -> str:
    loot = event.data["loot"]
    amount = [_("money: %(amount)d") % {"amount": loot["money"]}] if loot["money"] else []
    return f"{loot['victim']} → {loot['looter']}: {', '.join([*loot['items'], *amount]) or '-'}"


CONSOLE = Console(
    layers=(Layer("life", Life, out_of_play_and_spared, noun=gettext_lazy("player")),),
    scripts=("lives/console.js",),
    game_fields=lambda game: {"hasDeath": has_death(game)},
    unlisted_events=(
        "life.spared",
        "life.unlisted",
        "life.took_loot",
        "life.wait_changed",
        "life.wound_moved",
        "life.bases_changed",
    ),
    event_details={"life.died": _death, "life.looted": _loot, "life.treated": _treatment},
)
PDA = Pda(
    scripts=("lives/pda.js",),
    styles=("lives/pda.css",),
    player_fields=PlayerFields(snapshot.LifeFields, snapshot.read),
)
WITH_WOUNDS = Pda(scripts=("lives/wounds.js",), when=("wounds",))
