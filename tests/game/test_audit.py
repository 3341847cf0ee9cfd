import dataclasses
from datetime import timedelta
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection

import game as project
from artifacts.actions import defining_pools, emissions, extraction, placing
from artifacts.models import Artifact, Emission, Pickup, Pool, State
from artifacts.system import ARTIFACTS
from collectibles.actions import visiting
from collectibles.models import Collectible
from game.audit import audit
from spawns.actions import combat
from spawns.actions import placing as points
from spawns.models import Npc, SpawnPoint
from tests.support.factories import HERE, make_artifact, make_player, make_quest, make_type, pick_up
from tests.support.npcs import make_point, make_template, reread
from tests.support.rooms import make_collectible, make_rule
from world.engine import timers
from world.games.actions import cloning, games
from world.geo.fixes import Fix
from world.items import actions as items
from world.models import BagEntry, Game
from world.pauses import actions as pausing
from world.players import actions as players
from world.quests.actions import quests

pytestmark = pytest.mark.slow

FIX = Fix(*HERE, accuracy=5)


@pytest.fixture
def played(game, player, clock):
    """Each system has been played, and each kind of timer has fired."""
    quests.accept_quest(player=player, quest=make_quest(game, {"Moonlight": 1}, reward_item=make_type(game)))
    pick_up(player, make_artifact(game, respawn_enabled=True), clock)
    point = make_point(game, template=make_template(game, loot=make_type(game, "Tail")))
    combat.attack(player=player, marker_id=str(point.current_npc_id), fix=FIX)
    make_rule(game, 20, 21, minutes=5)
    spawn = make_collectible(game)
    visiting.enter_room(player=player, number=1)
    visiting.take(player=player, room_number=1, number=spawn.number)
    members = [make_artifact(game, type_name="Pooled") for _ in range(3)]
    defining_pools.save_pool(pool=Pool(game=game), members=members, name="Marsh", max_live=1)
    claimed = make_artifact(game, type_name="Brief", duration=timedelta(minutes=10))
    extraction.start_extraction(player=player, marker_id=claimed.marker_id, fix=FIX)
    clock.tick(hours=1)
    emissions.plan_emission(game=game, warning_seconds=0)
    assert audit(game.pk) == []
    return game


def assert_found(game, words):
    findings = audit(game.pk)
    assert any(words in finding for finding in findings), findings


def repeat(game, kind):
    event = game.events.filter(kind=kind).latest("number")
    event.pk, event.number = None, reread(game).last_event_number + 1
    event.save()
    Game.objects.filter(pk=game.pk).update(last_event_number=event.number)


def test_what_players_and_gms_may_do_raises_no_alarm(played, player, clock):
    rival = make_player(played, "Fang")
    artifact = Artifact.objects.get(respawn_enabled=True)
    config = Path(project.__file__).parent / "demo" / "collectibles.toml"
    steps = [
        lambda: items.discard(player=player, slot=1),
        lambda: items.take_item(player=player, entry_id=player.bag.get(slot=2).pk),
        lambda: items.grant_item(player=rival, item=make_type(played)),
        lambda: pick_up(rival, artifact, clock),
        lambda: placing.respawn_now(artifact=artifact),
        lambda: pick_up(rival, artifact, clock),
        lambda: placing.respawn_now(artifact=Artifact.objects.get(state=State.EXPIRED)),
        lambda: placing.respawn_now(artifact=Artifact.objects.filter(state=State.POOLED).first()),
        lambda: points.respawn_all(game=played),
        lambda: points.set_enabled(point=SpawnPoint.objects.get(), enabled=False),
        lambda: call_command("importfile", "--game", played.slug, config, verbosity=0, stdout=StringIO()),
        *[lambda: clock.tick(hours=13), lambda: clock.tick(days=1), lambda: clock.tick(days=1)],
        lambda: games.fast_forward(game=played, seconds=7200),
        lambda: pausing.pause_game(game=played),
        lambda: cloning.clone_game(source=played, name="Again", slug="again", starts_at=None),
        lambda: players.delete_player(player=rival),
        lambda: placing.delete_artifact(artifact=artifact),
        lambda: points.delete_point(point=SpawnPoint.objects.get(game=played)),
        lambda: defining_pools.delete_pool(pool=Pool.objects.get(game=played)),
    ]
    for number, step in enumerate(steps):
        step()
        assert [finding for one in Game.objects.all() for finding in audit(one.pk)] == [], number


