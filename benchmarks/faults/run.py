"""Rounds of faults, each followed by a checkpoint."""

import math
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from random import Random

from benchmarks.faults import checks
from benchmarks.faults.bot import BEAT_SECONDS
from benchmarks.faults.match import Match
from benchmarks.faults.stacks import Embedded, FullStack

AUDIT_EVERY_ROUNDS = 8
UNLOCKED = {"DJANGO_SETTINGS_MODULE": "benchmarks.faults.unlocked_settings"}


@dataclass
class Outcome:
    stack: str
    faults: Counter[str] = field(default_factory=Counter)
    figures: Counter[str] = field(default_factory=Counter)
    # From each fault to the next acknowledged win, the restart included.
    seconds: dict[str, list[float]] = field(default_factory=dict)
    violations: list[str] = field(default_factory=list)


def run(faults: int, seed: int, clients: int, *, without_lock: bool = False) -> list[Outcome]:
    """Whole rounds, until there have been at least `faults`. The stacks run side by side."""
    # SQLite has no lock to take out: its transaction is the lock.
    kinds = [FullStack] if without_lock else [FullStack, Embedded]
    rounds = math.ceil(faults / sum(kind.faults_a_round for kind in kinds))
    env = UNLOCKED if without_lock else {}
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda kind: _run_stack(kind, rounds, seed, clients, env), kinds))


def _run_stack(kind: type[Embedded], rounds: int, seed: int, clients: int, env: dict[str, str]) -> Outcome:
    outcome = Outcome(kind.name)
    with ExitStack() as exits:
        stack = kind(exits, Random(f"{seed} {kind.name}"), env)
        match = exits.enter_context(Match(stack.server, seed, clients))
        outcome.violations = match.violations
        try:
            match.play_on()
            for number in range(1, rounds + 1):
                _play_round(stack, match, outcome)
                if number % AUDIT_EVERY_ROUNDS == 0:
                    outcome.violations.extend(checks.audit(match))
                    outcome.figures["audits during play"] += 1
            _finish(match, outcome)
        except (TimeoutError, ChildProcessError) as error:
            outcome.violations.append(f"No recovery: {error}")
    return outcome


def _play_round(stack: Embedded, match: Match, outcome: Outcome) -> None:
    for name, strike in stack.next_round():
        # Just after the bots' beat, so that their requests are under way.
        time.sleep((match.until_next_beat() + stack.rng.uniform(0, BEAT_SECONDS / 5)) % BEAT_SECONDS)
        struck = time.monotonic()
        if strike:
            strike()
        else:
            stack.rng.choice(match.bots).phone.stalled.set()
        outcome.faults[name] += 1
        match.play_on()
        outcome.seconds.setdefault(name, []).append(time.monotonic() - struck)
    stack.await_ticks()
    with match.at_rest():
        outcome.violations.extend(checks.maps(match))
    outcome.figures["maps compared"] += len(match.bots)


def _finish(match: Match, outcome: Outcome) -> None:
    with match.at_rest():
        found = outcome.violations
        found.extend(checks.everything_returns(match))
        found.extend(checks.maps(match))
        read_at, events = datetime.now(UTC), checks.history(match)
        found.extend([*checks.timers_fired_once(events), *checks.bags(match, events), *checks.audit(match)])
        found.extend(match.story.problems(events, read_at))
        found.extend(match.market.problems([bot.player for bot in match.bots], events))
        outcome.figures.update(match.market.figures, events=len(events))
        outcome.figures["quests"] = sum(event["kind"] == "progress.completed" for event in events)
        outcome.figures["timers"] = sum(event["kind"] in checks.TIMERS for event in events)
        for bot in match.bots:
            outcome.figures.update(
                {
                    "maps compared": 1,
                    "pickups": len(bot.pickups),
                    "kills": len(bot.kills),
                    "tags": len(bot.tags),
                    "takes": bot.takes,
                    "discards": len(bot.discards),
                    "requests cut off or answered 503": bot.unanswered.total(),
                    "sockets opened": bot.phone.connections,
                }
            )
