from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from world.engine.history import NothingTwice, count_of
from world.engine.systems import ScoreColumn, System

from . import actions, markers
from .models import Crate

SUPPLY_DROPS = System(
    subject="crate",
    model=Crate,
    settle=actions.settle,
    things=markers.things,
    standing=markers.standing,
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    pages=".surfaces.PAGES",
    console=".surfaces.CONSOLE",
    pda=".surfaces.PDA",
    files=".surfaces.FILES",
    rehearsal=".surfaces.REHEARSAL",
    event_labels={
        "crate.saved": _("Crate saved"),
        "crate.deleted": _("Crate deleted"),
        "crate.landed": _("A crate has landed"),
        "crate.opened": _("Crate opened"),
    },
    refusal_labels={"NO_CRATE": _("No crate there")},
    attempt_labels={"open crate": _("Open a crate")},
    scores=(ScoreColumn(_("Crates"), count_of("crate.opened")),),
    invariants=(NothingTwice({"crate.landed": (), "crate.opened": ()}),),
    waiting=Q(state=Crate.State.FALLING),
)
