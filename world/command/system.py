from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from world.command import markers, snapshot
from world.command.actions import leading, revealing
from world.command.models import Pin, Reveal
from world.engine.panels import Fields
from world.engine.systems import System

EVERY_ROW = Q(pk__isnull=False)

PINS = System(
    subject="pin",
    model=Pin,
    settle=leading.settle,
    things=markers.pins,
    marker_fields=markers.CommandFields,
    game_fields=Fields(snapshot.GameFields, snapshot.game_fields, subjects=("leader", "reveal")),
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    console=".surfaces.CONSOLE",
    pda=".surfaces.PDA",
    event_labels={
        "leader.appointed": _("Leader appointed"),
        "leader.dismissed": _("No longer a leader"),
        "pin.expired": _("Pin expired"),
        "pin.placed": _("Pin placed"),
        "pin.removed": _("Pin removed"),
    },
    refusal_labels={leading.NOT_LEADER: _("Not a leader"), leading.TOO_MANY_PINS: _("Too many pins")},
    waiting=EVERY_ROW,
)

REVEALS = System(
    subject="reveal",
    model=Reveal,
    settle=revealing.settle,
    things=markers.revealed,
    event_labels={
        "reveal.announced": _("Teams told of a reveal"),
        "reveal.ended": _("Reveal ended"),
        "reveal.started": _("Reveal started"),
    },
    waiting=EVERY_ROW,
)
