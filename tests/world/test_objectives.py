"""Visits and confirmations, and how all that a quest has travels to another game."""

from base64 import b64encode
from io import BytesIO

import pytest
import segno
from django.core.exceptions import ValidationError
from PIL import Image

from game.audit import audit
from game.files.whole.exporting import export_game
from tests.game.files.test_whole_game import changed, load
from tests.support.api import Api, GmApi, PlayerApi, invalid_fields, ok, refusal
from tests.support.areas import box
from tests.support.clock import after, iso
from tests.support.factories import make_game, make_player, north
from tests.support.story import Story, quests_of
from world.games.actions.cloning import clone_game
from world.geo.fixes import Fix
from world.tracking import crossings, positions

pytestmark = pytest.mark.usefixtures("clock", "no_hold")

SING, DANCE = ({"kind": "confirm", "text": text} for text in ("Sing", "Dance"))
ARRIVE = (150, 150, 150)


@pytest.fixture
def story(gm_api):
    yield Story(gm_api)
    assert audit(gm_api.game.pk) == []


@pytest.fixture
def visit(gm_api):
    """The bunker lies from 100 to 200 m north."""
    area = ok(gm_api.post("areas", kind="quest", name="Bunker", geometry=box(-50, 100, 50, 200)))
    return {"kind": "visit", "targetId": area["id"]}


@pytest.fixture
def walk(clock, game, player, monkeypatch, caplog):
    monkeypatch.setattr(positions, "belief_listeners", [crossings.note_fix])

    def walk(*meters, every=2, who=player):
        for one in meters:
            clock.shift(seconds=every)
            positions.report(game.pk, who.pk, Fix(*north(one), 5))
            crossings.follow_fixes()
        assert "could not be checked" not in caplog.text

    return walk


def test_a_visit_takes_believed_fixes(story, visit, walk, player_api):
    story.quest(objectives=[visit], assigned=True)
    snapshot = player_api.me()
    (objective,) = snapshot["quests"][0]["objectives"]
    assert (objective["name"], snapshot["game"]["map"]["areas"]) == ("Bunker", [])
    assert objective["latitude"] == pytest.approx(north(150).latitude, abs=1e-5)
    walk(0, 0, 150, 0, 0)
    assert quests_of(player_api) == {"Q": ("active", [0])}
    walk(*ARRIVE)
    assert quests_of(player_api) == {"Q": ("completed", [1])}


def test_standing_there_already_counts(story, visit, walk, player_api):
    first = story.quest("First", objectives=[visit])
    story.quest("Second", objectives=[visit], requires=[first["id"]], assigned=True)
    walk(*ARRIVE)
    ok(story.accept(player_api, first))
    assert quests_of(player_api) == {"First": ("completed", [1]), "Second": ("active", [0])}
    walk(150)
    assert player_api.me()["player"]["xp"] == 20


def test_pauses_and_silence_earn_nothing(story, gm_api, visit, walk, player_api, clock):
    story.quest(objectives=[visit | {"seconds": 60}], assigned=True)
    walk(*ARRIVE)
    walk(150, every=20)
    walk(150, every=600)
    gm_api.fast_forward(600)
    ok(gm_api.post("game/pause"))
    walk(150, every=30)
    ok(gm_api.post("game/resume"))
    walk(150, every=20)
    walk(150, every=19)
    assert quests_of(player_api) == {"Q": ("active", [59])}
    walk(150, every=1)
    assert quests_of(player_api) == {"Q": ("completed", [60])}


def test_leaving_starts_the_stay_again_but_a_stray_fix_does_not(story, visit, walk, player_api):
    story.quest(objectives=[visit | {"seconds": 60}], assigned=True)
    walk(*ARRIVE, 900, 150)
    walk(150, every=26)
    assert quests_of(player_api) == {"Q": ("active", [30])}
    walk(0, 0, 0)
    assert quests_of(player_api) == {"Q": ("active", [0])}


def test_two_members_do_not_halve_a_stay(story, visit, walk, player_api, rival_api):
    story.team("Duty", player_api, rival_api)
    story.quest(objectives=[visit | {"seconds": 60}], assigned=True, shared=True)
    walk(*ARRIVE)
    walk(*ARRIVE, who=rival_api.player)
    walk(150, every=34)
    walk(150, every=0, who=rival_api.player)
    assert quests_of(rival_api) == {"Q": ("active", [40])}
    walk(150, every=20)
    assert rival_api.me()["player"]["xp"] == 10


def test_a_story_may_lead_back_to_its_start(story, visit, walk, player_api):
    assert invalid_fields(story.try_quest(objectives=[visit, SING, visit])) == {"objectives"}
    quest = story.quest(objectives=[visit, SING, visit], ordered=True, assigned=True)
    assert refusal(story.confirm(player_api, quest)) == "NOT_AVAILABLE"
    walk(*ARRIVE, 150, 0, 0, 0)
    ok(story.confirm(player_api, quest))
    assert quests_of(player_api) == {"Q": ("active", [1, 1, 0])}
    walk(*ARRIVE)
    assert quests_of(player_api) == {"Q": ("completed", [1, 1, 1])}


def test_an_area_in_use_stays(story, gm_api, visit):
    story.quest("Hold it", objectives=[visit])
    assert "Hold it" in gm_api.delete(f"areas/{visit['targetId']}").json()["error"]["message"]


