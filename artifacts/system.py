from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from artifacts import audit, labels, markers
from artifacts.actions import cloning, emissions, gm_overrides, lifecycle, placing, postponing, restarting
from artifacts.models import Artifact, Emission
from world.engine.history import count_of
from world.engine.panels import Fields
from world.engine.systems import ScoreColumn, System

ARTIFACTS = System(
    subject=markers.SUBJECT,
    model=Artifact,
    settle=lifecycle.settle,
    advance=lifecycle.advance_and_plan,
    related=("type", *Artifact.WITH_TIMETABLE),
    swept_by=(".tasks.respawn_artifacts",),
    things=markers.things,
    marker_fields=markers.ArtifactFields,
    game_changed=placing.follow_event,
    ground_changed=placing.follow_ground,
    paused=gm_overrides.release_all_claims,
    access_ended=gm_overrides.release_claims_of,
    put_out=gm_overrides.release_claims_of,
    team_changed=gm_overrides.follow_team,
    phase_changed=gm_overrides.follow_phase,
    clone=cloning.clone_artifacts,
    postponed=placing.follow_postponement,
    restart=restarting.restart,
    standing=markers.standing,
    gm_routers=(".api.gm.router", ".api.pools.router"),
    player_routers=(".api.player.router",),
    pages=".pages.PAGES",
    console=".console.CONSOLE",
    pda=".pda.PDA",
    files=".files.FILES",
    rehearsal=".rehearsal.PART",
    event_labels=labels.EVENTS,
    refusal_labels=labels.REFUSALS,
    scores=(ScoreColumn(_("Artifacts"), count_of("artifact.picked_up")),),
    invariants=(
        audit.one_winner,
        audit.late_pickups,
        audit.nothing_twice,
        audit.pool_caps,
        audit.within_phases,
    ),
    waiting=audit.WAITING,
)

EMISSIONS = System(
    subject="emission",
    model=Emission,
    settle=emissions.settle,
    swept_by=(".tasks.respawn_artifacts",),
    clone=cloning.clone_emissions,
    postponed=postponing.follow_postponement,
    paused=emissions.call_off_at_the_end,
    timeline=emissions.plans,
    gm_routers=(".api.emissions.router",),
    game_fields=Fields(markers.EmissionWarning, markers.emission_warning, subjects=("emission",)),
    waiting=~Q(state=Emission.State.OVER),
)
