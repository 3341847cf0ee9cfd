"""Each team's score, counted again from the records and from who held which point for how long."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from benchmarks.event.day import Day
from benchmarks.event.field import CAPTURE_SECONDS, POINTS_A_MINUTE
from benchmarks.event.records import Gain
from benchmarks.faults.link import Row

PROGRESS = ("control_point.changed", "control_point.attacked")
# The history does not say to the second when a contested capture was due.
BLUR_POINTS = 0.5


def scores_add_up(
    day: Day, events: list[Row], gains: dict[str, Gain], snapshots: dict[str, Row]
) -> Iterator[str]:
    due: Counter[str] = Counter({team: gains[team].points for team in day.field.teams})
    shared: set[tuple[str, str]] = set()
    for one in day.everyone:
        due[one.team] += gains[one.player.id].xp
        for quest in snapshots[one.player.id]["quests"]:
            # A team scores a shared quest once.
            if quest["status"] == "completed" and (one.team, quest["id"]) not in shared:
                due[one.team] += day.field.quests[quest["id"]]["rewardXp"]
                shared |= {(one.team, quest["id"])} if quest.get("shared") else set()
    held = _seconds_held(events)
    for team in day.field.gm.get("scoreboard")["teams"]:
        earned = [
            seconds * POINTS_A_MINUTE / 60 for (_point, by), seconds in held.items() if by == team["id"]
        ]
        # Each point keeps a part of a point back.
        least, most = (sum(int(max(one + blur, 0)) for one in earned) for blur in (-BLUR_POINTS, BLUR_POINTS))
        recount = due[team["id"]] + sum(map(int, earned))
        day.scores[team["name"]] = team["score"], recount
        if not least <= team["score"] - due[team["id"]] <= most:
            yield f"{team['name']} has {team['score']} points, but a recount gives {recount}"


def in_game_time(events: list[Row]) -> Iterator[tuple[float, Row]]:
    """Each event at its time by the server's clock, with the fast-forwards and without the pauses."""
    ahead, paused_at = 0.0, None
    for event in events:
        at = datetime.fromisoformat(event["at"]).timestamp()
        if event["kind"] == "clock.fast_forwarded":
            ahead += event["data"]["seconds"]
        elif event["kind"] == "game.paused":
            paused_at = at
        elif event["kind"] == "game.resumed" and paused_at:
            ahead, paused_at = ahead - (at - paused_at), None
        yield (paused_at or at) + ahead, event


def _seconds_held(events: list[Row]) -> Counter[tuple[str, str]]:
    """By point and team."""
    held: Counter[tuple[str, str]] = Counter()
    holders: dict[str, tuple[str, float]] = {}
    capture_due: dict[str, float] = {}

    def pay(point: str, until: float) -> float:
        team, since = holders.get(point, ("", 0))
        # The clock may have been put back.
        held[point, team] += max(until - since, 0)
        return max(until, since)

    for now, event in in_game_time(events):
        point = event["subject_id"]
        if event["kind"] in PROGRESS:
            capture_due[point] = now + CAPTURE_SECONDS
        elif event["kind"] == "control_point.captured":
            # A capture counts from when it fell due, as in a fast-forward. A marshal's word counts at once.
            at = now if event["actor"] else min(now, capture_due.get(point, now))
            holders[point] = event["data"]["team"], pay(point, at)
        elif event["kind"] == "game.ended":
            for point in holders:
                pay(point, now)
            break
    return held
