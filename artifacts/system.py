from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from artifacts import audit, markers
from artifacts.actions import (
    cloning,
    emissions,
    gm_overrides,
    lifecycle,
    placing,
    postponing,
    restarting,
    undoing,
)
from artifacts.models import Artifact, Emission
from world.actions.signals import change_undone, ground_changed, play_stopped
from world.engine.history import count_of
from world.engine.panels import Fields
from world.engine.plans import ask_plans
from world.engine.refusals import Code
from world.engine.systems import ScoreColumn, System
from world.games.signals import row_postponed, row_reset, settings_changed
from world.lives.signals import player_died, player_wounded
from world.phases.signals import phase_changed
from world.players.signals import access_ended
from world.teams.signals import team_changed

ARTIFACTS = System(
    subject=markers.SUBJECT,
    receivers=(
        settings_changed.calls(placing.follow_event),
        ground_changed.calls(placing.follow_ground),
        play_stopped.calls(gm_overrides.release_all_claims),
        access_ended.calls(gm_overrides.release_claims_of),
        player_died.calls(gm_overrides.release_claims_of),
        player_wounded.calls(gm_overrides.release_claims_of),
        team_changed.calls(gm_overrides.follow_team),
        phase_changed.calls(gm_overrides.follow_phase),
        row_postponed.calls(placing.follow_postponement),
        row_reset.calls(restarting.restart),
        change_undone.calls(undoing.follow_undo),
    ),
    model=Artifact,
    settle=lifecycle.settle,
    advance=lifecycle.advance_and_plan,
    related=("type", *Artifact.WITH_TIMETABLE),
    swept_by=(".tasks.respawn_artifacts",),
    things=markers.things,
    marker_fields=markers.ArtifactFields,
    clone=cloning.clone_artifacts,
    standing=markers.standing,
    gm_routers=(".api.gm.router", ".api.pools.router"),
    player_routers=(".api.player.router",),
    pages=".surfaces.PAGES",
    console=".surfaces.CONSOLE",
    pda=".surfaces.PDA",
    files=".files.FILES",
    rehearsal=".rehearsal.PART",
    event_labels={
        "artifact.appeared": _("Artifact appeared"),
        "artifact.claim_lapsed": _("Hold on an artifact ran out"),
        "artifact.claimed": _("Hold on an artifact started"),
        "artifact.created": _("Artifact added"),
        "artifact.deleted": _("Artifact deleted"),
        "artifact.dormant": _("Artifact is outside its phase"),
        "artifact.drawn_from_pool": _("Artifact appeared from its pool"),
        "artifact.edited": _("Artifact edited"),
        "artifact.expired": _("Artifact expired"),
        "artifact.hold_beaten": _("Hold lost to a pickup made with no signal"),
        "artifact.picked_up": _("Artifact picked up"),
        "artifact.pooled": _("Artifact waits in its pool"),
        "artifact.redrawn": _("Artifact redrawn"),
        "artifact.released": _("Hold on an artifact released"),
        "artifact.report_dismissed": _("Out-of-reach report dismissed"),
        "artifact.reported_unreachable": _("Artifact reported out of reach"),
        "artifact.rescheduled": _("Artifact's times changed"),
        "artifact.respawned": _("Artifact respawned"),
        "artifact.revived": _("Artifact brought back"),
        "artifact.scattered": _("Artifact scattered by an emission"),
        "artifact.woken": _("Artifact's phase has begun"),
        "emission.deleted": _("Emission deleted"),
        "emission.planned": _("Emission planned"),
        "emission.skipped": _("Emission skipped"),
        "emission.struck": _("Emission struck"),
        "emission.warned": _("Emission warning given"),
        "pool.created": _("Pool added"),
        "pool.deleted": _("Pool deleted"),
        "pool.edited": _("Pool edited"),
    },
    refusal_labels={
        Code.BEING_EXTRACTED: _("Held by someone else"),
        Code.TOO_EARLY: _("Hold too short"),
    },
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
    receivers=(
        row_postponed.calls(postponing.follow_postponement),
        play_stopped.calls(emissions.call_off_at_the_end),
        ask_plans.calls(emissions.plans),
    ),
    model=Emission,
    settle=emissions.settle,
    swept_by=(".tasks.respawn_artifacts",),
    clone=cloning.clone_emissions,
    gm_routers=(".api.emissions.router",),
    game_fields=Fields(markers.EmissionWarning, markers.emission_warning, subjects=("emission",)),
    waiting=~Q(state=Emission.State.OVER),
)
