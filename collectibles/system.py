from django.utils.translation import gettext_lazy as _

from collectibles import audit, markers
from collectibles.actions import defining, lifecycle, visiting
from collectibles.models import Collectible, Presence
from world.actions.signals import change_undone
from world.engine.history import count_of
from world.engine.panels import Fields
from world.engine.refusals import Code
from world.engine.systems import ScoreColumn, System
from world.games.signals import row_reset, settings_changed

COLLECTIBLES = System(
    subject=markers.SUBJECT,
    receivers=(
        change_undone.calls(defining.follow_undo),
        row_reset.calls(defining.restart_spawn),
        settings_changed.calls(lifecycle.follow_time_zone),
    ),
    model=Collectible,
    settle=lifecycle.settle,
    advance=lifecycle.advance,
    related=("room", "item", "original_item"),
    clone=defining.clone_rooms,
    swept_by=(".tasks.respawn_collectibles", ".tasks.evolve_collectibles"),
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    pages=".surfaces.PAGES",
    console=".surfaces.CONSOLE",
    pda=".surfaces.PDA",
    files=".files.FILES",
    rehearsal=".rehearsal.PART",
    game_fields=Fields(markers.Doors, markers.game_fields),
    event_labels={
        "collectible.evolved": _("Collectible evolved"),
        "collectible.hidden": _("Collectible hidden"),
        "collectible.respawned": _("Collectible respawned"),
        "collectible.room_reset": _("Room reset"),
        "collectible.taken": _("Collectible taken"),
        "definition.detached": _("Detached from its file"),
        "evolution.created": _("Evolution rule added"),
        "evolution.deleted": _("Evolution rule deleted"),
        "evolution.edited": _("Evolution rule edited"),
        "room.collectible_created": _("Collectible added"),
        "room.collectible_deleted": _("Collectible deleted"),
        "room.collectible_edited": _("Collectible edited"),
        "room.created": _("Room added"),
        "room.deleted": _("Room deleted"),
        "room.edited": _("Room edited"),
        "visitor.entered": _("Player entered a room"),
        "visitor.left": _("Player left a room"),
    },
    refusal_labels={
        Code.NOT_IN_ROOM: _("Not in the room"),
        Code.NO_COLLECTIBLES: _("Nothing to collect"),
        Code.NO_SUCH_COLLECTIBLE: _("No such collectible"),
    },
    scores=(ScoreColumn(_("Collectibles"), count_of("collectible.taken")),),
    invariants=(audit.nothing_twice,),
    waiting=audit.WAITING,
)

VISITORS = System(subject="visitor", model=Presence, settle=visiting.settle, related=("room", "player"))
