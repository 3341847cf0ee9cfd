import pytest

from game.files.whole.exporting import export_game
from hazards.models import Hazard
from tests.game.files.test_whole_game import load
from tests.hazards.test_dose import add, carry, walk  # noqa: F401
from tests.support.admin import Admin, errors, page_of
from tests.support.api import invalid_fields, ok
from tests.support.factories import make_game, make_type, north
from tests.support.feed_rig import FeedRig
from tests.support.pda_model import assert_true_part, comparable
from world.games.actions.cloning import clone_game

pytestmark = pytest.mark.usefixtures("clock")


def grant(gm_api, player, **gear):
    item = ok(gm_api.post("artifact-types", name=str(gear), **gear))
    return ok(gm_api.post(f"players/{player.pk}/inventory", itemId=item["id"]))["id"]


def test_a_suit_stops_its_own_type_only(gm_api, player, clock, walk):  # noqa: F811
    add(gm_api, anomalyType="Fire")
    carry(player, clock, 1, protects={"fire": 100})
    assert walk(0, 0, 0) == 0
    add(gm_api, anomalyType="acid")
    assert walk(0) == 10


def test_a_detector_shows_a_hidden_anomaly_only_while_it_is_near_and_carried(
    game, gm_api, player, player_api, clock
):
    hidden, rig = add(gm_api, visible=False)["id"], FeedRig(game)
    add(gm_api, visible=False, kind="shelter", name="Secret")
    add(gm_api, visible=False, name="Secret", teamIds=[ok(gm_api.post("teams", name="Duty"))["id"]])
    pda = rig.join(player)
    partial = rig.connect(player, partial=True)

    def shown(meters=None, accuracy=5):
        if meters is not None:
            clock.shift(seconds=10)
            rig.move(player, north(meters), accuracy)
        rig.catch_up()
        assert pda.state == comparable(player_api.me())
        assert_true_part(partial.state, pda.state)
        return list(pda.markers)

    assert shown(70) == []
    entry = grant(gm_api, player, showsAnomaliesMeters=30)
    assert shown() == [hidden]
    assert pda.markers[hidden]["detected"]
    assert (shown(90), shown(70, accuracy=60), shown(70)) == ([], [], [hidden])
    for change in ({"name": "Vortex"}, {"visible": True}, {"visible": False}):
        ok(gm_api.patch(f"hazards/{hidden}", **change))
        assert shown() == [hidden]
    gm_api.delete(f"players/{player.pk}/inventory/{entry}")
    assert shown() == []
    grant(gm_api, player, showsAnomaliesMeters=25)
    assert shown() == [hidden]
    gm_api.delete(f"hazards/{hidden}")
    assert shown() == []
    assert "Secret" not in str(pda.heard)


def test_the_best_detector_widens_detection(game, gm_api, player, player_api):
    gm_api.configure(detectionRadiusMeters=10)
    gm_api.spawn()
    rig = FeedRig(game)
    pda = rig.join(player)
    rig.move(player, north(60))
    signals = []
    for meters in (30, 31, 50):
        grant(gm_api, player, detectorMeters=meters)
        rig.catch_up()
        assert pda.state == comparable(player_api.me())
        signals.append(pda.state["signal"])
    assert signals == [1, 1, 3]


@pytest.mark.parametrize(
    "bad",
    [
        {"protects": {"fire": 101}},
        {"protects": {"": 5}},
        {"protects": {"a,b": 5}},
        {"protects": {"fire": 5, "Fire": 5}},
        {"detectorMeters": 101},
        {"showsAnomaliesMeters": -1},
    ],
)
def test_bad_gear(gm_api, bad):
    assert invalid_fields(gm_api.post("artifact-types", name="Suit", **bad)) == set(bad)


def test_the_form_a_clone_and_a_game_file_keep_gear(game, gm_api):
    suit, admin = make_type(game, "Suit"), Admin(game)
    add(gm_api, anomalyType="fire")
    assert "type and a percentage" in str(errors(admin.submit(page_of(suit), protects="fire")))
    assert "from 1 to 100" in str(errors(admin.submit(page_of(suit), protects="fire 200")))
    admin.save(page_of(suit), protects="fire: 100%, cold wind 50", detector_meters="20")
    admin.save(page_of(suit), value="3")
    load(imported := make_game("copy"), export_game(game))
    gear = {"protects": {"fire": 100, "cold wind": 50}, "detectorMeters": 20, "showsAnomaliesMeters": 0}
    for copy in (imported, clone_game(source=game, name="Again", slug="again", starts_at=None)):
        assert (copy.items.get().gear, Hazard.objects.get(game=copy).anomaly_type) == (gear, "fire")
    admin.save(page_of(suit), protects="")
    assert game.items.get().protects == {}
