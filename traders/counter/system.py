from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from traders.actions import dealing
from traders.counter import fields
from traders.models.deals import Deal
from world.engine.history import NothingTwice
from world.engine.systems import System

COUNTER = System(
    subject="deal",
    model=Deal,
    settle=dealing.settle,
    related=("player",),
    roles=(fields.ROLE,),
    gm_routers=(".counter.api.gm_router",),
    player_routers=(".counter.api.player_router",),
    pages=".counter.surfaces.PAGES",
    pda=".counter.surfaces.PDA",
    game_fields=fields.OF_GAME,
    player_fields=fields.OF_PLAYER,
    # They change `hasCounter`.
    sweeping_subjects=("crew",),
    access_ended=dealing.withdraw_open,
    put_out=dealing.withdraw_open,
    event_labels={
        "deal.offered": _("Deal offered"),
        "deal.done": _("Deal made"),
        "deal.declined": _("Offer declined"),
        "deal.withdrawn": _("Offer withdrawn"),
        "deal.lapsed": _("Offer lapsed"),
        "deal.failed": _("Deal fell through"),
    },
    invariants=(NothingTwice({"deal.done": ()}),),
    waiting=Q(state=Deal.State.OPEN),
)
