"""Opens and closes quests, and tells those who gain or lose one. Their times follow the calendar."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple
from uuid import UUID

from django.utils.translation import gettext_noop

from world.engine.lock import Lock
from world.engine.timers import only_if_due
from world.models import Game, Phase, Player
from world.models.events import Recipients
from world.models.standstills import CLOCK_SLACK
from world.models.timed import earliest
from world.quests.models import Quest, QuestRun, TeamRun
from world.quests.queries.records import Record, record_of

OPENED = gettext_noop("New quest!")
LOST = gettext_noop("A quest is no longer available.")


class Holder(NamedTuple):
    pk: UUID
    team_id: UUID | None


def settle(lock: Lock, quest: Quest) -> None:
    if quest._state.adding or quest.state == quest.state_at(lock.now):
        save_as_it_stands(lock, quest)
        return
    with telling_of_change(lock, quest):
        save_as_it_stands(lock, quest)
        lock.emit("quest.opened" if quest.state == Quest.State.OPEN else "quest.closed", quest)


settle_if_due = only_if_due(settle)


def save_as_it_stands(lock: Lock, quest: Quest) -> None:
    quest.state = quest.state_at(lock.now)
    ahead = (moment for moment in (quest.opens_at, quest.closes_at) if moment and moment > lock.now)
    quest.set_deadlines(timer=None, calendar=earliest(*ahead))
    quest.save()


def is_open(lock: Lock, quest: Quest) -> bool:
    """For the present deed. One that is sent late counts if the quest was open then, and has a place left."""
    if (moment := lock.happened_at) is None:
        # Nothing is settled once the game is over, so what arrives after that is judged as at its end.
        return quest.state == quest.state_at(lock.game.over_since(lock.now) or lock.now) == Quest.State.OPEN
    return still_takes(quest, moment, lock.game, lock.now)


def still_takes(quest: Quest, moment: datetime, game: Game, now: datetime) -> bool:
    """Whether what was done at that moment counts if it arrives now."""
    phase = quest.phase
    if quest.places_left == 0 or (phase and not phase.started_at):
        return False
    starts = (quest.created_at - CLOCK_SLACK, quest.opens_at, phase and phase.started_at)
    if any(moment < start for start in starts if start):
        return False
    end = earliest(quest.closes_at, phase.ended_at if phase else None)
    return end is None or (moment < end and now < end + timedelta(minutes=game.late_minutes))


def follow_phase(lock: Lock, phase: Phase) -> None:
    for quest in lock.game.quests.filter(phase=phase):
        settle(lock, quest)


def follow_team(lock: Lock, player: Player) -> None:
    """What they had begun for their old team is kept, in case they return."""
    record = record_of(player)
    for quest in lock.game.quests.filter(state=Quest.State.OPEN).exclude(team_ids=[]):
        if record.can_play(quest):
            tell_gained(lock, quest, [player])
        elif quest.pk in record.runs and record.runs[quest.pk].active and not quest.is_for(player.team_id):
            tell_lost(lock, quest, [player])


def holders_of(lock: Lock, quest: Quest) -> set[Holder]:
    """Those who have the quest, or may accept it."""
    if quest._state.adding or quest.state != Quest.State.OPEN:
        return set()
    # A copy, so that the caller's keeps no list that an edit would outdate.
    stored = Quest.objects.prefetch_related("prerequisites").get(pk=quest.pk)
    relevant = [stored.pk, *stored.required_ids]
    team_runs: dict[UUID | None, dict[UUID, TeamRun]] = defaultdict(dict)
    for team_run in TeamRun.objects.filter(quest__in=relevant):
        team_runs[team_run.team_id][team_run.quest_id] = team_run
    standings: dict[UUID, list[tuple[UUID, bool, int]]] = defaultdict(list)
    runs = QuestRun.objects.filter(quest__in=relevant).order_by()
    for player_id, quest_id, active, completions in runs.values_list(
        "player_id", "quest_id", "active", "completions"
    ):
        standings[player_id].append((quest_id, active, completions))

    # Thousands of players stand in only a few different ways.
    @cache
    def can_play(team_id: UUID | None, *standing: tuple[UUID, bool, int]) -> bool:
        own = {pk: QuestRun(active=active, completions=completions) for pk, active, completions in standing}
        return Record(Player(team_id=team_id), own, team_runs[team_id]).can_play(stored)

    players = lock.game.players.order_by().values_list("pk", "team_id")
    return {Holder(pk, team_id) for pk, team_id in players if can_play(team_id, *standings.get(pk, ()))}


@contextmanager
def telling_of_change(lock: Lock, quest: Quest) -> Iterator[None]:
    before = holders_of(lock, quest)
    yield
    after = holders_of(lock, quest)
    tell_gained(lock, quest, after - before)
    tell_lost(lock, quest, before - after)


def tell_gained(lock: Lock, quest: Quest, players: Iterable[Player | Holder]) -> None:
    _tell(lock, "progress.offered", quest, {one.pk for one in players}, notice=OPENED, about=quest.title)


def tell_lost(lock: Lock, quest: Quest, players: Iterable[Player | Holder]) -> None:
    """Its title must not reach a phone of another team, which may never have seen the present one."""
    admitted = {one.pk: quest.is_for(one.team_id) for one in players}
    _tell(
        lock, "progress.lost", quest, {pk for pk in admitted if admitted[pk]}, notice=LOST, about=quest.title
    )
    _tell(lock, "progress.lost", quest, {pk for pk in admitted if not admitted[pk]}, notice=LOST)


def _tell(lock: Lock, kind: str, quest: Quest, player_ids: set[UUID], **data: str) -> None:
    if player_ids:
        lock.emit(kind, quest, player=None, recipients=Recipients(players=frozenset(player_ids)), **data)
