from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from world.actions.editing import assign, current
from world.actions.inventory import deliver_waiting_rewards
from world.actions.playing import turn_of
from world.actions.xp import award_xp as award_xp
from world.db.compiled import compiled
from world.engine.lock import Lock, locked
from world.engine.refusals import Code, Refusal
from world.models import BagEntry, Foe, Item, Objective, Player, Quest, QuestRun


class Goal(NamedTuple):
    target: Item | Foe
    needed: int


def save_quest(*, quest: Quest, goals: Sequence[Goal], by: str = "", **values: Any) -> Quest:
    """Create the quest if it is unsaved, else edit it. Players keep their progress."""
    with locked(quest.game_id, by=by) as lock:
        is_new = quest._state.adding
        quest = quest if is_new else current(lock, quest)
        assign(lock, quest, values)
        check_goals(quest.game_id, goals)
        quest.save()
        quest.objectives.all().delete()
        Objective.objects.bulk_create(
            Objective(quest=quest, count=needed, **{"item" if isinstance(target, Item) else "foe": target})
            for target, needed in goals
        )
        lock.emit("quest.created" if is_new else "quest.edited", quest)
        for run in quest.runs.filter(active=True).select_related("player"):
            _complete_if_done(lock, run.player, run)
    return quest


def check_goals(game_id: int, goals: Sequence[Goal]) -> None:
    if not goals:
        raise ValidationError({"objectives": _("A quest needs at least one objective.")})
    if len({goal.target.pk for goal in goals}) < len(goals):
        raise ValidationError({"objectives": _("Two objectives have the same target. Make them one.")})
    if any(goal.target.game_id != game_id for goal in goals):
        raise ValidationError({"objectives": _("That belongs to another game.")})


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
