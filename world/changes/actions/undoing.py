"""Takes a recorded change back: all is checked first, and then its parts are undone, the last one first."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from itertools import islice
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.db.models import F, Q
from django.utils.translation import gettext as _

from world.actions.areas import follow_areas
from world.actions.clearing import dependents_first
from world.actions.signals import Undone, change_undone
from world.changes.queries.obstacles import DEADLINES, Part, Survey, parts_of
from world.changes.queries.titles import title_of
from world.db import bulk
from world.engine.batches import UNDER_WAY, Work, long_work
from world.engine.lock import Lock
from world.engine.refusals import Refusal
from world.engine.row_images import OtherSchema, among, columns, is_set_up, links, set_up_columns, target_of
from world.engine.systems import with_timers
from world.games.actions.games import update_game
from world.models import Change, ChangePart, Game, Job, Timed

CANNOT_UNDO = "CANNOT_UNDO"
MOST_NAMED = 10


def undo_change(*, change: Change, by: str = "") -> bool:
    """False if it had been undone already. Raises a `Refusal` that names what is in the way."""
    title = title_of(change)
    # As after an import, maps read the game again if it is interrupted.
    job = Job(kind=Job.Kind.IMPORT, title=f"{_('Undo')}: {title}", advice=_("Do it again."))
    try:
        parts = parts_of(change)
        survey = Survey(Game.objects.get(pk=change.game_id), change, parts)
        # Several parts are too many to check under the lock. Each is checked again as its turn comes.
        obstacles = _first_of(survey.all_obstacles()) if len(parts) > 1 else []
        if obstacles and change.parts.count() == len(parts):
            raise _refusal(obstacles)
        with long_work(change.game_id, job, by=by) as work:
            _require_finished(work.lock, job)
            return _undo(work, change, parts, title)
    except OtherSchema:
        raise _refusal([_("Another version of Zonekeeper made that change.")]) from None
    except IntegrityError:
        raise _refusal([_("What would return clashes with something that was added since.")]) from None
    finally:
        change.refresh_from_db()


def _require_finished(lock: Lock, own: Job) -> None:
    """The change may be that very work, whose next batch counts on its last."""
    running = lock.game.jobs.filter(interrupted=False, touched_at__gt=lock.now - UNDER_WAY)
    if other := running.exclude(title__in=("", own.title)).defer("form").first():
        raise _refusal([_("“%(title)s” is still under way. Try again in a moment.") % {"title": other.title}])


def _undo(work: Work, change: Change, parts: list[Part], title: str) -> bool:
    lock, survey = work.lock, Survey(work.lock.game, change, parts)
    for done, part in enumerate(parts):
        if done and not _belongs_to_earlier(part, parts[:done]):
            commits = work.commits
            work.give_way()
            if work.commits > commits:
                survey.forget_play()
        # A second tap finds the part gone.
        if stored := ChangePart.objects.filter(pk=part.key).defer("rows").first():
            part.timer_shift = stored.timer_shift
            try:
                if obstacles := _first_of(survey.obstacles(part)):
                    raise ValidationError(obstacles)
                _take_back(lock, part, change)
            except ValidationError as error:
                raise _refusal(error.messages, is_partly_done=bool(work.commits)) from error
            stored.delete()
    waiting = Change.objects.filter(pk=change.pk, undone_at=None, parts=None)
    if not waiting.update(undone_at=lock.now, undone_by=lock.by, rows_kept=0):
        return False
    lock.emit("game.change_undone", change=change.pk, text=title)
    return True


def _belongs_to_earlier(part: Part, undone: list[Part]) -> bool:
    """A long history is cleared ahead of its row. A tag must not be back without its claims."""
    return any(
        image[name] in table.deleted
        for model, rows in part.diff.items()
        if not is_set_up(model)
        for name, link in links(model).items()
        for earlier in undone
        if (table := earlier.diff.get(target_of(link))) and is_set_up(target_of(link))
        for image in rows.deleted.values()
    )


def _first_of(obstacles: Iterable[str]) -> list[str]:
    """Only as many are looked for as can be told, and enough to know that there are more."""
    return list(dict.fromkeys(islice(obstacles, 10 * MOST_NAMED)))


def _refusal(obstacles: list[str], *, is_partly_done: bool = False) -> Refusal:
    head = (
        _("Only a part was done.") if is_partly_done else _("That cannot be undone, and nothing was changed.")
    )
    return Refusal(
        CANNOT_UNDO, " ".join([head, *obstacles[:MOST_NAMED], *["…"] * (len(obstacles) > MOST_NAMED)])
    )


def _take_back(lock: Lock, part: Part, change: Change) -> None:
    made = {model: list(table.created) for model, table in part.diff.items() if table.created}
    # A new NPC goes before the old one lives again, and a new type only once nothing points at it.
    _remove({model: keys for model, keys in made.items() if not is_set_up(model)})
    for model, rows in part.reverting.items():
        _revert(lock, model, rows, part.timer_shift)
    _remove({model: keys for model, keys in made.items() if is_set_up(model)})
    for model, images in part.returning.items():
        if images:
            bulk.insert_columns(
                model, {name: [one[name] for one in images.values()] for name in columns(model)}
            )
            _move_timers(model, list(images), part.timer_shift)

    undone = Undone(
        since=change.at,
        returned={model: list(images) for model, images in part.returning.items() if images},
        reverted={
            model: {key: now for key, (_old, now) in rows.items()} for model, rows in part.reverting.items()
        },
        removed=made,
    )
    lock.forget()
    with lock.savepoint(by=""):
        change_undone.send(lock, undone)
        _settle(lock, undone)
        follow_areas(lock)


def _remove(keys: dict[Any, list[Any]]) -> None:
    for model in dependents_first() if keys else ():
        for rows in among(model, keys.get(model, ())):
            rows.delete()


def _revert(lock: Lock, model: Any, rows: dict[Any, Any], timer_shift: timedelta) -> None:
    if model is Game:
        for settings, _now in rows.values():
            # A map that was replaced has been discarded.
            update_game(game=lock.game, **{k: v for k, v in settings.items() if not (k == "base_map" and v)})
        return
    alike = defaultdict(list)
    for key, (before, now) in rows.items():
        alike[frozenset(before)].append(model(**now | before | {model._meta.pk.attname: key}))
    for names, group in alike.items():
        if names:
            bulk.save_all(group, [columns(model)[name] for name in names])
        if is_set_up(model) and names - set_up_columns(model) - DEADLINES:
            _move_timers(model, [row.pk for row in group], timer_shift)
            # So that the audit expects again what the change had made happen.
            for some in among(model._base_manager.select_related(), [row.pk for row in group]):
                for row in some:
                    lock.emit("change.rewound", row)


def _move_timers(model: Any, keys: list[Any], shift: timedelta) -> None:
    """As `timers.move_timers` would have, had the rows been there."""
    timers = getattr(model, "running_timers", {}) | ({"timer_at": Q()} if issubclass(model, Timed) else {})
    for rows in among(model, keys) if shift else ():
        for name, running in timers.items():
            rows.filter(running, **{f"{name}__isnull": False}).update(**{name: F(name) + shift})


def _settle(lock: Lock, undone: Undone) -> None:
    """What fell due meanwhile happens now, once."""
    for system in with_timers():
        model = system.rows.model
        for some in among(system.rows.prefetch_related(*system.related), undone.keys_of(model)):
            rows = list(some)
            if system.advance:
                with bulk.saving_changes(rows):
                    bulk.insert_all([made for row in rows if (made := system.advance(lock, row))])
            else:
                for row in rows:
                    system.settle(lock, row)
