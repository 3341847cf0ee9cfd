"""What GMs and players do with quests. The modules beside it hold the steps."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext
from datetime import timedelta
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from world.actions.editing import assign, current
from world.actions.playing import require_not_over, turn_of
from world.engine.batches import long_work
from world.engine.lock import Lock, locked, once_released, refusable
from world.engine.refusals import Code, Refusal
from world.models import Job, Player
from world.quests.actions.editing import check_goals, stated_goals, write_goals, write_prerequisites
from world.quests.actions.openings import (
    holders_of,
    is_open,
    save_as_it_stands,
    still_takes,
    tell_lost,
    telling_of_change,
)
from world.quests.actions.progress import Step, begin, catch_up, set_tally, steps_in
from world.quests.actions.rewards import finish, finish_own, finishes_in, is_done
from world.quests.actions.visits import count_present
from world.quests.models import Quest
from world.quests.queries.objectives import CONFIRM, Goal
from world.quests.queries.records import ACTIVE, COMPLETED, Record, record_of
from world.quests.queries.secrecy import exposures_in, refuse_new

# More are finished in batches, so that a call for help does not wait for them all.
RUNS_AT_ONCE = 250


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
        quest = quest if is_new else _up_to_date(lock, quest)
        assign(lock, quest, values)
        if goals is None:
            goals = [] if is_new else stated_goals(quest)
        check_goals(quest.game_id, goals, ordered=quest.ordered)
        if quest.max_completions:
            quest.places_taken = finishes_in(lock.game).filter(subject_id=str(quest.pk)).count()
        is_quiet = is_new and not requires and quest.is_plain
        exposed = [] if is_new else exposures_in(quest.game_id, quest=quest)
        with nullcontext() if is_quiet else telling_of_change(lock, quest):
            save_as_it_stands(lock, quest)
            write_goals(quest, goals)
            refuse_new(exposures_in(quest.game_id, quest=quest), "team_ids", known=exposed)
            if requires is not None:
                write_prerequisites(quest, requires)
            lock.emit("quest.created" if is_new else "quest.edited", quest)
        _finish_what_is_done(lock, quest)
    return quest


def _finish_what_is_done(lock: Lock, quest: Quest) -> None:
    """An edit may have lowered the bar. If places are few, whoever began first gets them."""
    keys = list(quest.runs.filter(active=True).order_by("pk").values_list("pk", flat=True))
    if len(keys) > RUNS_AT_ONCE:
        once_released(partial(_finish_in_batches, quest, keys, lock.by))
    else:
        _finish_among(lock, quest, keys)


def _finish_in_batches(quest: Quest, keys: list[int], by: str) -> None:
    job = Job(title=_("Paying a quest's rewards"), advice=_("Save the quest again."))
    with long_work(quest.game_id, job, by=by) as work:
        for part in work.chunks(keys, RUNS_AT_ONCE):
            for present in work.lock.game.quests.filter(pk=quest.pk):
                _finish_among(work.lock, present, part)


def _finish_among(lock: Lock, quest: Quest, keys: Sequence[int]) -> None:
    own = quest.runs.filter(pk__in=keys, active=True).select_related("player").order_by("pk")
    # On a copy, so that the caller's quest keeps no list that an edit would outdate.
    asked = Quest.objects.prefetch_related("objectives").get(pk=quest.pk)
    done = [
        run
        for run in own
        if quest.is_for(run.player.team_id) and not Record(run.player).shares(quest) and is_done(asked, run)
    ]
    if done and quest.state == Quest.State.OPEN:
        finish_own(lock, quest, done[: quest.places_left])
    for run in quest.team_runs.filter(active=True).order_by("pk") if quest.shared else ():
        if quest.is_for(run.team_id) and quest.state == Quest.State.OPEN and is_done(quest, run):
            finish(lock, quest, run)


def delete_quest(*, quest: Quest, by: str = "") -> None:
    with locked(quest.game_id, by=by) as lock:
        quest = current(lock, quest)
        if sequels := list(lock.game.quests.filter(prerequisites__required=quest)):
            refused = _("These quests require it: %(quests)s. Change or delete them first.")
            raise ValidationError(refused % {"quests": ", ".join(map(str, sequels))})
        lock.emit("quest.deleted", quest)
        if not quest.is_plain or quest.required_ids:
            tell_lost(lock, quest, holders_of(lock, quest))
        quest.delete()


def accept_quest(*, player: Player, quest: Quest, age: timedelta | None = None) -> None:
    """Raises `Quest.DoesNotExist` for one that the player cannot see."""
    with turn_of(player, age=age) as (lock, player):
        quest, record = _up_to_date(lock, quest), record_of(player)
        in_time = is_open(lock, quest)
        status = record.status(quest, was_open=in_time)
        if status is None:
            raise Quest.DoesNotExist
        if status == COMPLETED and not quest.repeatable:
            raise Refusal(Code.NOT_AVAILABLE, _("You have already finished this quest."))
        if not in_time:
            is_closed = quest.state != Quest.State.OPEN or lock.happened_at is None
            text = _("This quest is closed.") if is_closed else _("This quest was not open then.")
            raise Refusal(Code.NOT_AVAILABLE, text)
        if status != ACTIVE:
            begin(lock, record, quest, "progress.accepted")
            # Where they stand is a matter of now.
            lock.happened_at = None
            count_present(lock, player, quest)


def known_quest(player: Player, quest_id: Any, age: timedelta | None = None) -> Quest:
    """For a route, before the gate: its refusals must not tell a hidden quest from an unknown one."""
    quest = Quest.objects.get(pk=quest_id, game_id=player.game_id)
    is_behind = any(row and row.due_at and row.due_at <= timezone.now() for row in (quest, quest.phase))
    if is_behind:
        with locked(player.game_id) as lock:
            quest = _up_to_date(lock, quest)
    now = timezone.now()
    was_open = age is not None and still_takes(quest, now - age, quest.game, now)
    if record_of(player).status(quest, was_open=was_open) is None:
        raise Quest.DoesNotExist
    return quest


def confirmable(record: Record, quest: Quest) -> dict[int, Step]:
    """By the objective's place in the quest, from 0."""
    objectives = list(quest.objectives.all())
    steps = (step for step in steps_in(record, quest) if step.objective.kind == CONFIRM.name)
    return {objectives.index(step.objective): step for step in steps}


