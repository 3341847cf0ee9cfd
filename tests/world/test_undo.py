from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from artifacts.admin.forms import preset_choices
from artifacts.models import Artifact, ArtifactType, Pickup
from collectibles.models import Collectible, Presence, Room
from control_points.actions.editing import create_point, set_owner
from game.audit import audit
from game.files import formats
from spawns.models import Npc, SpawnPoint
from tags.actions import claim_tag, make_tags
from tests.support.admin import Admin, page_of
from tests.support.api import ok, refusal
from tests.support.factories import HERE, make_artifact, make_quest, north, pick_up
from tests.support.npcs import make_point, make_template, reread, strike
from tests.support.rooms import make_collectible, make_rule, take
from tests.support.traders import line, open_trader, pay, trade
from traders.models import Stock, Trader
from world.engine import batches, changes, row_images, timers
from world.files.text import File
from world.models import Change, ChangePart, Event, Player, Team
from world.models.purposes import rows_in_game, set_up_models

RESPAWNS = {"respawn_enabled": True, "respawn_delay_minutes": 30}


@pytest.fixture(autouse=True)
def _audited(game, clock, no_hold):
    yield
    assert audit(game.pk) == []


@pytest.fixture
def admin(game):
    return Admin(game)


def undo(gm_api, back=0):
    return gm_api.post(f"changes/{ok(gm_api.get('changes'))['items'][back]['id']}/undo")


def why_not(gm_api, back=0):
    before = set_up(gm_api.game)
    response = undo(gm_api, back)
    assert refusal(response) == "CANNOT_UNDO"
    assert set_up(gm_api.game) == before
    return response.json()["error"]["message"]


def set_up(game):
    found = {model: row_images.images(rows_in_game(model, game.pk)) for model in set_up_models()}
    found[type(game)][game.pk].pop("last_event_number")
    return found


def delete(admin, *rows):
    return admin.run_action("delete_selected", *rows, post="yes")


def places(game, count=3):
    rows = "".join(f"P{n},{north(n).latitude},{HERE.longitude},Bolt\n" for n in range(count))
    file = File("places.csv", f"name,lat,lng,type\n{rows}".encode())
    return formats.import_files(game, [file], formats.Choices("artifacts"), by="gm")


def test_a_deletion_returns_once_with_its_ids_and_its_history(game, gm_api, admin, player):
    taken, lying = make_artifact(game, **RESPAWNS), make_artifact(game, north(50))
    pick_up(player, taken)
    before = set_up(game)
    page = delete(admin, taken, lying).content.decode()
    (listed,) = ok(gm_api.get("changes"))["items"]
    assert (listed["title"], listed["by"]) == ("Artifact deleted: Moonlight, Moonlight", "sidorovich")
    assert f"/admin/changes/{listed['id']}/undo/" in page
    assert "Artifact deleted" in admin.text("/admin/changes/")

    assert "Undone" in admin.post(f"/admin/changes/{listed['id']}/undo/", follow=True).content.decode()
    events = Event.objects.count()
    assert ok(undo(gm_api))["undoneAt"]
    assert (set_up(game), Event.objects.count()) == (before, events)
    assert (Pickup.objects.get().artifact_id, player.bag.count()) == (taken.pk, 1)


def test_a_timer_runs_on_as_if_its_row_had_stayed(game, gm_api, player, clock):
    gone, stays = (make_artifact(game, duration=timedelta(hours=2), **RESPAWNS) for _ in range(2))
    for artifact in (gone, stays):
        pick_up(player, artifact)
    gm_api.delete(f"artifacts/{gone.pk}")
    ok(gm_api.post("game/pause"))
    clock.shift(minutes=45)
    ok(gm_api.post("game/resume"))
    gm_api.fast_forward(600)
    ok(undo(gm_api))
    assert len(set(Artifact.objects.values_list("state", "spawned_at", "due_at", "expires_at"))) == 1

    gm_api.delete(f"artifacts/{gone.pk}")
    clock.shift(minutes=21)
    ok(undo(gm_api))
    timers.sweep_game(game.pk)
    assert Event.objects.filter(kind="artifact.respawned", subject_id=gone.pk).count() == 1


