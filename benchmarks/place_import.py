"""Times `importfile` on files of points, start-up included: python -m benchmarks.place_import"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.config_load import MANAGE, run

SIZES = (10_000, 100_000)
PER_ROW = 300
RING = [[29.9, 49.9], [30.1, 49.9], [30.1, 50.1], [29.9, 50.1], [29.9, 49.9]]


def table(points: int) -> str:
    rows = (
        f"Spot {n},Type {n % 10},{50 + n // PER_ROW / 1e4:.6f},{30 + n % PER_ROW / 1e4:.6f},{5 + n % 60},50"
        for n in range(points)
    )
    return "\n".join(["name,type,latitude,longitude,delay,radius", *rows])


def measure(folder: Path, slug: str, *arguments: str) -> str:
    # Never the developer's own database.
    others = ("ZONEKEEPER_", "DATABASE_URL", "REDIS_URL")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(others)}
    environment["ZONEKEEPER_DATA_DIR"] = str(folder)
    command = [sys.executable, str(MANAGE), "importfile", "--game", slug, "-v", "0", *arguments]
    started = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _pid, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(command)}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    cpu = usage.ru_utime + usage.ru_stime
    return f"{time.perf_counter() - started:.2f} s, {cpu:.2f} s of CPU, {megabytes:.0f} MB"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        boundary, points = folder / "boundary.geojson", folder / "points.csv"
        boundary.write_text(json.dumps({"type": "Polygon", "coordinates": [RING]}))
        run(folder, "migrate")
        for size in [int(size) for size in sys.argv[1:]] or SIZES:
            slug = f"game-{size}"
            run(folder, "creategame", slug)
            print("the boundary alone:", measure(folder, slug, str(boundary), "--as", "boundary"))
            points.write_text(table(size))
            for case, role in {"artifacts": "artifacts", "again": "artifacts", "NPC points": "npcs"}.items():
                print(
                    f"{size:>7} points, {case}:", measure(folder, slug, str(points), "--as", role), flush=True
                )


if __name__ == "__main__":
    main()
