"""Opens and closes quests, and tells those who gain or lose one. Their times follow the calendar."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.utils.translation import gettext_noop

from world.engine.lock import Lock
from world.engine.quest_records import read_records, record_of
from world.engine.timers import only_if_due
from world.models import Phase, Player, Quest
from world.models.events import Recipients
from world.models.timed import earliest

OPENED = gettext_noop("New quest!")
LOST = gettext_noop("A quest is no longer available.")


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
    """Nothing is settled once the game is over, so what arrives after that is judged as at its end."""
    return quest.state == quest.state_at(lock.game.over_since(lock.now) or lock.now) == Quest.State.OPEN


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


def holders_of(lock: Lock, quest: Quest) -> set[Player]:
    """Those who have the quest, or may accept it."""
    if quest._state.adding or quest.state != Quest.State.OPEN:
        return set()
    # A copy, so that the caller's keeps no list that an edit would outdate.
    stored = Quest.objects.prefetch_related("prerequisites").get(pk=quest.pk)
    records = read_records(list(lock.game.players.all())).values()
    return {record.player for record in records if record.can_play(stored)}


@contextmanager
def telling_of_change(lock: Lock, quest: Quest) -> Iterator[None]:
    before = holders_of(lock, quest)
    yield
    after = holders_of(lock, quest)
    tell_gained(lock, quest, after - before)
    tell_lost(lock, quest, before - after)


def tell_gained(lock: Lock, quest: Quest, players: Iterable[Player]) -> None:
    _tell(lock, "progress.offered", quest, {one.pk for one in players}, notice=OPENED, about=quest.title)


def tell_lost(lock: Lock, quest: Quest, players: Iterable[Player]) -> None:
    """Its title must not reach a phone of another team, which may never have seen the present one."""
    admitted = {one.pk: quest.is_for(one.team_id) for one in players}
    _tell(
        lock, "progress.lost", quest, {pk for pk in admitted if admitted[pk]}, notice=LOST, about=quest.title
    )
    _tell(lock, "progress.lost", quest, {pk for pk in admitted if not admitted[pk]}, notice=LOST)


def _tell(lock: Lock, kind: str, quest: Quest, player_ids: set[UUID], **data: str) -> None:
    if player_ids:
        lock.emit(kind, quest, player=None, recipients=Recipients(players=frozenset(player_ids)), **data)
