"""The one place that tells kinds of file apart, for the commands, the admin and the start."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from collectibles.actions import loading
from collectibles.definitions import Config
from game.files import ini_configs, toml_config, toml_export
from game.files.text import File, open_file
from world.models import Game
from world.summaries import Summary

READERS = {".toml": toml_config.read, ".default": ini_configs.read_room, ".data": ini_configs.read_rules}
WRITERS = {".toml": toml_export.write}

Handler = TypeVar("Handler", bound=Callable[..., object])


def read(file: File) -> Config:
    return _by_extension(READERS, file.name)(file)


def import_files(game: Game, files: Sequence[File | Path], *, by: str, dry_run: bool = False) -> Summary:
    """All or nothing. Raises one `ValidationError` with the problems of all the files."""
    configs, problems, names = [], [], set()
    for file in files:
        if file.name in names:
            problems.append(_("%(file)s: two of the files have this name.") % {"file": file.name})
        names.add(file.name)
        try:
            configs.append(read(open_file(file) if isinstance(file, Path) else file))
        except ValidationError as error:
            problems += error.messages
    if problems:
        raise ValidationError(problems)
    return loading.load(game=game, configs=configs, by=by, dry_run=dry_run)


def export(game: Game, file_name: str) -> bytes:
    return _by_extension(WRITERS, file_name)(game)


def _by_extension(handlers: Mapping[str, Handler], file_name: str) -> Handler:
    handler = handlers.get(PurePath(file_name).suffix.lower())
    if handler is None:
        raise ValidationError(
            _("%(file)s: the name must end in one of: %(known)s")
            % {"file": file_name, "known": ", ".join(handlers)}
        )
    return handler
