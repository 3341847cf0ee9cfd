"""Records a release for the tests here: `python -m tests.released.make COMMIT VERSION`.

The release itself plays two games and backs them up. Its keys and tokens guard nothing else.
"""

import json
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZIP_DEFLATED, ZipFile

from tests.game.push.service import PushService
from tests.support.server import ROOT, SPOT, Server, fix_at
from tests.support.services import wait_until

HERE = Path(__file__).parent
# In the past for whoever runs the tests, so the running game's timers are always overdue.
PLAYED_AT = datetime(2025, 6, 1, 10, tzinfo=UTC)
PASSWORD = "the released password"
ROOMS = """
[items]
20 = "Red Mushroom"
58 = "Squishy Mushroom"
[evolving]
20 = { to = 58, minutes = 60 }
[room.7]
name = "Cellar"
spawns = [
    { id = 1, item = 20, x = 64, y = 96, respawn = 15 },
    { id = 2, item = 20, x = 32, y = 16, respawn = 15 },
]
"""
SET_UP = """
from io import BytesIO
from django.core.files.base import ContentFile
from PIL import Image
from game.demo import picture
from world.actions.games import update_game
Image.new("RGB", (40, 30), "olive").save(file := BytesIO(), "PNG")
update_game(
    game=Game.objects.get(slug={slug!r}),
    map_picture=ContentFile(file.getvalue(), name="field.png"),
    map_corners=picture.corners(),
)
print(Player.objects.get(pk={player!r}).join_code)
"""


def square(half_degrees):
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    ring = [[SPOT["longitude"] + x * half_degrees, SPOT["latitude"] + y * half_degrees] for x, y in corners]
    return {"type": "Polygon", "coordinates": [ring]}


def play(server, slug, push_service, version):
    """Uses every system, and returns what the GM and a player hold in their hands afterwards."""
    gm = server.new_game(slug, holdSeconds=0, attackCooldownSeconds=0, timeZone="Europe/Kyiv")
    player, rival = gm.new_player("Стрілець"), gm.new_player("Fang")
    gm.post("areas", {"kind": "boundary", "name": "Fence", "geometry": square(0.01)})
    zone = gm.post("areas", {"kind": "zone", "name": "Woods", "geometry": square(0.002)})
    night = {"name": "Night", "ranges": [{"start": "22:00", "end": "06:00", "delayMinutes": 5}]}
    taken = gm.spawn(respawnEnabled=True, scheduleId=gm.post("schedules", night)["id"])
    lying = gm.spawn()
    pool = gm.post("pools", {"name": "Few", "maxLive": 1, "types": {gm.artifact_type("Flash")["id"]: 2}})
    for _ in range(2):
        gm.spawn(respawnEnabled=True, poolId=pool["id"], zones={zone["id"]: 1})
    gm.post("emissions", {"at": "2999-01-01T00:00:00Z"})
    dog = gm.spawn_point("Dog", respawnSeconds=1800)
    boar = gm.spawn_point("Boar", 20)
    actor = gm.spawn_point("Bandit", playedByActor=True)
    for count in (1, 2):
        goal = {"kind": "collect", "targetId": taken["typeId"], "count": count}
        quest = gm.post("quests", {"title": f"Collect {count}", "objectives": [goal], "rewardXp": 100})
        player.post(f"quests/{quest['id']}/accept")
    player.post("location", fix_at(SPOT))
    player.pick_up(taken)
    assert rival.extract("complete", taken).status_code == 409
    rival.post("artifacts/report", {"markerId": lying["markerId"]})
    assert player.attack(dog).json()["killed"] and not player.attack(boar).json()["killed"]
    rooms = server.data_dir.parent / "rooms.toml"
    rooms.write_text(ROOMS)
    server.command("importfile", "--game", slug, str(rooms))
    player.post("rooms/7/enter")
    player.post("rooms/7/collectibles/1/take")
    gm.post("messages", {"text": "To all: <b>&"})
    gm.post("messages", {"text": "Тільки тобі", "playerId": player.id})
    push_key = player.get("push/key")["publicKey"]
    rival.post("push/subscribe", push_service.new_browser(push_key).to_json())
    if version != "1.0.0":
        add_what_came_with_1_1(gm, rival)
    card = server.python(SET_UP.format(slug=slug, player=player.id))
    if slug == "paused":
        gm.post("game/pause")
    actor_path = urlsplit(actor["actorUrl"]).path
    return {
        "gmToken": gm.token,
        "invitation": player.invitation,
        "card": card,
        "actorPath": actor_path,
        "actorCode": server.http.get(f"{actor_path}life").json()["code"],
        "pushKey": push_key,
        "things": {"taken": taken, "lying": lying, "dog": dog, "boar": boar},
        "me": player.get("me"),
    }


