import json
import socket
import sys
from contextlib import ExitStack

from game.runtime.open_files import allow_many_sockets
from tests.stack import like_windows
from tests.support.server import ROOT, Server
from tests.support.services import HOST, PATIENCE_SECONDS

PROGRAM = (sys.executable, like_windows.__file__)
# Text is then ASCII unless an encoding is named, which is stricter than any code page.
NO_UTF_8 = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
REHEARSE = """
import time
from game.rehearsal import runs
game = Game.objects.get(slug="raid")
asked = {"players": 1, "hours": 1, "seed": 1}
assert runs.start(game, asked)
while runs.latest(game.pk)["state"] == "running":
    time.sleep(0.05)
print(runs.latest(game.pk)["state"])
"""


def test_a_game_is_played_without_posix(tmp_path):
    allow_many_sockets()
    with Server(tmp_path / "my data", NO_UTF_8, program=PROGRAM).start() as server, ExitStack() as crowd:
        gm = server.new_game("raid", holdSeconds=0)
        artifact, player = gm.spawn("Місяць"), gm.new_player("Стрілець")
        idle = [
            crowd.enter_context(socket.create_connection((HOST, server.port), PATIENCE_SECONDS))
            for _ in range(like_windows.MOST_SELECTED + 50)
        ]
        with player.connect() as pda:
            pda.report(artifact)
            player.pick_up(artifact)
            pda.wait_for("player", lambda message: message["inventory"])
        assert player.bag() == ["Місяць"]
        for one in (idle[0], idle[-1]):
            one.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert one.recv(8) == b"HTTP/1.1"
        crowd.close()
        for script in ("/static/pda/app.js", "/pda/worker.js"):
            assert server.http.get(script).headers["Content-Type"].startswith("text/javascript")
        assert server.python(REHEARSE) == "done"
        rehearsal = server.command("rehearse", "--game", "raid", "--players", "1", "--hours", "1", "--json")
        assert json.loads(rehearsal.stdout)
        server.command("backup", tmp_path / "backup.zip")
        assert server.stop() == 0
        assert "Everything is saved" in server.output and "Traceback" not in server.output


def test_the_start_script_has_the_line_ends_of_windows():
    script = (ROOT / "scripts" / "start.cmd").read_bytes()
    assert script.count(b"\n") == script.count(b"\r\n") > 0
