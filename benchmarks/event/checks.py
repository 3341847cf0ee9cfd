"""The phones' and the crew's records, against what the server holds at the end."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from benchmarks.event.day import Day
from benchmarks.event.field import STARTING_MONEY
from benchmarks.event.laptops import Loss
from benchmarks.event.records import COMING, SENT, Deed, Gain, Mark, Record
from benchmarks.faults.link import Row
from benchmarks.faults.marshal import everything

MOST_LOSS_SECONDS = 60
# Of signal, with the server up.
MOST_SECONDS_TO_ARRIVE = 30
# A backup reads the clock just after the moment that it holds.
BLUR_SECONDS = 0.5
# The kinds of line that only a deed leaves, each with what tells its lines apart.
DETAILS = {
    "artifact.picked_up": "marker",
    "npc.slain": "npc",
    "tag.claimed": "subject_id",
    "collectible.taken": "",
    "trader.traded": "total",
    "handover.taken": "",
    "life.took_loot": "",
    "bag.used": "entry",
    "bag.discarded": "entry",
    "bag.treated_with": "",
    "bag.granted": "",
    "money.given": "",
    "points.given": "reason",
    "message.sent": "notice",
    "message.answered": "",
    "clock.fast_forwarded": "seconds",
}


def every_deed_ends(day: Day) -> Iterator[str]:
    for deed in day.deeds:
        if deed.ended_at is None:
            yield f"One of the {deed.name} was neither confirmed nor refused"
        elif deed.answer is None and not deed.reason:
            yield f"One of the {deed.name} was refused with no reason"


def match_with_history(day: Day, events: list[Row]) -> tuple[list[Deed], list[str]]:
    """The confirmed deeds that the server holds, and what is lost or doubled."""
    earned = {point["name"] for point in day.field.points}
    lines = Counter(_mark_of(one) for one in events if one["kind"] in DETAILS)
    confirmed: dict[Mark, list[Deed]] = defaultdict(list)
    for deed in sorted(day.deeds, key=lambda one: one.done_at):
        if deed.answer is not None and (mark := deed.mark(deed.answer)):
            confirmed[mark].append(deed)
    kept, problems, loss = [], [], day.laptops.loss
    for mark in {*lines, *confirmed}:
        if mark.detail in earned:
            continue
        sure = [one for one in confirmed[mark] if not _may_be_lost(one, loss)]
        doubtful = [one for one in confirmed[mark] if one not in sure and _may_be_kept(one, loss)]
        told = f"{mark} was confirmed {len(sure)} times, and is on record {lines[mark]} times"
        if lines[mark] < len(sure):
            problems.append(f"Lost: {told}")
        elif lines[mark] > len(sure) + len(doubtful):
            problems.append(f"Doubled: {told}")
        kept += [*sure, *doubtful[: max(lines[mark] - len(sure), 0)]]
    day.figures["confirmed deeds that are on record once"] = len(kept)
    day.figures["confirmed deeds that went with the laptop"] = sum(map(len, confirmed.values())) - len(kept)
    return kept, problems


def gains_of(kept: list[Deed]) -> dict[str, Gain]:
    """By player or team."""
    sums: dict[str, Gain] = defaultdict(lambda: Gain(""))
    for gain in (gain for deed in kept for gain in deed.gains(deed.answer or {})):
        sums[gain.whose] = Gain(gain.whose, *map(sum, zip(sums[gain.whose][1:], gain[1:], strict=True)))
    return sums


def bags_and_balances(gains: dict[str, Gain], snapshots: dict[str, Row]) -> Iterator[str]:
    for player_id, me in snapshots.items():
        due = STARTING_MONEY + gains[player_id].money, gains[player_id].items
        if (held := (me["player"]["money"], len(me["inventory"]))) != due:
            yield f"{me['player']['name']}'s money and items are {held}, and by the records {due}"


def arrivals(day: Day, events: list[Row]) -> dict[str, list[float]]:
    """By a call's words, each time at which they reached the server."""
    times = defaultdict(list)
    for event in events:
        if event["kind"] in ("alert.called", "alert.added_to"):
            times[event["subject_id"]].append(day.laptops.clock.when(event["at"]))
    arrived = defaultdict(list)
    for call in everything(day.field.gm, "alerts"):
        for update, at in zip(call["updates"], times[call["id"]], strict=True):
            arrived[update["text"]].append(at)
    return arrived


