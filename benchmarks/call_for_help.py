"""The longest wait of a call for help, while the server works on every player at once.

python -m benchmarks.call_for_help [--players 2000 5000] [--mode postgres] [--no-sockets] [--until NAME]
"""

import argparse
import asyncio
import json
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from multiprocessing import get_context
from random import Random
from threading import Event, Thread
from typing import Any

from benchmarks.config_load import config
from benchmarks.crowd import Crowd
from benchmarks.field import MODES, Field, big_field, somewhere
from benchmarks.phones import PdaPhone
from tests.support.server import Player

TARGET_SECONDS = 0.5
CALL_EVERY_SECONDS = 0.05
FIX_EVERY_SECONDS = 10
TEAMS, SHELTERS, SPAWNS = 4, 20, 10_000
# In degrees: about 100 m across.
SHELTER_HEIGHT, SHELTER_WIDTH = 0.0009, 0.0014
# For the hub to tell the phones.
AFTERMATH_SECONDS = 1.5

CHECK_IN = """
import json
from world.players.actions import check_in
names = [f"Player {{number}}" for number in range({players})]
teams = {{name: f"Team {{number % {teams}}}" for number, name in enumerate(names)}}
added, _ = check_in(game=Game.objects.get(), names=names, teams=teams)
print(json.dumps([dict(id=str(one.pk), name=one.name, token=one.token, joinUrl="") for one in added]))
"""

# With no sockets, nobody else sends fixes.
LOCATE = """
from random import Random
from benchmarks.field import somewhere
from world.tracking import positions
from world.geo.fixes import Fix
rng = Random(2)
for game_id, player_id in Player.objects.values_list("game_id", "pk"):
    positions.report(game_id, player_id, Fix(*somewhere(rng), 8))
positions.save_batch()
"""

# A shared quest pays only those who have joined.
ALL_JOIN = """
from django.utils import timezone
from world.models import Player
Player.objects.filter(first_opened_at=None).update(first_opened_at=timezone.now())
"""
HALF_WAY = """
quest = Quest.objects.get(title="For each")
tally = {str(quest.objectives.get().target_id): 1}
QuestRun.objects.bulk_create(QuestRun(quest=quest, player=one, tally=tally) for one in Player.objects.all())
"""

Work = Callable[[], object]


def works(field: Field, locate: Work) -> Iterator[tuple[str, Work]]:
    """Each leaves the game as the next needs it. What is done between them is not measured."""
    gm, server = field.gm, field.server

    def settings(**values: Any) -> Work:
        return lambda: gm.call("PATCH", "game", values)

    def keyed(route: str, body: dict | None = None) -> None:
        """As the console sends it: the whole request then holds the lock."""
        gm.request("POST", route, body, key=str(uuid.uuid4())).raise_for_status()

    def strike() -> None:
        keyed("emissions", {"deadly": True, "warningSeconds": 1})
        time.sleep(2)
        _until_settled(field)

    def then_settle(work: Work) -> Work:
        return lambda: (work(), _until_settled(field))

    def load(text: str) -> Work:
        path = server.data_dir / "collectibles.toml"
        path.write_text(text)
        return lambda: server.command("importfile", "--game", "big", str(path))

    yield "nothing", lambda: time.sleep(2)
    yield "a deadly emission that finds no positions", strike
    yield "clearing the list of the spared", then_settle(lambda: keyed("spared/clear"))
    locate()
    yield "a deadly emission", strike
    yield "changing the wait of the dead", then_settle(settings(returnSeconds=900))
    yield "a pause and its end", lambda: (keyed("game/pause"), keyed("game/resume"))
    yield "everyone's return", lambda: keyed("game/fast-forward", {"seconds": 1000})
    yield "changing the starting money", settings(startingMoney=100, inventorySlots=1)

    item = gm.artifact_type("Prize")["id"]
    prize = {"rewardXp": 5, "rewardMoney": 5, "rewardItemId": item, "assigned": True}
    shared = {"title": "For teams", "shared": True, "objectives": [{"kind": "confirm", "text": "Win"}]}
    quests = []
    server.python(ALL_JOIN)
    yield "a quest for everyone opens", lambda: quests.append(gm.post("quests", shared | prize)["id"])
    confirm = [f"players/{one.id}/quests/{quests[0]}/confirm" for one in field.players[:TEAMS]]
    yield "a shared quest pays a team", lambda: [keyed(route, {}) for route in confirm]
    own = gm.post(
        "quests",
        {"title": "For each", "objectives": [{"kind": "collect", "targetId": item, "count": 2}]} | prize,
    )
    server.python(HALF_WAY)
    easier = {"objectives": [{"kind": "collect", "targetId": item, "count": 1}]}
    yield "an edit finishes a quest for everyone", lambda: gm.call("PATCH", f"quests/{own['id']}", easier)
    yield "larger bags take everyone's waiting reward", settings(inventorySlots=5)
    team = gm.get("teams")["items"][0]["id"]
    yield "deleting a team", lambda: gm.call("DELETE", f"teams/{team}")
    yield f"loading a config file of {SPAWNS:,} spawns", load(config(SPAWNS))
    yield "loading it with every spawn changed", load(config(SPAWNS, respawn=45))
    yield "the end", lambda: keyed("game/end")


