from datetime import timedelta
from types import SimpleNamespace

import pytest

from alerts.actions import call_for_help
from artifacts.models import Emission, Pool
from tags.actions import make_tags
from tests.game.live.conftest import live  # noqa: F401
from tests.support.api import PlayerApi, ok
from tests.support.areas import box, make_area
from tests.support.factories import HERE, give, make_artifact, make_quest
from tests.support.npcs import make_point, make_template
from tests.support.rooms import make_collectible, make_rule
from traders.models.deals import Deal
from world.access import rates
from world.command.models import Pin
from world.crew.actions import add_member
from world.disputes.models import Dispute
from world.engine.lock import locked
from world.invitations.actions import ask_to_join, invite
from world.messages.actions.messages import send_message
from world.models import Change, Schedule, Team

SECRET = "Classified"
# In every detail of a player, and nowhere else.
PERSONAL = "Confidential"
DETAILS = dict.fromkeys(("realName", "phone", "emergencyContact", "medical", f"{PERSONAL} box"), PERSONAL)


@pytest.fixture
def stopwatch(monkeypatch):
    """What the rates count by. It stands still until a test moves it."""
    watch = SimpleNamespace(seconds=0)
    monkeypatch.setattr(rates, "monotonic", lambda: watch.seconds)
    return watch


@pytest.fixture
def furnished(clock, game, gm_api, player):
    """One of everything, named `SECRET`. Gives a real value for each id that a request can hold."""
    gm_api.configure(name=SECRET, practice=True, playersSeeScoreboard=True)
    artifact = make_artifact(game, type_name=SECRET, name=SECRET, respawn_enabled=True)
    point = make_point(game, template=make_template(game, SECRET), name=SECRET, played_by_actor=True)
    entry, collectible = give(player, SECRET), make_collectible(game)
    make_rule(game, 20, 21, minutes=5)
    ok(gm_api.post("players", name=SECRET))
    ok(gm_api.patch(f"players/{player.pk}", details=DETAILS))
    ok(gm_api.post(f"players/{player.pk}/money", amount=5, reason=SECRET))
    ok(gm_api.post("pools", name=SECRET))
    ok(gm_api.post("schedules", name=SECRET, ranges=[{"start": "22:00", "end": "23:00", "delayMinutes": 5}]))
    ok(gm_api.post("emissions", at="2999-01-01T00:00:00Z"))
    with locked(game.pk) as lock:
        lock.emit("integrity.repaired", count=1)
    dispute = Dispute.objects.create(
        game=game, claimant=player, prize="tag:1", label=SECRET, claimed_at=lock.now, won_at=lock.now
    )
    invitation = invite(game=game)
    team = Team.objects.get(pk=ok(gm_api.post("teams", name=f"{SECRET} side"))["id"])
    ends = {"timer_at": lock.now + timedelta(hours=1), "due_at": lock.now + timedelta(hours=1)}
    return {
        "alert_id": call_for_help(player=player, text=SECRET).pk,
        "area_id": make_area(game, "zone", -200, -200, 200, 200, name=SECRET).pk,
        "artifact_id": artifact.pk,
        "briefing_id": ok(gm_api.post("briefings", title=SECRET, text=SECRET))["id"],
        "change_id": Change.objects.create(
            game=game, kind="action", action=SECRET, at=entry.acquired_at, after_event=0
        ).pk,
        "control_point_id": ok(gm_api.post("control-points", name=SECRET, **HERE._asdict()))["id"],
        "deal_id": Deal.objects.create(
            game=game,
            player=player,
            trader_name=SECRET,
            state="done",
            sell=[],
            buy={},
            total=0,
            list_total=0,
            lapses_at=entry.acquired_at,
        ).pk,
        "dispute_id": dispute.pk,
        "emission_id": Emission.objects.get().pk,
        "entry_id": entry.pk,
        "handover_id": ok(PlayerApi(player).post("handovers", money=1))["id"],
        "hazard_id": ok(gm_api.post("hazards", kind="base", name=SECRET, geometry=box(0, 0, 9, 9)))["id"],
        "id": collectible.number,
        "invitation_id": invitation.pk,
        "item_id": entry.item_id,
        "landmark_id": ok(gm_api.post("landmarks", name=SECRET, **HERE._asdict()))["id"],
        "marker_id": artifact.marker_id,
        "member_id": add_member(game=game, name=SECRET, role="marshal").pk,
        "message_id": send_message(game=game, text=SECRET).pk,
        "number": collectible.room.number,
        "player_id": player.pk,
        "phase_id": ok(gm_api.post("phases", name=SECRET))["id"],
        "pin_id": Pin.objects.create(game=game, team=team, text=SECRET, **HERE._asdict(), **ends).pk,
        "point_id": point.pk,
        "pool_id": Pool.objects.get().pk,
        "quest_id": make_quest(game, {SECRET: 1}, title=SECRET).pk,
        "request_id": ask_to_join(invitation=invitation, name=f"{SECRET} 2", browser="a", address="::1").pk,
        "reveal_id": ok(
            gm_api.post("reveals", playerId=str(player.pk), toTeamIds=[str(team.pk)], seconds=60)
        )["id"],
        "row_id": artifact.pk,
        "schedule_id": Schedule.objects.get().pk,
        "slot": entry.slot,
        "slug": game.slug,
        "tag_id": make_tags(game=game, text=SECRET, note=SECRET)[0].pk,
        "target_id": artifact.type_id,
        "team_id": ok(gm_api.post("teams", name=SECRET))["id"],
        "template_id": point.template_id,
        "timed_message_id": ok(gm_api.post("timed-messages", text=SECRET, at="2999-01-01T00:00:00Z"))["id"],
        "trader_id": ok(gm_api.post("traders", name=SECRET, **HERE._asdict()))["id"],
        "type_id": artifact.type_id,
    }
