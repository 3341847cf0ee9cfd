"""The rehearsal claims nothing that it has not played, and names what cannot be had."""

import pytest
from django.template.loader import render_to_string
from django.utils import timezone

from game.rehearsal.report import rehearse
from game.rehearsal.text import lines
from game.rehearsal.views import report_context
from tags.actions import make_tags
from tests.support.api import ok
from tests.support.areas import box
from tests.support.factories import make_artifact, make_quest, make_type, north
from tests.support.npcs import make_point, make_template
from tests.support.traders import line, open_trader
from traders.models import Trader
from world.quests.actions import quests
from world.quests.models import Quest
from world.quests.queries.objectives import Goal
from world.teams import actions as teams

pytestmark = pytest.mark.usefixtures("clock")

PLENTY = {"respawn_enabled": True, "respawn_delay_minutes": 1, "respawn_radius_meters": 0}
ONE = {"Moonlight": 1}


def played(game, players=4):
    report = rehearse(game, players=players, hours=4, seed=1)
    page = render_to_string("rehearsal/report.html", report_context(report, timezone.now()))
    return report, page + "\n".join(lines(report))


def delivery(game, gm_api, *stock, count=1, **values):
    trader = Trader.objects.get(pk=open_trader(gm_api, *stock)["id"])
    goal = Goal(make_type(game), count, "deliver", second_target=trader)
    return quests.save_quest(quest=Quest(game=game), goals=[goal], title="Bring", **values)


def anomaly(gm_api, geometry, dose, **fields):
    ok(gm_api.post("hazards", kind="anomaly", name="Burner", geometry=geometry, dosePerMinute=dose, **fields))


def ring(outer, inner):
    rings = [box(-meters, -meters, meters, meters)["coordinates"][0] for meters in (outer, inner)]
    return {"type": "Polygon", "coordinates": rings}


def test_a_delivery_whose_item_nothing_supplies_is_impossible(game, gm_api):
    item = make_type(game)
    delivery(game, gm_api, line(item, 5), reward_item=item)
    report, text = played(game)
    assert (report["quests"][0]["feasible"], report["quests"][0]["completedShare"]) == (False, 0)
    assert "nothing supplies them with Moonlight" in text
    assert [(row["demand"], row["atMost"]) for row in report["supply"]] == [(4, 0)]


@pytest.mark.parametrize("source", ["spawn", "trader", "reward"])
def test_a_delivery_that_could_be_made_is_not_counted_as_finished(game, gm_api, source):
    first = delivery(game, gm_api)
    make_artifact(game, type_name="Moonlight" if source == "spawn" else "Bolt", **PLENTY)
    if source == "trader":
        open_trader(gm_api, line(make_type(game), 5), name="Barman")
    if source == "reward":
        make_quest(game, {"Bolt": 1}, reward_item=make_type(game))
    make_artifact(game, type_name="Nut", **PLENTY)
    make_quest(game, {"Nut": 1}, title="Sequel", requires=[first])
    report, text = played(game)
    found = {one["title"]: one for one in report["quests"]}
    for quest in (found["Bring"], found["Sequel"]):
        assert (quest["feasible"], quest["completedShare"], quest["firstHours"]) == (True, 0, None)
    assert found["Sequel"]["simulatedShare"] == 1
    assert "Try these quests yourself" in text
    assert text.count("cannot tell whether") == 4


def test_a_delivery_uses_its_items_up(game, gm_api):
    delivery(game, gm_api, count=2)
    open_trader(gm_api, line(make_type(game), 5, count=4), name="Barman")
    make_artifact(game)
    assert "enough for only 2 of the 4" in played(game)[1]


@pytest.mark.parametrize("geometry", [box(-60, -60, 60, 60), ring(80, 30)])
def test_a_spawn_that_nobody_survives_yields_nothing(game, gm_api, geometry):
    make_artifact(game, **PLENTY), make_quest(game, ONE), anomaly(gm_api, geometry, 600)
    report, text = played(game)
    assert (report["supply"][0]["atMost"], report["supply"][0]["taken"]) == (0, 0)
    assert report["problems"] == ["Moonlight: Nobody survives taking it from “Burner”."]
    assert "Nobody survives" in report["unreached"][0]["why"]
    assert "This quest works" not in text


