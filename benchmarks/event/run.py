"""One event from its set-up to its report."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import mean, median

from benchmarks.event import checks, recount
from benchmarks.event.day import Day, Plan
from benchmarks.event.laptops import Laptops
from benchmarks.faults import checks as fault_checks
from benchmarks.faults.link import Row
from benchmarks.faults.results import current_commit
from tests.support.server import fix_at

# What no deed stands for, by its line in the history.
HAPPENINGS = {
    "npc.slain": "kills",
    "control_point.captured": "captures",
    "life.died": "deaths",
    "life.returned": "returns",
    "progress.completed": "quests finished",
    "phase.started": "phases",
    "timed_message.sent": "timed messages",
}


def run(plan: Plan, server_env: dict[str, str] | None = None, pda_defect: str = "") -> list[str]:
    """Answers the violations."""
    began = time.time()
    print(f"{plan.mode}, {plan.players} players, seed {plan.seed}, on {current_commit()}", flush=True)
    with ExitStack() as exits:
        day = exits.enter_context(Day(Laptops(exits, plan.mode, server_env or {}), plan))
        for one in day.real_pdas:
            one.defect = pda_defect
        day.play()
        events = fault_checks.history(day.laptops.server)
        found = list(_check(day, events))
    print(*_describe(day, events, time.time() - began), sep="\n", flush=True)
    return [*day.violations, *found]


def _check(day: Day, events: list[Row]) -> Iterator[str]:
    yield from checks.every_deed_ends(day)
    kept, problems = checks.match_with_history(day, events)
    yield from problems
    gains, snapshots = checks.gains_of(kept), {one.player.id: one.player.get("me") for one in day.everyone}
    yield from checks.bags_and_balances(gains, snapshots)
    arrived = checks.arrivals(day, events)
    yield from checks.screens_were_true(day, arrived)
    yield from checks.calls_arrive(day, arrived)
    yield from recount.scores_add_up(day, events, gains, snapshots)
    yield from checks.loss_was_short_and_told(day)
    # After the end a fix still moves its phone's view, but is not kept, so a snapshot needs a new one.
    yield from fault_checks.maps(
        day.stalkers, lambda one: one.player.post("location", fix_at(one.antenna.place))
    )
    yield from fault_checks.audit(day.laptops.server)
    if "Traceback" in (log := day.laptops.log):
        yield f"The server logged an error: {log[log.index('Traceback') :][:3000]}"


def _describe(day: Day, events: list[Row], seconds: float) -> Iterator[str]:
    times = [now for now, _event in recount.in_game_time(events)]
    hours = (times[-1] - times[0] - day.laptops.clock.ahead) / 3600
    yield f"{hours:.1f} game hours and {len(events)} events in {seconds / 60:.1f} minutes"
    yield f"  {'':32}{'confirmed':>10}{'refused':>10}{'waited':>10}"
    by_name: dict[str, Counter[str]] = {}
    for deed in day.deeds:
        for name in (deed.name, "~ all deeds"):
            counts = by_name.setdefault(name, Counter())
            counts.update(
                confirmed=deed.answer is not None, refused=deed.reason is not None, waited=deed.has_waited
            )
    for name, counts in sorted(by_name.items()):
        yield f"  {name:32}" + "".join(f"{count:10}" for count in counts.values())
    figures = day.figures + Counter(HAPPENINGS[one["kind"]] for one in events if one["kind"] in HAPPENINGS)
    for one in (*day.stalkers, day.director):
        figures += one.outbox.link.figures
    for one in day.real_pdas:
        figures.update(
            {"answers lost": one.relay.answers_lost, "calls from a real PDA": len(one.record.calls)}
        )
    yield from (f"  {name}: {count}" for name, count in sorted(figures.items()))
    took = sorted(d.ended_at - d.sent_at for one in day.stalkers for d in one.record.deeds if d.ended_at)
    yield f"An answer took {median(took):.2f} s, and one in twenty over {took[len(took) * 19 // 20]:.2f} s"
    dark = day.radio.dark_shares
    yield f"Dark phones: {mean(dark):.0%} on average, from {min(dark):.0%} to {max(dark):.0%}"
    yield "The server was down for " + (", ".join(f"{b - a:.0f} s" for a, b in day.laptops.outages) or "0 s")
    if took := day.seconds_to_arrive:
        yield f"{len(took)} calls arrived after {median(took):.1f} s of signal, at worst {max(took):.1f} s"
    if loss := day.laptops.loss:
        yield f"The spare lacked {loss.until - loss.since:.0f} s"
    yield "Scores, and their recounts: " + ", ".join(f"{name} {pair}" for name, pair in day.scores.items())
