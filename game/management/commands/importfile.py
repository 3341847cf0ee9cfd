from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser
from django.utils.translation import gettext as _
from django.utils.translation import override

from game.files import formats
from game.files.catalogue import catalogue
from game.files.places.planning_choices import Choices, role_choices
from game.files.players import import_players
from world.engine.batches import PartlyDone
from world.engine.changes import recording
from world.engine.progress import SILENT, Progress
from world.files.summaries import Outcome
from world.files.text import open_file
from world.management.base import ACTOR, GameCommand, add_game_option, find_game, how_to_undo
from world.models import Change

LISTED = 50
PLAYERS = "players"


class Command(GameCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        known = catalogue()
        own = "".join(f" and {one.plural} ({', '.join(one.readers)})" for one in known.formats)
        parser.description = (
            f"Loads places (KML, KMZ, GPX, GeoJSON, tables){own} into a game: all of the files, or none. "
            "A whole game (.zip) goes by itself into an empty game."
        )
        roles = known.roles.values()
        with override(None):
            types = " or ".join(str(role.type_model._meta.verbose_name) for role in roles if role.type_model)
        preset_for = " or ".join(role.plural or role.name for role in roles if role.presets)
        role_names = [*(name for name, _label in role_choices()), PLAYERS]
        add_game_option(parser)
        parser.add_argument("files", nargs="+", metavar="FILE", help="a later file wins")
        parser.add_argument("--as", dest="role", choices=role_names, default="", help="what the files hold")
        parser.add_argument("--type", default="", metavar="NAME", help=f"the {types} of rows with none")
        parser.add_argument(
            "--columns", default="", metavar="ROLES", help="a table's columns in order, such as name,lat,lng"
        )
        parser.add_argument(
            "--keep",
            metavar="HEADINGS",
            help="the columns to keep as players' details, such as Name,Phone,Paid",
        )
        parser.add_argument(
            "--crs", default="", help="the system of projected coordinates, such as EPSG:25832"
        )
        parser.add_argument(
            "--preset",
            choices=list(known.presets),
            default="",
            help=f"the respawn of {preset_for} that give none",
        )
        parser.add_argument(
            "--layer", action="append", default=[], metavar="NAME", help="take only this folder or layer"
        )
        parser.add_argument("--encoding", default="", help="such as windows-1250, if names come out wrong")
        parser.add_argument(
            "--start", default="", metavar="DATE", help="a whole game's new start, such as '2030-06-01 18:00'"
        )
        parser.add_argument(
            "--skip-bad-rows", action="store_true", help="import the good places, and name those with errors"
        )
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")

    def handle(self, *, game: str, files: list[str], dry_run: bool, verbosity: int, **options: Any) -> None:
        paths = [Path(file) for file in files]
        columns = [role.strip() for role in options["columns"].split(",")] if options["columns"] else []
        choices = Choices(
            options["role"],
            options["type"].strip(),
            options["preset"],
            tuple(columns),
            options["crs"],
            encoding=options["encoding"],
            only_layers=tuple(options["layer"]),
            start=options["start"].strip(),
            skip_bad_rows=options["skip_bad_rows"],
        )
        progress = (
            Progress(lambda step: self.stderr.write(str(step), style_func=str)) if verbosity else SILENT
        )
        try:
            if choices.role == PLAYERS:
                if choices.start or choices.only_layers:
                    raise ValidationError(_("A list of players has no layers and no start."))
                if choices.skip_bad_rows:
                    raise ValidationError(_("--skip-bad-rows is only for places."))
                lists = [open_file(path, choices.encoding) for path in paths]
                keep = None if options["keep"] is None else list(filter(None, options["keep"].split(",")))
                summary = import_players(
                    find_game(game), lists, columns=columns, keep=keep, by=ACTOR, dry_run=dry_run
                )
            elif options["keep"] is not None:
                raise ValidationError(_("--keep is only for a list of players."))
            else:
                into = find_game(game)
                with recording(into.pk, Change.Kind.IMPORT, names=[one.name for one in paths]) as recorded:
                    summary = formats.import_files(
                        into, paths, choices, by=ACTOR, dry_run=dry_run, progress=progress
                    )
                if recorded.change and verbosity:
                    self.stderr.write(how_to_undo(recorded.change), style_func=str)
        except PartlyDone as error:
            raise CommandError("\n".join(error.messages)) from error
        except ValidationError as error:
            raise CommandError("\n".join([_("Nothing was changed."), *error.messages])) from error
        for reading in summary.readings:
            self.stdout.write(str(reading))
        for whole, short in zip(summary.sections(), summary.sections(LISTED), strict=True):
            # Whoever mends the file needs every skipped row.
            section = whole if verbosity > 1 or whole.outcome == Outcome.SKIPPED else short
            self.stdout.write(f"{section.outcome.label}: {section.total}")
            for entry in section.entries:
                self.stdout.write(f"  {entry.what} ({entry.file})")
            if section.left_out:
                self.stdout.write(
                    "  " + _("and %(count)s more; -v 2 lists all") % {"count": section.left_out}
                )
        if not summary.changes_anything:
            self.stdout.write(_("Nothing to change."))
        elif dry_run:
            self.stdout.write(_("This was a dry run: nothing was changed."))
