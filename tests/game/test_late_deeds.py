"""What a phone sends late counts as it would have then, and never from before it was possible."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from game.audit import audit
from spawns.models import Npc
from tags.actions import make_tags
from tags.models import Tag
from tests.support.api import ok, refusal
from tests.support.clock import after, iso
from tests.support.factories import make_type
from tests.support.npcs import make_point
from tests.support.story import Story, quests_of

pytestmark = pytest.mark.usefixtures("clock")
DAY = 86_400


@pytest.fixture
def story(gm_api, player_api, rival_api):
    yield Story(gm_api)
    assert audit(gm_api.game.pk) == []


def scanning(tag):
    return [{"kind": "scan", "targetId": str(tag.pk)}]


def scan(api, tag, age=0):
    return api.post("tags/claim", code=tag.code, ageSeconds=age)


def xp_of(api):
    return api.me()["player"]["xp"]


def move_the_dispute(gm_api):
    (dispute,) = ok(gm_api.get("disputes"))["items"]
    assert dispute["canMove"]
    ok(gm_api.post(f"disputes/{dispute['id']}/move")), ok(gm_api.post(f"disputes/{dispute['id']}/move"))


@pytest.mark.parametrize("by_phase", [False, True])
@pytest.mark.parametrize(("done", "arrives", "xp"), [(5, 20, 10), (15, 20, 0), (5, 71, 0)])
def test_a_quest_waits_for_late_phones(story, game, gm_api, player_api, clock, by_phase, done, arrives, xp):
    (tag,), end = make_tags(game=game), iso(after(minutes=10))
    closing = {"closesAt": end}
    if by_phase:
        closing = {"phaseId": ok(gm_api.post("phases", name="Day", startsAt=iso(after()), endsAt=end))["id"]}
    quest = story.quest(objectives=scanning(tag), **closing)
    clock.tick(minutes=10), clock.tick(minutes=arrives - 10)
    age = (arrives - done) * 60
    accepted = player_api.post(f"quests/{quest['id']}/accept", ageSeconds=age + 1)
    assert accepted.status_code == (200 if xp else 404)
    ok(scan(player_api, tag, age))
    assert xp_of(player_api) == xp
    assert quests_of(player_api) == ({"Q": ("completed", [1])} if xp else {})


def test_the_last_place_stays_gone(story, game, player_api, rival_api, clock):
    (tag,) = make_tags(game=game, mode="per-player")
    story.quest(objectives=scanning(tag), assigned=True, maxCompletions=1)
    clock.shift(minutes=10)
    ok(scan(rival_api, tag)), ok(scan(player_api, tag, 300))
    assert (xp_of(rival_api), xp_of(player_api)) == (10, 0)


def test_nothing_counts_toward_a_quest_that_came_later(story, game, player_api, clock):
    (tag,) = make_tags(game=game)
    clock.shift(minutes=10)
    story.quest(objectives=scanning(tag), assigned=True)
    offered = story.quest("Offered")
    assert refusal(player_api.post(f"quests/{offered['id']}/accept", ageSeconds=300)) == "NOT_AVAILABLE"
    ok(scan(player_api, tag, 300))
    assert xp_of(player_api) == 0
    ok(scan(player_api, tag))
    assert xp_of(player_api) == 10


@pytest.mark.parametrize(
    ("age", "code"), [(100 * DAY, "NOT_AVAILABLE"), (300, "NOT_AVAILABLE"), (30, "DEAD")]
)
def test_the_dead_cannot_date_a_deed_before_its_object(story, game, player_api, clock, age, code):
    clock.shift(minutes=10)
    ok(player_api.post("life/die"))
    clock.shift(seconds=5)
    (tag,) = make_tags(game=game, xp=5)
    make_point(game, played_by_actor=True)
    assert refusal(scan(player_api, tag, age)) == code
    assert refusal(player_api.post("npcs/kill-code", code=Npc.objects.get().code, ageSeconds=age)) == code
    assert xp_of(player_api) == 0


def test_before_a_player_existed_only_a_call_for_help_counts(story, game, new_player_api, clock):
    (tag,), quest = make_tags(game=game), story.quest()
    clock.shift(hours=2)
    new = new_player_api("New")
    assert refusal(scan(new, tag, 3600)) == "NOT_AVAILABLE"
    for route in (f"quests/{quest['id']}/accept", "life/die"):
        assert refusal(new.post(route, ageSeconds=3600)) == "NOT_AVAILABLE"
    ok(new.post("sos", ageSeconds=100 * DAY))


@pytest.mark.parametrize("with_item", [True, False])
def test_a_moved_tag_is_the_claimants(story, game, gm_api, player_api, rival_api, clock, with_item):
    (tag,) = make_tags(game=game, xp=5, item=make_type(game) if with_item else None)
    story.quest(objectives=scanning(tag), assigned=True, closesAt=iso(after(minutes=11)))
    clock.shift(minutes=10)
    ok(scan(rival_api, tag))
    assert refusal(scan(player_api, tag, 300)) == "NOT_AVAILABLE"
    clock.tick(minutes=5)
    move_the_dispute(gm_api)
    assert (xp_of(player_api), len(player_api.bag())) == (15, with_item)
    story.quest("Later", objectives=scanning(tag), assigned=True)
    ok(scan(player_api, tag))
    assert quests_of(player_api) == {"Q": ("completed", [1]), "Later": ("completed", [1])}


def test_a_moved_kill_is_the_claimants(story, game, gm_api, player_api, rival_api, clock):
    template = make_point(game, played_by_actor=True).template
    story.quest(objectives=[{"kind": "kill", "targetId": str(template.pk)}], assigned=True)
    code = Npc.objects.get().code
    clock.shift(minutes=1)
    ok(rival_api.post("npcs/kill-code", code=code))
    assert refusal(player_api.post("npcs/kill-code", code=code, ageSeconds=30)) == "WRONG_CODE"
    move_the_dispute(gm_api)
    assert xp_of(player_api) == xp_of(rival_api) == template.xp + 10


def test_an_upgrade_refuses_no_scan_that_waits_on_a_phone(game, player_api, clock):
    (tag,) = make_tags(game=game)
    clock.shift(minutes=10)
    for rows in (game.players, Tag.objects):
        rows.update(created_at=clock.now)
    editor = SimpleNamespace(connection=connection)
    import_module("world.migrations.0022_ages_of_earlier_players").date_players(apps, editor)
    import_module("tags.migrations.0005_ages_of_earlier_tags").date_tags(apps, editor)
    assert refusal(scan(player_api, tag, 900)) == "NOT_AVAILABLE"
    ok(scan(player_api, tag, 300))
