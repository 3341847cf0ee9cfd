"""For `scripts/try-windows`: a day's work on a server that Windows' Python runs."""

import json
import re
import struct
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.stack.test_like_windows import REHEARSE
from tests.support import server as servers
from tests.support import services
from tests.support.server import ROOT, Server
from tests.support.services import wait_until

PATIENCE_SECONDS = 300
WALKED = {"latitude": 51.38765432, "longitude": 30.09876543}
ERASE = "from game.backups import erasing; erasing.erase(Game.objects.get(slug='raid'), 'gm')"
ORPHAN = (
    "import os; from game.runtime.workers import start_child\n"
    "code = 'import time, game.runtime.workers as w; w.end_with_parent(); import numpy; '\n"
    "code += 'print(1, flush=True); time.sleep(3600)'\n"
    "child = start_child('timeit', '-n1', '-r1', code, stdout=-1, stderr=2)\n"
    "assert child.stdout.readline()\n"
    "os._exit(0)"
)


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


class WineServer(Server):
    def __init__(self, folder, python, **env):
        # Windows' Python under Wine needs pipes for its streams, and the tests' processes write to a file.
        piped = ("bash", "-c", 'exec wine "$@" </dev/null > >(cat) 2> >(cat >&2)', "wine")
        env |= {"ZONEKEEPER_DATA_DIR": on_windows(folder), "PYTHONUNBUFFERED": "1"}
        super().__init__(folder, env, program=(*piped, python, on_windows(ROOT / "manage.py")))


def play(scratch, python):
    stick = scratch / "stick"
    stick.mkdir()
    often = {"ZONEKEEPER_BACKUP_DIR": on_windows(stick), "ZONEKEEPER_BACKUP_MINUTES": "0.5"}
    with (
        WineServer(scratch / "my data", python, **often) as server,
        WineServer(scratch / "spare", python) as spare,
    ):
        try:
            go_through_the_day(server, spare, stick)
        except Exception as error:
            error.add_note(server.output + spare.output)
            raise


def go_through_the_day(server, spare, stick):
    gm = server.start().new_game("raid", holdSeconds=0)
    artifact, player = gm.spawn("Місяць", respawnEnabled=True), gm.new_player("Стрілець")
    with player.connect() as pda:
        player.pick_up(artifact)
        pda.wait_for("marker.disappear", id=artifact["markerId"])
        gm.fast_forward(30 * 60)
        pda.wait_for("marker.appear")
    print("A pickup and a respawn reached the phone.")

    server.kill()
    assert player.through(server.start()).bag() == ["Місяць"]
    print("The pickup outlived a kill.")

    before = set(stick.glob("automatic-*.zip"))
    player.post("location", WALKED | {"accuracy": 5})
    wait_until(lambda: set(stick.glob("automatic-*.zip")) - before, "an automatic backup", PATIENCE_SECONDS)
    wait_until(lambda: server.http.get("/healthz").is_success, "good health", PATIENCE_SECONDS)
    print("An automatic backup was made.")

    # The command's output ends only when the child has, which shares it.
    server.python(ORPHAN)
    print("A child ended with its parent.")

    assert server.python(REHEARSE) == "done"
    report = server.command("rehearse", "--game", "raid", "--players", "5", "--hours", "1", "--json")
    assert json.loads(report.stdout)
    print("Rehearsals finished, from the admin's process and as a command.")

    server.command("backup", on_windows(stick / "by hand.zip"))
    assert "Stop it first" in server.command("restore", on_windows(stick), "--replace", check=False).stderr
    assert holding_the_walk(server.data_dir)
    server.python(ERASE)
    assert not holding_the_walk(server.data_dir)
    assert not re.search("Traceback| ERROR (?!Service Unavailable: /healthz)", server.output)
    print("Positions were erased beside the running server.")

    server.kill()
    assert "Games: raid." in spare.command("restore", on_windows(stick)).stdout
    assert player.through(spare.start()).bag() == ["Місяць"]
    print("The backup was restored in another folder, and the card works there.")


def holding_the_walk(folder):
    stored = struct.pack(">d", WALKED["latitude"])
    return [path for path in folder.glob("*.sqlite3*") if stored in path.read_bytes()]


def main(python):
    # Wine is slow to start a process, above all the first.
    servers.PATIENCE_SECONDS = PATIENCE_SECONDS
    services.wait_until = partial(wait_until, timeout=PATIENCE_SECONDS)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            play(Path(scratch), python)
        finally:
            # Ends what still runs in the script's own prefix, and nothing else.
            subprocess.run(["wineserver", "--kill"], check=False)
    print("Zonekeeper works with Windows' Python under Wine.")


if __name__ == "__main__":
    main(sys.argv[1])
