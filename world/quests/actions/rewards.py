"""Finishes quests, and pays for them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import UUID, uuid4

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext_noop

from world.actions.inventory import first_free_slot, slots_used_by
from world.actions.money import reward_all
from world.actions.xp import award_xp_to_all, award_xp_to_team
from world.db import bulk
from world.engine.lock import Lock
from world.models import Attempt, BagEntry, Event, Find, Game, Item, Player, Team
from world.models.events import Recipients
from world.quests.actions.openings import settle, tell_gained
from world.quests.models import Quest, QuestRun, TeamRun
from world.quests.queries.records import read_records
from world.scores.actions import give_points


def is_done(quest: Quest, run: QuestRun | TeamRun) -> bool:
    return all(run.tally.get(str(one.target_id), 0) >= one.needed for one in quest.objectives.all())


def finish(lock: Lock, quest: Quest, run: QuestRun | TeamRun, player: Player | None = None) -> None:
    """`player` made the last step, if anyone did. Their row is the one that the caller goes on with."""
    if isinstance(run, QuestRun):
        run.player = player or run.player
        finish_own(lock, quest, [run])
        return
    members = [player if player and one == player else one for one in run.team.players.all()]
    with _finishing(lock, quest, members, places=1) as limit:
        _complete(lock, [run])
        team = Recipients(teams=frozenset([run.team_id]))
        facts: dict[str, Any] = {"team": run.team_id, "to": run.team.name, "points": quest.reward_xp}
        lock.emit("progress.team_completed", quest, recipients=team, **facts, **limit)
        award_xp_to_team(run.team, quest.reward_xp)
        give_points(lock, run.team, quest.reward_points, quest.title)
        absent = _never_joined(run.team)
        _pay_members(lock, quest, run, [one for one in members if one is player or one.pk not in absent])


def finish_own(lock: Lock, quest: Quest, runs: Sequence[QuestRun]) -> None:
    """However many. The quest must have a place left for each."""
    players = [run.player for run in runs]
    with _finishing(lock, quest, players, places=len(runs)) as limit:
        _complete(lock, runs)
        pay(lock, players, quest, **limit)
        finishers = Counter(player.team_id for player in players) if quest.reward_points else {}
        for team in lock.game.teams.filter(pk__in=list(finishers)):
            give_points(lock, team, quest.reward_points * finishers[team.pk], quest.title)


@contextmanager
def _finishing(lock: Lock, quest: Quest, players: list[Player], *, places: int) -> Iterator[dict[str, Any]]:
    """Gives the events' facts about its limit. Then takes the places, and tells of new sequels."""
    sequels = list(Quest.objects.filter(prerequisites__required=quest).prefetch_related("prerequisites"))
    before = _playable(sequels, players)
    yield {"limit": quest.max_completions} if quest.max_completions else {}
    if quest.max_completions:
        for _place in range(places):
            quest.places_taken += 1
            lock.emit("quest.place_taken", quest, left=quest.places_left)
        settle(lock, quest)
    for sequel, able in _playable(sequels, players).items():
        tell_gained(lock, sequel, able - before[sequel])


def _complete(lock: Lock, runs: Sequence[QuestRun | TeamRun]) -> None:
    for run in runs:
        run.active, run.finished_at = False, lock.now
        run.completions += 1
    bulk.save_all(runs)


def pay(lock: Lock, players: Sequence[Player], quest: Quest, **facts: Any) -> None:
    """Everything that a quest gives, in a few statements for a team of any size.

    With `together` among the facts it is one deed of their team, which scores it once.
    """
    together = facts.get("together", False)
    award_xp_to_all(players, quest.reward_xp, for_teams=not together)
    reward_all(lock, players, quest.reward_money, "quest", quest.title)
    notice = gettext_noop("Quest complete!")
    for player in players:
        lock.emit("progress.completed", quest, player=player, xp=quest.reward_xp, notice=notice, **facts)
    if quest.reward_item:
        reward_with_item(lock, players, quest.reward_item, quest, together=together)


def finishes_in(game: Game) -> QuerySet[Event]:
    """One event for each time that a quest was finished. A team is one, and a deleted player still counts."""
    alone = Q(kind="progress.completed") & ~Q(data__has_key="team")
    return game.events_since_reset.filter(alone | Q(kind="progress.team_completed"))


def _pay_members(lock: Lock, quest: Quest, run: TeamRun, members: list[Player]) -> None:
    present = {one.pk for one in members}
    known = {
        own.player_id: own for own in quest.runs.filter(player__team=run.team_id) if own.player_id in present
    }
    again = {pk: own for pk, own in known.items() if quest.repeatable or not own.completions}
    _complete(lock, list(again.values()))
    first = [one.pk for one in members if one.pk not in known]
    bulk.insert_copies(QuestRun(quest=quest, active=False, completions=1), player_id=first)
    owed = [one for one in members if one.pk in again or one.pk not in known]
    pay(lock, owed, quest, team=run.team_id, once=not quest.repeatable, together=True)


def _never_joined(team: Team) -> set[UUID]:
    """A program that played before its turns were noted in `first_opened_at` has left other traces."""
    absent = team.players.filter(first_opened_at=None, last_position=None)
    return set(
        absent.exclude(Exists(Attempt.objects.filter(player=OuterRef("pk")))).values_list("pk", flat=True)
    )


def _playable(quests: list[Quest], players: list[Player]) -> dict[Quest, set[Player]]:
    records = read_records(players).values() if quests else ()
    return {quest: {record.player for record in records if record.can_play(quest)} for quest in quests}


def reward_with_item(
    lock: Lock, players: Sequence[Player], item: Item, quest: Quest, *, together: bool = False
) -> None:
    """It waits for a free slot. Whoever has one has no other reward waiting.

    What a team won `together` is one find of the team's.
    """
    used = slots_used_by(players)
    slots = [first_free_slot(lock, used[one.pk]) for one in players]
    ids, owners = [uuid4() for _one in players], [one.pk for one in players]
    entry = BagEntry(item=item, reward_for=quest, acquired_at=lock.now)
    bulk.insert_copies(entry, id=ids, player_id=owners, slot=slots)
    find = Find(game=lock.game, item=item, value=item.value)
    teams = [None if together and index else one.team_id for index, one in enumerate(players)]
    bulk.insert_copies(find, id=ids, player_id=owners, team_id=teams)
    for player, entry_id, slot in zip(players, ids, slots, strict=True):
        if slot is not None:
            lock.emit("bag.rewarded", item, player=player, entry=entry_id)
