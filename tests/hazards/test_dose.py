import pytest

from tests.support.api import invalid_fields, ok
from tests.support.areas import box
from tests.support.factories import make_player, north
from tests.support.feed_rig import FeedRig
from tests.support.pda_model import comparable
from world.games.actions import games
from world.geo.fixes import Fix
from world.lives.models import Life
from world.models import BagEntry, Item
from world.pauses import actions as pausing
from world.tracking import crossings, positions

pytestmark = pytest.mark.usefixtures("clock")


def add(gm_api, sides=(-50, -50, 50, 50), **fields):
    fields = {"kind": "anomaly", "name": "Burner", "geometry": box(*sides), "dosePerMinute": 60} | fields
    return ok(gm_api.post("hazards", **fields))


def carry(player, clock, slot, **effects):
    item = Item.objects.create(game=player.game, name=f"Thing {slot}", **effects)
    return BagEntry.objects.create(player=player, item=item, slot=slot, acquired_at=clock.now)


@pytest.fixture
def walk(monkeypatch, clock, player):
    """To each of these places, in metres north. Gives the dose."""
    monkeypatch.setattr(positions, "belief_listeners", [crossings.note_fix])

    def walk(*places, every=10, accuracy=5):
        for meters in places:
            clock.shift(seconds=every)
            positions.report(player.game_id, player.pk, Fix(*north(meters), accuracy))
            crossings.follow_fixes()
        return sum(Life.objects.filter(player=player).values_list("dose", flat=True))

    return walk


def test_dose_grows_until_it_kills_and_leaves_two_events(game, gm_api, player_api, walk):
    add(gm_api)
    before = game.events.count()
    assert walk(0, 0, 0) == player_api.me()["player"]["dose"] == 20
    assert [(one["dose"]) for one in ok(gm_api.get("doses"))["items"]] == [20]
    assert walk(*[0] * 12) == 100
    assert not player_api.me()["player"]["alive"]
    assert [one.kind for one in game.events.order_by("number")[before:]] == ["dose.high", "life.died"]


def test_bad_signal_adds_nothing(gm_api, walk):
    add(gm_api)
    assert walk(70, 70, 48, 70, 0, 70, 70, every=1) == 0
    assert walk(0, 0, 0, every=31) == 0
    assert walk(0, 0, 0, accuracy=80) == 0
    assert walk(0, 0, every=30) == 30


def test_a_pause_and_the_end_add_nothing(game, gm_api, clock, walk):
    add(gm_api)
    walk(0)
    pausing.pause_game(game=game)
    assert walk(0) == 0
    clock.shift(seconds=10)
    pausing.resume_game(game=game)
    assert walk(0, every=5) == 5
    games.end_game(game=game)
    assert walk(0, 0) == 5


def test_a_quick_crossing_counts_and_overlaps_add_up(gm_api, walk):
    add(gm_api, (-2, -2, 2, 2))
    add(gm_api, (-2, -2, 2, 2), dosePerMinute=120)
    add(gm_api, (-2, -2, 2, 2), kind="shelter")
    assert walk(-12, -4, 4, 12, every=2) == pytest.approx(3, abs=0.01)


def test_two_processes_count_a_second_once(gm_api, player, walk):
    add(gm_api)
    walk(0)
    other_process = dict(positions._unsaved)
    assert walk(0) == 10
    positions._unsaved.update(other_process)
    assert walk(0, every=5) == 15


def test_resistance_is_summed_up_to_80(gm_api, player, clock, walk):
    add(gm_api)
    carry(player, clock, 1, resist_percent=50)
    assert walk(0, 0) == 5
    carry(player, clock, 2, resist_percent=50)
    assert walk(0) == 7


def test_healing(gm_api, player, player_api, clock, walk):
    add(gm_api)
    medkit, stone = carry(player, clock, 1, heals=15), carry(player, clock, 2)

    def use(slot, entry):
        return player_api.post(f"inventory/{slot}/use?entry={entry.pk}").json()

    assert use(1, medkit)["error"]["code"] == "NO_EFFECT"
    walk(0, 0, 0)
    assert use(2, stone)["error"]["code"] == "NO_EFFECT"
    assert use(1, stone)["error"]["code"] == "NOT_AVAILABLE"
    assert use(1, medkit) == {"dose": 5}
    assert use(1, medkit)["error"]["code"] == "NOT_AVAILABLE"


def test_frames_stay_true_and_keep_a_hidden_outline(game, gm_api, player, player_api, clock, walk):
    rig = FeedRig(game)
    pda = rig.join(player)
    assert "geiger" not in pda.state
    hidden = add(gm_api, visible=False)
    levels = []
    for meters in (120, 95, 65, 40, 40, 40):
        clock.shift(seconds=10)
        rig.move(player, north(meters))
        crossings.follow_fixes()
        rig.catch_up()
        assert pda.state == comparable(player_api.me())
        levels.append(pda.state["geiger"])
    assert (levels, pda.state["player"]["dose"]) == ([0, 1, 2, 3, 3, 3], 20)
    assert "Burner" not in str(pda.heard)
    ok(gm_api.patch(f"hazards/{hidden['id']}", visible=True))
    rig.catch_up()
    assert pda.state == comparable(player_api.me())
    assert pda.markers[hidden["id"]]["geometry"] == hidden["geometry"]


def test_another_teams_anomaly_does_not_exist(gm_api, player_api, walk):
    team = ok(gm_api.post("teams", name="Duty"))["id"]
    add(gm_api, teamIds=[team])
    add(gm_api, teamIds=[team], visible=False)
    assert walk(0, 0) == 0
    assert not player_api.me()["markers"]
    assert "geiger" not in player_api.me()


def test_a_fix_costs_no_query_and_a_batch_a_fixed_few(
    game, gm_api, clock, walk, django_assert_num_queries, django_assert_max_num_queries
):
    add(gm_api, visible=False)
    rig, crowd = FeedRig(game), [make_player(game, f"Stalker {number}") for number in range(30)]
    rig.join(crowd[0])
    for _round in range(3):
        clock.shift(seconds=5)
        with django_assert_num_queries(0):
            for one in crowd:
                rig.move(one, north(0))
        with django_assert_max_num_queries(25):
            crossings.follow_fixes()
    assert {life.dose for life in Life.objects.all()} == {10}


@pytest.mark.parametrize(
    "bad",
    [
        {"name": ""},
        {"kind": "swamp"},
        {"dosePerMinute": -1},
        {"teamIds": ["0" * 32]},
        {"geometry": {"type": "Polygon", "coordinates": [[[0, 0], [1, 1], [1, 0], [0, 1], [0, 0]]]}},
    ],
)
def test_bad_input(gm_api, bad):
    fields = {"kind": "base", "name": "Camp", "geometry": box(0, 0, 9, 9)} | bad
    assert invalid_fields(gm_api.post("hazards", **fields)) == set(bad)