def screens_were_true(day: Day, arrived: dict[str, list[float]]) -> Iterator[str]:
    loss = day.laptops.loss
    for one in day.everyone:
        for at, status, words in one.record.screens:
            if status not in (SENT, COMING):
                continue
            day.figures[f'"{status}" on a {"real PDA" if one in day.real_pdas else "simulated phone"}'] += 1
            is_there = any(moment <= at for moment in arrived[words])
            if not (
                is_there
                or (loss and _went_with_the_laptop(one.record, words, loss) and at <= one.record.told_at)
            ):
                yield f'{one.player.name}\'s screen said "{status}" of a call that had not arrived: {words}'
            if status == COMING and day.desk.taken_at.get(words, float("inf")) > at:
                yield f'{one.player.name}\'s screen said "{status}" of a call that nobody had taken: {words}'


def calls_arrive(day: Day, arrived: dict[str, list[float]]) -> Iterator[str]:
    loss = day.laptops.loss
    for one in day.everyone:
        for words, called_at in one.record.calls.items():
            was_lost = loss and _went_with_the_laptop(one.record, words, loss)
            if len(arrived[words]) > 1:
                yield f"Doubled: {one.player.name}'s call for help arrived {len(arrived[words])} times"
            elif arrived[words] and not was_lost:
                blocked = [*one.antenna.dark_spells, *day.laptops.outages]
                day.seconds_to_arrive.append(took := _seconds_outside(blocked, called_at, arrived[words][0]))
                if took > MOST_SECONDS_TO_ARRIVE:
                    when = called_at - day.began
                    yield f"{one.player.name}'s call for help at {when:.0f} s took {took:.0f} s of signal"
            elif (
                not arrived[words]
                and was_lost
                and not (one in day.real_pdas and _still_counted_on(one.record, words))
            ):
                day.figures["calls for help that went with the laptop"] += 1
            elif not arrived[words]:
                yield f"{one.player.name}'s call for help never arrived: {words}"


def loss_was_short_and_told(day: Day) -> Iterator[str]:
    if not (loss := day.laptops.loss):
        return
    if loss.until - loss.since > MOST_LOSS_SECONDS:
        yield f"The spare lacks {loss.until - loss.since:.0f} s, which is over a minute"
    for one in day.everyone:
        told = one.record.told_of_loss
        if not told or (one in day.stalkers and told != loss.said):
            yield f"{one.player.name} was not told from when things may be missing, but: {told}"


def _mark_of(event: Row) -> Mark:
    detail = (event["data"] | {"subject_id": event["subject_id"], "": ""})[DETAILS[event["kind"]]]
    return Mark(
        event["kind"], event["player_id"], str(round(detail) if isinstance(detail, float) else detail)
    )


def _may_be_lost(deed: Deed, loss: Loss | None) -> bool:
    return bool(loss and deed.ended_at > loss.since - BLUR_SECONDS and deed.sent_at < loss.until)


def _may_be_kept(deed: Deed, loss: Loss) -> bool:
    """The backup may hold it, or the answer may have been the spare's."""
    return deed.done_at < loss.since + BLUR_SECONDS or deed.ended_at > loss.until


def _went_with_the_laptop(record: Record, words: str, loss: Loss) -> bool:
    """Whether the first laptop may have confirmed it after its last backup."""
    confirmed_at = min((said.at for said in record.screens if said[1:] == (SENT, words)), default=0)
    return loss.since - BLUR_SECONDS < confirmed_at < loss.until + 2


def _still_counted_on(record: Record, words: str) -> bool:
    """Whether the screen showed that call as going on, until the phone heard from the spare."""
    before = [said for said in record.screens if said.at < record.told_at - BLUR_SECONDS]
    return before[-1].words == words


def _seconds_outside(spells: list, since: float, until: float) -> float:
    seconds, at = 0.0, since
    for begin, end in sorted(map(tuple, spells)):
        seconds += max(min(begin, until) - at, 0)
        at = max(at, end)
    return seconds + max(until - at, 0)