def test_one_that_can_be_taken_from_outside_is_safe(game, gm_api):
    make_artifact(game, **PLENTY), make_quest(game, ONE), anomaly(gm_api, box(-60, -5, 60, 60), 6000)
    report, _text = played(game)
    assert (report["quests"][0]["completedShare"], {"problems", "deaths"} & {*report}) == (1, set())


def test_one_that_needs_protection_is_possible_but_not_taken(game, gm_api):
    make_artifact(game, **PLENTY), make_quest(game, ONE), anomaly(gm_api, box(-20, -20, 20, 20), 300)
    make_type(game, "Suit", resist_percent=80)
    report, text = played(game)
    assert (report["quests"][0]["feasible"], report["supply"][0]["taken"]) == (True, 0)
    assert "no protection" in text
    assert "This quest works" not in text


def test_only_the_right_suit_makes_a_deadly_anomaly_possible(game, gm_api):
    make_artifact(game, **PLENTY), make_quest(game, ONE)
    burner = {"name": "Burner", "geometry": box(-20, -20, 20, 20), "dosePerMinute": 6000}
    gm_api.post("hazards", kind="anomaly", anomalyType="Fire", **burner)
    make_type(game, "Raincoat", protects={"acid": 100})
    report, text = played(game)
    assert not report["quests"][0]["feasible"]
    assert "no anomaly has that type" in text
    make_type(game, "Suit", protects={"fire": 100})
    assert played(game)[0]["quests"][0]["feasible"]


def test_doses_add_up_until_the_last_life_is_gone(game, gm_api):
    gm_api.configure(lives=1), game.refresh_from_db()
    make_artifact(game, **PLENTY), anomaly(gm_api, box(-20, -20, 20, 20), 60)
    report, _text = played(game, players=1)
    assert (report["supply"][0]["taken"], report["deaths"]) == (2, 1)


def test_an_anomaly_for_one_team_stops_only_that_team(game, gm_api):
    red, _blue = (teams.create_team(game=game, name=name) for name in ("Red", "Blue"))
    make_artifact(game, **PLENTY), make_quest(game, ONE)
    anomaly(gm_api, box(-60, -60, 60, 60), 600, teamIds=[str(red.pk)])
    report, text = played(game)
    assert [one["name"] for one in report["quests"][0]["neverFor"]] == ["Red"]
    assert report["quests"][0]["completedShare"] == 0.5
    assert "This concerns Red." in text


def test_forbidden_ground_under_or_around_a_spawn_takes_it_from_the_supply(game, gm_api):
    make_artifact(game, **PLENTY), make_quest(game, ONE), make_point(game, north(50))
    quests.save_quest(quest=Quest(game=game), goals=[Goal(make_template(game), 1)], title="Hunt")
    ok(gm_api.post("areas", kind="no-go", name="Lake", geometry=ring(80, 30)))
    report, text = played(game)
    assert [one["feasible"] for one in report["quests"]] == [False, False]
    assert "Forbidden ground lies all around it" in text
    assert "It stands on forbidden ground" in text


@pytest.mark.parametrize(("tags", "share"), [(1, 0), (2, 1)])
def test_a_tag_for_every_player_serves_each_of_the_crowd_once(game, tags, share):
    make_tags(game=game, count=tags, mode="per-player", item=make_type(game))
    make_quest(game, {"Moonlight": 2})
    report, _text = played(game)
    assert (report["quests"][0]["completedShare"], report["supply"][0]["taken"]) == (share, 4 * tags)


def test_endless_money_is_the_quests_headline(game, gm_api):
    delivery(game, gm_api, repeatable=True, reward_money=40)
    open_trader(gm_api, line(make_type(game), 5), name="Barman")
    report, text = played(game)
    assert report["problems"] == report["quests"][0]["problems"] != []
    assert "This game needs changes" in text
    assert "This quest has a problem." in text
