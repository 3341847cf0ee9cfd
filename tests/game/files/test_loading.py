from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from collectibles.actions import defining, lifecycle, loading
from collectibles.models import Collectible, CollectibleItem, EvolutionRule, Room
from game.demo.rooms import add_rooms
from game.files import formats, startup
from tests.support.clock import START
from tests.support.factories import history
from world.engine import timers
from world.engine.lock import locked
from world.files.summaries import Outcome
from world.files.text import File
from world.items.actions import save_item

RULE = "[evolving]\n1 = { to = 2, minutes = 5 }\n"


def room(number=4, ids=(1,), *, item=1, respawn=30, more=""):
    spawns = ",".join(f"{{id={n}, item={item}, x=1, y=2.5, respawn={respawn}{more}}}" for n in ids)
    return f"[room.{number}]\nspawns = [{spawns}]\n"


def load(game, *texts, names=("a.toml", "b.toml"), dry_run=False):
    files = [File(name, text.encode()) for name, text in zip(names, texts, strict=False)]
    return formats.import_files(game, files, by="gm", dry_run=dry_run)


def states():
    rows = Collectible.objects.order_by("number")
    return list(rows.values_list("pk", "available", "item__number", "respawn_at", "evolve_at", "due_at"))


def take_away(game, number):
    with locked(game.pk) as lock:
        spawn = Collectible.objects.get(number=number)
        lifecycle.remove(spawn)
        spawn.respawn_at = lock.now + timedelta(minutes=30)
        lifecycle.settle(lock, spawn)


def test_reloading_duplicates_nothing_and_keeps_the_timer(game, clock):
    load(game, room(ids=range(10)))
    take_away(game, 3)
    before = states()
    clock.shift(minutes=1)
    for _ in range(2):
        assert not load(game, room(ids=range(10))).entries
    assert states() == before
    assert (len(before), Collectible.objects.filter(available=True).count()) == (10, 9)
    assert history(game, "import") == ["import.loaded"]


def test_a_large_file_is_written_in_batches_and_keeps_runtime_state(game, clock, monkeypatch):
    monkeypatch.setattr(loading, "BATCH_SIZE", 3)
    load(game, room(ids=range(10)))
    take_away(game, 3)
    before = states()
    load(game, room(ids=range(12), respawn=99))
    assert states()[:10] == before
    assert list(Collectible.objects.values_list("respawn", flat=True)) == [99] * 12
    assert history(game, "import") == ["import.loaded", "import.completed"] * 2


def test_a_changed_file_keeps_runtime_state(game, clock):
    rules = RULE + "2 = { to = 3, minutes = 50, variance = 9 }\n"
    load(game, rules + room(ids=(1, 2, 3)))
    take_away(game, 1)
    clock.shift(minutes=6)
    timers.sweep_game(game.pk)
    before = states()
    assert [state[1:3] for state in before] == [(False, 1), (True, 2), (True, 2)]
    summary = load(game, rules + room(ids=(1, 2), respawn=99))
    assert states() == before[:2]
    assert set(Collectible.objects.values_list("respawn", flat=True)) == {99}
    assert summary.entries[Outcome.REMOVED] == [("room 4, spawn 3", "a.toml")]


def test_an_import_is_one_event_whatever_it_hides(game, clock):
    load(game, room(ids=(1, 2)))
    before = history(game)
    load(
        game, room(ids=(1, 2), more=f", start_hour={(START.hour + 2) % 24}, end_hour={(START.hour + 3) % 24}")
    )
    assert not Collectible.objects.filter(available=True).exists()
    assert history(game) == [*before, "import.loaded"]


def test_rules_reach_what_already_lies_there(game, clock):
    load(game, room())
    load(game, RULE + room())
    assert Collectible.objects.get().evolve_at == START + timedelta(minutes=5)
    load(game, room())
    assert Collectible.objects.get().evolve_at is None


def test_a_room_files_state_applies_only_at_first(game, clock):
    text = "[Collectibles]\n" + "".join(
        f"{n} original id=1\n{n} x=1\n{n} y=1\n{n} respawn=5\n" for n in (1, 2)
    )
    load(game, text + "1 id=2\n2 avail=0\n2 cur-spawn=12", names=["4.default"])
    before = states()
    assert [state[1:4] for state in before] == [(True, 2, None), (False, 1, START + timedelta(minutes=12))]
    assert not load(game, text + "1 id=7\n2 avail=1", names=["4.default"]).entries
    assert states() == before


