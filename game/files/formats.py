"""The one place that tells kinds of file apart, for the commands, the admin and the start."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from game.files.catalogue import catalogue
from game.files.configs import Config
from game.files.places import export_text, export_xml, importing, readers
from game.files.places.found import Found, ReadOptions
from game.files.places.planning import Plan
from game.files.places.planning_choices import NO_CHOICES, AreaRole, Choices
from game.files.places.planning_ground import nearness
from game.files.whole import archive
from game.files.whole.exporting import export_game
from game.files.whole.importing import import_game
from world.engine.changes import recording
from world.engine.progress import SILENT, Progress, reporting_to
from world.files.summaries import Reading, Summary
from world.files.text import File, decode, encoding_of, open_file
from world.models import Change, Game

PLACE_WRITERS = {
    ".geojson": export_text.write_geojson,
    ".kml": export_xml.write_kml,
    ".gpx": export_xml.write_gpx,
    ".csv": export_text.write_csv,
}

Handler = TypeVar("Handler")


def readable() -> list[str]:
    return [*catalogue().readers, *readers.SUFFIXES, archive.SUFFIX]


def export_names() -> list[str]:
    own = (f"{one.name}{suffix}" for one in catalogue().formats for suffix in one.writers)
    return [*(f"places{suffix}" for suffix in PLACE_WRITERS), *own, f"game{archive.SUFFIX}"]


def read(file: File) -> Config:
    its_format = _by_extension(catalogue().readers, file.name, readable())
    content = its_format.readers[PurePath(file.name).suffix.lower()](file)
    return Config(file.name, its_format, content, _reading_of(file))


def _reading_of(config: File) -> Reading | None:
    """Shows the lines that another encoding would change. A system's format need not be text."""
    try:
        lines = (line.strip() for line in decode(config).splitlines() if not line.isascii())
        return Reading.of(config.name, encoding_of(config), lines)
    except ValidationError:
        return None


def is_whole_game(name: str) -> bool:
    return PurePath(name).suffix.lower() == archive.SUFFIX


def is_place_file(name: str) -> bool:
    return PurePath(name).suffix.lower() in readers.SUFFIXES


def import_files(
    game: Game,
    files: Sequence[File | Path],
    choices: Choices = NO_CHOICES,
    *,
    by: str,
    dry_run: bool = False,
    progress: Progress = SILENT,
) -> Summary:
    """Nothing is written until all is checked. One `ValidationError` has every file's problems."""
    with recording(game.pk, Change.Kind.IMPORT, names=[file.name for file in files]):
        return _import(game, files, choices, by, dry_run, progress)


def _import(
    game: Game, files: Sequence[File | Path], choices: Choices, by: str, dry_run: bool, progress: Progress
) -> Summary:
    if any(is_whole_game(file.name) for file in files):
        with reporting_to(progress):
            return import_game(game, _lone_archive(files), start=choices.start, by=by, dry_run=dry_run)
    if choices.start:
        raise ValidationError(_("A new start is only for a whole game's zip file."))
    configs, places = read_files(game, files, choices, progress)
    plan = Plan(game, places, choices, progress)
    return importing.load(plan=plan, configs=configs, by=by, dry_run=dry_run, progress=progress)


def _lone_archive(files: Sequence[File | Path]) -> File:
    file, *others = files
    if others:
        raise ValidationError(_("Import a whole game by itself, with no other files."))
    if isinstance(file, File):
        return file
    try:
        with file.open("rb"):
            return File(file.name, b"", path=file)
    except OSError as error:
        raise ValidationError(f"{file}: {error.strerror}.") from error


def read_files(
    game: Game, files: Sequence[File | Path], choices: Choices, progress: Progress
) -> tuple[list[Config], dict[str, Found]]:
    """The configs, and the places by file name. A lone `ColumnsNeeded` is raised as it is."""
    configs, names, problems = [], set(), []
    places: dict[str, Found] = {}
    unsettled: list[File] = []
    boundaries = [area.geometry for area in game.areas.filter(kind=AreaRole.BOUNDARY)]

    def read_places(file: File) -> None:
        options = ReadOptions(
            choices.columns,
            choices.crs,
            nearness(boundaries),
            file.encoding,
            game.zone,
            choices.skip_bad_rows,
        )
        with progress.busy(_("Reading %(file)s") % {"file": file.name}):
            places[file.name] = readers.read_places(file.name, file.content, options)

    for given in files:
        if given.name in names:
            problems.append(
                ValidationError(_("%(file)s: two of the files have this name.") % {"file": given.name})
            )
        names.add(given.name)
        try:
            file = open_file(given) if isinstance(given, Path) else given
            file = file._replace(encoding=choices.encoding or file.encoding)
            if is_place_file(file.name):
                read_places(file)
            else:
                configs.append(read(file))
        except readers.ColumnsNeeded:
            unsettled.append(file)
        except ValidationError as error:
            problems.append(error)

    # A boundary in one file can settle the order of the axes in another.
    shapes = (shape for found in places.values() for shape in found.shapes)
    boundaries += [shape.geometry for shape in shapes if choices.role_of(shape) == AreaRole.BOUNDARY]
    for file in unsettled:
        try:
            read_places(file)
        except ValidationError as error:
            problems.append(error)
    if len(problems) == 1:
        raise problems[0]
    if problems:
        raise ValidationError([message for problem in problems for message in problem.messages])
    return configs, places


def export(game: Game, file_name: str) -> bytes:
    writers: dict[str, Callable[[Game], bytes]] = {
        suffix: write for one in catalogue().formats for suffix, write in one.writers.items()
    }
    writers |= {**PLACE_WRITERS, archive.SUFFIX: export_game}
    return _by_extension(writers, file_name, writers)(game)


def _by_extension(handlers: Mapping[str, Handler], file_name: str, known: Iterable[str]) -> Handler:
    handler = handlers.get(PurePath(file_name).suffix.lower())
    if handler is None:
        raise ValidationError(
            _("%(file)s: the name must end in one of: %(known)s")
            % {"file": file_name, "known": ", ".join(known)}
        )
    return handler
