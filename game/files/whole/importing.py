"""The action that loads a whole game's file into an empty game. Nothing goes in until all is checked."""

from contextlib import ExitStack
from io import BytesIO
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from game.files.jobs import import_job, require_no_other_import
from game.files.places.importing import EVENT
from game.files.whole import base_map, dates, tables
from game.files.whole.archive import Archive
from game.files.whole.staging import Stage, scratch_slug
from world.db.transactions import write_transaction
from world.engine.batches import PartlyDone, long_work
from world.engine.cloning import Cloning
from world.engine.dates import beginning_of
from world.engine.lock import Lock
from world.files.summaries import Outcome, Summary
from world.files.text import File
from world.games.actions.cloning import copy_set_up
from world.games.actions.games import create_game, update_game
from world.games.actions.hidden_games import discarding, hide
from world.models import Game, Job
from world.models.purposes import rows_in_game

# What a GM may have typed when adding the game, and the file does not overwrite.
TYPED = ("time_zone", "starts_at", "ends_at", "end_automatically", "emergency_phone")


def import_game(game: Game, file: File, *, start: str, by: str, dry_run: bool) -> Summary:
    """A dry run does it all in a game of its own, so it is refused for the same reasons."""
    try:
        with (
            file.path.open("rb") if file.path else BytesIO(file.content) as stream,
            base_map.stored(source := Archive(stream)) as facts,
            ExitStack() as scratch,
        ):
            game = Game.objects.get(pk=game.pk)
            _require_empty(game)
            stage = Stage(source)
            hiding = [stage.begin()]
            scratch.enter_context(discarding(stage.game.pk))
            with long_work(stage.game.pk, holding=hiding) as work:
                stage.load(work)
            if dry_run:
                with write_transaction():
                    game = create_game(slug=scratch_slug(), **{name: getattr(game, name) for name in TYPED})
                    hiding.append(hide(game))
                scratch.enter_context(discarding(game.pk))
            return _fill(game, stage, facts, hiding, file=file.name, start=start, by=by, dry_run=dry_run)
    except OverflowError as error:
        raise ValidationError(_("That start moves a date out of the calendar.")) from error
    except ValidationError as error:
        refusal = PartlyDone if isinstance(error, PartlyDone) else ValidationError
        raise refusal([f"{file.name}: {message}" for message in error.messages]) from error


def _fill(
    game: Game,
    stage: Stage,
    facts: dict[str, Any],
    hiding: list[Job],
    *,
    file: str,
    start: str,
    by: str,
    dry_run: bool,
) -> Summary:
    event, move = dates.event_of(game, stage, start)
    event["emergency_phone"] = game.emergency_phone or stage.game.emergency_phone
    job = None if dry_run else import_job([file], _("Delete this game, and import the file into a new one."))
    written: list[Any] = []
    try:
        with long_work(game.pk, job, by=by, holding=hiding, last_steps_wait=True) as work:
            lock, old_picture = work.lock, work.lock.game.map_picture.name
            require_no_other_import(lock)
            _require_empty(lock.game)
            cloning = Cloning(lock, stage.game, move.shift, file_of=stage.picture, work=work)
            try:
                _copy(lock, cloning, event, facts)
            finally:
                # Rows that are committed keep their pictures.
                if dry_run or not work.commits:
                    written = _saved([lock.game.map_picture, *_pictures_of(cloning)], unless=old_picture)
            lock.emit(EVENT, files=[file], counts={Outcome.ADDED.value: sum(stage.counts.values())})
        if not dry_run:
            written = []
    finally:
        for picture in written:
            picture.storage.delete(picture.name)
    return _summary(file, stage, cloning)


def _require_empty(game: Game) -> None:
    if held := [model for model in tables.in_order() if rows_in_game(model, game.pk).exists()]:
        names = ", ".join(str(model._meta.verbose_name_plural) for model in held)
        full = _(
            "A whole game goes only into an empty one, and %(game)s has %(names)s. Add a new game first."
        )
        raise ValidationError(full % {"game": game, "names": names})


def _copy(lock: Lock, cloning: Cloning, event: dict[str, Any], facts: dict[str, Any]) -> None:
    source = cloning.source
    settings = {column.name: getattr(source, column.name) for column in tables.columns_of(Game)}
    settings |= event
    if picture := cloning.file_of(settings.pop("map_picture")):
        settings["map_picture"] = picture
    else:
        del settings["map_corners"]
    if facts:
        settings["base_map"] = facts
    update_game(game=lock.game, **settings)
    lock.forget()
    with lock.silenced():
        copy_set_up(cloning)


def _pictures_of(cloning: Cloning) -> list[Any]:
    names = {
        model: [column.name for column in model._meta.concrete_fields if isinstance(column, models.FileField)]
        for model in {row._meta.model for row in cloning.copies.values()}
    }
    return [getattr(row, name) for row in cloning.copies.values() for name in names[type(row)]]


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
    if game.emergency_phone and game.emergency_phone == stage.game.emergency_phone:
        note = _("The emergency phone is %(phone)s. Check that it is right for this event.")
        summary.note(Outcome.NOTE, note % {"phone": game.emergency_phone}, file)
    if cloning.shift and not stage.game.starts_at and beginning_of(stage.game):
        summary.note(
            Outcome.NOTE, _("It has no event start, so its earliest date moves to the new one."), file
        )
    if game.ends_at and game.ends_at <= cloning.lock.now:
        summary.note(Outcome.NOTE, _("This event is over. A new start moves every date."), file)
    return summary