def test_every_kind_of_set_up_returns_as_it_was(game, gm_api, admin, player):
    artifact, collectible = make_artifact(game), make_collectible(game)
    rule, point = make_rule(game, 20, 21, 5), make_point(game)
    (tag,) = make_tags(game=game, text="A", note="")
    claim_tag(player=player, code=tag.code)
    trader = Trader.objects.get(pk=open_trader(gm_api, line(artifact.type, 5, count=2))["id"])
    quest = make_quest(game, {"Moonlight": 2})
    ok(gm_api.post("control-points", name="Mill", **HERE._asdict()))
    ok(gm_api.post("landmarks", name="Camp", **HERE._asdict()))
    ok(gm_api.post("phases", name="Night"))
    ok(gm_api.post("briefings", title="Safety", text="Goggles"))
    ok(gm_api.post("timed-messages", text="Hello", at="2999-01-01T00:00:00Z"))
    others = [
        row
        for model in set_up_models()
        if model.__name__ in ("ControlPoint", "Landmark", "Phase", "Briefing", "TimedMessage")
        for row in model.objects.all()
    ]
    before, npc = set_up(game), Npc.objects.values().get()
    rows = [
        quest,
        trader,
        tag,
        point,
        point.template,
        rule,
        collectible.room,
        artifact,
        artifact.type,
        *others,
    ]
    for row in rows:
        delete(admin, row)
    assert Change.objects.count() == len(rows)
    assert "needs something that has been deleted since" in why_not(gm_api, len(rows) - 4)
    for back in range(len(rows)):
        ok(undo(gm_api, back))
    assert (set_up(game), Npc.objects.values().get()) == (before, npc)


def test_a_team_returns_with_its_members_and_points(game, gm_api, player, clock):
    red, blue = (ok(gm_api.post("teams", name=name))["id"] for name in ("Red", "Blue"))
    ok(gm_api.patch(f"players/{player.pk}", teamId=red))
    ok(gm_api.post(f"teams/{red}/points", amount=7, reason="Style"))
    scores = ok(gm_api.get("scoreboard"))["teams"]
    gm_api.delete(f"teams/{red}")
    ok(gm_api.patch(f"players/{player.pk}", teamId=blue))
    assert "Strelok" in why_not(gm_api)
    ok(gm_api.patch(f"players/{player.pk}", teamId=None))
    ok(undo(gm_api))
    assert ok(gm_api.get("scoreboard"))["teams"] == scores


def test_a_control_point_keeps_what_it_earned_and_earns_nothing_while_gone(game, gm_api, clock):
    red = Team.objects.get(pk=ok(gm_api.post("teams", name="Red"))["id"])
    mill = set_owner(point=create_point(game=game, name="Mill", **HERE._asdict()), team=red)

    def score_after(minutes):
        clock.shift(minutes=minutes)
        return ok(gm_api.get("scoreboard"))["teams"][0]["score"]

    earned = score_after(10)
    gm_api.delete(f"control-points/{mill.pk}")
    assert score_after(10) == earned > 0
    ok(undo(gm_api))
    assert score_after(10) == 2 * earned


def test_a_bulk_action_is_undone_unless_it_has_been_played_on(game, gm_api, admin, player):
    artifact = make_artifact(game, **RESPAWNS)
    pick_up(player, artifact)
    before = set_up(game)
    assert "/undo/" in admin.run_action("respawn_now", artifact).content.decode()
    ok(undo(gm_api))
    assert set_up(game) == before
    admin.run_action("respawn_now", artifact)
    pick_up(player, reread(artifact))
    assert "Artifact “Moonlight” has changed in play since." in why_not(gm_api)


def test_an_edit_is_undone_around_a_pickup_but_not_over_another_edit(game, gm_api, admin, player):
    artifact = make_artifact(game)
    admin.run_action("edit_selected", artifact, apply="1", preset=preset_choices()[0][0])
    pick_up(player, artifact)
    delay = reread(artifact).respawn_delay_minutes
    ok(gm_api.patch(f"artifacts/{artifact.pk}", respawnDelayMinutes=77))
    assert "has been edited since" in why_not(gm_api)
    ok(gm_api.patch(f"artifacts/{artifact.pk}", respawnDelayMinutes=delay))
    ok(undo(gm_api))
    artifact = reread(artifact)
    assert (artifact.respawn_enabled, artifact.state, artifact.pickup_count) == (False, "extracted", 1)


@pytest.mark.parametrize("action", ["kill", "disable"])
def test_the_same_npc_lives_again_and_is_killed_once(game, gm_api, admin, player_api, action):
    point = make_point(game, template=make_template(game, hit_points=1))
    before, npc = set_up(game), Npc.objects.values().get()
    admin.run_action(action, point, sure="1")
    ok(undo(gm_api))
    assert (set_up(game), Npc.objects.values().get()) == (before, npc)
    ok(strike(player_api, SpawnPoint.objects.get()))


def test_restocking_and_moving_players_are_undone(game, gm_api, admin, player, player_api):
    item = make_artifact(game).type
    trader = open_trader(gm_api, line(item, 5, count=2))
    pay(player, 5)
    ok(trade(player_api, trader, buy={item: 1}))
    admin.run_action("restock", Trader.objects.get())
    admin.run_action("move_to_team", player, sure="1", team=ok(gm_api.post("teams", name="Red"))["id"])
    admin.run_action("revoke", player, sure="1")
    ok(undo(gm_api))
    ok(undo(gm_api, 1))
    assert (Stock.objects.get().left, Player.objects.get().team, Change.objects.count()) == (1, None, 2)


