"""Plays on a product with a defect, long enough for it to show, and says which findings must follow."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import chain, islice, repeat

from benchmarks.faults.medics import TREATMENTS, UNDONE
from benchmarks.faults.results import Outcome
from benchmarks.faults.run import Trial
from benchmarks.faults.stacks import LOST_ANSWERS, POWER_CUT, Embedded, FullStack
from benchmarks.faults.wanderer import REPEATS
from tests.support.services import wait_until

PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Control:
    # A function of `defects`.
    defect: str
    # Each pattern must match a violation.
    signs: tuple[str, ...]
    # What the bots must have been acknowledged, before the faults.
    play: dict[str, int] = field(default_factory=lambda: {"pickups": 12})
    faults: tuple[str, ...] = ()
    stack: type[Embedded] = Embedded

    def signs_in(self, outcome: Outcome) -> list[str | None]:
        return [next(filter(re.compile(sign).search, outcome.violations), None) for sign in self.signs]


CONTROLS = {
    # SQLite has no lock to take out: its transaction is the lock.
    "lock": Control("no_lock", ("happened twice",), {"pickups": 12, "kills": 12}, stack=FullStack),
    "repeats": Control("answers_are_not_kept", ("on record|were told",), faults=(LOST_ANSWERS,) * 6),
    "sync": Control("commits_are_not_synced", ("acknowledged .* on record",), faults=(POWER_CUT,) * 2),
    "history": Control("a_pickup_skips_a_number", ("history jumps",)),
    "place": Control("what_leaves_a_bag_stays", ("does not account for", "bag differs"), {"discards": 2}),
    "money": Control("balances_are_not_saved", ("ledger adds up", "what they were told"), {"trades": 5}),
    "stock": Control("shelves_never_empty", ("below zero", "sold more than there was"), {"trades": 15}),
    "slots": Control("slots_lie_beyond_the_bag", ("which no bag has",), {"tags": 1}),
    "lives": Control("deaths_are_not_counted", ("but the history says",), {"deaths": 4}),
    "trails": Control("judged_time_is_forgotten", ("dosed twice",), {REPEATS: 2}),
    "signs": Control("signs_start_no_wait", ("lost a confirmed scan",), {"signs scanned": 1}),
    "captures": Control(
        "captures_happen_twice", ("did not hold it", "captures were confirmed"), {"captures": 2}
    ),
    "points": Control("points_get_no_line", ("a recount gives", "lines of"), {"captures": 2}),
    "medics": Control(
        "a_second_medic_treats_too", ("Two medics", "treatments, but"), {TREATMENTS: 1, UNDONE: 1}
    ),
    "npc": Control("a_point_misses_its_npcs_death", ("out of order|needed a repair",), {"kills": 2}),
    "pools": Control("pools_draw_too_many", ("over its cap",)),
    "timer-lost": Control("respawns_get_no_deadline", ("never fired", "has no deadline"), {"pickups": 3}),
    "timer-twice": Control("a_fired_timer_may_stay_set", ("too many", "respawned happened twice")),
    "quests": Control("quests_never_fill", ("winners", "places were taken")),
    "teams": Control("teams_lose_their_points", ("XP for", "teams have")),
    "undo": Control("an_undo_brings_nothing_back", ("did not return",), {"undos": 1}),
    "maps": Control("markers_never_disappear", ("differs from a fresh snapshot",)),
    "secrecy": Control("markers_ignore_teams", ("was told of",)),
}


def with_defect(defect: str) -> dict[str, str]:
    """A server's environment."""
    return {"DJANGO_SETTINGS_MODULE": f"{__package__}.settings", "ZONEKEEPER_CONTROL": defect}


def run_control(name: str, seed: int, clients: int, more_faults: int = 0) -> Outcome:
    control = CONTROLS[name]

    def play(trial: Trial) -> None:
        wanted = Counter(control.play)
        wait_until(lambda: trial.match.figures() >= wanted, f"the bots to reach {wanted}", PATIENCE_SECONDS)
        rounds = chain.from_iterable(stack.next_round() for stack in repeat(trial.stack))
        for fault in chain(control.faults, islice(rounds, more_faults)):
            trial.strike(fault)

    return Trial.hold(control.stack, seed, clients, play, env=with_defect(control.defect))
