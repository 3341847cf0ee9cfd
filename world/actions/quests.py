from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from world.actions.editing import assign, current
from world.actions.inventory import deliver_waiting_rewards
from world.actions.playing import turn_of
from world.actions.quest_editing import check_goals as check_goals
from world.actions.quest_editing import stated_goals, write_goals, write_prerequisites
from world.actions.xp import award_xp as award_xp
from world.db.compiled import compiled
from world.engine.lock import Lock, locked
from world.engine.objectives import Goal as Goal
from world.engine.refusals import Code, Refusal
from world.models import BagEntry, Player, Quest, QuestRun


def save_quest(
    *,
    quest: Quest,
    goals: Sequence[Goal] | None = None,
    requires: Collection[Quest] | None = None,
    by: str = "",
    **values: Any,
) -> Quest:
    """Create the quest if it is unsaved, else edit it. What is left out stays, and so does progress."""
    with locked(quest.game_id, by=by) as lock:
        is_new = quest._state.adding
        quest = quest if is_new else current(lock, quest)
        assign(lock, quest, values)
        goals = stated_goals(quest) if goals is None else goals
        check_goals(quest.game_id, goals, ordered=quest.ordered)
        quest.save()
        write_goals(quest, goals)
        if requires is not None:
            write_prerequisites(quest, requires)
        lock.emit("quest.created" if is_new else "quest.edited", quest)
        for run in quest.runs.filter(active=True).select_related("player"):
            _complete_if_done(lock, run.player, run)
    return quest


def delete_quest(*, quest: Quest, by: str = "") -> None:
    with locked(quest.game_id, by=by) as lock:
        lock.emit("quest.deleted", quest)
        quest.delete()


def accept_quest(*, player: Player, quest: Quest, age: timedelta | None = None) -> None:
    with turn_of(player, age=age) as (lock, player):
        quest = current(lock, quest)
        run, is_new = QuestRun.objects.get_or_create(player=player, quest=quest)
        if not is_new:
            if run.active:
                return
            if not quest.repeatable:
                raise Refusal(Code.NOT_AVAILABLE, _("You have already finished this quest."))
            run.active, run.tally = True, {}
            run.save()
        lock.emit("progress.accepted", quest, player=player)


def count_toward_quests(lock: Lock, player: Player, target_id: UUID) -> None:
    """The player has collected or killed one of the target."""
    for run in _active_runs(player.pk):
        if any(objective.target_id == target_id for objective in run.quest.objectives.all()):
            run.tally[str(target_id)] = run.tally.get(str(target_id), 0) + 1
            run.save()
            _complete_if_done(lock, player, run)


@compiled
def _active_runs(player_id: UUID) -> QuerySet[QuestRun]:
    runs = QuestRun.objects.filter(player_id=player_id, active=True)
    return runs.select_related("quest").prefetch_related("quest__objectives")


def _complete_if_done(lock: Lock, player: Player, run: QuestRun) -> None:
    quest = run.quest
    if any(run.tally.get(str(goal.target_id), 0) < goal.count for goal in quest.objectives.all()):
        return
    run.active = False
    run.completions += 1
    run.save()
    award_xp(player, quest.reward_xp)
    lock.emit(
        "progress.completed", quest, player=player, xp=quest.reward_xp, notice=gettext_noop("Quest complete!")
    )
    if quest.reward_item_id:
        BagEntry.objects.create(
            player=player, item_id=quest.reward_item_id, reward_for=quest, acquired_at=lock.now
        )
        deliver_waiting_rewards(lock, player)