def test_a_later_file_takes_over(game):
    load(game, room())
    summary = load(game, room(respawn=7), names=["b.toml"])
    assert ("room 4, spawn 1", "a.toml → b.toml") in summary.entries[Outcome.TAKEN_OVER]
    assert not load(game, room(), room(respawn=7)).entries
    assert not load(game, "[room]").entries
    assert Collectible.objects.values_list("source", "respawn").get() == ("b.toml", 7)


def test_what_the_gm_detached_or_named_wins(game):
    load(game, room())
    defining.detach(row=Collectible.objects.get())
    save_item(item=CollectibleItem.objects.get(name="Item 1"), name="Mine")
    summary = load(game, '[items]\n1 = "Theirs"\n' + room(respawn=7))
    assert summary.entries == {Outcome.KEPT: [("room 4, spawn 1", "a.toml"), ("item 1, Theirs", "a.toml")]}
    assert Collectible.objects.values_list("respawn", "item__name").get() == (30, "Mine")


def test_a_dropped_room_stays_only_if_it_is_in_use(game):
    load(game, room(4, ids=(9,)), names=["b.toml"])
    load(game, room(1) + room(2) + room(3) + room(4))
    defining.save_room(room=Room.objects.get(number=2), entry="code", code="1234")
    defining.detach(row=Collectible.objects.get(room__number=3))
    load(game, "[room]")
    left = Room.objects.values_list("number", "source", "code")
    assert list(left) == [(2, "", "1234"), (3, "", ""), (4, "b.toml", "")]


def test_one_bad_file_stops_them_all(game):
    with pytest.raises(ValidationError, match=r"b\.toml"):
        load(game, room(), room(respawn=-1))
    assert not Room.objects.exists()


def test_a_loop_with_the_games_other_rules_is_refused(game):
    load(game, RULE)
    defining.detach(row=EvolutionRule.objects.get())
    with pytest.raises(ValidationError, match=r"a\.toml, the admin: .* 1 → 2 → 1"):
        load(game, "[evolving]\n2 = { to = 1, minutes = 5 }\n" + room())
    assert not Room.objects.exists()


def test_a_dry_run_gives_the_same_summary_and_writes_nothing(game):
    preview = load(game, RULE + room(), dry_run=True)
    assert not CollectibleItem.objects.exists()
    assert history(game, "import") == []
    assert load(game, RULE + room()) == preview


def test_spawns_cost_no_query_each(game, monkeypatch):
    monkeypatch.setattr(loading, "BATCH_SIZE", 500)
    with CaptureQueriesContext(connection) as queries:
        load(game, RULE + room(ids=range(500)))
        load(game, RULE + room(ids=range(500), item=2))
    assert len(queries) < 90


def test_an_export_loads_back_to_the_same(game, other_game):
    text = '[items]\n1 = "Гриб \\"<b>\\""\n2 = "B"\n[room.9]\nname = "Empty"\nspawns = []\n'
    text += RULE + room(more=", start_hour=23, end_hour=0")
    load(game, text)
    exported = formats.export(game, "a.toml")
    assert formats.read(File("a.toml", exported)) == formats.read(File("a.toml", text.encode()))
    assert not load(game, exported.decode()).entries
    load(other_game, exported.decode())
    assert formats.export(other_game, "a.toml") == exported


def test_a_broken_file_at_start_keeps_what_is_there(game, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    path = tmp_path / "games" / game.slug / "collectibles.toml"
    path.parent.mkdir(parents=True)
    path.write_text(room())
    startup.load_configs()
    path.write_text(room(respawn=-1))
    assert "room 4, id 1: respawn must be" in startup.load_configs()[1]
    assert Collectible.objects.get().respawn == 30


def test_the_demos_mushroom_evolves_within_two_minutes(game, clock):
    add_rooms(game)
    assert Collectible.objects.filter(source="collectibles.toml").count() == 20
    clock.shift(minutes=2)
    timers.sweep_game(game.pk)
    assert Collectible.objects.get(room__number=1).item.name == "Glowing Mushroom"
