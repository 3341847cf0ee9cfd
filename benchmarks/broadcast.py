"""What one message to all costs a hub with 1,000 players: its reading, and its time on the event loop."""

import os
import tempfile
import time
from importlib import import_module
from statistics import median

import django
from django.core.management import call_command
from django.utils import timezone

PLAYERS, QUESTS, ITEMS, ROUNDS = 1000, 5, 8, 15


def measure() -> None:
    # These need Django to have started.
    factories, rigs = import_module("tests.support.factories"), import_module("tests.support.feed_rig")
    items, lock = import_module("world.items.actions"), import_module("world.engine.lock")
    sending = import_module("world.messages.actions.messages")
    game = factories.make_game()
    item = factories.make_type(game)
    with lock.locked(game.pk):
        for number in range(QUESTS):
            factories.make_quest(game, {"Moonlight": 20 + number})
        players = [factories.make_player(game, f"Player {number}") for number in range(PLAYERS)]
        for player in players * ITEMS:
            items.grant_item(player=player, item=item)
    rig = rigs.FeedRig(game)
    rig.pdas = dict.fromkeys(player.pk for player in players)
    rig.apply(rig.read(list(rig.pdas)))
    for player in players:
        rig.connect(player)

    readings, loops, sizes = [], [], []
    for number in range(ROUNDS):
        sending.send_message(game=game, text=f"Everyone back to the base camp, please ({number}).")
        started = time.process_time()
        reading = rig.read()
        has_read = time.process_time()
        delivery = rig.feed.apply(reading, timezone.now())
        frames = [f"[{','.join(messages)}]".encode() for messages in delivery.values()]
        loops.append(time.process_time() - has_read)
        readings.append(has_read - started)
        sizes.append(sum(map(len, frames)))
        assert all(f"({number})".encode() in frame for frame in frames) and len(frames) == PLAYERS
        rig.cursor = reading.changes.cursor
    print(
        f"CPU for one message to {PLAYERS} players: reading {median(readings) * 1000:.1f} ms, "
        f"event loop {median(loops) * 1000:.1f} ms; {median(sizes) / 1e6:.1f} MB of frames"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DJANGO_SETTINGS_MODULE="game.settings", ZONEKEEPER_DATA_DIR=folder)
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        django.setup()
        call_command("migrate", verbosity=0, skip_checks=True)
        measure()
