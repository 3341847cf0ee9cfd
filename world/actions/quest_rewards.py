"""Finishes quests, and pays for them."""

from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_noop

from world.actions.inventory import deliver_waiting_rewards, note_find
from world.actions.money import reward
from world.actions.quest_openings import settle, tell_gained
from world.actions.xp import award_xp
from world.engine.lock import Lock
from world.engine.quest_records import read_records
from world.models import BagEntry, Event, Game, Player, Quest, QuestRun
from world.models.events import Recipients
from world.models.quests import TeamRun


def is_done(quest: Quest, run: QuestRun | TeamRun) -> bool:
    return all(run.tally.get(str(one.target_id), 0) >= one.needed for one in quest.objectives.all())


def finish(lock: Lock, quest: Quest, run: QuestRun | TeamRun, player: Player | None = None) -> None:
    """`player` made the last step, if anyone did. Their row is the one that the caller goes on with."""
    if isinstance(run, TeamRun):
        members = [player if player and one == player else one for one in run.team.players.all()]
    else:
        members = [player or run.player]
    sequels = list(Quest.objects.filter(prerequisites__required=quest).prefetch_related("prerequisites"))
    before = _playable(sequels, members)

    run.active = False
    run.completions += 1
    run.save()
    limit: dict[str, Any] = {"limit": quest.max_completions} if quest.max_completions else {}
    if isinstance(run, TeamRun):
        team = Recipients(teams=frozenset([run.team_id]))
        lock.emit(
            "progress.team_completed", quest, recipients=team, team=run.team_id, to=run.team.name, **limit
        )
        _pay_members(lock, quest, run, members)
    else:
        pay(lock, members[0], quest, **limit)

    if limit:
        quest.places_taken += 1
        lock.emit("quest.place_taken", quest, left=quest.places_left)
        settle(lock, quest)
    for sequel, players in _playable(sequels, members).items():
        tell_gained(lock, sequel, players - before[sequel])


def pay(lock: Lock, player: Player, quest: Quest, **facts: Any) -> None:
    """Everything that a quest gives one player."""
    award_xp(player, quest.reward_xp)
    reward(lock, player, quest.reward_money, "quest", quest.title)
    notice = gettext_noop("Quest complete!")
    lock.emit("progress.completed", quest, player=player, xp=quest.reward_xp, notice=notice, **facts)
    if quest.reward_item_id:
        entry = BagEntry.objects.create(
            player=player, item_id=quest.reward_item_id, reward_for=quest, acquired_at=lock.now
        )
        note_find(lock, entry)
        deliver_waiting_rewards(lock, player)


def finishes_in(game: Game) -> QuerySet[Event]:
    """One event for each time that a quest was finished. A team is one, and a deleted player still counts."""
    alone = Q(kind="progress.completed") & ~Q(data__has_key="team")
    return game.events.filter(alone | Q(kind="progress.team_completed"))


def _pay_members(lock: Lock, quest: Quest, run: TeamRun, members: list[Player]) -> None:
    for member in members:
        own = QuestRun.objects.get_or_create(player=member, quest=quest)[0]
        if quest.repeatable or not own.completions:
            own.active = False
            own.completions += 1
            own.save()
            pay(lock, member, quest, team=run.team_id, once=not quest.repeatable)


def _playable(quests: list[Quest], players: list[Player]) -> dict[Quest, set[Player]]:
    records = read_records(players).values() if quests else ()
    return {quest: {record.player for record in records if record.can_play(quest)} for quest in quests}
