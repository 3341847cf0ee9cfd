"""What the clients were told, against what the server holds."""

import contextlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from benchmarks.faults.bot import Bot
from benchmarks.faults.link import Row
from benchmarks.faults.marshal import everything
from benchmarks.faults.match import ARTIFACTS, POOL_CAP, Match
from benchmarks.faults.story import SECRET_ARTIFACTS
from tests.support.pda_model import assert_true_part, comparable
from tests.support.server import Server
from tests.support.services import wait_until

SETTLE_SECONDS = 30
DUMP_EVENTS = (
    "import json; print(json.dumps(list(Event.objects.order_by('number')"
    ".values('at', 'kind', 'subject_id', 'player_id', 'actor', 'data')), default=str))"
)
GAINS = ("artifact.picked_up", "npc.slain", "collectible.taken", "tag.claimed")
# Each of the first starts a timer, which one of the second ends.
TIMERS = {
    "npc.slain": {"npc.spawned"},
    "collectible.taken": {"collectible.respawned"},
    "artifact.picked_up": {"artifact.respawned", "artifact.pooled"},
}
# An emission brings back what is away, and also moves what is not.
CUTS_A_TIMER_SHORT = "artifact.scattered"


def maps(bots: Iterable[Bot], before: Callable[[Any], object] = lambda bot: None) -> Iterator[str]:
    """`before` runs ahead of each comparison."""

    def is_true(bot: Bot) -> bool:
        before(bot)
        return not _differences(bot)

    for bot in bots:
        try:
            # Timers still fire, so a message may be on its way.
            wait_until(lambda bot=bot: is_true(bot), timeout=SETTLE_SECONDS)
        except TimeoutError:
            yield f"{bot.player.name}'s map differs from a fresh snapshot in {_differences(bot)}"
            return


def _differences(bot: Bot) -> list[str]:
    answer = bot.player.request("GET", "me")
    if not answer.is_success:
        return [f"status {answer.status_code}"]
    known, whole = bot.phone.map or {}, comparable(answer.json())
    differing = [name for name, value in whole.items() if known.get(name) != value]
    if "view" in known:
        # Its markers carry tags as well.
        with contextlib.suppress(AssertionError):
            assert_true_part(known, whole)
            return []
    for key in {*known.get("markers", ()), *whole["markers"]}:
        held, true = known.get("markers", {}).get(key), whole["markers"].get(key)
        if (held and {name: held[name] for name in held if name not in ("tag", "cell")}) != true:
            differing.append(f"{held} against {true}")
    return differing[:6]


def audit(server: Server) -> Iterator[str]:
    result = server.command("audit", check=False)
    if result.returncode:
        yield from (f"audit: {line}" for line in (result.stdout or result.stderr).splitlines())


def everything_returns(match: Match) -> Iterator[str]:
    gm = match.gm

    def short_timers_fired() -> bool:
        points, lying = gm.get("spawn-points")["items"], gm.get("collectibles")["items"]
        return all(one["currentNpcId"] for one in points) and all(one["available"] for one in lying)

    try:
        wait_until(short_timers_fired, timeout=SETTLE_SECONDS)
    except TimeoutError:
        yield "Left to itself, the server did not bring back every NPC and collectible"
    gm.fast_forward(600)
    states = Counter(one["state"] for one in gm.get("artifacts")["items"])
    if states["hidden"] != ARTIFACTS + POOL_CAP + SECRET_ARTIFACTS:
        yield f"After every timer, the artifacts are {dict(states)}"


def history(server: Server) -> list[Row]:
    events: list[Row] = json.loads(server.python(DUMP_EVENTS))
    return events


def timers_fired_once(events: list[Row]) -> Iterator[str]:
    for start, ends in TIMERS.items():
        running: Counter[str] = Counter()
        for event in events:
            subject = event["subject_id"]
            if event["kind"] == start:
                running[subject] += 1
            # A thing's first appearance follows no timer.
            elif event["kind"] in ends and subject in running:
                running[subject] -= 1
            elif event["kind"] == CUTS_A_TIMER_SHORT and subject in running:
                running[subject] -= running[subject] > 0
        for subject, left in running.items():
            if left:
                what = "never fired" if left > 0 else "too many"
                yield f"{start} of {subject}: {abs(left)} timer(s) {what}"
    for event in events:
        if event["kind"] == "npc.repaired":
            yield f"The spawn point {event['subject_id']} needed a repair: {event['data']['what']}"


def bags(match: Match, events: list[Row]) -> Iterator[str]:
    told = Counter(marker for bot in match.bots for marker in bot.pickups | bot.kills | bot.tags)
    yield from (f"{count} players were told that they won {one}" for one, count in told.items() if count > 1)
    for bot in match.bots:
        name = bot.player.name
        own = [event for event in events if event["player_id"] == bot.player.id]
        pickups, kills, takes, tags = ([one["data"] for one in own if one["kind"] == kind] for kind in GAINS)
        if sorted(one["marker"] for one in pickups) != sorted(bot.pickups):
            yield f"{name}'s {len(bot.pickups)} acknowledged pickups are not the {len(pickups)} on record"
        if sorted(one["npc"] for one in kills) != sorted(bot.kills):
            yield f"{name}'s {len(bot.kills)} acknowledged kills are not the {len(kills)} on record"
        if len(takes) != bot.takes:
            yield f"{name}'s {bot.takes} acknowledged takes are not the {len(takes)} on record"
        if len(tags) != len(bot.tags):
            yield f"{name}'s {len(bot.tags)} acknowledged tags are not the {len(tags)} on record"
        bought = [one["data"] for one in own if one["kind"] == "bag.bought"]
        owed = Counter(one["entry"] for one in (*pickups, *kills, *takes, *tags, *bought) if one["entry"])
        owed.update(match.market.moved[bot.player.id])
        owed.subtract(bot.spent)
        owed.subtract(entry["id"] for entry in bot.player.get("me")["inventory"])
        if wrong := sum(map(bool, owed.values())):
            yield f"{name}'s bag differs in {wrong} item(s) from what they were told came and went"


def calls_for_help(match: Match) -> Iterator[str]:
    raised = Counter(alert["text"] for alert in everything(match.gm, "alerts"))
    for bot in match.bots:
        if wrong := [text for text in bot.calls if raised[text] != 1]:
            yield f"{len(wrong)} of {bot.player.name}'s acknowledged calls for help are not on record once"


def secrets(match: Match, events: list[Row]) -> Iterator[str]:
    finds = {
        event["data"]["entry"]
        for event in events
        if event["kind"] == "artifact.picked_up" and event["subject_id"] in match.story.secrets
    }
    for bot in match.bots:
        if bot.phone.secrecy:
            received = finds & match.market.received[bot.player.id]
            yield from (f"{bot.player.name} {leak}" for leak in bot.phone.secrecy.unexplained(received))


def books(match: Match, events: list[Row]) -> Iterator[str]:
    """All that was acknowledged, against what is on record."""
    yield from bags(match, events)
    yield from calls_for_help(match)
    yield from secrets(match, events)
    yield from match.market.problems([bot.player for bot in match.bots], events)
    yield from match.marshal.problems()
    yield from match.domination.problems(events)
    for one in match.apart:
        yield from one.problems(events)
