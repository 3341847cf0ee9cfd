"""The game's set-up, with something of every system."""

from collections import deque
from datetime import UTC, datetime, timedelta
from random import Random

from benchmarks.faults.link import Row
from benchmarks.faults.marshal import beside_the_spot, square
from benchmarks.faults.match import RESPAWN
from tests.support.server import SPOT, GameMaster

TEAMS = ("Duty", "Freedom", "Bandits", "Monolith")
HALF_FIELD_METERS = 120
STARTING_MONEY, PRICE, TAG_XP = 500, 7, 5
CAPTURE_SECONDS, POINTS_A_MINUTE = 3, 1
RULES = {
    "holdSeconds": 1,
    "attackCooldownSeconds": 0,
    "inventorySlots": 60,
    "offlinePickups": True,
    "playersSeeScoreboard": True,
    "trackerApps": True,
    "startingMoney": STARTING_MONEY,
    "hitButton": True,
    "returnSeconds": 1800,
    # About one of the GM's skips.
    "bleedOutSeconds": 3000,
}


def somewhere(rng: Random) -> Row:
    return beside_the_spot(*(rng.uniform(-HALF_FIELD_METERS, HALF_FIELD_METERS) for _ in "NE"))


class Field:
    def __init__(self, gm: GameMaster, players: int, seconds: float, seed: int) -> None:
        self.gm, self._rng = gm, Random(f"{seed} field")
        gm.call("PATCH", "game", RULES)
        self.teams = [gm.post("teams", {"name": name})["id"] for name in TEAMS]
        self._place_spawns(players)
        self._place_ground()
        self._open_shop()
        tags = {"itemId": gm.artifact_type("Battery")["id"], "xp": TAG_XP, "count": min(players * 2, 500)}
        self.tags = gm.post("tags", tags)["items"]
        self.quests: dict[str, Row] = {}
        self._write_story(seconds)
        # Codes that players show to each other, each with whoever shows it. Wounds are by team.
        self.gifts: deque[tuple[str, str]] = deque(maxlen=3)
        self.bodies: deque[tuple[str, str]] = deque(maxlen=3)
        self.wounds: dict[str, deque[tuple[str, str]]] = {team: deque(maxlen=3) for team in self.teams}

    def _place_spawns(self, players: int) -> None:
        gm = self.gm
        self._moonlight = gm.artifact_type()["id"]
        pool = gm.post("pools", {"name": "Marsh", "maxLive": 3})["id"]
        night = {"name": "Night", "ranges": [{"start": "22:00", "end": "06:00", "delayMinutes": 45}]}
        schedule = gm.post("schedules", night)["id"]
        for number in range(10 + players // 3):
            rules = {"poolId": pool} if number < 6 else {"scheduleId": schedule}
            spawn = {"typeId": self._moonlight, **RESPAWN, "respawnDelayMinutes": 30, **rules}
            gm.post("artifacts/spawn", spawn | somewhere(self._rng))
        dog = {"name": "Dog", "hitPoints": 20, "damagePerAttack": 10, "xp": 7}
        self._dog = gm.post("npc-templates", dog | {"lootId": gm.artifact_type("Tail")["id"]})["id"]
        for _ in range(4 + players // 10):
            gm.post("spawn-points", {"templateId": self._dog, "respawnSeconds": 900, **somewhere(self._rng)})

    def _place_ground(self) -> None:
        gm = self.gm
        for north, east, visible in ((60, 60, True), (-40, 50, True), (-60, -60, False)):
            anomaly = {"kind": "anomaly", "name": f"Vortex {north}", "dosePerMinute": 90, "visible": visible}
            gm.post("hazards", anomaly | {"geometry": square(north, east, 40)})
        gm.post("hazards", {"kind": "shelter", "name": "Cellar", "geometry": square(0, 0, 170)})
        # The other teams return after a wait.
        base = {"kind": "base", "name": "Camp", "waitSeconds": 2, "teamIds": self.teams[:2]}
        self.base_sign = gm.post("hazards", base | {"geometry": square(0, 0, 60)})["signCode"]
        gm.post("areas", {"kind": "boundary", "name": "Zone", "geometry": square(0, 0, 1000)})
        gm.post("landmarks", {"name": "Tower", **SPOT})
        terms = {"radiusMeters": 25, "captureSeconds": CAPTURE_SECONDS, "pointsPerMinute": POINTS_A_MINUTE}
        self.points = [
            gm.post("control-points", {"name": name, **terms, **beside_the_spot(north, east)})
            for name, north, east in (("Hill", 90, -20), ("Mill", -20, 100), ("Bridge", -100, 40))
        ]

    def _open_shop(self) -> None:
        self.medkit = self.gm.post("artifact-types", {"name": "Medkit", "value": 5, "heals": 50})["id"]
        self.bandage = self.gm.post("artifact-types", {"name": "Bandage", "treatsWounds": True})["id"]
        stock = [
            {"itemId": item, "price": PRICE, "count": 5, "restockMinutes": 30}
            for item in (self.medkit, self.bandage)
        ]
        self.trader = self.gm.post("traders", {"name": "Sidorovich", "stock": stock, **SPOT})["id"]

    def _write_story(self, seconds: float) -> None:
        gm = self.gm
        soon = (datetime.now(UTC) + timedelta(seconds=seconds / 5)).isoformat()
        phase = gm.post("phases", {"name": "Night", "startsAt": soon, "message": "Night falls"})["id"]
        gm.post("timed-messages", {"text": "Supper is ready", "at": soon, "offline": True})
        self.briefing = gm.post("briefings", {"title": "Safety", "text": "Wear goggles."})["id"]
        well = gm.post("areas", {"kind": "quest", "name": "Well", "geometry": square(0, 0, 60)})["id"]
        collect = {"kind": "collect", "targetId": self._moonlight}
        for title, goal, terms in (
            ("Gather", collect | {"count": 2}, {"assigned": True}),
            ("Hunt", {"kind": "kill", "targetId": self._dog, "count": 1}, {}),
            ("Scout", {"kind": "visit", "targetId": well}, {"assigned": True}),
            ("Race", collect | {"count": 1}, {"assigned": True, "phaseId": phase, "maxCompletions": 5}),
            ("Together", collect | {"count": 10}, {"assigned": True, "shared": True}),
        ):
            quest = gm.post("quests", {"title": title, "objectives": [goal], "rewardXp": 20, **terms})
            self.quests[quest["id"]] = quest