def test_an_import_goes_until_it_is_played_or_edited(game, gm_api, player):
    before = set_up(game)
    places(game)
    assert ok(undo(gm_api))["title"] == "Files imported: places.csv"
    assert set_up(game) == before
    places(game)
    pick_up(player, Artifact.objects.get(name="P0"))
    ok(gm_api.patch(f"artifacts/{Artifact.objects.get(name='P1').pk}", name="Mine"))
    told = why_not(gm_api)
    assert "(P0)” has been used in play" in told
    assert "(Mine)” has been edited" in told
    assert "P2" not in told


def test_what_was_imported_again_is_not_doubled(game, gm_api):
    places(game)
    gm_api.delete(f"artifacts/{Artifact.objects.get(name='P0').pk}")
    places(game)
    assert "(P0)” has been imported again since" in why_not(gm_api, 1)


def test_long_work_is_undone_in_batches(game, gm_api, admin, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_SECONDS", 0)
    monkeypatch.setattr("game.files.places.importing.ROWS_AT_ONCE", 2)
    places(game, 5)
    imported = set_up(game)
    assert ChangePart.objects.count() == 3
    delete(admin, *Artifact.objects.all())
    ok(undo(gm_api.keyed()))
    assert set_up(game) == imported
    ok(undo(gm_api, 1))
    assert not (Artifact.objects.exists() or ArtifactType.objects.exists() or game.jobs.exists())


def test_a_whole_game_is_taken_out_again(game, gm_api, other_game):
    make_artifact(other_game), make_point(other_game), make_collectible(other_game)
    make_quest(other_game, {"Moonlight": 1})
    before = set_up(game)
    formats.import_files(game, [File("game.zip", formats.export(other_game, "game.zip"))], by="gm")
    assert set_up(game) != before
    ok(undo(gm_api))
    assert set_up(game) == before


def test_a_room_from_a_file_is_deleted_and_returns_without_its_visitors(game, gm_api, admin, player_api):
    spawn = make_collectible(game)
    Room.objects.update(source="rooms.toml"), Collectible.objects.update(source="rooms.toml")
    ok(player_api.post("rooms/1/enter"))
    ok(take(player_api))
    before = set_up(game)
    assert "This came from rooms.toml" in admin.text(page_of(spawn.room).replace("change", "delete"))
    admin.post(page_of(spawn.room).replace("change", "delete"), {"post": "yes"})
    assert not Room.objects.exists()
    clashing = make_collectible(game).room
    assert "Something else now has the name, number or code of Room “1”" in why_not(gm_api)
    delete(admin, clashing)
    ok(undo(gm_api, 1))
    assert (set_up(game), Presence.objects.count()) == (before, 0)


def test_a_confirmation_names_the_quest_that_loses_its_last_spawn(game, gm_api, admin):
    first, second = make_artifact(game), make_artifact(game)
    point = make_point(game, template=make_template(game, loot=first.type))
    make_quest(game, {"Moonlight": 1})
    warning = "The quest “Collect” asks for Moonlight"
    assert warning not in admin.run_action("delete_selected", first, second).content.decode()
    delete(admin, point)
    assert warning in admin.run_action("delete_selected", first, second).content.decode()
    assert ok(gm_api.get(f"dependents/{first.pk}"))["warnings"] == []
    delete(admin, second)
    assert warning in ok(gm_api.get(f"dependents/{first.pk}"))["warnings"][0]


def test_only_set_up_is_kept_and_only_so_much(game, gm_api, admin, player, monkeypatch):
    monkeypatch.setattr(changes, "MOST_CHANGES", 2)
    artifacts = [make_artifact(game) for _ in range(4)]
    pick_up(player, artifacts[0])
    gm_api.delete(f"players/{player.pk}/inventory/{player.bag.get().pk}")
    delete(admin, player)
    assert not Change.objects.exists()
    for artifact in artifacts:
        gm_api.delete(f"artifacts/{artifact.pk}")
    assert [one.subjects[0]["id"] for one in Change.objects.all()] == [
        str(one.pk) for one in artifacts[:1:-1]
    ]


def test_the_commands_list_and_undo(game, gm_api):
    make_point(game)
    npc, out = Npc.objects.get(), StringIO()
    call_command("respawnall", game=game.slug, stdout=out)
    call_command("changes", game=game.slug, stdout=out)
    assert "command line  Respawning every NPC" in out.getvalue()
    call_command("undo", Change.objects.get().pk, game=game.slug, stdout=out)
    assert Npc.objects.get(alive=True) == npc
    with pytest.raises(CommandError, match="no change 999"):
        call_command("undo", 999, game=game.slug)