def _until_settled(field: Field) -> None:
    field.server.python("import time\nwhile Life.objects.exclude(backlog='').exists():\n    time.sleep(0.2)")


def longest_wait(caller: Player, work: Work) -> tuple[float, float]:
    """The slowest call's seconds, and the work's."""
    done, waits = Event(), []

    def call() -> None:
        while not done.wait(CALL_EVERY_SECONDS):
            started = time.perf_counter()
            answer = caller.request("POST", "sos", {"text": "Ankle"}, key=str(uuid.uuid4()))
            waits.append(time.perf_counter() - started if answer.is_success else float("inf"))

    calling, started = Thread(target=call), time.perf_counter()
    calling.start()
    try:
        work()
        took = time.perf_counter() - started
        time.sleep(AFTERMATH_SECONDS)
    finally:
        done.set()
        calling.join()
    return max(waits), took


@contextmanager
def phones(field: Field) -> Iterator[Work]:
    """In a process of their own, or they would delay the caller. Gives what makes them start walking."""
    with get_context("spawn").Manager() as shared, ProcessPoolExecutor(1, get_context("spawn")) as pool:
        connected, walk, stop = shared.Event(), shared.Event(), shared.Event()
        running = pool.submit(_run_phones, field.tokens, field.server.port, connected, walk, stop)
        try:
            while not connected.wait(1):
                assert not running.done(), running.result()
            yield lambda: (walk.set(), time.sleep(FIX_EVERY_SECONDS + 3))
        finally:
            walk.set(), stop.set()
        print(f"  sockets lost: {running.result()}")


def _run_phones(tokens: list[str], port: int, connected: Any, walk: Any, stop: Any) -> int:
    async def run() -> int:
        crowd = Crowd(PdaPhone, tokens)
        await crowd.connect([port], at_once=500)
        connected.set()
        await asyncio.to_thread(walk.wait)
        walking = asyncio.create_task(crowd.walk(FIX_EVERY_SECONDS))
        await asyncio.to_thread(stop.wait)
        walking.cancel()
        return sum(phone.lost for phone in crowd.phones)

    return asyncio.run(run())


def populate(field: Field, players: int) -> None:
    invitations = json.loads(field.server.python(CHECK_IN.format(players=players, teams=TEAMS)))
    field.players = [Player(field.server, one) for one in invitations]
    rng = Random(3)
    for number in range(SHELTERS):
        south, west = somewhere(rng)
        north, east = south + SHELTER_HEIGHT, west + SHELTER_WIDTH
        ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
        outline = {"type": "Polygon", "coordinates": [ring]}
        field.gm.post("hazards", {"kind": "shelter", "name": f"Shelter {number}", "geometry": outline})


def measure(mode: str, players: int, *, has_sockets: bool, last: str) -> bool:
    print(f"{players:,} players, {mode}, {'all' if has_sockets else 'none'} connected", flush=True)
    with big_field(mode, 0, 200) as field, ExitStack() as stack:
        populate(field, players)
        caller, worst = field.gm.new_player("Caller"), 0.0
        caller.post("sos", {})
        locate = stack.enter_context(phones(field)) if has_sockets else lambda: field.server.python(LOCATE)
        for name, work in works(field, locate):
            wait, took = longest_wait(caller, work)
            worst, verdict = max(worst, wait), "" if wait < TARGET_SECONDS else "  MISS"
            print(f"  {name:<45} longest wait {wait:5.2f} s, done in {took:4.1f} s{verdict}", flush=True)
            if name == last:
                break
        print(f"  deaths: {field.gm.count_events('life.died'):,}")
    return worst < TARGET_SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, nargs="+", default=[2000, 5000])
    parser.add_argument("--mode", choices=MODES, default=MODES[0])
    parser.add_argument("--no-sockets", action="store_true", help="only the lock, with no phones to tell")
    parser.add_argument("--until", default="", help="the name of the last work to measure")
    given = parser.parse_args()
    met = [
        measure(given.mode, count, has_sockets=not given.no_sockets, last=given.until)
        for count in given.players
    ]
    print("The target is met." if all(met) else f"The target of {TARGET_SECONDS} s is missed.")


if __name__ == "__main__":
    main()
