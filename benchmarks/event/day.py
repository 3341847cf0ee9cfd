"""Everyone who takes part, each in a thread, and the timetable of what befalls them."""

import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Self

from benchmarks.event.crew import Desk, Director
from benchmarks.event.field import Field
from benchmarks.event.laptops import Laptops
from benchmarks.event.radio import Radio
from benchmarks.event.real_pda import RealPda
from benchmarks.event.records import SENT, Deed
from benchmarks.event.stalker import Stalker
from benchmarks.faults.link import Link
from benchmarks.faults.match import SLUG
from tests.support.server import Player
from tests.support.services import wait_until

DAY_SECONDS, HOUR = 24 * 3600, 3600
TRACKER_EVERY, SECONDS_A_TAG = 20, 9
DRAIN_SECONDS = 120
# A player rests for up to this part of the play between two deeds.
RESTS = 6
# Of the violations, while the event goes on.
MOST_PRINTED = 5


@dataclass(frozen=True)
class Plan:
    mode: str = "embedded"
    players: int = 200
    real_pdas: int = 3
    # Of play, without the outages.
    seconds: float = 540
    seed: int = 1
    # The names of the only steps of the timetable to take.
    only: tuple[str, ...] | None = None


class Day:
    def __init__(self, laptops: Laptops, plan: Plan) -> None:
        self.laptops, self.plan = laptops, plan
        self.violations: list[str] = []
        self.figures: Counter[str] = Counter()
        self.seconds_to_arrive: list[float] = []
        # By team: its score, and the recount.
        self.scores: dict[str, tuple[int, int]] = {}
        self._closing, self._over = threading.Event(), threading.Event()
        gm = laptops.server.game_master(SLUG)
        self.field = Field(gm, plan.players, plan.seconds, plan.seed)
        players = [self._check_in(number) for number in range(plan.players)]
        kit = self.field, plan.seed, self.violations, self._over
        simulated = plan.players - plan.real_pdas
        self.stalkers = [Stalker(player, *kit) for player in players[:simulated]]
        self.real_pdas = [RealPda(player, *kit) for player in players[simulated:]]
        self.everyone: list[Stalker | RealPda] = [*self.stalkers, *self.real_pdas]
        for one in self.stalkers[TRACKER_EVERY // 2 :: TRACKER_EVERY]:
            one.tracker_key = one.player.post("tracker")["key"]
        for one in self.real_pdas:
            one.print_tags(round(plan.seconds / SECONDS_A_TAG))
        desk, director = (Link(gm, self.violations, self._over, Random(plan.seed + n)) for n in range(2))
        self.desk, self.director = Desk(desk), Director(self.field, players[:simulated], director)
        self.radio = Radio([one.antenna for one in self.everyone], plan.seed)
        self._threads: list[threading.Thread] = []
        self.began, self._share, self._printed = time.time(), 0.0, 0

    @property
    def deeds(self) -> list[Deed]:
        return [deed for one in (*self.everyone, self.director) for deed in one.record.deeds]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop_playing()
        self._over.set()
        for one in self.stalkers:
            one.phone.hang_up()
        for thread in self._threads:
            thread.join()

    def play(self) -> None:
        self.laptops.back_up()
        for one in self.real_pdas:
            self._start(one.run)
            wait_until(lambda one=one: one.is_ready.is_set() or self.violations, "a real PDA to be ready")
        for one in self.stalkers:
            self._start(one.phone.run)
        wait_until(lambda: all(one.phone.is_connected for one in self.stalkers), "every phone to connect")
        self.began = time.time()
        for one in self.stalkers:
            self._start(partial(one.run, max(self.plan.seconds / RESTS, 20)))
        self._start(self.desk.run)
        self._start(partial(self.radio.run, self._closing))
        directing = self._start(partial(self.director.run, self._closing, self._seconds_due))
        for share, name, step in self._timetable():
            while self._share < share:
                time.sleep(1)
                self._share += 1 / self.plan.seconds
                self._print_new_violations()
            if self.plan.only is None or name in self.plan.only:
                print(f"  {time.time() - self.began:4.0f} s: {name}", flush=True)
                step()
                self.figures[f"timetable: {name}"] += 1
        self._stop_playing()
        directing.join()
        self._close()

    def _print_new_violations(self) -> None:
        for violation in self.violations[self._printed : MOST_PRINTED]:
            print(f"VIOLATION {violation}", flush=True)
            self._printed += 1

    def _timetable(self) -> list[tuple[float, str, Callable[[], None]]]:
        """Each step with the share of the play that goes before it."""
        laptops, director, jump = self.laptops, self.director, self.laptops.clock.jump
        return [
            (0.04, "accident", self._have_an_accident),
            (0.08, "kill", laptops.kill_and_restart),
            (0.14, "pause", partial(director.pause, 8)),
            (0.20, "emission", director.start_emission),
            (0.26, "kill", laptops.kill_and_restart),
            (0.32, "clock forward", partial(jump, 2 * HOUR)),
            (0.42, "clock back", partial(jump, -HOUR)),
            (0.58, "spare", self._lose_the_laptop),
            (0.64, "accident", self._have_an_accident),
            (0.68, "roll call", director.ask_roll_call),
            (0.74, "clock back", partial(jump, -45)),
            (0.82, "kill", laptops.kill_and_restart),
            (0.88, "clock forward", partial(jump, 90)),
            (0.92, "emission", director.start_emission),
            (1.00, "end", lambda: None),
        ]

    def _have_an_accident(self) -> None:
        """The real PDAs and a few others lose their signal, and call for help."""
        for one in (*self.stalkers[:3], *self.real_pdas):
            one.antenna.spell_ends_at = time.time() + 20
            wait_until(one.antenna.dark.is_set, "the signal to go")
            one.must_call.set()

    def _lose_the_laptop(self) -> None:
        """Just after a real PDA has said "Sent", if one has signal."""
        since = time.time()
        for one in self.real_pdas:
            one.must_call.set()

        def has_called(one: RealPda) -> bool:
            return any(
                said.status == SENT and one.record.calls.get(said.words, 0) > since
                for said in one.record.screens
            )

        with suppress(TimeoutError):
            wait_until(lambda: not self.real_pdas or any(map(has_called, self.real_pdas)), timeout=15)
        self.laptops.move_to_spare()

    def _seconds_due(self) -> float:
        """The jumps of the clock do not count toward the day."""
        passed = time.time() - self.began + self.director.skipped(self.laptops.loss)
        return min(self._share, 1) * (DAY_SECONDS + 120) - passed

    def _stop_playing(self) -> None:
        self._closing.set()
        for one in self.everyone:
            one.resting.set()

    def _close(self) -> None:
        """Everyone walks back to where there is signal."""
        self.director.skip(self._seconds_due())
        self.director.do(Deed("ends"), "game/end")
        self._drain(DRAIN_SECONDS / 3)
        # What still waits, such as the loot of a death that went with the laptop, is refused after this time.
        self.field.gm.call("PATCH", "game", {"lateMinutes": 0})
        self._drain(DRAIN_SECONDS)

    def _drain(self, seconds: float) -> None:
        def is_through(one: Stalker | RealPda) -> bool:
            last_said = one.record.screens[-1].status if one.record.screens else ""
            is_told = one.record.told_of_loss or not self.laptops.loss
            return bool(is_told and last_said != "Not sent yet" and all(d.ended_at for d in one.record.deeds))

        time.sleep(3)
        with suppress(TimeoutError):
            wait_until(lambda: all(map(is_through, self.everyone)), timeout=seconds)

    def _check_in(self, number: int) -> Player:
        teams = self.field.teams
        fields = {
            "name": f"Stalker {number}",
            "teamId": teams[number % len(teams)],
            "leader": number < len(teams),
        }
        return Player(self.laptops.server, self.field.gm.post("players", fields))

    def _start(self, work: Callable[[], None]) -> threading.Thread:
        def run() -> None:
            try:
                work()
            except Exception:
                self.violations.append(f"Somebody could not play: {traceback.format_exc()}")

        self._threads.append(threading.Thread(target=run))
        self._threads[-1].start()
        return self._threads[-1]
