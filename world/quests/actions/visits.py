"""Objectives to be somewhere. A stay is counted from fix to believed fix, so silence earns nothing."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from django.db.models import QuerySet

from world.actions.playing import is_barred
from world.db.compiled import compiled
from world.engine.lock import Lock, held, locked
from world.geo.belief import LONG_SILENCE, Sighting
from world.geo.fences import Fence, Inside, Watch
from world.models import Area, Game, Player, Standstill
from world.quests.actions.progress import Step, set_tally, steps_in, steps_of
from world.quests.models import Objective, Presence, Quest
from world.quests.queries.records import read_records
from world.tracking import positions

# A stay is written down this often, and when it is long enough.
SAVE_SECONDS = 15


def quest_fences(game: Game) -> Iterator[Fence]:
    wanted = Objective.objects.filter(quest__game=game).exclude(quest__state=Quest.State.CLOSED)
    return map(Fence.around, Area.objects.filter(pk__in=wanted.values("area")))


def is_playing(game: Game, now: datetime) -> bool:
    return game.is_in_play(now)


def count_present(lock: Lock, player: Player, quest: Quest) -> None:
    """For someone who accepts a quest where it sends them. A phone that lies still is slow to report."""
    areas = [one.area for one in quest.objectives.all() if one.area]
    track = positions.track_of(player.pk) if areas and is_playing(lock.game, lock.now) else None
    if track and lock.now - track.believed.at <= LONG_SILENCE:
        for fence in map(Fence.around, areas):
            if fence.holds(track):
                _count(lock, player, fence, track.believed._replace(at=lock.now))


def _stayed(game: Game, inside: list[Inside]) -> None:
    """Takes the lock only for those whose stay has something to add."""
    player_ids, replay = list({one.player_id for one in inside}), held()
    quests = replay.recall(_quests_with_areas) if replay else _quests_with_areas(game.pk)
    records = read_records(_players(player_ids))
    stays = {(one.player_id, one.fence): one for one in _presences(player_ids)}
    for player_id, fence, seen in (one for one in inside if one.player_id in records):
        record, stay = records[player_id], stays.get((player_id, fence.key))
        steps = (step for quest in quests for step in steps_in(record, quest, was_open=bool(replay)))
        if stay and any(_serves(stay, step) and _is_worth_saving(step, stay.clocks, seen) for step in steps):
            with locked(game.pk) as lock:
                player = lock.game.players.filter(pk=player_id).first()
                if player and (lock.happened_at or is_playing(lock.game, lock.now)):
                    _count(lock, player, fence, seen)


def _quests_with_areas(game_id: int) -> list[Quest]:
    quests = Quest.objects.filter(game_id=game_id, objectives__area__isnull=False).distinct()
    return list(quests.prefetch_related("objectives", "prerequisites"))


@compiled
def _players(ids: list[UUID]) -> QuerySet[Player]:
    return Player.objects.filter(pk__in=ids).order_by()


@compiled
def _presences(player_ids: list[UUID]) -> QuerySet[Presence]:
    return Presence.objects.filter(player__pk__in=player_ids)


def _serves(stay: Presence, step: Step) -> bool:
    """One reward for each visit: a further round takes a stay that began after the last one was finished."""
    run = step.record.run_of(step.quest)
    is_spent = run and run.finished_at and stay.since <= run.finished_at
    return _leads_to(stay.fence, step.objective) and not is_spent


def _is_worth_saving(step: Step, clocks: dict[str, list[float]], seen: Sighting) -> bool:
    if (clock := clocks.get(_clock_name(step))) is None:
        return True
    counted, until = clock
    return seen.at.timestamp() - until >= min(SAVE_SECONDS, step.objective.seconds - counted)


def _count(lock: Lock, player: Player, fence: Fence, seen: Sighting) -> None:
    presence = Presence.objects.filter(player=player, fence=fence.key).first()
    if presence is None or not player.token_fingerprint:
        return
    clocks, presence.clocks = presence.clocks, {}
    if is_barred(lock, player):
        presence.save()
        _left(lock, player, fence.key)
        return
    steps = [
        step
        for step in steps_of(lock, player, partial(_leads_to, fence.key))
        if _serves(presence, step) and not _was_accepted_later(lock, step)
    ]
    for step in (step for step in steps if step.objective.seconds):
        name, now = _clock_name(step), seen.at.timestamp()
        counted, until = clocks.get(name, (0, now))
        presence.clocks[name] = [counted + _seconds_played(lock, now - until, seen.at), max(now, until)]
    presence.save()
    with lock.savepoint(by=player.name):
        for step in steps:
            _show_stay(lock, step)


def _was_accepted_later(lock: Lock, step: Step) -> bool:
    """A trail may arrive after a quest was accepted that the player did not have on their way."""
    if lock.happened_at is None:
        return False
    player = step.record.player
    whose = (
        {"data__team": str(player.team_id)} if step.record.shares(step.quest) else {"player_id": player.pk}
    )
    later = lock.game.events.filter(
        kind="progress.accepted", subject_id=str(step.quest.pk), at__gt=lock.happened_at, **whose
    )
    claimed = (event.data.get("happened_at") for event in later)
    return any(at is None or datetime.fromisoformat(at) > lock.happened_at for at in claimed)


def _left(lock: Lock, player: Player, key: str) -> None:
    for step in steps_of(lock, player, partial(_leads_to, key)):
        if step.objective.seconds:
            _show_stay(lock, step)


def _show_stay(lock: Lock, step: Step) -> None:
    """A team has stayed as long as the member who has been there longest."""
    tally = 1
    if step.objective.seconds:
        present = Presence.objects.filter(fence=str(step.objective.area_id))
        name = _clock_name(step)
        tally = int(max((one.clocks[name][0] for one in present.filter(clocks__has_key=name)), default=0))
    if tally != step.tally:
        set_tally(lock, step, tally)


def _seconds_played(lock: Lock, seconds: float, until: datetime) -> float:
    if not 0 < seconds <= LONG_SILENCE.total_seconds():
        return 0
    since = until - timedelta(seconds=seconds)
    lost = Standstill.seconds_between(lock.game, since, until)
    return max(seconds - lost, 0)


def _clock_name(step: Step) -> str:
    """A new round, or another team, starts from nothing."""
    record, quest, objective = step
    run = record.run_of(quest)
    holder = record.player.team_id if record.shares(quest) else record.player.pk
    return f"{objective.key}/{holder}/{run.completions if run else 0}"


def _leads_to(key: str, objective: Objective) -> bool:
    return str(objective.area_id) == key


VISITS = Watch(
    stays=Presence,
    fences=quest_fences,
    # Or turning the phone off and on would be a new visit.
    leaves_after=None,
    takes_trails=True,
    is_on=is_playing,
    entered=_count,
    left=_left,
    stayed=_stayed,
)
