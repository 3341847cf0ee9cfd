"""What the PDA costs a phone in an hour of a busy game, also with 200 players in teams."""

import tempfile
import time
from pathlib import Path
from random import Random

from benchmarks.slow_link import Link
from tests.support.browser import Chromium
from tests.support.server import GameMaster, Player, Server
from world.geo.geometry import Place, travel

SPAWNS = 200
# 200 artifacts on the default 30 minute timer, each found as soon as it is back.
PICKUPS_AN_HOUR = 400
SECONDS = 90
WALKING_SPEED = 1.3
PLAYERS, TEAMS = 200, 4


class Crowd:
    """Players in teams, who all walk all the time, each with a socket."""

    def __init__(self, gm: GameMaster, places: list[Place]) -> None:
        self.teams = [gm.post("teams", {"name": f"Team {number}"})["id"] for number in range(TEAMS)]
        self._walkers = []
        for number, place in enumerate(places[1:PLAYERS], 1):
            invitation = gm.post(
                "players", {"name": f"Stalker {number}", "teamId": self.teams[number % TEAMS]}
            )
            self._walkers.append((Player(gm.server, invitation).connect(), place, number * 7 % 360))
        self.walk(0)

    def walk(self, second: int) -> None:
        for pda, start, bearing in self._walkers:
            pda.report(travel(start, bearing, second * WALKING_SPEED)._asdict())
            pda.messages.clear()

    def close(self) -> None:
        for pda, _start, _bearing in self._walkers:
            pda.close()


def measure(in_teams: bool) -> None:
    rng, center = Random(1), Place(50.123, 30.456)
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)).start() as server:
        gm = server.new_game(holdSeconds=0, inventorySlots=500)
        places = [travel(center, rng.uniform(0, 360), 700 * rng.random() ** 0.5) for _ in range(SPAWNS)]
        artifacts = [gm.spawn(respawnEnabled=True, **place._asdict()) for place in places]
        other, proxy, chromium = gm.new_player("Other"), Link(server.port), Chromium()
        crowd = Crowd(gm, places) if in_teams else None
        try:
            invitation = gm.post("players", {"name": "Strelok", "teamId": crowd.teams[0] if crowd else None})
            link = invitation["joinUrl"].replace(str(server.port), str(proxy.port), 1)
            phone = chromium.phone(link, center._asdict())
            phone.open("more").get_by_text("✓ Ready for no signal").wait_for()
            phone.open("map")
            before, started = proxy.total, time.monotonic()
            for second in range(SECONDS):
                if crowd:
                    crowd.walk(second)
                phone.walk_to(
                    travel(travel(center, 90, second * WALKING_SPEED), rng.uniform(0, 360), 3)._asdict(), 8
                )
                if second % (3600 // PICKUPS_AN_HOUR) == 0:
                    artifact = artifacts.pop()
                    other.extract("start", artifact)
                    phone.page.wait_for_timeout(100)
                    other.extract("complete", artifact)
                    phone.page.wait_for_timeout(100)
                    gm.post(f"artifacts/{artifact['id']}/respawn")
                phone.page.wait_for_timeout(max(started + second + 1 - time.monotonic(), 0) * 1000)
            hourly = (proxy.total - before) * 3600 / SECONDS
            print(f"an hour, scaled up from {SECONDS} s: {hourly / 1000:.0f} KB")
            print(f"teammates on its map: {phone.page.locator('.teammate').count()}")
        finally:
            chromium.close()
            if crowd:
                crowd.close()


def main() -> None:
    for in_teams in (False, True):
        print(f"{PLAYERS} players in {TEAMS} teams" if in_teams else "without teams")
        measure(in_teams)


if __name__ == "__main__":
    main()
