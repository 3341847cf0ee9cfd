"""What a spare loses if the laptop dies at the worst moment, and whether the backups stall play."""

import shutil
import time
from itertools import count, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.field import milliseconds
from benchmarks.large_lists import build, open_copy
from benchmarks.release import VERSIONS, server_of

EVENTS, SECONDS, PAUSE_SECONDS = 100_000, 150, 0.1
COUNT_DEEDS = "print(Player.objects.filter(name__startswith='Deed ').count())"


def backups_on(stick: Path) -> set[tuple[str, float]]:
    return {(path.name, path.stat().st_mtime) for path in stick.glob("*.zip")}


def measure(data: Path, scratch: Path, *, released: bool) -> None:
    (stick := scratch / "stick").mkdir(parents=True)
    confirmed_at: list[float] = []
    waits: list[float] = []
    # The stick as each new backup left it, with the time.
    states: list[tuple[float, Path]] = []
    with server_of(released=released, env={"ZONEKEEPER_BACKUP_DIR": str(stick)}) as laptop:
        gm, seen = open_copy(laptop, data), set()
        for number in count():
            if (backups := backups_on(stick)) != seen:
                seen, copy = backups, scratch / f"stick-{number}"
                states.append((time.monotonic(), copy))
                shutil.copytree(stick, copy, ignore=shutil.ignore_patterns(".*"))
            if states and time.monotonic() > states[0][0] + SECONDS:
                break
            asked = time.monotonic()
            gm.post("players", {"name": f"Deed {number}"})
            confirmed_at.append(time.monotonic())
            waits.append(confirmed_at[-1] - asked)
            time.sleep(PAUSE_SECONDS)
    losses = []
    for (_since, copy), (dies_at, _next) in pairwise([*states, (confirmed_at[-1], stick)]):
        with server_of(released=released) as spare:
            spare.command("restore", str(copy))
            lost = confirmed_at[int(spare.python(COUNT_DEEDS)) :]
        losses.append(dies_at - lost[0] if lost else 0)
    print(f"  {len(states)} backups in {SECONDS} s; the spare loses up to {max(losses):.0f} s of play")
    print(f"  {len(waits)} writes: {milliseconds(waits)}, longest {1000 * max(waits):.0f} ms", flush=True)


def main() -> None:
    with TemporaryDirectory() as scratch:
        build(data := Path(scratch, "data"), EVENTS)
        for released, name in VERSIONS.items():
            print(f"{name}, with {EVENTS:,} events", flush=True)
            measure(data, Path(scratch, name), released=released)


if __name__ == "__main__":
    main()
