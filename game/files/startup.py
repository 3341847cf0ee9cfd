"""Loads each game's config files from the data folder when the server starts."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from game.files import formats
from game.files.catalogue import catalogue
from world.models import Game

ACTOR = "server start"


def load_configs() -> list[str]:
    """Returns lines for the operator. A broken file changes nothing, and stops nothing."""
    lines = []
    file_names = [one.loaded_at_start for one in catalogue().formats if one.loaded_at_start]
    for path in sorted(path for name in file_names for path in settings.DATA_DIR.glob(f"games/*/{name}")):
        game = Game.objects.filter(slug=path.parent.name).first()
        names = {"path": path, "slug": path.parent.name}
        if game is None:
            lines.append(_("%(path)s was not loaded: there is no game %(slug)s.") % names)
            continue
        try:
            summary = formats.import_files(game, [path], by=ACTOR)
        except ValidationError as error:
            lines.append(_("%(path)s was not loaded; the game keeps the definitions that it has.") % names)
            lines += [f"  {message}" for message in error.messages]
        else:
            lines.append(_("Loaded %(path)s.") % names)
            lines += [f"  {section.outcome.label}: {section.total}" for section in summary.sections(0)]
    return lines
