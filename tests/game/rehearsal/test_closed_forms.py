import io
import json
from datetime import time

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from artifacts.actions.defining_pools import save_pool
from artifacts.actions.emissions import plan_emission
from artifacts.models import Pool
from game.rehearsal.report import rehearse
from game.rehearsal.script import read_script
from game.rehearsal.simulation import simulate
from tests.support.areas import make_area
from tests.support.clock import after
from tests.support.factories import make_artifact, make_quest, make_type, north
from tests.support.npcs import make_point, make_template
from tests.support.rooms import make_collectible, make_rule
from world.models import Schedule
from world.rules.timetables import Span
from world.schedules.actions import save_schedule

pytestmark = pytest.mark.usefixtures("clock")


def play(game, players=10, hours=24):
    return rehearse(game, players=players, hours=hours, seed=1)


def counts(report):
    return {row["name"]: (row["atMost"], row["taken"]) for row in report["supply"]}


def command(*more, players=200, hours=24):
    out = io.StringIO()
    call_command("rehearse", "--game=zone", f"--players={players}", f"--hours={hours}", *more, stdout=out)
    return out.getvalue()


@pytest.mark.parametrize(("spawns", "feasible"), [(1, False), (12, False), (13, True)])
def test_200_players_who_need_3_take_13_spawns(game, spawns, feasible):
    for _ in range(spawns):
        make_artifact(game, respawn_enabled=True)
    make_quest(game)
    report = json.loads(command("--json"))
    (quest,), (most, taken) = report["quests"], counts(report)["Moonlight"]
    assert (quest["title"], quest["feasible"], most) == ("Collect", feasible, 48 * spawns)
    assert 0.85 * most < taken <= most
    assert 0 < quest["completedShare"] <= taken / 600
    assert ("Collect 3 Moonlight needs at least 13 such spawns" in command()) != feasible


def test_one_pickup_counts_toward_every_quest_and_a_limit_ends_the_supply(game):
    make_artifact(game, respawn_enabled=True, max_respawns=2)
    for count in (2, 3, 4):
        make_quest(game, {"Moonlight": count}, title=str(count))
    report = play(game, players=1)
    found = {one["title"]: (one["feasible"], one["completedShare"]) for one in report["quests"]}
    assert found == {"2": (True, 1), "3": (True, 1), "4": (False, 0)}
    assert report["deadHours"] == list(range(2, 24))


def test_a_closed_range_makes_dead_hours(game):
    night = save_schedule(schedule=Schedule(game=game), name="Night", spans=[Span(time(22), time(6), None)])
    make_artifact(game, respawn_enabled=True, schedule=night)
    report = play(game)
    assert counts(report)["Moonlight"][0] == 24 + 8
    assert set(range(13, 20)) <= set(report["deadHours"]) <= set(range(12, 20))


def test_the_bound_waits_for_a_quicker_range(game):
    rush = save_schedule(schedule=Schedule(game=game), name="Rush", spans=[Span(time(11), time(12), 10)])
    make_artifact(game, respawn_enabled=True, respawn_delay_minutes=1440, schedule=rush)
    assert counts(play(game, hours=2))["Moonlight"] == (6, 1)


def test_a_pool_yields_by_its_cap_and_draws_its_types(game):
    pool = save_pool(
        pool=Pool(game=game), name="Few", max_live=2, types={str(make_type(game, "Flash").pk): 1}
    )
    for _ in range(6):
        make_artifact(game, respawn_enabled=True, respawn_delay_minutes=120, pool=pool)
    assert counts(play(game, hours=6)) == {"Flash": (6, 6)}


def test_an_emission_adds_a_pickup_but_revives_nothing(game):
    make_artifact(game, respawn_enabled=True, respawn_delay_minutes=1440)
    make_artifact(game, type_name="Once")
    plan_emission(game=game, at=after(hours=2))
    assert counts(play(game)) == {"Moonlight": (2, 2), "Once": (1, 1)}


def test_respawns_keep_to_the_allowed_part_of_their_zone(game):
    zone = make_area(game, "zone", 200, 0, 400, 100)
    make_area(game, "no-go", 300, -10, 500, 110)
    make_artifact(game, respawn_enabled=True, zones={str(zone.pk): 1})
    script, takes = read_script(game, 12), []
    simulate(script, 3, 1, on_take=takes.append)
    assert len(takes) > 15
    assert all(script.ground.is_in_zones([str(zone.pk)], take.place) for take in takes[1:])


def test_npcs_yield_kills_and_loot(game):
    make_point(game, template=make_template(game, loot=make_type(game, "Tail")), respawn_seconds=3600)
    assert counts(play(game)) == {"Dog": (24, 24), "Tail": (24, 24)}


def test_a_collectible_keeps_its_hours_and_ripens(game):
    make_collectible(game, item=20, respawn=30, start_hour=12, end_hour=15)
    make_rule(game, 20, 21, minutes=30)
    assert counts(play(game)) == {"Thing 20": (6, 6), "Thing 21": (3, 0)}


def test_unreached_spawns_say_why(game):
    for place, times in [(north(0), {}), (north(0), {"starts_at": after(hours=5)}), (north(50_000), {})]:
        make_artifact(game, place, **times)
    assert sorted(spawn["why"] for spawn in play(game, hours=1)["unreached"]) == [
        "It never appears in this time.",
        "Players set out for it, but nobody got it in time.",
    ]


def test_a_seed_decides_the_answer_and_the_game_is_only_read(game):
    make_artifact(game, respawn_enabled=True)
    make_point(game, north(300), respawn_jitter_seconds=60)
    make_collectible(game, variance=20)
    make_quest(game)
    with CaptureQueriesContext(connection) as queries:
        first, again, other = (rehearse(game, players=5, hours=6, seed=seed) for seed in (7, 7, 8))
    assert first == again != {**other, "seed": 7}
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_an_empty_game_and_a_quest_with_no_source(game):
    assert "There are no quests." in command()
    make_quest(game)
    assert "needs a spawn: nothing yields it" in command()


@pytest.mark.parametrize(
    "asked", [{"players": 0}, {"players": 2001}, {"players": "x"}, {"hours": "nan"}, {"hours": 169}]
)
def test_limits_are_stated(game, asked):
    with pytest.raises(CommandError, match=r"must be a .*number from"):
        command(**asked)
