"""The action that loads a whole game's file into an empty game: all or nothing."""

from contextlib import suppress
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from game.files.places.importing import EVENT
from game.files.whole import base_map, dates, tables
from game.files.whole.archive import Archive
from game.files.whole.staging import Stage
from world.actions.cloning import copy_set_up
from world.actions.games import update_game
from world.engine.cloning import Cloning
from world.engine.lock import Lock, locked
from world.files.summaries import Outcome, Summary
from world.files.text import File
from world.models import Game
from world.models.purposes import rows_in_game


class _DryRun(Exception):
    """Undoes everything."""


def import_game(game: Game, file: File, *, start: str, by: str, dry_run: bool) -> Summary:
    """A dry run does it all and takes it back, so it is refused for the same reasons."""
    summary = Summary()
    written: list[Any] = []
    try:
        source = Archive(file.content)
        with suppress(_DryRun), base_map.stored(source) as facts, locked(game.pk, by=by) as lock:
            _require_empty(lock.game)
            stage = Stage(source)
            stage.load()
            starts_at, shift = dates.new_start(stage, start)
            old_picture = lock.game.map_picture.name
            cloning = Cloning(lock, stage.game, shift, file_of=stage.picture, keeps_past=True)
            try:
                _copy(lock, cloning, starts_at, facts)
            finally:
                written = _saved([lock.game.map_picture, *_pictures_of(cloning)], unless=old_picture)
            summary = _summary(file.name, stage, cloning)
            stage.game.delete()
            lock.emit(EVENT, files=[file.name], counts={Outcome.ADDED.value: sum(stage.counts.values())})
            if dry_run:
                raise _DryRun
        if not dry_run:
            written = []
    except OverflowError as error:
        raise ValidationError(_("That start moves a date out of the calendar.")) from error
    except ValidationError as error:
        raise ValidationError([f"{file.name}: {message}" for message in error.messages]) from error
    finally:
        for picture in written:
            picture.storage.delete(picture.name)
    return summary


def _require_empty(game: Game) -> None:
    if held := [model for model in tables.in_order() if rows_in_game(model, game.pk).exists()]:
        names = ", ".join(str(model._meta.verbose_name_plural) for model in held)
        full = _(
            "A whole game goes only into an empty one, and %(game)s has %(names)s. Add a new game first."
        )
        raise ValidationError(full % {"game": game, "names": names})


def _copy(lock: Lock, cloning: Cloning, start: datetime | None, facts: dict[str, Any]) -> None:
    source = cloning.source
    settings = {column.name: getattr(source, column.name) for column in tables.columns_of(Game)}
    settings |= {"starts_at": start, "ends_at": source.ends_at and source.ends_at + cloning.shift}
    if picture := cloning.file_of(settings.pop("map_picture")):
        settings["map_picture"] = picture
    else:
        del settings["map_corners"]
    if facts:
        settings["base_map"] = facts
    update_game(game=lock.game, **settings)
    lock.forget()
    kept = len(lock.events)
    copy_set_up(cloning)
    del lock.events[kept:]


def _pictures_of(cloning: Cloning) -> list[Any]:
    return [
        getattr(row, column.name)
        for row in cloning.copies.values()
        for column in row._meta.concrete_fields
        if isinstance(column, models.FileField)
    ]


def _saved(pictures: list[Any], unless: str | None) -> list[Any]:
    return [picture for picture in pictures if picture and picture._committed and picture.name != unless]


def _summary(file: str, stage: Stage, cloning: Cloning) -> Summary:
    summary, game = Summary(), cloning.lock.game
    for model, count in stage.counts.items():
        summary.note(Outcome.ADDED, f"{model._meta.verbose_name_plural}: {count}", file, count)
    summary.note(Outcome.CHANGED, _("The game's settings"), file)
    for name in ("starts_at", "ends_at"):
        if moment := getattr(game, name):
            label = Game._meta.get_field(name).verbose_name  # type: ignore[union-attr]
            summary.note(
                Outcome.NOTE, f"{label}: {moment.astimezone(game.zone):%Y-%m-%d %H:%M} {game.zone}", file
            )
    if cloning.shift and not stage.game.starts_at:
        summary.note(
            Outcome.NOTE, _("It has no event start, so its earliest date moves to the new one."), file
        )
    if game.ends_at and game.ends_at <= cloning.lock.now:
        summary.note(Outcome.NOTE, _("This event is over. A new start moves every date."), file)
    return summary