@pytest.mark.parametrize(
    ("corrupt", "words"),
    [
        (lambda game: game.events.filter(number=2).delete(), "jumps from event 1 to event 3"),
        (lambda game: game.events.latest("number").delete(), "but the game has counted"),
        (lambda game: repeat(game, "artifact.picked_up"), "two winners"),
        (lambda game: Pickup.objects.all().delete(), "not on record"),
        (lambda game: Pickup.objects.update(player=make_player(game, "Fang")), "not on record"),
        (lambda game: game.events.filter(kind="artifact.picked_up").delete(), "not in the history"),
        (lambda game: BagEntry.objects.filter(slot=1).delete(), "is in no bag"),
        (lambda game: BagEntry.objects.filter(item__name="Tail").delete(), "is in no bag"),
        (lambda game: BagEntry.objects.filter(item__number=20).delete(), "is in no bag"),
        (lambda game: BagEntry.objects.update(player=make_player(game, "Fang")), "gave to someone else"),
        (lambda game: game.events.filter(kind="collectible.taken").delete(), "does not account for"),
        (lambda game: BagEntry.objects.filter(slot=1).update(slot=0), "which no bag has"),
        (lambda game: BagEntry.objects.filter(slot=1).update(slot=None), "in no slot"),
        (lambda game: Npc.objects.update(alive=False), "out of order"),
        (lambda game: Artifact.objects.filter(state=State.POOLED).update(state=State.HIDDEN), "over its cap"),
        (lambda game: Artifact.objects.update(expires_at=game.events.first().at), "no deadline"),
        (lambda game: Emission.objects.update(state=Emission.State.WARNING), "no deadline"),
        (lambda game: SpawnPoint.objects.update(current_npc_id=None), "no deadline"),
        (lambda game: Collectible.objects.update(evolve_at=game.events.first().at), "no deadline"),
    ],
)
def test_it_finds_damage(played, corrupt, words):
    corrupt(played)
    assert_found(played, words)


def test_it_finds_two_npcs_on_a_point(played):
    with connection.cursor() as cursor:
        cursor.execute("DROP INDEX one_live_npc_per_point")
    Npc.objects.update(alive=True)
    assert_found(played, "has 2 live NPCs")


def test_it_finds_a_discard_of_nothing(played, player):
    items.discard(player=player, slot=1)
    repeat(played, "bag.discarded")
    assert_found(played, "did not hold it")


def test_it_finds_each_timer_that_fired_twice(played):
    for kind in (
        *("artifact.appeared", "artifact.respawned", "artifact.expired", "artifact.claim_lapsed"),
        *("emission.warned", "emission.struck", "npc.spawned", "npc.slain"),
        *("collectible.evolved", "collectible.respawned", "collectible.taken"),
    ):
        repeat(played, kind)
        repeat(played, kind)
        assert_found(played, f"{kind} happened twice")


def test_the_command_names_the_game_and_fails(played, other_game):
    BagEntry.objects.filter(slot=1).delete()
    output = StringIO()
    with pytest.raises(CommandError, match="1 problem"):
        call_command("audit", stdout=output)
    assert output.getvalue().startswith("elsewhere: in order.\nzone: What event ")
    call_command("audit", "--game", "elsewhere", stdout=output)


def test_an_outage_does_not_postpone_a_timer(game, player, clock):
    def fail(*args):
        raise OperationalError("database or disk is full")

    artifact = make_artifact(game, respawn_enabled=True)
    pick_up(player, artifact, clock)
    clock.shift(hours=1)
    with pytest.raises(OperationalError):
        timers.sweep(dataclasses.replace(ARTIFACTS, advance=None, settle=fail))
    clock.tick(seconds=0)
    assert reread(artifact).state == State.HIDDEN
