"""What an idle tick costs as a game grows, and 10,000 timers that fall due together."""

import time
from datetime import UTC, datetime, timedelta

from benchmarks.field import MODES, Field, add_spawns, big_field, milliseconds

BURST = 10_000
LEAD = timedelta(seconds=20)
TOMORROW = (datetime.now(UTC) + timedelta(days=1)).isoformat()

TICK = """
import statistics, time
from django.conf import settings
from world.engine import schedule
from world.games.actions.starting import sweep_for_player
tasks = [schedule.work_of(name) for name, seconds in settings.TASK_SCHEDULE.items() if seconds == 1]
game_id, took = Game.objects.get().pk, []
for _ in range(100):
    started = time.perf_counter()
    for task in tasks:
        task()
    sweep_for_player(game_id)
    took.append(time.perf_counter() - started)
print(statistics.median(took) * 1000)
"""

ALL_DEAD = """
from datetime import timedelta
from django.db import transaction
from django.utils import timezone
soon = timezone.now() + timedelta(minutes=30)
with transaction.atomic():
    Npc.objects.update(alive=False)
    SpawnPoint.objects.update(
        state="WaitingToSpawn", current_npc_id=None, next_spawn_at=soon, timer_at=soon, due_at=soon
    )
"""

SETTLED = """
events = Event.objects.filter(kind="artifact.appeared", label="Burst").order_by("number")
print(events.count(), events.last().at.isoformat() if events else "")
"""


def idle(field: Field) -> None:
    small = float(field.server.python(TICK))
    add_spawns(field.server, "big", 99_000, "Later", TOMORROW)
    large = float(field.server.python(TICK))
    print(f"  idle tick: {small:.1f} ms at 1,000 spawns, {large:.1f} at 100,000 ({large / small:.2f} times)")


def burst(field: Field) -> None:
    artifacts, due_at, took = field.artifacts(), datetime.now(UTC) + LEAD, []
    add_spawns(field.server, "big", BURST, "Burst", due_at.isoformat())
    time.sleep((due_at - datetime.now(UTC)).total_seconds())
    for number, artifact in enumerate(artifacts[:100]):
        player = field.players[number % len(field.players)]
        player.extract("start", artifact).raise_for_status()
        sent_at, started = datetime.now(UTC), time.perf_counter()
        player.extract("complete", artifact).raise_for_status()
        took.append((sent_at, time.perf_counter() - started))
        time.sleep(0.05)
    while (answer := field.server.python(SETTLED).split())[0] != str(BURST):
        assert datetime.now(UTC) < due_at + timedelta(minutes=5), answer
    settled_at = datetime.fromisoformat(answer[1])
    meanwhile = [seconds for sent_at, seconds in took if sent_at < settled_at]
    print(f"  {BURST:,} timers at once: settled in {(settled_at - due_at).total_seconds():.1f} s")
    print(f"  {len(meanwhile)} pickups meanwhile: {milliseconds(meanwhile)}")


def other_systems(field: Field) -> None:
    """Fast-forward answers once all is settled, and runs the same sweep."""
    server, folder = field.server, field.server.data_dir
    rows = [f"{50 + number // 100 / 1e4},{30 + number % 100 / 1e4}" for number in range(BURST)]
    (folder / "npcs.csv").write_text("\n".join(["latitude,longitude", *rows]))
    spawns = ",".join(f"{{id={number},item=1,x=1,y=1,respawn=9}}" for number in range(100))
    rooms = "".join(f"[room.{number}]\nspawns=[{spawns}]\n" for number in range(BURST // 100))
    (folder / "rooms.toml").write_text(f"[evolving]\n1={{to=2,minutes=60}}\n{rooms}")
    server.command("importfile", "--game", "big", str(folder / "rooms.toml"))
    print(f"  {BURST:,} evolutions at once: {_fast_forward(field):.1f} s")
    server.command("importfile", "--game", "big", str(folder / "npcs.csv"), "--as", "npcs", "--type", "Dog")
    server.python(ALL_DEAD)
    print(f"  {BURST:,} NPC respawns at once: {_fast_forward(field):.1f} s")


def _fast_forward(field: Field) -> float:
    started = time.perf_counter()
    field.gm.fast_forward(3600)
    return time.perf_counter() - started


def main() -> None:
    for mode in MODES:
        print(mode)
        for measure in (burst, other_systems, idle):
            with big_field(mode, 10, 1000) as field:
                measure(field)


if __name__ == "__main__":
    main()
