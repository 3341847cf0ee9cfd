import pytest
from django.core.management import call_command

from spawns.models import NpcTemplate, SpawnPoint
from tests.support.admin import Admin, list_of, page_of
from tests.support.api import invalid_fields, ok
from tests.support.npcs import live_count, make_point, make_template, reread, strike
from world.quests.models import Quest

pytestmark = pytest.mark.usefixtures("clock")


def test_respawnall_gives_each_point_exactly_one_new_npc(game, other_game, player_api, capsys):
    points, foreign = [make_point(game) for _ in range(10)], make_point(other_game)
    ok(strike(player_api, points[0]))
    call_command("respawnall", game=game.slug)
    capsys.readouterr()
    call_command("listnpcs", game=game.slug)
    listing = capsys.readouterr().out
    assert len(listing.splitlines()) == 10
    assert all(str(point.pk) in listing and str(point.current_npc_id) not in listing for point in points)
    assert reread(foreign).current_npc_id == foreign.current_npc_id
    assert player_api.me()["player"]["xp"] == 7


def test_the_api(gm_api, other_game):
    template = ok(gm_api.post("npc-templates", name="Dog", hitPoints=30, damagePerAttack=10, xp=5))
    body = {"templateId": template["id"], "latitude": 1, "longitude": 2}
    point = ok(gm_api.post("spawn-points", **body))
    assert (point["state"], point["respawnSeconds"], point["nextSpawnAt"]) == ("Alive", 120, None)
    route = f"spawn-points/{point['id']}"
    assert ok(gm_api.patch(route, latitude=3))["markerId"] == point["markerId"]
    assert invalid_fields(gm_api.patch(route, respawnJitterSeconds=-1)) == {"respawnJitterSeconds"}
    assert invalid_fields(gm_api.patch(route, templateId=str(make_template(other_game).pk))) == {"templateId"}
    assert ok(gm_api.patch(route, enabled=False))["markerId"] is None


def test_the_admin_from_template_to_kill_quest(game):
    admin = Admin(game)
    admin.save(f"{list_of(NpcTemplate)}add/", name="Boar")
    template = NpcTemplate.objects.get()
    admin.save(f"{list_of(SpawnPoint)}add/", template=template.pk, latitude="50,1", longitude="30,2")
    admin.save(
        f"{list_of(Quest)}add/",
        title="Hunt",
        **{"objectives-0-kind": "kill", "objectives-0-foe": template.pk},
    )
    assert Quest.objects.get().objectives.get().kind == "kill"
    point = SpawnPoint.objects.get()
    assert (point.place, "100 / 100" in admin.text(list_of(point))) == ((50.1, 30.2), True)
    for action, alive in [("kill", 0), ("respawn_now", 1), ("disable", 0), ("respawn_now", 0), ("enable", 1)]:
        admin.run_action(action, point)
        assert live_count() == alive
    admin.run_action("kill", point)
    admin.post(f"{list_of(point)}respawn-all/")
    assert live_count() == 1


def test_a_form_opened_before_a_kill_does_not_undo_it(game, player_api):
    admin, point = Admin(game), make_point(game)
    opened = admin.open_form(page_of(point))
    ok(strike(player_api, point))
    deadline = reread(point).next_spawn_at
    admin.save(page_of(point), opened, respawn_seconds="5")
    saved = reread(point)
    assert (saved.kill_count, saved.next_spawn_at, saved.respawn_seconds) == (1, deadline, 5)
