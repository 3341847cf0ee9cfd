from django.utils.translation import gettext_lazy as _

from collectibles import audit, labels, markers
from collectibles.actions import defining, lifecycle, visiting
from collectibles.models import Collectible, Presence
from collectibles.panel import RoomPanel
from world.engine.history import count_of
from world.engine.panels import Fields
from world.engine.systems import ScoreColumn, System

COLLECTIBLES = System(
    subject=markers.SUBJECT,
    model=Collectible,
    settle=lifecycle.settle,
    advance=lifecycle.advance,
    related=("room", "item", "original_item"),
    clone=defining.clone_rooms,
    restart=defining.restart_spawn,
    game_changed=lifecycle.follow_time_zone,
    swept_by=(".tasks.respawn_collectibles", ".tasks.evolve_collectibles"),
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    pages=".pages.PAGES",
    console=".console.CONSOLE",
    pda=".pda.PDA",
    files=".files.FILES",
    rehearsal=".rehearsal.PART",
    game_fields=Fields(markers.Doors, markers.game_fields),
    panel=RoomPanel,
    follow_fix=lambda player, fix: visiting.leave_if_outside(player=player, fix=fix),
    sweeping_subjects=("room",),
    event_labels=labels.EVENTS,
    refusal_labels=labels.REFUSALS,
    scores=(ScoreColumn(_("Collectibles"), count_of("collectible.taken")),),
    invariants=(audit.nothing_twice,),
    waiting=audit.WAITING,
)

VISITORS = System(subject="visitor", model=Presence, settle=visiting.settle, related=("room", "player"))