def test_a_marshal_confirms_each_objective_once(story, gm_api, player_api):
    quest = story.quest(objectives=[SING, DANCE])
    assert refusal(story.confirm(player_api, quest)) == "NOT_AVAILABLE"
    ok(story.accept(player_api, quest))
    left = ok(story.confirm(player_api, quest, objective=1))
    assert [one["text"] for one in left["confirmable"]] == ["Sing"]
    assert ok(gm_api.get(f"players/{player_api.player.pk}/quests")) == left
    assert refusal(story.confirm(player_api, quest, objective=1)) == "NOT_AVAILABLE"
    story.edit(quest, objectives=[DANCE | {"text": "Dance well"}, SING])
    assert quests_of(player_api) == {"Q": ("active", [1, 0])}
    ok(story.confirm(player_api, quest))
    assert refusal(story.confirm(player_api, quest)) == "NOT_AVAILABLE"
    assert player_api.me()["player"]["xp"] == 10


def photo_of(text):
    png, jpeg = BytesIO(), BytesIO()
    segno.make_qr(text).save(png, kind="png", scale=6)
    Image.open(png).convert("L").save(jpeg, "JPEG")
    return b64encode(jpeg.getvalue()).decode()


def test_a_badge_or_a_card_names_the_player(story, gm_api, player, player_api):
    story.quest(objectives=[SING], assigned=True)
    badge = ok(player_api.get("badge"))["text"]
    card = f"https://zone.example{player.join_path}"
    for shown in ({"text": badge}, {"text": card}, {"code": player.join_code}, {"photo": photo_of(badge)}):
        found = ok(gm_api.post("badges/identify", **shown))
        assert (found["player"]["name"], found["confirmable"][0]["text"]) == (player.name, "Sing")


def test_a_badge_signs_nobody_in_and_cannot_be_made_up(gm_api, other_game, player_api, rival_api):
    code = ok(player_api.get("badge"))["text"].partition("=")[2]
    assert Api(code).get("me").status_code == 401
    for text in (rival_api.player.pk.hex + code[32:], "", "?"):
        assert invalid_fields(gm_api.post("badges/identify", text=text))
    assert invalid_fields(GmApi(other_game).post("badges/identify", text=code))


@pytest.fixture
def saga(story, gm_api, visit, player_api, clock):
    gm_api.configure(startsAt=iso(after()))
    phase = ok(gm_api.post("phases", name="Night"))
    first = story.quest("First", assigned=True, maxCompletions=1, closesAt=iso(after(hours=2)))
    clock.shift(seconds=1)
    values = {"teamIds": [story.team("Duty")], "phaseId": phase["id"], "requires": [first["id"]]}
    story.quest("Second", objectives=[visit | {"seconds": 30}, SING], ordered=True, shared=True, **values)
    story.collect(player_api)


@pytest.mark.parametrize("by_file", [False, True])
def test_a_copy_has_the_whole_story_and_none_of_the_play(saga, game, by_file, clock):
    if by_file:
        copy = make_game("copy")
        load(copy, export_game(game))
    else:
        copy = clone_game(source=game, name="Copy", slug="copy", starts_at=after())
    gm = GmApi(copy)
    first, second = sorted(ok(gm.get("quests"))["items"], key=lambda quest: quest["title"])
    assert (first["state"], first["placesLeft"], second["state"]) == ("open", 1, "waiting")
    assert second["requires"] == [first["id"]]
    assert second["teamIds"] == [str(copy.teams.get().pk)]
    assert second["phaseId"] == ok(gm.get("phases"))["items"][0]["id"]
    assert (second["ordered"], second["shared"], first["assigned"]) == (True, True, True)
    assert second["objectives"] == [
        {"kind": "visit", "targetId": str(copy.areas.get().pk), "count": 1, "seconds": 30},
        SING | {"targetId": None, "count": 1},
    ]
    assert audit(copy.pk) == []
    api = PlayerApi(make_player(copy))
    assert list(quests_of(api)) == ["First"]
    clock.tick(hours=2)
    assert quests_of(api) == {}


@pytest.mark.parametrize(
    ("table", "values", "cause"),
    [
        ("world.Prerequisite", {"required": "world.Quest/2"}, "loop"),
        ("world.Objective", {"other_kind": "dance"}, "dance"),
        ("world.Objective", {"text": ""}, "needs a text"),
    ],
)
def test_a_file_is_held_to_the_same_rules(saga, game, table, values, cause):
    content = changed(export_game(game), lambda document: document["tables"][table][-1].update(values))
    with pytest.raises(ValidationError, match=cause):
        load(make_game("copy"), content)


@pytest.mark.parametrize("seconds", [0, 4])
def test_each_round_takes_a_new_visit(story, visit, walk, player_api, seconds):
    quest = story.quest(objectives=[visit | {"seconds": seconds}], repeatable=True)
    walk(*ARRIVE)
    for _round in range(3):
        ok(story.accept(player_api, quest))
        walk(*ARRIVE)
    assert player_api.me()["player"]["xp"] == 10
    walk(0, 0, 0, 0, *ARRIVE, *ARRIVE)
    assert player_api.me()["player"]["xp"] == 20


def test_members_who_stand_there_do_not_each_bring_a_round(story, visit, walk, player_api, rival_api):
    story.team("Red", player_api, rival_api)
    rival_api.me()
    quest = story.quest(objectives=[visit], repeatable=True, shared=True)
    walk(*ARRIVE), walk(*ARRIVE, who=rival_api.player)
    ok(story.accept(player_api, quest)), ok(story.accept(rival_api, quest))
    walk(150, who=rival_api.player)
    assert rival_api.me()["player"]["xp"] == 10
