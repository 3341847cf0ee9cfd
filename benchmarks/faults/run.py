"""Rounds of faults, each followed by a checkpoint."""

import contextlib
import math
import subprocess
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from random import Random

import httpx

from benchmarks.faults import checks
from benchmarks.faults.match import Match
from benchmarks.faults.results import Outcome
from benchmarks.faults.stacks import FAULTS_A_ROUND, Embedded, FullStack

STACKS = (FullStack, Embedded)
AUDIT_EVERY_ROUNDS, PHASES_A_ROUND = 4, 6
BREAKDOWNS = (TimeoutError, ChildProcessError, AssertionError, httpx.HTTPError, subprocess.TimeoutExpired)


def run(faults: int, seed: int, clients: int, match: type[Match] = Match) -> list[Outcome]:
    """One batch: whole rounds, until there have been at least `faults`. The stacks run side by side."""
    rounds = math.ceil(faults / (FAULTS_A_ROUND * len(STACKS)))
    return on_both_stacks(seed, clients, lambda trial: trial.play_rounds(rounds), rounds, match)


def on_both_stacks(
    seed: int, clients: int, play: Callable[["Trial"], None], rounds: int = 1, match: type[Match] = Match
) -> list[Outcome]:
    with ThreadPoolExecutor() as pool:
        return list(
            pool.map(lambda kind: Trial.hold(kind, seed, clients, play, rounds=rounds, match=match), STACKS)
        )


class Trial:
    """One match on one stack."""

    def __init__(self, stack: Embedded, match: Match) -> None:
        self.stack, self.match = stack, match
        self.outcome = Outcome(stack.name, violations=match.violations)

    @classmethod
    def hold(
        cls,
        kind: type[Embedded],
        seed: int,
        clients: int,
        play: Callable[["Trial"], None],
        *,
        rounds: int = 1,
        env: dict[str, str] | None = None,
        match: type[Match] = Match,
    ) -> Outcome:
        with ExitStack() as exits:
            stack = kind(exits, Random(f"{seed} {kind.name}"), env or {})
            trial = cls(
                stack, exits.enter_context(match(stack.server, seed, clients, rounds * PHASES_A_ROUND))
            )
            with trial._noting_breakdown():
                trial.match.play_on()
                play(trial)
                trial._finish()
            trial.outcome.figures += trial.match.figures() + stack.figures
        return trial.outcome

    def play_rounds(self, rounds: int) -> None:
        for number in range(1, rounds + 1):
            for name in self.stack.next_round():
                self.strike(name)
            self.compare_maps()
            if number % AUDIT_EVERY_ROUNDS == 0:
                self.outcome.violations.extend(checks.audit(self.stack.server))
                self.outcome.figures["audits during play"] += 1

    def strike(self, name: str) -> None:
        name = self.match.take_aim(name)
        struck = time.monotonic()
        took = self.outcome.seconds.setdefault(name, [])
        self.stack.faults(self.match)[name]()
        self.match.play_on()
        took.append(round(time.monotonic() - struck, 2))

    def compare_maps(self) -> None:
        self.stack.await_ticks()
        with self.match.without_gm():
            # A skip of the clock has the whole field read again, which would mend a map that had drifted.
            self.match.play_on()
            with self.match.at_rest():
                self._check_maps()

    def _check_maps(self) -> None:
        self.outcome.violations.extend(checks.maps(self.match.bots))
        self.outcome.figures["maps compared"] += len(self.match.bots)

    def _finish(self) -> None:
        match, found, figures = self.match, self.outcome.violations, self.outcome.figures
        match.stop_wanderers()
        with match.at_rest():
            found.extend(checks.everything_returns(match))
            self._check_maps()
            match.domination.stop()
            read_at, events = datetime.now(UTC), checks.history(match.server)
            found.extend([*checks.timers_fired_once(events), *checks.audit(match.server)])
            found.extend(checks.books(match, events))
            found.extend(match.story.problems(events, read_at))
        figures["events"] = len(events)
        figures["quests"] = sum(event["kind"] == "progress.completed" for event in events)
        figures["timers"] = sum(event["kind"] in checks.TIMERS for event in events)

    @contextlib.contextmanager
    def _noting_breakdown(self) -> Iterator[None]:
        try:
            yield
        except BREAKDOWNS:
            said = self.stack.server.output[-3000:]
            self.outcome.violations.append(f"No recovery: {traceback.format_exc()}\nThe server said: {said}")
