"""Times `importfile`, start-up included, on 1,000 and 10,000 spawns: python -m benchmarks.config_load"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"
SIZES = (1_000, 10_000)
PER_ROOM = 20


def config(spawns: int, *, respawn: int = 30, evolving: bool = True) -> str:
    lines = ["[evolving]", "20 = { to = 58, minutes = 60, variance = 20 }" if evolving else ""]
    for room in range(spawns // PER_ROOM):
        lines += [f"[room.{room}]", "spawns = ["]
        lines += [
            f"{{ id = {n}, item = {20 + n % 5}, x = {n * 8}, y = 64, respawn = {respawn}, variance = 20 }},"
            for n in range(PER_ROOM)
        ]
        lines.append("]")
    return "\n".join(lines)


def run(folder: Path, *arguments: str) -> float:
    # Never the developer's own database.
    kept = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    environment = {name: value for name, value in kept.items() if not name.startswith("ZONEKEEPER_")}
    environment["ZONEKEEPER_DATA_DIR"] = str(folder)
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, MANAGE, *arguments], env=environment, check=True, stdout=subprocess.DEVNULL
    )
    return time.perf_counter() - started


def load(folder: Path, slug: str, text: str) -> float:
    path = folder / "collectibles.toml"
    path.write_text(text)
    return run(folder, "importfile", "--game", slug, str(path))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(folder, "migrate")
        run(folder, "creategame", "empty")
        start_up = min(load(folder, "empty", "[room]") for _ in range(2))
        print(f"start-up alone: {start_up:.2f} s")
        for size in SIZES:
            slug = f"game-{size}"
            run(folder, "creategame", slug)
            cases = {
                "first load": config(size),
                "unchanged": config(size),
                "every spawn changed": config(size, respawn=45),
                "a rule for a fifth of them removed": config(size, respawn=45, evolving=False),
            }
            for case, text in cases.items():
                print(f"{size:>6} spawns, {case}: {load(folder, slug, text):.2f} s")


if __name__ == "__main__":
    main()
