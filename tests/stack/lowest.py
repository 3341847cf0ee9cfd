"""For `scripts/try-lowest`: a pickup on a server that another Python runs, in both set-ups."""

import sys
import tempfile
from pathlib import Path

from tests.support.server import ROOT, Server
from tests.support.services import Postgres, Redis


def play(server):
    gm = server.new_game(holdSeconds=0)
    artifact, player = gm.spawn(respawnEnabled=True), gm.new_player()
    with player.connect() as pda:
        player.pick_up(artifact)
        pda.wait_for("marker.disappear", id=artifact["markerId"])
        gm.let_time_pass(30 * 60)
        pda.wait_for("marker.appear")
    assert player.bag() == ["Moonlight"]
    for page in (player.join_url, "/admin/", "/api/openapi.json"):
        server.http.get(page, follow_redirects=True).raise_for_status()
    assert server.stop() == 0
    assert "Traceback" not in server.output and " ERROR " not in server.output


def main(python):
    with tempfile.TemporaryDirectory() as scratch, Postgres() as postgres, Redis() as redis:
        full_stack = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        for name, env, start in (("small", {}, Server.start_https), ("big", full_stack, Server.start)):
            with Server(Path(scratch, name), env, program=(python, ROOT / "manage.py")) as server:
                try:
                    play(start(server, "--demo"))
                except Exception as error:
                    error.add_note(server.output)
                    raise
    print("Zonekeeper runs on the lowest versions allowed.")


if __name__ == "__main__":
    main(sys.argv[1])