def add_what_came_with_1_1(gm, rival):
    """Nothing here changes what `play` has left in the player's hands."""
    later = "2999-01-01T00:00:00Z"
    team = gm.post("teams", {"name": "Duty"})
    gm.call("PATCH", f"players/{rival.id}", {"teamId": team["id"]})
    gm.post("crew", {"name": "Mara", "role": "marshal"})
    gm.post("phases", {"name": "Night", "startsAt": later, "message": "Dusk"})
    gm.post("timed-messages", {"text": "Attack", "at": later, "teamIds": [team["id"]]})
    gm.post("landmarks", {"name": "Bar", **SPOT})
    gm.post("hazards", {"kind": "shelter", "name": "Bunker", "geometry": square(0.0005)})
    bread = gm.artifact_type("Bread")["id"]
    trader = gm.post("traders", {"name": "Sid", **SPOT, "stock": [{"itemId": bread, "price": 5, "count": 3}]})
    gm.post(f"players/{rival.id}/money", {"amount": 20})
    rival.post(f"traders/{trader['id']}/trade", {"buy": [{"itemId": bread}], **fix_at(SPOT)})
    rival.post("tags/claim", {"code": gm.post("tags", {"xp": 5})["items"][0]["code"]})
    call = rival.post("sos", {"text": "Ankle", **fix_at(SPOT)})
    gm.post(f"alerts/{call['id']}/take")
    gm.post(f"players/{rival.id}/kill")


def record(release, scratch, into):
    back = time.time() - PLAYED_AT.timestamp()
    start = f"import time, time_machine; time_machine.travel(time.time() - {back}).start()"
    program = (sys.executable, "-c", f"{start}; from game.cli import main; main()")
    with PushService(scratch) as push_service:
        env = {"PYTHONPATH": str(release), "TZ": "UTC", "ZONEKEEPER_PUSH_SERVICES": push_service.host}
        with Server(scratch / "data", env, program=program, cwd=release) as server:
            assert server.python("import world; print(world.__file__)").startswith(str(release))
            server.start().python(f"u = User.objects.get(); u.set_password({PASSWORD!r}); u.save()")
            games = {slug: play(server, slug, push_service, into.name) for slug in ("running", "paused")}
            wait_until(lambda: server.python("print(LastPosition.objects.count())") != "0")
            assert server.stop() == 0
            server.command("audit")
            server.command("backup", str(into / "backup.zip"))
            if into.name != "1.0.0":
                server.command("exportfile", "--game", "paused", str(into / "game.zip"))
            listed = subprocess.check_output(
                [sys.executable, "-P", HERE / "surface.py"],
                env=server.env | {"DJANGO_SETTINGS_MODULE": "game.settings"},
            )
        push_service.shutdown()
    (into / "surface.json").write_bytes(listed)
    (into / "held.json").write_text(json.dumps({"password": PASSWORD, "games": games}) + "\n")
    with closing(sqlite3.connect(server.data_dir / "zonekeeper.sqlite3")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with ZipFile(into / "data.zip", "w", ZIP_DEFLATED) as archive:
        for path in sorted(server.data_dir.rglob("*")):
            archive.write(path, path.relative_to(server.data_dir))


def main(commit, version):
    (HERE / version).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        release = Path(scratch, "release").resolve()
        release.mkdir()
        source = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        example = HERE / version / "examples.zip"
        plug_in = ["--format=zip", f"--output={example}", f"{commit}:examples", "supply_drops"]
        subprocess.run(["git", "archive", *plug_in], cwd=ROOT, check=True)
        subprocess.run(["tar", "-x", "-C", release], input=source, check=True)
        record(release, Path(scratch), HERE / version)


if __name__ == "__main__":
    main(*sys.argv[1:])
