from django.utils.translation import gettext_lazy as _

from spawns import audit, labels, markers
from spawns.actions import combat, lifecycle, placing
from spawns.models import WITH_LIVE_NPC, NpcTemplate, SpawnPoint
from world.engine.history import count_of
from world.engine.systems import ScoreColumn, System

SPAWNS = System(
    subject=markers.SUBJECT,
    model=SpawnPoint,
    settle=lifecycle.settle,
    advance=lifecycle.advance,
    related=("template", WITH_LIVE_NPC, *SpawnPoint.WITH_TIMETABLE),
    things=markers.things,
    clone=placing.clone_points,
    restart=placing.restart_point,
    standing=markers.standing,
    swept_by=(".tasks.respawn_npcs",),
    ticks={".tasks.check_integrity": 30},
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    pages=".pages.PAGES",
    console=".console.CONSOLE",
    pda=".pda.PDA",
    files=".files.FILES",
    rehearsal=".rehearsal.PART",
    marker_fields=markers.NpcFields,
    event_labels=labels.EVENTS,
    refusal_labels=labels.REFUSALS,
    prizes={"npc": combat.credit_claimant},
    money_labels={"kill": _("NPC killed")},
    uses_money=lambda game: NpcTemplate.objects.filter(game=game, money__gt=0).exists(),
    scores=(ScoreColumn(_("Kills"), count_of("npc.slain")),),
    invariants=(audit.nothing_twice, audit.one_npc_a_point),
    waiting=audit.WAITING,
)
