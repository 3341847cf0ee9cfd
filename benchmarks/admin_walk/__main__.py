"""Walks every admin page and GM route in an old game: python -m benchmarks.admin_walk"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.support.server import MANAGE, clean_environment
from tests.support.services import Postgres


def run(module: str, folder: Path, env: dict[str, str], *arguments: object) -> int:
    """Django is set up once in a process, and so for one database."""
    env = clean_environment() | env | {"ZONEKEEPER_DATA_DIR": str(folder)}
    start = f"import django; django.setup(); from benchmarks.admin_walk.{module} import main; main()"
    command = [sys.executable, "-c", start, *map(str, arguments)]
    return subprocess.run(command, env=env | {"DJANGO_SETTINGS_MODULE": "game.settings"}).returncode


def time_command(folder: Path, env: dict[str, str], *arguments: str) -> int:
    env, started = clean_environment() | env | {"ZONEKEEPER_DATA_DIR": str(folder)}, time.perf_counter()
    with subprocess.Popen([*MANAGE, *arguments], env=env, stdout=subprocess.DEVNULL) as process:
        _pid, status, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    cost = f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {megabytes:.0f} MB"
    print(
        f"{arguments[0]}: {time.perf_counter() - started:.1f} s, {cost}", "FAILED" * bool(status), flush=True
    )
    return status


def walk(events: int, options: argparse.Namespace) -> int:
    with ExitStack() as stack:
        folder, env = Path(stack.enter_context(tempfile.TemporaryDirectory())), {}
        kept = options.keep and options.keep / f"{events}-{options.artifacts}"
        if options.mode == "postgres":
            kept, env = None, {"DATABASE_URL": stack.enter_context(Postgres(durable=True)).new_database()}
        if kept and kept.exists():
            shutil.copytree(kept, folder, dirs_exist_ok=True)
        elif run("old_game", folder, env, events, options.artifacts):
            return 1
        elif kept:
            shutil.copytree(folder, kept)
        print(f"\n{options.mode}: {events:,} events, as many attempts, {options.artifacts:,} artifacts")
        commands = [
            one for one in (["audit"], ["backup", str(folder / "b.zip")]) if re.search(options.only, one[0])
        ]
        failed = [time_command(folder, env, *command) for command in [["migrate"], *commands]]
        return int(any([*failed, run("walk", folder, env, options.only)]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--artifacts", type=int, default=10_000)
    parser.add_argument("--mode", choices=("embedded", "postgres"), default="embedded")
    parser.add_argument("--only", default="", metavar="REGEX", help="only the visits with such a name")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="reuse the SQLite games built there")
    options = parser.parse_args()
    sys.exit(max(walk(events, options) for events in options.events))