def confirm_objective(*, player: Player, quest: Quest, objective: int | None = None, by: str = "") -> None:
    """The objective at that place, or else the first that waits for a marshal."""
    with refusable(player.game_id, by=by) as lock:
        require_not_over(lock)
        quest, record = _up_to_date(lock, quest), record_of(current(lock, player))
        waiting = confirmable(record, quest)
        step = next(iter(waiting.values()), None) if objective is None else waiting.get(objective)
        if step is None:
            raise Refusal(Code.NOT_AVAILABLE, _why_not_confirmable(record, quest) % {"player": player.name})
        lock.emit("progress.confirmed", quest, player=record.player, to=player.name, text=step.objective.text)
        set_tally(lock, step, step.tally + 1)
        is_only_confirmed = all(one.kind == CONFIRM.name for one in quest.objectives.all())
        is_finished = record.status(quest) == COMPLETED and quest.state == Quest.State.OPEN
        if quest.repeatable and is_only_confirmed and is_finished:
            # As a flag that is brought in again and again: nobody takes out a phone in between.
            begin(lock, record, quest, "progress.begun")


def _why_not_confirmable(record: Record, quest: Quest) -> str:
    status = record.status(quest)
    if status == COMPLETED:
        return _("%(player)s has already finished this quest.")
    if status != ACTIVE:
        return _("%(player)s is not on this quest.")
    return _("%(player)s does not need that now: it is confirmed already, or something else comes first.")


def _up_to_date(lock: Lock, quest: Quest) -> Quest:
    quest = current(lock, quest)
    catch_up(lock, quest)
    return quest
